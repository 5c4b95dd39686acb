"""Bets with multipliers, in the form that the core plays."""

import functools
import itertools
import struct
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._core.dealer import Dealer
from ..._core.lighting import Lighting
from ..._game.cards import DECK
from ..._game.multipliers import CARDS_NAMED, Multipliers, lighting_seed, products
from ..._game.stream import key
from .. import outcomes
from ..pricing.tables.lookup import make_lookup
from ..pricing.tables.tabulate import TabulatedBet

_TIMES = (None, *CARDS_NAMED)  # in the order that the core numbers them
_TABLE_ROOM = DECK + 1  # entries in a kernel's table of weights


def sharing_a_draw(bets: Iterable[TabulatedBet]) -> dict[Multipliers, list[TabulatedBet]]:
    """The bets that have multipliers, in groups with equal ones."""
    groups: dict[Multipliers, list[TabulatedBet]] = {}
    for bet in bets:
        if bet.multipliers is not None:
            groups.setdefault(bet.multipliers, []).append(bet)
    return groups


def make_lighting(
    dealer: Dealer, seed: int, multipliers: Multipliers, bets: Sequence[TabulatedBet]
) -> Lighting:
    """For a dealer of whole cards, and bets that all have these multipliers."""
    times, first_award = np.zeros((len(bets), 256), np.uint8), np.zeros((len(bets), 256), np.uint16)
    for row, bet in enumerate(bets):
        assert bet.pay_table is not None
        lines = bet.pay_table.lines
        times[row, : len(lines)] = [_TIMES.index(bet.pay_table.times(line)) for line in lines]
        sizes = [len(bet.pay_table.products(line)) for line in lines]
        first_award[row, 1 : len(lines) + 1] = np.cumsum(sizes)
    named = {_TIMES[code] for code in np.unique(times)}
    most_cards = max(sum(CARDS_NAMED[each]) for each in named if each is not None)
    lights = {
        "key": struct.unpack("<8I", key(lighting_seed(multipliers, seed))),
        "counts": _weights(multipliers.cards),
        "values": _weights(multipliers.values),
        "count_of": bytes(list(multipliers.cards)).ljust(_TABLE_ROOM, b"\0"),
    }
    lookups = [make_lookup(bet.table, DECK) for bet in bets]
    steps, player_size = _steps(multipliers, most_cards), outcomes.byte_column("player_size")
    return Lighting(dealer, lights, lookups, steps, times, first_award, player_size)


def _weights(table: Mapping[int, int]) -> dict[str, Any]:
    ends = list(itertools.accumulate(table.values()))
    top_bits = [-(-(end << 32) // ends[-1]) >> 17 for end in ends]
    spare = [0] * (_TABLE_ROOM - len(ends))
    return {"entries": len(ends), "ends": ends + spare, "top_bits": top_bits + spare}


@functools.lru_cache(maxsize=16)
def _steps(multipliers: Multipliers, cards: int) -> NDArray[np.uint16]:
    """Where one more card takes each product. No line reads a product of more than `cards`."""
    place = {product: at for at, product in enumerate(products(multipliers, cards))}
    factors = (1, *multipliers.values)
    return np.array([[place.get(product * f, 0) for f in factors] for product in place], np.uint16)
