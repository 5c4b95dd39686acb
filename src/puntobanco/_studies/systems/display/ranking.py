"""Which systems a table or a picture shows, when there are too many to show them all."""

from collections.abc import Mapping
from typing import SupportsFloat


def best_and_worst(profits: Mapping[str, SupportsFloat], count: int) -> list[str]:
    """`count` names, from the highest profit down: half from the top, and half from the bottom.

    >>> best_and_worst({"a": -3, "b": 5, "c": 0, "d": -9, "e": 1}, 2)
    ['b', 'd']
    """
    ranked = sorted(profits, key=lambda name: -float(profits[name]))
    return ranked[: count // 2] + ranked[-(count // 2) :]
