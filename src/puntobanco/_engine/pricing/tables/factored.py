"""Tables of six whole cards. There are 52^6 cells, so they are factored into ranks and suits."""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np

from ...._game.composition import COARSER
from .grids import OUTCOME, SIX_VALUES, Grid, GridArray, Shape

SUIT_AXES = (4,) * 6
SUIT_SEQUENCES = 4**6
MAX_CLASSES = 10_000


class Factored(NamedTuple):
    """A round's entry is rows[classes[its six ranks], its six suits as a number in base 4].

    Where point values will do, `classes` goes by those. Its axes may have length 1.
    """

    classes: GridArray
    rows: GridArray

    @classmethod
    def of(cls, shape: Shape, entries: GridArray) -> Self:
        """From a column of a grid."""
        if shape == OUTCOME:
            entries = np.broadcast_to(entries, Grid(OUTCOME).outcome.shape)
            entries = entries[Grid(SIX_VALUES).outcome]
        entries = entries.reshape(entries.shape + (1,) * (6 - entries.ndim))
        if shape.kinds < 52:
            classes, values = renumbered(entries.view(np.uint8))
            return cls(classes, values.astype(np.uint8)[:, None].repeat(SUIT_SEQUENCES, axis=1))
        ranks, suits = np.minimum(entries.shape, [[13], [4]]).tolist()
        apart = entries.reshape(np.ravel([ranks, suits], "F").tolist())
        by_ranks = apart.transpose(*range(0, 12, 2), *range(1, 12, 2)).reshape(np.prod(ranks), -1)
        classes, rows = distinct_rows(by_ranks)
        every = np.broadcast_to(rows.reshape(-1, *suits), (check_classes(len(rows)), *SUIT_AXES))
        return cls(classes.reshape(ranks), every.reshape(len(rows), -1))

    def combined(
        self, other: Self, entry: Callable[[GridArray, GridArray], GridArray]
    ) -> "Factored":
        """The table of `entry(its own entry, the other's)`."""
        kinds = max(self.classes.shape + other.classes.shape)
        classes, pairs = paired(finer(self.classes, kinds), finer(other.classes, kinds))
        check_classes(len(pairs[0]))
        merged, rows = distinct_rows(entry(self.rows[pairs[0]], other.rows[pairs[1]]))
        return Factored(classes if len(rows) == len(merged) else merged[classes], rows)


def check_classes(count: int) -> int:
    if count > MAX_CLASSES:
        raise ValueError(
            f"it ties suits to ranks in over {MAX_CLASSES:,} different ways, "
            "which is more than can be counted exactly"
        )
    return count


def finer(classes: GridArray, kinds: int) -> GridArray:
    """By rank, if they go by point value and `kinds` is 13."""
    for axis in reversed(range(classes.ndim)):
        if 1 < classes.shape[axis] < kinds:
            classes = classes.take(COARSER[13, 10], axis)
    return classes


def renumbered(codes: GridArray) -> tuple[GridArray, GridArray]:
    """Each code's index among the distinct codes; and the distinct codes."""
    if codes.dtype.kind not in "iu" or (bound := int(codes.max()) + 1) > 2**24:
        found = np.unique(codes)
        return found.searchsorted(codes), found
    occurs = np.zeros(bound, np.bool_)
    occurs[codes] = True
    found = np.flatnonzero(occurs)
    return (occurs.cumsum() - 1).astype(np.min_scalar_type(len(found)))[codes], found


def paired(first: GridArray, second: GridArray) -> tuple[GridArray, tuple[GridArray, GridArray]]:
    """A number for each pair of numbers that occurs, and the two parts of each."""
    base = int(second.max()) + 1
    wide = np.min_scalar_type((int(first.max()) + 1) * base)
    classes, found = renumbered(first.astype(wide) * wide.type(base) + second.astype(wide))
    return classes, np.divmod(found, base)


def distinct_rows(rows: GridArray) -> tuple[GridArray, GridArray]:
    """Each row's index among the distinct rows; and those rows, in order of first appearance."""
    seen: dict[bytes, int] = {}
    places = np.array([seen.setdefault(row.tobytes(), len(seen)) for row in rows])
    first = np.unique(places, return_index=True)[1]
    return places.astype(np.min_scalar_type(len(seen))), rows[first]
