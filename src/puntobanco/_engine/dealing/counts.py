"""A card count in the form that the core reads."""

import functools
from fractions import Fraction

import numpy as np

from ..._core.lookup import Count
from ..._game.cards import DECK, SUITS
from ..._game.composition import starting_shoe
from ..._game.procedure import Procedure
from ..._game.tags import by_card, kind_of_tags, running_count


@functools.lru_cache(maxsize=4)
def make_count(
    tags: tuple[int, ...],
    procedure: Procedure,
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

    The kernel adds up only the cards that it deals, so the tags of removed cards are built into
    the table. A continuous shuffler takes every card back, so its table has the first count alone.
    """
    shoe, kind = starting_shoe(procedure), kind_of_tags(tags)
    first = (running_start or 0) + running_count(tags, shoe.counts, procedure.decks)
    size, moving = shoe.size, (0,) * len(tags) if procedure.continuous else tags
    held = list(zip(moving, kind.sums(shoe.counts), strict=True))
    low, high = (sum(side(tag, 0) * cards for tag, cards in held) for side in (min, max))
    counts, ratios = first + np.arange(low, high + 1), [t.as_integer_ratio() for t in triggers]
    counts = abs(counts) if either_way else counts
    slot_at = np.empty((1 if procedure.continuous else size, len(counts)), np.uint16)
    for seen in range(len(slot_at)):
        if running_start is None:
            least = [-(-top * (size - seen) // (bottom * DECK)) for top, bottom in ratios]
        else:
            least = [-(-top // bottom) for top, bottom in ratios]
        slot_at[seen] = columns * np.searchsorted(least, counts, side="right")
    cards = by_card(moving)
    by_suit_or_rank = cards[: len(SUITS)] if kind.kinds == DECK else cards[:: len(SUITS)]
    return Count(by_suit_or_rank, slot_at, -low, slots * columns, columns)
