"""`read_log`: any log, opened."""

import copy
import functools
import itertools
import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Literal, Self

from .._engine.dealing.rounds import Rounds
from .._export.origin import Origin, read_origin
from .._game.cards import UNKNOWN
from .._game.procedure import Procedure, check_decks
from .._game.rules import Winner
from .._support.atomic import PathLike
from .._support.caller import option
from .._support.checks import about, one_of, shown
from .._support.words import listed, printable, sentence
from .cells import whole_number
from .decode.decoder import Decoder
from .decode.raw import RawDecoder, decoder_of
from .hands import rounds_of
from .infer.draft import Draft
from .infer.fees_and_multipliers import with_fees_and_multipliers
from .infer.mapping import complete
from .infer.money import ENDS, money_of, with_money
from .infer.stated import Stated, in_titles, usable_decks
from .infer.wagers import is_stake
from .mapping import SIDES, TOTALS, LogMapping, MappingLike, as_mapping
from .money.conventions import CATALOGUE_TERMS, MoneyColumns, Terms
from .money.settling import Settler
from .notations import parse_codes, parse_numbering
from .other_rows import quoted
from .records import Record, Records
from .sources.sheet import SAMPLE
from .unread import unread_columns


class Log:
    """A log, with the mapping that it is read by. `read_log` opens one.

    Iterating reads the file afresh, a `Record` a round. Unreadable records are left out with a
    warning; `audit` lists them.
    """

    _path: str
    _decoder: Decoder
    _origin: Origin | None
    _mapping: LogMapping
    _unfitted: LogMapping  # without what was inferred from the terms of the bets
    _terms: Terms
    _closed: frozenset[int]  # the columns that the caller set aside

    @classmethod
    def _of(cls, path: str, draft: Draft, terms: Terms) -> Self:
        log = cls()
        log._path, log._unfitted, log._terms = path, draft.mapping(), terms
        log._closed = frozenset(draft.closed)
        log._fit(draft.decoder)
        log._origin = read_origin(log._decoder.origin)
        return log

    def _fit(self, decoder_for: Callable[[LogMapping], Decoder]) -> None:
        """Infers what depends on the terms: fees, multipliers, and the conventions of money."""
        decoder = decoder_for(self._unfitted)
        fuller = with_fees_and_multipliers(decoder, self._terms.bets, self._closed)
        if fuller is not decoder.mapping:
            decoder = decoder_for(fuller)
        self._mapping = with_money(decoder, self._terms)
        self._decoder = decoder_for(self._mapping)
        self._decoder.on_late_column = self._late_column

    def _refitted(self, terms: Terms, money: Mapping[str, str]) -> Self:
        """With its conventions of money inferred again, for other bets or with some stated."""
        if terms == self._terms and money.items() <= self._unfitted.money.items():
            return self
        log, stated = copy.copy(self), {**self._unfitted.money, **money}
        log._unfitted, log._terms = replace(self._unfitted, money=stated), terms
        with _refusals(self._path):
            log._fit(functools.partial(decoder_of, self._decoder.sheet))
        return log

    def _money(self, terms: Terms) -> tuple[Settler, MoneyColumns]:
        return money_of(self._decoder, terms)

    @property
    def mapping(self) -> LogMapping:
        """How the log is read, in full: what was stated, and what was inferred, with its doubts."""
        return self._mapping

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
        ]
        roles += [f"{layout.name(place)} as a unit's result" for place in layout.unit_nets.values()]
        lines = [f"The file is {decoder.sheet.description}.", f"Columns: {', '.join(roles)}."]
        if titles := layout.titles:
            lines.append(f"Taken as titles, not as rounds: {quoted(titles, len(titles))}.")
        if ignore := self.mapping.ignore:
            lines.append(f"Ignored: {listed([shown(name, 40) for name in ignore])}.")
        if self.mapping.rows.get("continued"):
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
        """The final balance, if the latest reading found one below the last record."""
        figures = Stated(in_titles(self._decoder.passed.footer)).take("balance_after", most=1)
        return next(map(self._decoder.accounts.units, figures), None)

    def _decks(self, stated: Stated) -> tuple[set[int], int]:
        """The numbers stated above or in the first records, and the one to take until one says."""
        outside = set(map(whole_number, stated.take("decks")))
        if self._origin:
            outside = {self._origin.procedure.decks}
        said = usable_decks(outside) or usable_decks(self._decoder.sampled_decks)
        usual = self._decoder.decks if isinstance(self._decoder, RawDecoder) else Procedure().decks
        return outside | (self._decoder.sampled_decks - {UNKNOWN}), max(said, default=usual)

    def _batches(self) -> Iterator[Records]:
        with _refusals(self._path):
            yield from self._decoder.batches()

    def _late_column(self, name: str) -> None:
        late = f"key {shown(name)} first appears after record {SAMPLE:,}"
        if is_stake(name) and name not in self.mapping.unread:
            raise ValueError(f"the {late}, and may hold stakes; give it a role, or ignore it")
        self._decoder.sheet.note(f"The {late}, and was not read (see {option('--mapping')}).")

    def _counts(self) -> dict[str, int]:
        """The footer's counts of rounds and wins.

        Counts that come once a shoe, and not once for the whole log, are left out.
        """
        passed = self._decoder.passed
        counts = {} if None in passed.totals.values() else passed.totals
        of_a_patron = "player" if self._decoder.wagers.sets and "banker" not in counts else ""
        return {name: n for name, n in counts.items() if n is not None and name != of_a_patron}

    def _not_read(self) -> list[str]:
        """A sentence on each thing that the latest reading left unread."""
        decoder = self._decoder
        count, rows = decoder.passed.count, decoder.passed.first
        hold = "row holds no round, and was" if count == 1 else "rows hold no round, and were"
        skipped = [f"{count:,} {hold} passed over: {quoted(rows, count)}."] if count else []
        stated = self._stated()
        stated.take("decks")
        for role in ENDS if decoder.accounts.followed else ():
            stated.take(role, most=1)
        unread = unread_columns(decoder, exported=self._origin is not None)
        money = *decoder.wagers.gaps, *unread, *stated.left()
        return [*money, *decoder.cards.gaps, *self._doubts(), *decoder.sheet.notes, *skipped]

    def _doubts(self, keys: str | tuple[str, ...] = "") -> list[str]:
        """The doubts whose keys begin with one of `keys`, as a report words them."""
        return [
            f"{text.removesuffix('.')} (see {key} in {option('--mapping')})."
            for key, text in self.mapping.doubts
            if key.startswith(keys)
        ]

    def __repr__(self) -> str:
        return printable(f"<Log {self._path}: {self._decoder.sheet.description}>")


def read_log(
    path: PathLike | Iterable[Mapping[str, Any]] | Any,
    *,
    mapping: LogMapping | PathLike | Mapping[str, Any] | None = None,
    columns: Mapping[str, str | int] | None = None,
    zero: Literal["ten", "none"] | None = None,
    winner_codes: str | Mapping[Any, str | Winner] | None = None,
    card_numbers: str | None = None,
) -> Log:
    """Open a log of rounds. Whatever the mapping and the other options leave out is inferred.

    Args:
        path: CSV, TSV, JSON, JSON Lines, xlsx, SQLite, Parquet (or a folder of it) or plain
            results. The format goes by what the file holds, not by its name. Or a pandas or Polars
            frame, an Arrow table, or an iterable of dicts. Or raw shoes, with all of a shoe's cards
            in each line, list or row of an array.
        mapping: How to read it: a `LogMapping`, the path of its TOML file, or a dict of the same
            shape. The options below override it.
        columns: By role, such as "winner", "player_cards" or "stake", a column's name or its number
            from 1.
        zero: Whether a third card of 0 is a "ten" or "none".
        winner_codes: Such as "1=player,2=banker,3=tie", or a mapping that says the same.
        card_numbers: How cards are numbered through the deck, such as "1,cdhs,A-K" (1 is Ac, 2 is
            2c) or "0,2-A,shdc" (0 is 2s, 1 is 2h).

    Raises:
        ValueError: If the log cannot be read, or the mapping is wrong. The message says why.
    """
    return open_log(path, overridden(mapping, columns, zero, winner_codes, card_numbers))


def overridden(
    mapping: MappingLike | None,
    columns: Mapping[str, str | int] | None,
    zero: str | None,
    winner_codes: str | Mapping[Any, str | Winner] | None,
    card_numbers: str | None,
) -> LogMapping:
    """A column that is given a new role loses its old one, or is no longer ignored."""
    tables, new = as_mapping(mapping)._tables(), LogMapping(columns=columns or {}).columns
    old, style = tables["columns"], tables["cards"]
    if old.keys() & new.keys() & set(TOTALS):
        style["totals"] = "alone"
    shared = () if style.get("totals", "alone") == "alone" else TOTALS  # with cards or a winner
    tables["columns"] = {r: c for r, c in old.items() if c not in new.values() or r in shared}
    tables["columns"] |= new
    tables["ignore"] = [column for column in tables["ignore"] if column not in new.values()]
    if zero is not None:
        style["zero"] = one_of("zero", zero, ("ten", "none"))
    if winner_codes is not None:
        codes = parse_codes(winner_codes).items()
        tables["winners"] = {side: [c for c, named in codes if named == side] for side in SIDES}
    if card_numbers is not None:
        parse_numbering(card_numbers)
        style["numbers"] = card_numbers
    return LogMapping(**tables)


def open_log(
    given: object,
    stated: LogMapping,
    save: Callable[[LogMapping], object] = id,
    terms: Terms = CATALOGUE_TERMS,
) -> Log:
    """`save` is given the complete mapping; or, before a refusal is raised, a draft."""
    name = os.fspath(given) if isinstance(given, str | os.PathLike) else type(given).__name__
    draft = Draft(stated)
    with _refusals(name):
        try:
            complete(draft, given)
            log = Log._of(name, draft, terms)
        except ValueError as refusal:
            suspects = [text for key, text in draft.doubts if key.startswith("source")]
            key = "source" if str(refusal).startswith("source") else ""
            draft.doubt(
                key, f"This is only a draft, since the log was refused: {sentence(refusal)}"
            )
            if draft.header:
                names = listed([*map(shown, draft.header)], 100)
                draft.doubt("columns", f"The columns are {names}.")
            save(draft.mapping())
            raise ValueError(" ".join(map(sentence, (refusal, *suspects)))) from refusal.__cause__
    save(log.mapping)
    return log


@contextmanager
def _refusals(name: str) -> Iterator[None]:
    """Each says which log it is about, and how to state what could not be inferred."""
    with about(name):
        try:
            yield
        except ValueError as error:
            advice = option("--mapping, of which --save-mapping writes a draft", "mapping=")
            raise ValueError(
                f"{sentence(error)} To state how a log is read, use {advice}"
            ) from error.__cause__
