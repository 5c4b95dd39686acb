"""Working out which column holds what, from names and from contents."""

import itertools
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from .._engine.pricing.lines import ABSENT
from .._game.rules import Winner
from .._support.checks import one_of, shown, suggestion
from . import cells
from .amounts import is_amount
from .delimited import results_in
from .export import NET
from .headers import candidates
from .origin import MARK
from .sheet import Row

SLOTS = [f"{side}{number}" for number in "123" for side in ("player", "banker")]
DEALT = [f"card{number}" for number in "123456"]
ROLES = (
    *("player_cards", "banker_cards", "cards", *SLOTS, *DEALT, *(f"{slot}_suit" for slot in SLOTS)),
    *("player_total", "banker_total", "winner", "results", "shoe", "table", "round"),
    *("bet", "stake", "payout", "net"),
)
HOW = "name the columns with --column ROLE=NAME, such as --column player_cards=left"

_HEADER_ROWS = 50  # how far down a header may be
_CHECKED = 300  # cells of a column that are tried


def _is_deal(cell: str) -> bool:
    codes = list(map(cells.card, cells.slots(cell)))
    return cells.BAD not in codes and len(codes) - codes.count(ABSENT) >= 4 and len(codes) <= 6


# Whether a cell could be of each role, by a pattern for the role's name.
_FITS: dict[str, Callable[[str], bool]] = {
    r"\w+_cards": lambda cell: cells.BAD not in cells.hand(cell),
    r"cards": _is_deal,
    r"(player|banker|card)\d": lambda cell: cells.card(cell) != cells.BAD,
    r"\w+_total": lambda cell: cells.total(cell) >= 0,
    r"winner": lambda cell: cells.winner(cell) >= 0,
    r"results": lambda cell: bool(results_in(cell[:1000])),
    r"round": lambda cell: cells.whole(cell) >= 0,
    r"bet\d?": lambda cell: not is_amount(cell),
    r"(stake|net)\d?": is_amount,
    r"payout\d?": lambda cell: is_amount(cell) or cells.sign(cell) is not None,
    r".*": lambda cell: True,
}


def _test_for(role: str) -> Callable[[str], bool]:
    return next(test for pattern, test in _FITS.items() if re.fullmatch(pattern, role))


@dataclass(frozen=True)
class Layout:
    header: Row  # empty if there is none
    skip: int  # the rows before the first record
    columns: dict[str, int]  # by role; further wagers have roles such as "stake2"
    unit_nets: dict[str, int]  # by bet: an export's columns of what one unit won
    doubts: list[str]

    def name(self, place: int) -> str:
        named = place < len(self.header) and self.header[place].strip()
        return shown(" ".join(self.header[place].split()), 40) if named else f"column {place + 1}"


class _Columns:
    """The first rows, by column."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._rows = [row for row in rows if sum(map(bool, row)) > 1] or rows  # not markers
        self.width = max(map(len, rows), default=0)

    def filled(self, place: int) -> list[str]:
        column = (row[place] for row in self._rows if place < len(row))
        return [cell for cell in column if cell and not cells.is_blank(cell)][:_CHECKED]

    def misfit(self, place: int, role: str) -> str:
        return next(itertools.filterfalse(_test_for(role), self.filled(place)))

    def share(self, place: int, role: str) -> float:
        """Of the column's filled cells that fit the role; 1 for an empty column."""
        filled = [cell for cell in self.filled(place) if not cells.marks_shoe(cell)]
        return sum(map(_test_for(role), filled)) / len(filled) if filled else 1


def _squashed(name: str) -> str:
    return "".join(cells.tidy(name).split())


def _find_header(rows: Sequence[Row], names: Iterable[str]) -> int | None:
    """The row with the most names that were asked for, or else that are recognised."""
    wanted = set(map(_squashed, names))

    def score(row: Row) -> tuple[int, int]:
        named = {tuple(candidates(cell)) for cell in row if cells.winner(cell) < 0} - {()}
        sides = {cells.winner(cell) for cell in row if candidates(cell)} - {cells.BAD}
        found = len(named) + len(sides) if named or len(sides) == 2 else 0
        is_data = any(
            cell.strip() and cells.BAD not in cells.hand(cell) and not cells.is_blank(cell)
            for cell in row
        )
        return len(wanted & set(map(_squashed, row))), 0 if is_data else found

    filled = [at for at, row in enumerate(rows) if any(row)][:_HEADER_ROWS]
    best = max(filled, key=lambda at: score(rows[at]), default=None)
    return best if best is not None and any(score(rows[best])) else None


def _mapped(mapping: Mapping[str, str | int], header: Row, width: int) -> dict[str, int]:
    names, found = [_squashed(name) for name in header], {}
    for role, name in mapping.items():
        if not isinstance(name, int) and _squashed(name) in names:
            place = names.index(_squashed(name))
        elif re.fullmatch(r"[0-9]{1,4}", str(name)) and 1 <= int(name) <= width:
            place = int(name) - 1
        else:
            choices = (
                suggestion(name, [cell[:40] for cell in header[:30]])
                if header
                else f"use 1 to {width}"
            )
            raise ValueError(f"there is no column {shown(name)}; {choices}")
        found[one_of("role", role, ROLES)] = place
    return found


def _with_sides(header: Row, above: Row) -> Row:
    """A header under a row of "Player" and "Banker", each over several columns, joined to it."""
    sides = [cells.winner(cell) for cell in above]
    if not {Winner.PLAYER, Winner.BANKER} <= set(sides) or len(set(header)) == len(header):
        return header
    joined, side = [], ""
    for name, cell in itertools.zip_longest(header, above, fillvalue=""):
        side = (cell if cells.winner(cell) >= 0 else "") if cell.strip() else side
        joined.append(
            f"{side} {name}"
            if side and candidates(f"{side} {name}") and "winner" not in candidates(name)
            else name
        )
    return joined


def _drop_false_totals(layout: Layout, data: _Columns) -> None:
    """Numbers under a bare "player" may be seats, stakes or tallies. Totals are 0-9, for both."""
    places = [layout.columns.get(f"{side}_total") for side in ("player", "banker")]
    bare = [p for p in places if p is not None and cells.winner(layout.header[p]) >= 0]
    numbers = [cells.total(cell) for place in bare for cell in data.filled(place)]
    beside_tie = any(cells.winner(name) == Winner.TIE for name in layout.header)
    if bare and (None in places or beside_tie or sum(n > 9 for n in numbers) > len(numbers) / 2):
        for role in [role for role, place in layout.columns.items() if place in bare]:
            name = layout.name(layout.columns.pop(role))
            layout.doubts.append(
                f"{name} was not read; if it holds totals, use --column {role}=NAME."
            )


def _suggested(header: Row) -> list[list[str]]:
    """Each column's candidates, with cards that are numbered from 0 renumbered from 1."""
    roles = [candidates(name) for name in header]
    side = ""
    for place, each in enumerate(roles):
        if each == ["total"]:
            roles[place] = [f"{side}_total"] if side else []
        side = each[0][:6] if each and each[0].startswith(("player", "banker")) else ""
    if not any(re.fullmatch(r"(player|banker|card)0", role) for each in roles for role in each):
        return roles
    return [
        [re.sub(r"(?<=[rd])\d", lambda n: str(int(n[0]) + 1), role) for role in each]
        for each in roles
    ]


def find_layout(rows: Sequence[Row], mapping: Mapping[str, str | int]) -> Layout:
    """From a file's first rows. `mapping` settles some roles, by a column's name or number."""
    at = _find_header(rows, (name for name in mapping.values() if not str(name).isdigit()))  # type: ignore[misc]
    header = [] if at is None else _with_sides(rows[at], rows[at - 1] if at else [])
    skip = 0 if at is None else at + 1
    data = _Columns([row for row in rows[skip:] if row != header])
    if not any(any(map(str.strip, row)) for row in rows[skip:]):
        raise ValueError("the file has no records" + (", only a header" if header else ""))

    columns = _mapped(mapping, header, max(data.width, len(header)))
    layout = Layout(header, skip, columns, {}, [])
    exported = "winner" in header and "player_cards" in header
    claims: dict[str, list[int]] = {}
    for place, roles in enumerate(_suggested(header)):
        if exported and header[place].startswith(NET) and "stake" not in header:
            layout.unit_nets[header[place].removeprefix(NET)] = place
        elif place not in columns.values() and roles:
            fitting = [role for role in roles if data.share(place, role) >= 0.5]
            if fitting and (data.filled(place) or re.search(r"\d", fitting[0])):
                claims.setdefault(fitting[0], []).append(place)
            elif data.filled(place) and roles[0] != "round":
                example = shown(data.misfit(place, roles[0]), 30)
                if re.fullmatch(r"(player|banker)3|card[56]", roles[0]):
                    raise ValueError(
                        f"{layout.name(place)} has {example}, which is neither a card nor a blank"
                    )
                layout.doubts.append(
                    f"{layout.name(place)} was not read: {example} does not fit {roles[0]}."
                )
    for role, places in claims.items():
        if role not in columns:
            columns[role] = _choose(layout, data, role, places)

    if header and not any(role.lower().endswith("total") for role in mapping):
        _drop_false_totals(layout, data)
    _by_contents(layout, data)
    _check_complete(layout, data)
    if at is None:  # titles, or a header in no known words, come before the first record
        return Layout([], _first_record(rows, columns), columns, {}, layout.doubts)
    return layout


def _choose(layout: Layout, data: _Columns, role: str, places: list[int]) -> int:
    """Between columns that claim one role. It matters only where they say different things."""
    read = cells.winner if role == "winner" else cells.tidy
    places = sorted(places, key=lambda place: -round(data.share(place, role), 1))
    first, *others = places
    for other in others:
        if list(map(read, data.filled(other))) == list(map(read, data.filled(first))):
            continue
        if role.startswith(("player", "banker", "card")):
            raise ValueError(
                f"both {layout.name(first)} and {layout.name(other)} could be {role}; "
                f"choose with --column {role}=NAME"
            )
        layout.doubts.append(
            f"{layout.name(other)} was not read: {layout.name(first)} is taken as {role}."
        )
    if role == "round":  # of an id and a counter, the counter
        return min(places, key=lambda place: max(map(cells.whole, data.filled(place))))
    return first


def _has_cards(columns: Mapping[str, int]) -> bool:
    return any(
        role in columns for role in ("player_cards", "banker_cards", "cards", *SLOTS, *DEALT)
    )


def _by_contents(layout: Layout, data: _Columns) -> None:
    """Where no name says so, the one column that can only be the winner, or the cards."""
    columns = layout.columns
    for role in ("winner", "cards"):
        if role in columns or (_has_cards(columns) if role == "cards" else "results" in columns):
            continue
        unnamed = set(range(min(data.width, 100))) - set(columns.values())
        fitting = [
            p for p in unnamed if len(set(data.filled(p))) > 1 and data.share(p, role) >= 0.8
        ]
        if len(fitting) == 1 and not (
            layout.header and re.search("predict|bet|pick", layout.name(fitting[0]).lower())
        ):
            columns[role] = fitting[0]


def _check_complete(layout: Layout, data: _Columns) -> None:
    columns = layout.columns
    for group in (("player_cards", "banker_cards"), SLOTS[:4], DEALT[:4]):
        missing = [role for role in group if role not in columns]
        if len(missing) == len(group):
            continue
        if not missing:
            break
        if "cards" not in columns and not all(slot in columns for slot in SLOTS[:4]):
            raise ValueError(
                " ".join([*layout.doubts, f"no column was found for {missing[0]}; {HOW}"])
            )
        for role in group:
            columns.pop(role, None)
    if _has_cards(columns):
        return
    free = set(range(min(data.width, 100))) - set(columns.values())
    hands = [p for p in sorted(free) if data.filled(p) and data.share(p, "player_cards") >= 0.8]
    if len(hands) >= 2:
        raise ValueError(
            f"{layout.name(hands[0])} and {layout.name(hands[1])} hold hands, but whose? {HOW}"
        )
    if not (
        {"winner", "results"} & set(columns) or {"player_total", "banker_total"} <= set(columns)
    ):
        names = ", ".join(
            layout.name(p)
            for p in range(min(data.width, 8))
            if not layout.name(p).startswith(f"'{MARK}")
        )
        raise ValueError(
            " ".join(
                [
                    *layout.doubts,
                    f"found no cards, totals or winners among {names}; if it is a baccarat "
                    f"log, {HOW}",
                ]
            )
        )


def _first_record(rows: Sequence[Row], columns: Mapping[str, int]) -> int:
    telling = {
        role: place for role, place in columns.items() if role not in ("shoe", "table", "bet")
    }
    for at, row in enumerate(rows):
        one = _Columns([row])
        if any(one.filled(place) and one.share(place, role) for role, place in telling.items()):
            return at
    return 0
