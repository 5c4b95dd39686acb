"""A table in the form that the core reads, small enough to stay in the cache."""

import functools

import numpy as np

from ...._core.dealer import NO_ROUND
from ...._core.lookup import Lookup
from ...._core.rounds import MAX_LANES
from ...._game.cards import DECK, SUITS
from ...._game.composition import COARSER
from ... import outcomes
from ...arrays import Bytes
from .tabulate import LineTable


@functools.lru_cache(maxsize=64)
def make_lookup(table: LineTable, dealt_kinds: int, copies: int = 1) -> Lookup:
    """The table as a `Lookup`, for a dealer that tells `dealt_kinds` kinds of card apart.

    The cards go in twos: Player's, Banker's, and the next. Twos that the table treats alike
    share their entries, which takes the 7 MB of Perfect Pair down to four bytes.

    With `copies`, lanes take turns to add 0, 1, ... times the table's count. Most rounds lose
    a side bet, and additions to one place in a tally would wait for each other.
    """
    depth = table.shape.depth
    offsets = np.zeros((3, 64, 64), np.uint32)
    spread = bytes(lane % copies * table.count for lane in range(MAX_LANES))
    if depth == 0:
        entries = outcomes.by_byte(table.entries)
        entries[NO_ROUND:] = range(NO_ROUND, 256)
        return Lookup(entries, depth, offsets, spread)

    count = copies * table.count
    if depth == 4 and (by_likeness := _by_likeness(table)) is not None:
        return Lookup(by_likeness, depth, None, spread, count=count)

    by_cards = table.entries if table.classes is None else table.classes
    kinds = len(by_cards)
    by_twos = by_cards.transpose((0, 2, 1, 3, 4, 5)[:depth]).reshape((kinds**2,) * (depth // 2))
    kind_of = np.array(COARSER[dealt_kinds, kinds])
    stride = 1
    for axis in reversed(range(by_twos.ndim)):
        slices = np.ascontiguousarray(np.moveaxis(by_twos, axis, 0))
        seen: dict[bytes, int] = {}
        alike = [seen.setdefault(entries.tobytes(), two) for two, entries in enumerate(slices)]
        kept, places = np.unique(alike, return_inverse=True)
        by_twos = by_twos.take(kept, axis)
        offsets[axis, :dealt_kinds, :dealt_kinds] = (
            stride * places[kinds * kind_of[:, None] + kind_of]
        )
        stride *= len(kept)
    if table.classes is None:
        return Lookup(by_twos.ravel(), depth, offsets, spread, count=count)
    digits = by_twos.astype("<u2", order="C").view(np.uint8).reshape(-1, 2).T
    classes = np.ascontiguousarray(digits[: 1 + (len(table.entries) > 256)])
    return Lookup(table.entries.ravel(), depth, offsets, spread, classes, count)


def _by_likeness(table: LineTable) -> Bytes | None:
    """The 32 entries of the kernels' pb_table, if pairs and suited hands are all that it reads."""
    suits = len(SUITS) if table.shape.kinds == DECK else 1
    rank, suit = np.divmod(np.arange(table.shape.kinds, dtype=np.uint8), np.uint8(suits))
    same_rank, same_suit = (np.equal.outer(each, each).astype(np.uint8) for each in (rank, suit))
    hand = 2 * same_rank + same_suit
    # The axes are the cards as dealt: Player's, Banker's, Player's, Banker's.
    player = 16 * same_rank[:, :, None, None] + 4 * hand[:, None, :, None]
    codes = player + hand[None, :, None, :]
    entries = np.zeros(32, np.uint8)
    entries[codes[0]] = table.entries[0]  # with any one first card, every code occurs
    if not all(map(np.array_equal, (entries.take(part) for part in codes), table.entries)):
        return None
    # A bet on ranks is the same whatever the suits, which a dealer of whole cards still compares.
    return entries if suits > 1 else entries[np.arange(32) | 0b0101]
