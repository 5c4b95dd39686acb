"""The core's numbering of outcomes: who drew, and both final totals."""

import functools
import itertools

import numpy as np

from .._game.round import Round
from .._game.rules import NATURAL, winner_of
from .arrays import Bytes, Mask

# An outcome is a place in this array, flattened.
SHAPE = (2, 2, 10, 10)  # Player drew, Banker drew, Player's total, Banker's total
OUTCOMES = 400
COLUMNS = ("winner", "player_total", "banker_total", "player_size", "banker_size")


@functools.cache
def facts() -> Bytes:
    """The COLUMNS of each outcome."""
    return np.array(
        [
            (winner_of(player, banker), player, banker, 2 + player_drew, 2 + banker_drew)
            for player_drew, banker_drew, player, banker in itertools.product(*map(range, SHAPE))
        ],
        dtype=np.uint8,
    )


def outcome_of(played: Round) -> int:
    drew = 2 * (played.player_size - 2) + played.banker_size - 2
    return 100 * drew + 10 * played.player_total + played.banker_total


def column(name: str) -> Bytes:
    return facts()[:, COLUMNS.index(name)]


def is_natural(size: Bytes, player_total: Bytes, banker_total: Bytes) -> Mask:
    """Which rounds, given as columns, have a natural in either hand."""
    natural: Mask = (size == 4) & (np.maximum(player_total, banker_total) >= NATURAL)
    return natural
