"""The tableau on recorded cards, which may not follow it."""

import functools
import itertools

import numpy as np

from .._engine.arrays import Mask
from .._engine.pricing.tables.lines import POINTS
from .._game.cards import ABSENT
from .._game.rules import NO_THIRD, THIRDS, banker_draws, player_draws
from .records import Records, Small


@functools.cache
def _tableau() -> Mask:
    """Whether [Player, Banker] should draw, by both starts and Player's third card."""
    cases = itertools.product(range(10), range(10), THIRDS)
    draws = [(player_draws(p, b), banker_draws(p, b, third)) for p, b, third in cases]
    return np.array(draws).reshape(10, 10, len(THIRDS), 2)


def starts(cards: Small) -> Small:
    """[record, 2]: both two-card totals."""
    found: Small = (POINTS[cards[:, :2]] + POINTS[cards[:, 2:4]]) % 10
    return found


def should_draw(cards: Small) -> Mask:
    """[record, 2]. Banker answers to the card that Player took, rightly or not."""
    third = np.where(cards[:, 4] == ABSENT, NO_THIRD, POINTS[cards[:, 4]])
    return np.asarray(_tableau()[(*starts(cards).T, third)])


def misdrawn(records: Records) -> Mask:
    """[record, 2]: the hands that drew or stood against the tableau."""
    drew = records.cards[:, 4:] != ABSENT
    return np.asarray((should_draw(records.cards) != drew) & records.has_cards[:, None])
