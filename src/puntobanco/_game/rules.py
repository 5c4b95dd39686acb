"""The tableau: who draws a third card, and who wins."""

from enum import IntEnum

NATURAL = 8  # a two-card total of this or more, in either hand, ends the round
PLAYER_DRAWS_ON = range(6)
BANKER_DRAWS_ON = range(6)  # when Player stood

# A third card's value, or None for a hand that stood. In an array, each is its place here.
THIRDS = (*range(10), None)
NO_THIRD = THIRDS.index(None)

# When Player drew: by Banker's total, the values of Player's third card that Banker draws against.
BANKER_DRAWS_AGAINST = {
    0: {0, 1, 2, 3, 4, 5, 6, 7, 8, 9},
    1: {0, 1, 2, 3, 4, 5, 6, 7, 8, 9},
    2: {0, 1, 2, 3, 4, 5, 6, 7, 8, 9},
    3: {0, 1, 2, 3, 4, 5, 6, 7, 9},
    4: {2, 3, 4, 5, 6, 7},
    5: {4, 5, 6, 7},
    6: {6, 7},
    7: set(),
}


class Winner(IntEnum):
    """The result of a round. Arrays hold it as its number.

    Attributes:
        PLAYER: Player's total is the higher; 0.
        BANKER: Banker's total is the higher; 1.
        TIE: The totals are equal; 2.
    """

    PLAYER = 0
    BANKER = 1
    TIE = 2


def is_natural(start: int) -> bool:
    """Whether a two-card total ends the round."""
    return start >= NATURAL


def player_draws(player: int, banker: int) -> bool:
    """Whether Player takes a third card, given both two-card totals."""
    if is_natural(player) or is_natural(banker):
        return False
    return player in PLAYER_DRAWS_ON


def banker_draws(player: int, banker: int, player_third: int | None) -> bool:
    """Whether Banker does, given also the value of Player's third card (None if Player stood)."""
    if is_natural(player) or is_natural(banker):
        return False
    if player_third is None:
        return banker in BANKER_DRAWS_ON
    return player_third in BANKER_DRAWS_AGAINST[banker]


def winner_of(player: int, banker: int) -> Winner:
    """Who wins with these final totals."""
    if player == banker:
        return Winner.TIE
    return Winner.PLAYER if player > banker else Winner.BANKER
