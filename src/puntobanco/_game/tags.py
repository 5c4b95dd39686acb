"""A card count's tags."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from .._support.checks import shown, whole
from .cards import DECK
from .composition import merged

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


def true_count(tags: Sequence[int], unseen: Sequence[int], decks: int) -> Fraction:
    """The tags of the cards shown, added, for each deck that is unseen."""
    full = merged([decks] * DECK, len(tags))
    running = sum(tag * (held - left) for tag, held, left in zip(tags, full, unseen, strict=True))
    return Fraction(DECK * running, sum(unseen))
