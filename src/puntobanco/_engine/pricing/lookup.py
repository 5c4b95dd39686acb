"""A table in the form that the core reads, small enough to stay in the cache."""

import numpy as np

from ..._core.lookup import Lookup
from ..._game.composition import COARSER
from .tabulate import LineTable


def make_lookup(table: LineTable, dealt_kinds: int) -> Lookup:
    """For a dealer that tells `dealt_kinds` kinds of card apart.

    The cards go in twos: Player's, Banker's, and the next. Twos that the table treats alike
    share their entries, which takes the 7 MB of Perfect Pair down to four bytes.
    """
    depth, kinds = table.shape
    offsets = np.zeros((3, 64, 64), np.int32)
    if depth == 0:
        return Lookup(table.entries, depth, offsets)

    by_twos = table.entries.transpose((0, 2, 1, 3, 4, 5)[:depth]).reshape(
        (kinds**2,) * (depth // 2)
    )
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
    return Lookup(np.ascontiguousarray(by_twos).ravel(), depth, offsets)
