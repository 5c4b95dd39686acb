"""A table in the form that the core reads, small enough to stay in the cache."""

import functools

import numpy as np

from ...._core.dealer import NO_ROUND
from ...._core.lookup import Lookup
from ...._core.rounds import MAX_LANES
from ...._game.composition import COARSER
from ... import outcomes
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
        return Lookup(by_twos.ravel(), depth, offsets, spread)
    digits = by_twos.astype("<u2", order="C").view(np.uint8).reshape(-1, 2).T
    classes = np.ascontiguousarray(digits[: 1 + (len(table.entries) > 256)])
    return Lookup(table.entries.ravel(), depth, offsets, spread, classes)
