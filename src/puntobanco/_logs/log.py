"""`read_log`: any log, opened."""

import errno
import itertools
import os
import re
import warnings
from collections.abc import Iterator, Mapping
from numbers import Integral
from pathlib import Path
from typing import Any, Literal, Self

from .._engine.dealing.rounds import Rounds
from .._export.origin import MARK, Origin, changed_bets, read_origin
from .._game.procedure import Procedure, check_decks
from .._game.rules import Winner
from .._support.atomic import PathLike
from .._support.checks import about, one_of, shown
from .._support.text import decode
from .._support.words import printable
from .asides import quoted
from .bet_columns import ON
from .cells import is_remark, whole
from .decoder import Decoder
from .hands import rounds_of
from .layout import find_layout
from .notations import Codes, Notation, parse_codes, parse_numbering
from .records import Record, Records
from .sources.binary import parquet, parquet_folder, workbook
from .sources.delimited import delimited, line_reader
from .sources.nested import json_sheet
from .sources.results import result_strings
from .sources.sheet import SAMPLE, Sheet
from .stated import Stated, in_titles, usable_decks

_CODE_PAGES = ("cp1252", "gb18030", "cp950")
_TELLING = "庄闲莊閒閑和牌局靴结結果♠♥♦♣"
_JSON = re.compile(r'{|\[\s*+(?![^\[\]{\n]*\] ?\[)(?:[{["\]]|$)')  # but not lists side by side
_REFUSED = {
    b"\xd0\xcf\x11\xe0": "an old Excel file, or one with a password; save it as .xlsx or CSV",
    b"\x1f\x8b": "compressed; unpack it first",
    b"%PDF": "a PDF; save the table as CSV",
}


class Log:
    """A log file whose layout has been worked out. `read_log` opens one.

    Iterating reads the file afresh, a `Record` a round. Unreadable records are left out with a
    warning; `audit` lists them.
    """

    _path: str
    _decoder: Decoder
    _origin: Origin | None
    _changed_bets: list[str]

    @classmethod
    def _of(cls, path: str, decoder: Decoder, origin: str) -> Self:
        log = cls()
        log._path, log._decoder = path, decoder
        log._origin, log._changed_bets = read_origin(origin), changed_bets(origin)
        return log

    @property
    def origin(self) -> Origin | None:
        """How to make the file again, if it is an export."""
        return self._origin

    @property
    def reading(self) -> tuple[str, ...]:
        """How the file is read, in sentences."""
        decoder, layout = self._decoder, self._decoder.layout
        roles = [
            f"{layout.name(place)} as {role}"
            for role, place in sorted(layout.columns.items(), key=lambda item: item[1])
            if not role.startswith(f"bet{ON}")
        ]
        roles += [f"{layout.name(place)} as a unit's result" for place in layout.unit_nets.values()]
        lines = [f"The file is {decoder.sheet.description}.", f"Columns: {', '.join(roles)}."]
        if titles := layout.titles:
            lines.append(f"Taken as titles, not as rounds: {quoted(titles, len(titles))}.")
        if decoder.is_continued:
            lines.append("A row with only a wager belongs to the round above it.")
        if self._origin:
            lines.append(
                f"It says that it was exported from seed {self._origin.seed}: "
                f"{self._origin.procedure}."
            )
        return (*lines, *decoder.cards.reading)

    def __iter__(self) -> Iterator[Record]:
        for records in self._batches_with_warnings():
            yield from records.each_round()

    def _batches_with_warnings(self) -> Iterator[Records]:
        """For a caller that leaves out the unreadable records."""
        unreadable = named = 0
        for records in self._batches():
            unreadable += len(records.unreadable)
            if unreadable and not named:  # at once, since the caller may not read to the end
                first, named = records.unreadable[0], 1
                message = (
                    f"{self._path}: row {records.first_row + first.place} is unreadable, and was "
                    f"left out ({first.pattern}: {first.detail}); audit lists every such record"
                )
                warnings.warn(printable(message), stacklevel=3)
            yield records
        if unreadable > named:
            warnings.warn(
                f"{unreadable:,} unreadable records were left out; audit lists them", stacklevel=3
            )

    def shoes(self) -> Iterator[list[Record]]:
        """The rounds of each shoe. A log that marks no shoes is one."""
        return (list(rounds) for _, rounds in itertools.groupby(self, lambda record: record.shoe))

    def rounds(self, decks: int | None = None) -> Rounds:
        """The whole log as `Rounds`, in the order played. Each record needs its cards.

        No burn card is known, so `Rounds.unseen` counts them all.

        Args:
            decks: The decks in a shoe; by default, what the file states, or else 8.

        Raises:
            ValueError: If a record is unreadable, lacks cards, breaks the tableau or states another
                result than its cards give.
        """
        asked = None if decks is None else check_decks(decks)
        with about(self._path):
            usual, direction = self._decks(self._stated())[1], self._decoder.direction
            return rounds_of(self._decoder.batches(), direction, asked, usual)

    def _stated(self) -> Stated:
        return Stated([*self._decoder.sheet.figures, *in_titles(self._decoder.layout.titles)])

    def _final_balance(self) -> int | None:
        """One that the latest reading found below the last record."""
        figures = Stated(in_titles(self._decoder.footer)).take("balance_after", most=1)
        return next(map(self._decoder.accounts.units, figures), None)

    def _decks(self, stated: Stated) -> tuple[set[int], int]:
        """The numbers stated outside the records, and the one to take until a record says."""
        outside = set(map(whole, stated.take("decks")))
        if self._origin:
            outside = {self._origin.procedure.decks}
        said = usable_decks(outside) or usable_decks(self._decoder.sampled_decks)
        return outside, max(said, default=Procedure().decks)

    def _batches(self) -> Iterator[Records]:
        with about(self._path):
            yield from self._decoder.batches()

    def _counts(self) -> dict[str, int]:
        """Those that the latest reading found for the whole log, and not one for each shoe."""
        counts = self._decoder.counts
        if None in counts.values():
            return {}
        of_a_patron = "player" if self._decoder.wagers.sets and "banker" not in counts else ""
        return {name: n for name, n in counts.items() if n is not None and name != of_a_patron}

    def _not_read(self) -> list[str]:
        """As of the latest reading."""
        decoder = self._decoder
        count, rows = decoder.skipped, decoder.first_skipped
        hold = "row holds no round, and was" if count == 1 else "rows hold no round, and were"
        skipped = [f"{count:,} {hold} passed over: {quoted(rows, count)}."] if count else []
        return [*decoder.cards.gaps, *decoder.layout.doubts, *decoder.sheet.notes, *skipped]

    def __repr__(self) -> str:
        return printable(f"<Log {self._path}: {self._decoder.sheet.description}>")


def read_log(
    path: PathLike,
    *,
    columns: Mapping[str, str | int] | None = None,
    zero: Literal["ten", "none"] | None = None,
    winner_codes: str | Mapping[Any, str | Winner] | None = None,
    card_numbers: str | None = None,
) -> Log:
    """Open a log of rounds, and work out its layout. The options settle what the file does not
    show.

    Args:
        path: CSV, TSV, JSON, JSON Lines, xlsx, Parquet (or a folder of it) or plain results. The
            format goes by what the file holds, not by its name.
        columns: By role, such as "winner", "player_cards" or "stake", a column's name or its number
            from 1.
        zero: Whether a third card of 0 is a "ten" or "none".
        winner_codes: Such as "1=player,2=banker,3=tie", or a mapping that says the same.
        card_numbers: How cards are numbered through the deck, such as "1,cdhs,A-K" (1 is Ac, 2 is
            2c) or "0,2-A,shdc" (0 is 2s, 1 is 2h).

    Raises:
        ValueError: If the file is not a log that can be read. The message says why.
    """
    columns = _checked_columns(columns or {})
    meaning = None if zero is None else one_of("zero", zero, ("ten", "none"))
    notation = Notation(
        {} if winner_codes is None else parse_codes(winner_codes),
        None if card_numbers is None else parse_numbering(card_numbers),
    )
    with about(os.fspath(path)):
        sheet = _open(Path(path), notation.codes, is_table=bool(columns or card_numbers))
        layout = find_layout(list(itertools.islice(sheet.rows(), SAMPLE)), columns, notation)
        origin = next(
            (text for text in (sheet.origin, *layout.header) if text.startswith(MARK)), ""
        )
        return Log._of(os.fspath(path), Decoder(sheet, layout, meaning), origin)


def _checked_columns(columns: object) -> dict[str, str | int]:
    if not isinstance(columns, Mapping):
        raise TypeError(
            f"columns={shown(columns)} is not a mapping of roles to columns, "
            'such as {"winner": "res"}'
        )
    for role, column in columns.items():
        if isinstance(column, bool) or not isinstance(column, str | Integral):
            raise TypeError(
                f"columns[{shown(role)}]={shown(column)} is neither a column's name nor its number"
            )
    return {role: c if isinstance(c, str) else int(c) for role, c in columns.items()}


def _open(path: Path, codes: Codes, *, is_table: bool) -> Sheet:
    """By what the file holds, whatever its name."""
    if path.is_dir():
        return parquet_folder(path)
    if path.exists() and not path.is_file():
        raise OSError(errno.EINVAL, "a log must be an ordinary file, not a pipe", os.fspath(path))
    with path.open("rb") as file:
        head = file.read(2**16)
    if head.startswith(b"PK\x03\x04"):
        return workbook(path)
    if head.startswith(b"PAR1"):
        return parquet([path])
    for mark, cause in _REFUSED.items():
        if head.startswith(mark):
            raise ValueError(f"the file is {cause}")
    # The head, or the file itself, may end up to three bytes into a character.
    samples = (head[: -cut or None] for cut in range(4))
    if not (decoded := decode(samples, _CODE_PAGES, _TELLING)):
        raise ValueError("the file is binary: not text, JSON, xlsx or Parquet")
    text, encoding = decoded
    text, lines = text.lstrip("\ufeff \t\r\n"), line_reader(path, encoding)
    if not text and len(head) < 2**16:
        raise ValueError("the file is empty")
    text = "\n".join(itertools.filterfalse(is_remark, text.splitlines())).lstrip()
    if _JSON.match(text):
        return json_sheet(path, encoding, lines)
    results = None if is_table else result_strings(lines, encoding, codes)
    return results or delimited(lines, encoding)
