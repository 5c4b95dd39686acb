"""Counting a shoe's sequences by which of a round's cards are copies of one another.

Six places can be split into blocks of copies in 203 ways, called partitions. Where the bets read
no suits, each partition is counted by rank: first as if different blocks could hold the same card,
and then with those deals taken out by inclusion and exclusion. Where a bet reads suits, the
pattern of copies is made a table of whole cards, which is joined to the bet's. That is as exact,
but far slower on a shoe that holds more of some cards than of others.
"""

import functools
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeAlias, TypeVar

import numpy as np

from ...._game.cards import DECK
from ...._game.composition import COARSER
from ...._game.known_cards import ROUND_CARDS
from ...._game.multipliers import CARDS_NAMED
from ... import outcomes
from ...arrays import Counts
from ..tables.factored import SUIT_AXES, Factored, distinct_rows, finer, renumbered
from ..tables.grids import OUTCOME, SIX_VALUES, Grid, GridArray, Shape
from ..tables.tabulate import LineTable
from .by_suits import SuitedShoe, rank_patterns
from .enumeration import Enumeration, all_in_one, together
from .programs import moebius, partitions

# For each different card, how many copies of it lie in each named group; in ascending order.
# With the groups ("player", "both"), Player's 7h 7h against Banker's 7h 2c is ((0, 1), (2, 3)).
Pattern: TypeAlias = tuple[tuple[int, ...], ...]
ByPattern: TypeAlias = dict[tuple[tuple[int, ...], Pattern], int]
Thing = TypeVar("Thing")

# The places of Player's cards and of Banker's, when neither draws, Banker, Player, and both.
_HANDS = (((0, 2), (1, 3)), ((0, 2), (1, 3, 4)), ((0, 2, 4), (1, 3)), ((0, 2, 4), (1, 3, 5)))


def by_pattern(
    shoe: Enumeration, tables: Sequence[LineTable], groups: tuple[str, ...]
) -> ByPattern:
    """The sequences that give each combination of the tables' entries with each pattern."""
    reads_suits = any(table.shape.kinds == DECK for table in tables)
    return (by_whole_cards if reads_suits else by_ranks)(shoe, tables, groups)


def as_pattern(cards: Iterable[Sequence[int]]) -> Pattern:
    return tuple(sorted(tuple(copies) for copies in cards if any(copies)))


def by_ranks(shoe: Enumeration, tables: Sequence[LineTable], groups: tuple[str, ...]) -> ByPattern:
    whole, combinations = all_in_one([*tables, _who_drew()])
    entries = np.ascontiguousarray(whole.lifted(Shape(ROUND_CARDS, whole.shape.kinds)))
    by_entry = _by_partition(shoe.suited(), entries, whole.count).T.tolist()
    counted: ByPattern = defaultdict(int)
    for (*lines, drew), row in zip(combinations, by_entry, strict=True):
        for pattern, sequences in zip(_patterns(groups)[drew], row, strict=True):
            if sequences:
                counted[tuple(lines), pattern] += sequences
    return counted


def by_whole_cards(
    shoe: Enumeration, tables: Sequence[LineTable], groups: tuple[str, ...]
) -> ByPattern:
    copies, patterns = _table_of_patterns(groups)
    counted = together(shoe, [*tables, copies]).items()
    return {(tuple(lines), patterns[at]): sequences for (*lines, at), sequences in counted}


@functools.cache
def _who_drew() -> LineTable:
    """Each round's place in _HANDS."""
    player, banker = (outcomes.column(f"{side}_size") == 3 for side in ("player", "banker"))
    return LineTable(OUTCOME, (2 * player + banker).astype(np.uint8), len(_HANDS))


@functools.cache
def _patterns(groups: tuple[str, ...]) -> list[list[Pattern]]:
    """By [who drew][partition]."""

    def pattern(blocks: Sequence[int], player: Sequence[int], banker: Sequence[int]) -> Pattern:
        named = ((*player[:p], *banker[:b]) for p, b in map(CARDS_NAMED.__getitem__, groups))
        held = [[blocks[place] for place in places] for places in named]
        return as_pattern([each.count(block) for each in held] for block in set(blocks))

    return [[pattern(blocks, *hands) for blocks in partitions(ROUND_CARDS)] for hands in _HANDS]


def _by_partition(shoe: SuitedShoe, entries: GridArray, count: int) -> Counts:
    """The sequences by [partition, entry], for entries that go by six ranks or six values."""
    firsts = np.searchsorted(COARSER[DECK, len(entries)], np.arange(len(entries)))

    @functools.cache
    def ways_by_card(places: tuple[int, ...]) -> Counts:
        """The ways to fill these places with copies of one card."""
        copies = len(places)
        ways = np.array([n**copies if shoe.infinite else math.perm(n, copies) for n in shoe.cards])
        return ways if shoe.allowed is None else ways * shoe.allowed[list(places)].all(axis=0)

    @functools.cache
    def ways_by_kind(blocks: tuple[tuple[int, ...], ...]) -> Counts:
        """The ways to fill each block, apart from the others, with copies of the same card."""
        by_card = np.prod([ways_by_card(places) for places in blocks], axis=0, dtype=np.int64)
        return np.add.reduceat(by_card, firsts)

    every = list(partitions(ROUND_CARDS))
    sums = np.zeros((len(every), count), np.int64)
    for row, block_of in zip(sums, every, strict=True):
        blocks = _blocks(range(ROUND_CARDS), block_of)
        for card_of in partitions(len(blocks)):  # the blocks that hold the same card
            factors = [ways_by_kind(sharing) for sharing in _blocks(blocks, card_of)]
            ways = functools.reduce(np.multiply.outer, factors[1:], moebius(card_of) * factors[0])
            diagonal = np.einsum(entries, [card_of[b] for b in block_of], [*range(len(factors))])
            np.add.at(row, diagonal.ravel(), ways.ravel())
    return sums


def _blocks(things: Sequence[Thing], block_of: Sequence[int]) -> list[tuple[Thing, ...]]:
    return [
        tuple(thing for thing, its in zip(things, block_of, strict=True) if its == block)
        for block in range(max(block_of) + 1)
    ]


@functools.lru_cache(maxsize=8)
def _table_of_patterns(groups: tuple[str, ...]) -> tuple[LineTable, list[Pattern]]:
    """A table of the pattern in every round, and the pattern that each entry stands for.

    With all five groups there are 153 patterns, so an entry fits a byte.
    """
    numbers: dict[Pattern, int] = {}
    entries = [[numbers.setdefault(p, len(numbers)) for p in row] for row in _patterns(groups)]
    same_ranks, firsts = rank_patterns()
    drew = finer(_who_drew().entries.astype(np.uint16)[Grid(SIX_VALUES).outcome], 13)
    classes = drew * np.uint16(firsts.shape[1]) + same_ranks

    # By [pattern of ranks, six suits]. Where each card first came sorts as the partitions do.
    cards = (4 * firsts[:, :, None] + np.indices(SUIT_AXES).reshape(6, 1, -1)).astype(np.int8)
    where_first = [(cards[: place + 1] == card).argmax(axis=0) for place, card in enumerate(cards)]
    partition = renumbered(np.ravel_multi_index(where_first, (ROUND_CARDS,) * ROUND_CARDS))[0]

    by_class = np.array(entries, np.uint8)[:, partition].reshape(-1, partition.shape[1])
    merged, rows = distinct_rows(by_class)
    return LineTable.of_factored(Factored(merged[classes], rows), len(numbers)), list(numbers)
