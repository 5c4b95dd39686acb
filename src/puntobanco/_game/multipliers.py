"""Lit cards: the random multipliers that live games draw for each round."""

import bisect
import functools
import hashlib
import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, TypeAlias

from .._support.checks import Whole, about, shown, whole
from .cards import CARDS, DECK, Card, UnknownError
from .money import Number, common_scale, exact, written
from .round import Round
from .shuffles import number_below
from .stream import SHOES_A_SEED, check_seed, key, words

Times: TypeAlias = Literal["player", "banker", "both", "player-pair", "banker-pair"]
"""The cards whose multipliers a line takes: one hand's, both hands', or a hand's first two."""

# For each `Times`, the most cards that it takes from Player's hand and from Banker's.
CARDS_NAMED: dict[str, tuple[int, int]] = {
    "player": (3, 0),
    "banker": (0, 3),
    "both": (3, 3),
    "player-pair": (2, 0),
    "banker-pair": (0, 2),
}
MAX_VALUES = 20
MAX_MULTIPLIER = 10**6
MAX_WEIGHT = 2**32 - 1  # of a table's weights added up, in lowest whole numbers
MAX_PRODUCTS = 10_000
MAX_ROUND = 2**32 - 1


@dataclass(frozen=True, init=False, repr=False)
class Multipliers:
    """How a game lights cards: once betting has closed, it draws some from a separate pack of 52,
    and gives each a multiplier. A dealt card is lit if its rank and its suit both match.

    Bets with equal multipliers share one draw a round. Weights need not add up to anything.

    Args:
        cards: How many different cards are lit, 0 to 52, and the weight of each such number.
        values: A lit card's multiplier, a whole number, and the weight of each. At most 20.

    Attributes:
        cards: The same, with the weights as the lowest whole numbers in the same proportions.
        values: Likewise.

    Examples:
        >>> import puntobanco as pb
        >>> pb.Multipliers(cards={8: 1}, values={2: "75%", 3: "25%"})
        Multipliers(cards={8: 1}, values={2: 3, 3: 1})
    """

    cards: Mapping[int, int]
    values: Mapping[int, int]

    def __init__(self, *, cards: Mapping[Any, Number], values: Mapping[Any, Number]) -> None:
        vars(self).update(
            cards=_weights("cards", cards, _number_of_cards, "{8: 1}"),
            values=_weights("values", values, _multiplier, "{2: 90, 3: 10}"),
        )
        if max(self.cards) == 0:
            raise ValueError("cards never lights a card; give a number of cards above 0 a weight")
        if len(self.values) > MAX_VALUES:
            raise ValueError(f"values has {len(self.values)} entries; the limit is {MAX_VALUES}")

    def draw(self, *, seed: int, shoe: Whole, round: Whole) -> dict[Card, int]:
        """The lit cards of one round and their multipliers, as every study draws them.

        Args:
            seed: The seed of the shoes.
            shoe: The shoe's index, among the seed's.
            round: The round's number in its shoe, from 1.

        Examples:
            >>> import puntobanco as pb
            >>> game = pb.Multipliers(cards={2: 1}, values={2: 3, 5: 1})
            >>> game.draw(seed=1, shoe=0, round=1)
            {Card('2c'): 2, Card('4d'): 5}
        """
        index, number = (
            whole("shoe", shoe, 0, SHOES_A_SEED - 1),
            whole("round", round, 1, MAX_ROUND),
        )
        stream = words(lighting_seed(self, check_seed(seed)), index, first_block=number << 32)
        return dict(sorted(_lit_cards(self, stream).items()))

    def __hash__(self) -> int:
        return hash((self.cards, self.values))

    def __repr__(self) -> str:
        return f"Multipliers(cards={dict(self.cards)}, values={dict(self.values)})"

    def __getstate__(self) -> dict[str, dict[int, int]]:
        return {"cards": dict(self.cards), "values": dict(self.values)}

    def __setstate__(self, state: dict[str, dict[int, int]]) -> None:
        vars(self).update(vars(Multipliers(**state)))


class _Weights(Mapping[int, int]):
    """A table of weights that cannot be changed, in ascending order of its keys."""

    def __init__(self, weights: dict[int, int]) -> None:
        self._weights = dict(sorted(weights.items()))

    def __getitem__(self, choice: int) -> int:
        return self._weights[choice]

    def __iter__(self) -> Iterator[int]:
        return iter(self._weights)

    def __len__(self) -> int:
        return len(self._weights)

    def __hash__(self) -> int:
        return hash(tuple(self._weights.items()))

    def __repr__(self) -> str:
        return repr(self._weights)


def _number_of_cards(number: object) -> int:
    if not 0 <= (count := whole("lit cards", number, -MAX_WEIGHT, MAX_WEIGHT)) <= DECK:
        raise ValueError(f"{count} cards cannot be lit; the pack has {DECK} different cards")
    return count


def _multiplier(number: object) -> int:
    return whole("multiplier", number, 1, MAX_MULTIPLIER)


def _weights(name: str, given: object, check: Callable[[object], int], example: str) -> _Weights:
    if not isinstance(given, Mapping) or not given:
        raise ValueError(f"{name}={shown(given)} is not a table of weights, such as {example}")
    weights: dict[int, Fraction] = {}
    with about(name):
        for entry, weight in given.items():
            is_digits = isinstance(entry, str) and entry.isdecimal() and len(entry) < 20
            choice = check(int(entry) if is_digits else entry)  # a file's keys are text
            if choice in weights:
                raise ValueError(f"{choice} is given twice")
            weights[choice] = exact(f"the weight of {choice}", weight, percent=True)
            if weights[choice] <= 0:
                raise ValueError(
                    f"the weight of {choice} is {written(weights[choice])}; "
                    "a weight must be positive, so leave out what never comes"
                )
        total = sum(weights.values())
        scale = common_scale(weight / total for weight in weights.values())
        if scale > MAX_WEIGHT:
            raise ValueError(
                f"in lowest whole numbers, the weights add up to over {MAX_WEIGHT:,}; "
                "give them to nine digits or fewer"
            )
    return _Weights({choice: int(weight / total * scale) for choice, weight in weights.items()})


@functools.lru_cache(maxsize=64)
def lighting_seed(multipliers: Multipliers, seed: int) -> int:
    """The seed of the keystream that lights cards. It tells nothing of the shoes."""
    tables = (
        ",".join(f"{choice}:{weight}" for choice, weight in table.items())
        for table in (multipliers.cards, multipliers.values)
    )
    text = "lit cards 1;" + ";".join(tables)
    return int.from_bytes(hashlib.sha256(key(seed) + text.encode("ascii")).digest(), "little")


def _lit_cards(multipliers: Multipliers, stream: Iterator[int]) -> dict[Card, int]:
    """Floyd's method of choosing different cards (Bentley and Floyd, 1987), with their values."""
    count = _chosen(multipliers.cards, number_below(sum(multipliers.cards.values()), stream))
    total = sum(multipliers.values.values())
    lit: dict[Card, int] = {}
    for highest in range(DECK - count, DECK):
        if DECK * total <= MAX_WEIGHT:  # one word is enough for both
            card, ticket = divmod(number_below((highest + 1) * total, stream), total)
        else:
            card, ticket = number_below(highest + 1, stream), number_below(total, stream)
        lit[CARDS[highest if card in lit else card]] = _chosen(multipliers.values, ticket)
    return lit


def _chosen(weights: Mapping[int, int], ticket: int) -> int:
    """The entry that holds this ticket, when each in turn holds as many as its weight."""
    return list(weights)[bisect.bisect(list(itertools.accumulate(weights.values())), ticket)]


def named_cards(times: str, played: Round) -> Sequence[Card]:
    from_player, from_banker = CARDS_NAMED[times]
    return played.player_cards[:from_player] + played.banker_cards[:from_banker]


def round_multiplier(times: str | None, played: Round, lit: Mapping[Card, int]) -> int:
    """M, the product of the multipliers of the cards that `times` names; 1 for None."""
    cards = () if times is None else named_cards(times, played)
    if max(cards, default=0) >= DECK:
        raise UnknownError("a card's suit is unknown, and so is whether it was lit")
    return math.prod(lit.get(card, 1) for card in cards)


@functools.lru_cache(maxsize=64)
def products(multipliers: Multipliers, cards: int) -> tuple[int, ...]:
    """Every product of up to so many multipliers. The list for fewer cards is the start of it."""
    if cards == 0:
        return (1,)
    fewer = products(multipliers, cards - 1)
    more = {product * value for product in fewer for value in multipliers.values} - set(fewer)
    if len(fewer) + len(more) > MAX_PRODUCTS:
        raise ValueError(
            f"{cards} lit cards can make over {MAX_PRODUCTS:,} different products, which is the "
            "limit; use fewer values"
        )
    return (*fewer, *sorted(more))
