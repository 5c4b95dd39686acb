"""A card count in the form that the core reads."""

import functools
from fractions import Fraction

import numpy as np

from ..._core.lookup import Count
from ..._game.cards import DECK
from ..._game.composition import COARSER


@functools.lru_cache(maxsize=4)
def make_count(
    tags: tuple[int, ...],
    decks: int,
    triggers: tuple[Fraction, ...],
    *,
    running_start: int | None = None,
    slots: int = 0,
    columns: int = 1,
) -> Count:
    """A round's slot is the number of `triggers` that its count reaches.

    The count is a true count, unless it has a `running_start`. `slots` and `columns` are the shape
    of a tally at each depth. The work is in whole numbers, so a count on a trigger meets it.
    """
    by_rank, size = [tags[value] for value in COARSER[13, 10]], DECK * decks
    low, high = (4 * decks * sum(side(tag, 0) for tag in by_rank) for side in (min, max))
    counts, ratios = np.arange(low, high + 1), [trigger.as_integer_ratio() for trigger in triggers]
    slot_at = np.empty((size, len(counts)), np.uint16)
    for seen in range(size):
        if running_start is None:
            least = [-(-top * (size - seen) // (bottom * DECK)) for top, bottom in ratios]
        else:
            least = [-(-top // bottom) - running_start for top, bottom in ratios]
        slot_at[seen] = columns * np.searchsorted(least, counts, side="right")
    return Count(by_rank, slot_at, -low, slots * columns, columns)
