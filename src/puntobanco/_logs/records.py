"""A log's records, as they were written: right or wrong, whole or partial."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._engine import outcomes
from .._engine.arrays import Counts, Mask
from .._engine.pricing.tables import lines
from .._game.cards import ABSENT, CARDS, UNKNOWN, Card
from .._game.rules import Winner
from .._support.lazy import cached_property

Small = NDArray[np.int8]
FaultKind: TypeAlias = Literal[
    "drawing", "total", "winner", "payout", "balance", "supply", "count", "unreadable"
]
"""The check that a record of a log failed."""

UNIT = 10**9  # balances are summed as whole numbers of these parts of 1
CENT = UNIT // 100


@dataclass(frozen=True)
class Record:
    """One round of a log, as it was written, right or wrong. What the log does not give is None.

    Attributes:
        row: Its place among the log's records of rounds, from 1.
        shoe: Its shoe's place in the log, from 0.
        player_cards: Player's cards, in the order dealt.
        banker_cards: Banker's cards.
        player_total: Player's total.
        banker_total: Banker's total.
        winner: As written; if it was not, from the cards or the totals.
    """

    row: int
    shoe: int
    player_cards: tuple[Card, ...] | None
    banker_cards: tuple[Card, ...] | None
    player_total: int | None
    banker_total: int | None
    winner: Winner


class Wager(NamedTuple):
    bet: str
    stake: Fraction
    paid: Fraction | None  # the amount in the log
    sign: int | None  # or only that it won (1), pushed (0), lost (-1) or was NOT_WON
    multiplier: int | str | None = None  # the log's M, or its text if that is no whole number
    fee: Fraction | None = None  # the amount in the log; like M, None if it has no such column
    offered: bool = True  # False once the cards are found to show that the bet was not


class Finding(NamedTuple):
    """A fault, at a place in a batch. Faults of one sort share a `pattern`."""

    place: int
    kind: FaultKind
    pattern: str
    detail: str


class Accounts(NamedTuple):
    """A batch's money in UNITs, for all its rows: those with no round may move money too."""

    kept: Sequence[bool]  # the rows that are records
    patrons: Sequence[str]
    balances: dict[str, list[int | None]]  # by role
    transfers: list[int | None]  # deposits, less withdrawals
    garbled: dict[int, str]  # cells that are not amounts
    other_wagers: set[int]  # rows with a wager in a column that is not read


class RawShoes(NamedTuple):
    """The raw shoes that a batch's rounds were dealt from. Each field is by shoe."""

    names: Sequence[str]  # as the log gives them, or else their numbers from 1
    firsts: Counts  # the place of each one's first record
    cards: Small  # [shoe, place], padded with ABSENT; all ABSENT if the shoe is unreadable


@dataclass(frozen=True)
class Records:
    """A batch of records as columns. UNKNOWN is for what a record lacks, or is unreadable."""

    first_row: int
    shoe: Counts
    table: Counts  # a hash of the table's name, or of the latest above; 0 if there is none
    shoe_label: Counts  # the same for the shoe's name
    markers: Counts  # how many rows that mark a shoe have come so far
    number: Counts  # the round's, as written
    cards: Small  # [record, 6], as lines.Codes; all ABSENT in a record without cards
    totals: Small  # [record, 2]
    winner: Small
    repeat: Mask  # the previous round again, for another wager
    wagers: list[list[Wager | None]]  # for each set of wager columns
    unreadable: list[Finding]
    patrons: Sequence[list[str]] = ()  # for each set of wager columns, or once for them all
    accounts: Accounts | None = None  # each of these is None in a log with no such column
    sums: list[int | None] | None = None  # in UNITs, the one result of all a record's wagers
    decks: Counts | None = None
    raw: RawShoes | None = None

    def __len__(self) -> int:
        return len(self.shoe)

    @cached_property
    def has_cards(self) -> Mask:
        return np.asarray(self.cards[:, 0] != ABSENT)

    @cached_property
    def true_totals(self) -> Small:
        """Those of the cards; without cards, those written."""
        return np.where(self.has_cards[:, None], lines.totals(self.cards), self.totals)

    @cached_property
    def true_winner(self) -> Small:
        """By `true_totals`; without both, the one written."""
        player, banker = self.true_totals.T
        by_totals = outcomes.winners(player % 10, banker % 10)
        return np.where((player == UNKNOWN) | (banker == UNKNOWN), self.winner, by_totals)

    @cached_property
    def stated_winner(self) -> Small:
        return np.where(self.winner == UNKNOWN, self.true_winner, self.winner)

    def hand(self, place: int, side: int) -> tuple[Card, ...]:
        return tuple(CARDS[code] for code in self.cards[place, side::2].tolist() if code != ABSENT)

    def each_round(self) -> Iterator[Record]:
        """Every readable record that is not a repeat."""
        for place in np.flatnonzero((self.stated_winner != UNKNOWN) & ~self.repeat).tolist():
            player, banker = (None if t == UNKNOWN else t for t in self.totals[place].tolist())
            hands = self.hand(place, 0) or None, self.hand(place, 1) or None
            winner = Winner(self.stated_winner[place])
            yield Record(
                self.first_row + place, int(self.shoe[place]), *hands, player, banker, winner
            )
