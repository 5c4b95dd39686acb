"""Outcomes: who drew, and both final totals. This is the one place that numbers them."""

import functools
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._game.cards import CARDS
from .._game.composition import KINDS
from .._game.round import Round, deal_round
from .arrays import Bytes, Counts, Mask

_SHAPE = (2, 2, 10, 10)  # Player drew, Banker drew, Player's total, Banker's total
OUTCOMES = 400

# Only 210 outcomes can occur, so the kernels give each a byte: 10 * Player's total + Banker's, plus
# one of these, by who drew. They interlock in the gaps that the tableau leaves.
BLOCKS = (140, 40, 117, 0)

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
def tableau() -> NDArray[np.uint16]:
    """By the pure rules: outcomes by [both starts, fifth value, sixth value]."""
    cards = sorted(KINDS[10], key=lambda card: card.value)
    table = np.zeros((10,) * 4, np.uint16)
    for player, banker, fifth in np.ndindex(10, 10, 10):
        for sixth in range(10):
            played = deal_round([cards[value] for value in (player, banker, 0, 0, fifth, sixth)])
            table[player, banker, fifth, sixth:] = outcome_of(played)
            if played.size < 6:
                break
    return table


@functools.cache
def possible() -> Mask:
    return np.bincount(tableau().ravel(), minlength=OUTCOMES) > 0


@functools.cache
def byte_of() -> Bytes:
    """The kernels' byte for each outcome that is possible."""
    return (np.add.outer(BLOCKS, np.arange(100)).ravel() * possible()).astype(np.uint8)


def by_byte(values: NDArray[Any]) -> NDArray[Any]:
    """A table by outcome, as one by the kernels' bytes."""
    table = np.zeros(256, values.dtype)
    table[byte_of()[possible()]] = values[possible()]
    return table


@functools.cache
def byte_column(name: str) -> NDArray[Any]:
    return by_byte(column(name))


def from_bytes(counts: Counts) -> Counts:
    """Counts by the kernels' bytes, on the last axis, as counts by outcome."""
    return np.asarray(counts.take(byte_of(), axis=-1) * possible())


def winners(player_total: ArrayLike, banker_total: ArrayLike) -> NDArray[np.int8]:
    """Who wins with these final totals."""
    return column("winner").view(np.int8)[number(0, 0, player_total, banker_total)]
