"""Conditions on a round, written as data: attributes, and the values that they may have."""

import functools
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from .._support.checks import limited, one_of, shown
from .cards import RANKS, in_rank_order, parse_cards
from .explain import ranges
from .round import COLOURS, RANK_GROUPS, Round
from .rules import THIRDS, Winner

_TOTAL, _SIZE, _TRUTH = range(10), range(2, 4), (False, True)
_TWO_RANKS = tuple(map("".join, itertools.combinations_with_replacement(RANKS, 2)))

# The attributes of Round that a condition may name, and the values that rounds can have.
ATTRIBUTES: dict[str, Sequence[Any]] = {
    "winner": tuple(Winner),
    "player_total": _TOTAL,
    "banker_total": _TOTAL,
    "total_sum": range(19),
    "margin": _TOTAL,
    "player_size": _SIZE,
    "banker_size": _SIZE,
    "size": range(4, 7),
    "player_start": _TOTAL,
    "banker_start": _TOTAL,
    "player_third": THIRDS,
    "banker_third": THIRDS,
    "highest_value": _TOTAL,
    "natural": _TRUTH,
    "player_natural": _TRUTH,
    "banker_natural": _TRUTH,
    "pair": _TRUTH,
    "player_pair": _TRUTH,
    "banker_pair": _TRUTH,
    "twin_pairs": _TRUTH,
    "player_ranks": _TWO_RANKS,
    "banker_ranks": _TWO_RANKS,
    "player_suited": _TRUTH,
    "banker_suited": _TRUTH,
    "perfect_pair": _TRUTH,
    "player_trips": _TRUTH,
    "banker_trips": _TRUTH,
    "most_of_a_rank": range(1, 7),
    "rank_groups": RANK_GROUPS,
    "player_flush": _TRUTH,
    "banker_flush": _TRUTH,
    "player_colour": COLOURS,
    "banker_colour": COLOURS,
    "colour": COLOURS,
}


class Conditions(Mapping[str, frozenset[Any]]):
    """Checked conditions. Called with a round, they say whether all of them hold."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        self._allowed: dict[str, frozenset[Any]] = {}
        for key, values in given.items():
            name = one_of("attribute", key, ATTRIBUTES)
            if name in self._allowed:
                raise ValueError(f"{name} is given twice")
            several = isinstance(values, Iterable) and not isinstance(values, str | Mapping)
            listed = limited(name, values, "give each value once") if several else [values]
            self._allowed[name] = frozenset(_checked_value(name, value) for value in listed)
            if not self._allowed[name]:
                raise ValueError(f"{name} has an empty list, which no round can match")

    def __call__(self, played: Round) -> bool:
        for name, values in self._allowed.items():  # noqa: SIM110 - twice as quick as all()
            if getattr(played, name) not in values:
                return False
        return True

    def as_words(self) -> dict[str, list[str]]:
        """The same conditions as plain text, which `Conditions` can read back."""
        return {name: sorted(map(_word, values)) for name, values in self.items()}

    def __getitem__(self, name: str) -> frozenset[Any]:
        return self._allowed[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._allowed)

    def __len__(self) -> int:
        return len(self._allowed)

    def __hash__(self) -> int:
        return hash(frozenset(self._allowed.items()))

    def __repr__(self) -> str:
        return "; ".join(_describe(name, values) for name, values in self.items()) or "any round"


_NO_VALUE = object()


@functools.lru_cache(maxsize=1024)  # a file may repeat one word many thousands of times
def _value_of_word(name: str, word: str) -> Any:
    possible, text = ATTRIBUTES[name], " ".join(word.lower().split())
    if possible is _TWO_RANKS:
        cards = parse_cards(list(text) if len(text) == 2 else text)
        text = in_rank_order(card.rank for card in cards).lower()
    elif possible is RANK_GROUPS:
        text = "+".join(sorted(map(str.strip, text.split("+")), reverse=True))
    return next((value for value in possible if text == _word(value).lower()), _NO_VALUE)


def _checked_value(name: str, given: Any) -> Any:
    possible = ATTRIBUTES[name]
    if isinstance(given, str):
        if (value := _value_of_word(name, given)) is not _NO_VALUE:
            return value
    elif isinstance(given, bool) == (possible is _TRUTH) and given in possible:
        value = possible[possible.index(given)]
        if name != "winner" or isinstance(given, Winner):
            return value
    choices = 'two ranks, such as "QK"' if possible is _TWO_RANKS else _words(possible)
    if possible is RANK_GROUPS:  # numbers are refused, or [3, 2] would pass for a full house
        choices = "text in quotes: " + ", ".join(f'"{groups}"' for groups in possible)
    raise ValueError(f"no round has {name} = {shown(given)}; use {choices}")


def _word(value: object) -> str:
    if isinstance(value, str):
        return value
    return (value.name if isinstance(value, Winner) else str(value)).lower()


def _words(values: Iterable[Any]) -> str:
    numbers = {value for value in values if type(value) is int}
    others = sorted(_word(value) for value in values if type(value) is not int)
    return ", ".join(filter(None, [ranges(numbers), *others]))


def _describe(name: str, values: frozenset[Any]) -> str:
    if ATTRIBUTES[name] is _TRUTH and len(values) == 1:
        return name if True in values else f"not {name}"
    return f"{name} {_words(values)}"
