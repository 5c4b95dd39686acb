"""The stakes of a system that bets a share of the bankroll."""

import bisect
from collections.abc import Sequence
from fractions import Fraction

from .systems import MAX_STAKE
from .turns import Leg

SHARE_TOO_LARGE = (
    f"its share of the bankroll came to a stake of more than {MAX_STAKE:,} units, the largest "
    "that can be played; set a goal or a table maximum, or use a larger unit"
)


def share_stakes(legs: Sequence[Leg], share: Fraction, money: int, unit: int) -> list[Leg]:
    """The legs, each with the stake that the share asks for. A unit is `unit` of the money.

    1% of 250 units is 2.5, so a bet with 1 unit gets a stake of 2, and one with 3 units gets 7.
    Any stake that is over MAX_STAKE is given as MAX_STAKE + 1.
    """
    above, below = share.numerator * money, share.denominator * unit
    return [Leg(min(max(above * leg.units // below, 1), MAX_STAKE + 1), *leg[1:]) for leg in legs]


def capped_stakes(legs: Sequence[Leg], most: int, room: int) -> list[Leg]:
    """The largest stakes in the chooser's proportions that cost at most `room`.

    None is over `most`. Each is at least one unit, even if that costs more than `room`.
    """
    top = max(leg.units for leg in legs)

    def stakes(largest: int) -> list[Leg]:
        return [Leg(max(largest * leg.units // top, 1), *leg[1:]) for leg in legs]

    def cost(largest: int) -> int:
        return sum(leg.units * leg.cost for leg in stakes(largest))

    return stakes(bisect.bisect(range(1, most + 1), room, key=cost))
