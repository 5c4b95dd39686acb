"""Outcomes: who drew, and both final totals. This is the one place that numbers them."""

import functools
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._game.cards import CARDS
from .._game.round import Round
from .arrays import Bytes

_SHAPE = (2, 2, 10, 10)  # Player drew, Banker drew, Player's total, Banker's total
OUTCOMES = 400

COLUMNS = ("winner", "player_total", "banker_total", "player_size", "banker_size")
# The attributes of Round that its outcome settles.
SETTLED = frozenset(
    [*COLUMNS, "size", "total_sum", "margin", "natural", "player_natural", "banker_natural"]
)


def number(
    player_drew: ArrayLike, banker_drew: ArrayLike, player_total: ArrayLike, banker_total: ArrayLike
) -> NDArray[np.intp]:
    parts: Any = player_drew, banker_drew, player_total, banker_total
    return np.asarray(np.ravel_multi_index(parts, _SHAPE))


@functools.cache
def _examples() -> list[Round]:
    """A round with each outcome, whether or not the tableau allows it."""
    by_value = {card.value: card for card in CARDS}

    def hand(drew: int, total: int) -> tuple[Any, ...]:
        return (by_value[0],) * (1 + drew) + (by_value[total],)

    return [
        Round(hand(player_drew, player), hand(banker_drew, banker), player, banker)
        for player_drew, banker_drew, player, banker in np.ndindex(_SHAPE)
    ]


@functools.cache
def _numbers() -> dict[tuple[int, ...], int]:
    return {parts: outcome for outcome, parts in enumerate(np.ndindex(_SHAPE))}


def outcome_of(played: Round) -> int:
    drew = played.player_size - 2, played.banker_size - 2
    return _numbers()[*drew, played.player_total, played.banker_total]


@functools.cache
def column(name: str) -> NDArray[Any]:
    """One of SETTLED, by outcome: bytes, or truth values."""
    values = np.array([getattr(played, name) for played in _examples()])
    return values if values.dtype == np.bool_ else values.astype(np.uint8)


@functools.cache
def facts() -> Bytes:
    """The COLUMNS of each outcome."""
    return np.stack([column(name) for name in COLUMNS], axis=1)


def winners(player_total: ArrayLike, banker_total: ArrayLike) -> NDArray[np.int8]:
    """Who wins with these final totals."""
    return column("winner").view(np.int8)[number(0, 0, player_total, banker_total)]
