"""The roads: a shoe's results as the scoreboard draws them."""

import itertools
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, TypeAlias

from .._support.checks import limited, shown, whole
from .._support.display import Displayed
from .rules import Winner

ROWS = 6
MAX_RESULTS = 100_000
DERIVED = {"big_eye": 1, "small": 2, "cockroach": 3}  # how many streaks each looks back
TITLES = {
    "bead_plate": "Bead plate",
    "big_road": "Big road",
    "big_eye": "Big Eye Boy",
    "small": "Small Road",
    "cockroach": "Cockroach Pig",
}

SPELLINGS = {
    Winner.PLAYER: "player|punto|jugador|joueur|闲家|閒家|閑家|闲|閒|閑|p",
    Winner.BANKER: "banker|banco|banko|banquier|banca|bank|庄家|莊家|庄|莊|b",
    Winner.TIE: "tie|egalite|empate|draw|push|和局|和|t",
}
LETTERS = {
    word: side for side, words in SPELLINGS.items() for word in words.split("|") if len(word) == 1
}
_WORDS = {side.name.lower(): side for side in Winner}
_SEPARATORS = frozenset(",;:|/-_.>→、。·\"'[]()")

ResultsLike: TypeAlias = str | Iterable[Winner | int | str]
"""Who won each round, oldest first: text such as "BBPT" or "庄庄闲和", or a sequence of winners."""


@dataclass(frozen=True)
class Cell:
    """A mark on one of the grids of `Roads`, which have six rows.

    Attributes:
        column: From 0 at the left.
        row: From 0 at the top, to 5.
        mark: "P", "B" or "T"; on a derived road, "r" for red or "b" for blue.
        ties: On the big road, the ties after this result. Its first cell also has those before it.
    """

    column: int
    row: int
    mark: str
    ties: int = 0


@dataclass(frozen=True, repr=False)
class Roads(Displayed):
    """A shoe's results as the scoreboard draws them. `roads` makes it, and `plot` draws it.

    Attributes:
        results: "P", "B" or "T" for each round, oldest first.
        big_eye: The marks of Big Eye Boy in the order drawn: "r" for red and "b" for blue.
        small: Those of the Small Road.
        cockroach: Those of Cockroach Pig.
        ask: For Banker and for Player, the marks that its win would add to those three roads; None
            for a road that would not have begun.
        grids: The cells of "bead_plate", "big_road", "big_eye", "small" and "cockroach".
    """

    results: str
    big_eye: str
    small: str
    cockroach: str
    ask: dict[Winner, tuple[str | None, ...]]
    grids: dict[str, tuple[Cell, ...]]

    def view(self) -> dict[str, Any]:
        """The roads as plain data for `json.dumps`, to send to clients.

        The keys are the attributes' names. `ask` has "banker" and "player", and each cell has
        "column", "row", "mark" and "ties".
        """
        return {
            "results": self.results,
            **{name: getattr(self, name) for name in DERIVED},
            "ask": {side.name.lower(): list(marks) for side, marks in self.ask.items()},
            "grids": {name: list(map(asdict, cells)) for name, cells in self.grids.items()},
        }

    def __repr__(self) -> str:
        return f"<Roads of {shown(self.results)}>"


def extent(cells: Sequence[Cell]) -> int:
    """How many columns a road takes up."""
    return max((cell.column for cell in cells), default=0) + 1


def parse_results(results: ResultsLike) -> list[Winner]:
    """From "BPT" in either case, the Chinese characters or whole words, with any separators."""
    if not isinstance(results, str):
        return [
            side
            for each in limited("results", results, f"the limit is {MAX_RESULTS:,}")
            for side in (
                parse_results(each)
                if isinstance(each, str)
                else [Winner(whole("a result", each, 0, 2))]
            )
        ]
    text = unicodedata.normalize("NFKC", results).lower()
    for word in _WORDS:
        text = text.replace(word, word[0].ljust(len(word)))
    found = []
    for place, letter in enumerate(text, 1):
        if letter in LETTERS:
            found.append(LETTERS[letter])
        elif not letter.isspace() and letter not in _SEPARATORS:
            raise ValueError(
                f"character {place}, {letter!r}, is not a result; use B, P and T, or 庄闲和"
            )
    return found


def _derived_mark(streaks: Sequence[int], back: int) -> str | None:
    """The mark that the latest result adds to a derived road, given the streaks' lengths."""
    if streaks[-1] == 1:
        if len(streaks) < back + 2:
            return None
        return "r" if streaks[-2] == streaks[-2 - back] else "b"
    if len(streaks) < back + 1:
        return None
    return "b" if streaks[-1 - back] == streaks[-1] - 1 else "r"


def _derived_marks(decided: str, back: int) -> list[str | None]:
    """The mark, if any, that each result adds."""
    streaks: list[int] = []
    marks = []
    for previous, result in itertools.pairwise(" " + decided):
        streaks.append(streaks.pop() + 1 if result == previous else 1)
        marks.append(_derived_mark(streaks, back))
    return marks


def red_side(decided: str, back: int) -> Winner | None:
    """The side whose win would add a red mark to a derived road. The other's would add blue."""
    latest = itertools.islice(itertools.groupby(reversed(decided + "B")), back + 2)
    mark = _derived_mark([len(list(streak)) for _, streak in latest][::-1], back)
    return None if mark is None else Winner.BANKER if mark == "r" else Winner.PLAYER


def _lay_out(marks: str, ties: Iterable[int]) -> tuple[Cell, ...]:
    """Each streak goes down a new column, and turns right at the last row or at a taken cell."""
    cells: dict[tuple[int, int], Cell] = {}
    top_column, counts = -1, iter(ties)
    for mark, streak in itertools.groupby(marks):
        top_column = next(
            column for column in itertools.count(top_column + 1) if (column, 0) not in cells
        )
        column, row = top_column, -1
        for _ in streak:
            if column == top_column and row + 1 < ROWS and (column, row + 1) not in cells:
                row += 1
            else:
                column += 1
            cells[column, row] = Cell(column, row, mark, next(counts))
    return tuple(cells.values())


def roads(results: ResultsLike) -> Roads:
    """The five roads of one shoe.

    Args:
        results: Who won each round, oldest first: text such as "BBPT", or winners.

    Examples:
        >>> import puntobanco as pb
        >>> pb.roads("BBPPPBPBB").big_eye
        'rbbbrb'
    """
    letters = "".join(side.name[0] for side in parse_results(results))
    if len(letters) > MAX_RESULTS:
        raise ValueError(f"{len(letters):,} results are over the limit of {MAX_RESULTS:,}")
    decided = letters.replace("T", "")
    opening, *ties = map(len, letters.replace("B", "P").split("P"))  # the ties after each result
    ties[:1] = [opening + sum(ties[:1])]
    derived = {
        name: "".join(filter(None, _derived_marks(decided, back))) for name, back in DERIVED.items()
    }
    return Roads(
        results=letters,
        **derived,
        ask={
            side: tuple(
                _derived_marks(decided + side.name[0], back)[-1] for back in DERIVED.values()
            )
            for side in (Winner.BANKER, Winner.PLAYER)
        },
        grids={
            "bead_plate": tuple(
                Cell(at // ROWS, at % ROWS, mark) for at, mark in enumerate(letters)
            ),
            "big_road": _lay_out(decided, ties),
            **{name: _lay_out(marks, itertools.repeat(0)) for name, marks in derived.items()},
        },
    )
