"""A card count in the form that the core reads."""

import functools
from fractions import Fraction

import numpy as np

from ..._core.lookup import Count
from ..._game.cards import DECK, SUITS
from ..._game.tags import by_card, kind_of_tags


@functools.lru_cache(maxsize=4)
def make_count(
    tags: tuple[int, ...],
    decks: int,
    triggers: tuple[Fraction, ...],
    *,
    running_start: int | None = None,
    either_way: bool = False,
    slots: int = 0,
    columns: int = 1,
) -> Count:
    """A round's slot is the number of `triggers` that its count reaches.

    The count is a true count, unless it has a `running_start`; `either_way` drops its sign.
    `slots` and `columns` are the shape of a tally at each depth. The work is in whole numbers, so
    a count on a trigger meets it.
    """
    cards, size = by_card(tags), DECK * decks
    low, high = (decks * sum(side(tag, 0) for tag in cards) for side in (min, max))
    counts, ratios = np.arange(low, high + 1), [trigger.as_integer_ratio() for trigger in triggers]
    counts += running_start or 0
    counts = abs(counts) if either_way else counts
    slot_at = np.empty((size, len(counts)), np.uint16)
    for seen in range(size):
        if running_start is None:
            least = [-(-top * (size - seen) // (bottom * DECK)) for top, bottom in ratios]
        else:
            least = [-(-top // bottom) for top, bottom in ratios]
        slot_at[seen] = columns * np.searchsorted(least, counts, side="right")
    by_suit_or_rank = (
        cards[: len(SUITS)] if kind_of_tags(tags).kinds == DECK else cards[:: len(SUITS)]
    )
    return Count(by_suit_or_rank, slot_at, -low, slots * columns, columns)
