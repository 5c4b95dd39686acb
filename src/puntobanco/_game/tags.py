"""A card count's tags."""

from collections.abc import Iterable

from .._support.checks import shown, whole

MAX_TAG = 30


def check_tags(tags: Iterable[int]) -> tuple[int, ...]:
    if isinstance(tags, str | dict) or not isinstance(tags, Iterable):
        raise TypeError(f"tags={shown(tags)} is not a list of whole numbers")
    given = list(tags)
    if len(given) != 10:
        raise ValueError(f"a count takes 10 tags, for A, 2, ..., 9, T, but got {len(given)}")
    return tuple(
        whole(f"the tag for {name}", tag, -MAX_TAG, MAX_TAG)
        for name, tag in zip("A23456789T", given, strict=True)
    )
