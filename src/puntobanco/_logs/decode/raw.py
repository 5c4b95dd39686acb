"""Raw shoes to batches of records. Each shoe is dealt from its first card until it runs out."""

import itertools
from collections import Counter
from collections.abc import Collection, Iterator

import numpy as np

from ..._engine.arrays import Counts, Mask
from ..._game.cards import ABSENT, DECK, UNKNOWN, ZERO_POINTS
from ..._game.procedure import MAX_DECKS
from ..._support.caller import option
from ..._support.checks import shown
from ..._support.lazy import cached_property
from .. import cells
from ..mapping import LogMapping
from ..other_rows import PassedOver
from ..raw import ROLE, Notation
from ..records import Finding, RawShoes, Records, Small
from ..sources.sheet import Row, Sheet, Unparsed
from ..tableau import should_draw
from .cards import TEN_RANK
from .decoder import Decoder

SHOES_SAMPLED = 50
_CARDS_A_BATCH = 2**16
_MOST_CARDS = 2 * DECK * MAX_DECKS  # in a row that is dealt
_LONGEST_ROUND = 6


def decoder_of(sheet: Sheet, mapping: LogMapping) -> Decoder:
    return (RawDecoder if ROLE in mapping.columns else Decoder)(sheet, mapping)


class RawDecoder(Decoder):
    """A shoe's cards run from their column up to the next that has a role or is set aside."""

    def __init__(self, sheet: Sheet, mapping: LogMapping) -> None:
        super().__init__(sheet, mapping)
        self._notation, start = Notation(mapping.cards), self.layout.columns[ROLE]
        others = {*self.layout.columns.values(), *sheet.ignored, *map(sheet.find, mapping.unread)}
        if sheet.gains_columns:
            others.add(len(sheet.header))
        stop = min((at for at in others if at is not None and at > start), default=None)
        self._span = slice(start, stop)
        self.card_places = range(start, stop or sheet.width)
        self.cards.reading.append(
            "Each record is a raw shoe. Its cards are dealt into rounds from the first to the "
            "last, with no burn, and rows count those rounds."
        )
        if numbers := mapping.cards.get("numbers"):
            self.cards.reading.append(
                f"Cards are numbered as in {numbers} ({option('--card-numbers')})."
            )

    @cached_property
    def usual_length(self) -> int:
        """The commonest number of cards in the first shoes."""
        rows = itertools.islice(filter(any, self._rows(self.sheet.sample)), SHOES_SAMPLED)
        texts = (" ".join(row[self._span]) for row in rows)
        lengths = Counter(len(self._notation.words(t)) for t in texts if self._notation.is_shoe(t))
        return max(lengths, key=lambda n: (lengths[n], n % DECK == 0), default=DECK)

    @property
    def decks(self) -> int:
        """The whole number of decks that is nearest to `usual_length`."""
        return min(max(round(self.usual_length / DECK), 1), MAX_DECKS)

    def _read(self, row: Row) -> tuple[list[int], str]:
        """A row's card codes; or none, and why they cannot be read."""
        if isinstance(row, Unparsed):
            return [], shown(row[-1], 40)
        words = row[self._span]
        codes = list(map(self._notation.card, words))
        if cells.BAD in codes or ABSENT in codes:  # not a card a cell
            words = self._notation.words(" ".join(filter(None, words)))
            codes = list(map(self._notation.card, words))
        if cells.BAD in codes:
            at = codes.index(cells.BAD)
            return [], f"card {at + 1} is {shown(words[at], 40)}"
        if ABSENT in codes:  # blanks, which leave the shoe short
            codes = [code for code in codes if code != ABSENT]
        if not _LONGEST_ROUND <= len(codes) <= _MOST_CARDS:
            return [], f"its length is {len(codes):,}, and most shoes have {self.usual_length}"
        return codes, ""

    def _shoes(self) -> Iterator[tuple[str, list[int], str]]:
        """Each shoe's name, its cards, and why they cannot be read if there are none."""
        count, named = 0, self.layout.columns.get("shoe")
        for row in self._rows(self.sheet.rows()):
            name = "" if named is None else "".join(row[named : named + 1]).strip(" :.)=#")
            codes, why = self._read(row)
            if why and not self.sheet.gains_columns:  # where every record is meant for a shoe
                if not any(map(str.strip, row)) or row in self.layout.heading:
                    continue
                if not name.isdigit() and not self._notation.is_mostly_cards(" ".join(row)):
                    self.passed.add(row, ())
                    continue
            count += 1
            yield name if name.isdigit() else shown(name, 40) if name else str(count), codes, why

    def names(self, labels: Collection[int]) -> dict[int, str]:
        """The names of some shoes, by `Records.shoe_label`, which numbers raw shoes from 1."""
        passed, self.passed = self.passed, PassedOver()  # these rows are not to be counted twice
        shoes = enumerate(itertools.islice(self._shoes(), max(labels, default=0)), 1)
        found = {label: name for label, (name, _, _) in shoes if label in labels}
        self.passed = passed
        return found

    def batches(self, size: int = 0) -> Iterator[Records]:
        self.passed, first_row, first_shoe = PassedOver(), 1, 0
        shoes = self._shoes()
        while some := list(itertools.islice(shoes, _CARDS_A_BATCH // self.usual_length + 1)):
            records = self._records(some, first_row, first_shoe)
            yield records
            first_row, first_shoe = first_row + len(records), first_shoe + len(some)
        for name in self.sheet.header[len(self.layout.header) :]:
            self.on_late_column(name)

    def _records(
        self, shoes: list[tuple[str, list[int], str]], first_row: int, first_shoe: int
    ) -> Records:
        names, rows, reasons = zip(*shoes, strict=True)
        cards = np.full((len(rows), max(map(len, rows)) + _LONGEST_ROUND), ABSENT, np.int8)
        for at, codes in enumerate(rows):
            cards[at, : len(codes)] = np.frombuffer(bytes(codes), np.int8)
        if self.mapping.cards.get("ten_for_faces"):
            cards[TEN_RANK[cards]] = ZERO_POINTS
        shoe, number, hands = _deal(cards)
        firsts = np.flatnonzero(number == 0)
        nothing = np.zeros(len(shoe), np.int64)
        return Records(
            first_row=first_row,
            shoe=first_shoe + shoe,
            table=nothing,
            shoe_label=first_shoe + shoe + 1,
            markers=first_shoe + shoe,
            number=number + 1,
            cards=hands,
            totals=np.full((len(shoe), 2), UNKNOWN, np.int8),
            winner=np.full(len(shoe), UNKNOWN, np.int8),
            repeat=nothing.astype(np.bool_),
            wagers=[],
            unreadable=[
                Finding(place, "unreadable", "cannot read a raw shoe", f"in shoe {name}, {why}")
                for place, name, why in zip(firsts.tolist(), names, reasons, strict=True)
                if why
            ],
            raw=RawShoes(names, firsts, cards),
        )


def _deal(cards: Small) -> tuple[Counts, Counts, Small]:
    """Each whole round's shoe, its number from 0, and its six slots.

    Every row of `cards` ends with six ABSENT. A row with no cards gives one record, with none.
    """
    rows, gone = np.arange(len(cards))[:, None], np.zeros(len(cards), np.int64)
    rounds: list[Small] = []
    whole: list[Mask] = []
    while not whole or whole[-1].any():
        six = cards[rows, gone[:, None] + np.arange(_LONGEST_ROUND)]
        player_draws = should_draw(six)[:, 0]
        six[~player_draws, 5] = six[~player_draws, 4]
        six[~player_draws, 4] = ABSENT
        banker_draws = should_draw(six)[:, 1]
        six[~banker_draws, 5] = ABSENT
        size = 4 + player_draws + banker_draws
        whole.append(cards[rows[:, 0], gone + size - 1] != ABSENT)
        rounds.append(six)
        gone += size * whole[-1]
    whole[0][:] = True
    shoe, number = np.nonzero(np.array(whole).T)
    return shoe, number, np.array(rounds)[number, shoe]
