"""A card count's tags."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeVar

from .._support.checks import limited, one_of, shown, whole
from .cards import DECK, RANKS, SUITS
from .composition import COARSER, KINDS, merged

MAX_TAG = 30

Amount = TypeVar("Amount", int, Fraction)


class CountKind(NamedTuple):
    """The groups of cards that a count gives a tag each."""

    name: str
    labels: tuple[str, ...]
    group_of: tuple[int, ...]  # by card byte
    kinds: int  # the kinds of card that the count must tell apart: 10, 13 or 52

    @property
    def sizes(self) -> list[int]:
        """The cards of each group in a deck."""
        return [self.group_of.count(group) for group in range(len(self.labels))]

    def sums(self, by_kind: Sequence[Amount]) -> list[Amount | int]:
        """Add up, for each group, amounts that go by 10, 13 or 52 kinds of card."""
        groups = dict(zip(COARSER[DECK, len(by_kind)], self.group_of, strict=True))
        assert len(by_kind) >= self.kinds
        return [
            sum(amount for kind, amount in enumerate(by_kind) if groups[kind] == group)
            for group in range(len(self.labels))
        ]


VALUE = CountKind("value", tuple(RANKS[:10]), COARSER[DECK, 10], 10)
RANK = CountKind("rank", tuple(RANKS), COARSER[DECK, 13], 13)
COLOUR = CountKind("colour", ("red", "black"), tuple(int(s in "cs") for s in SUITS) * 13, DECK)
SUIT = CountKind("suit", ("clubs", "diamonds", "hearts", "spades"), (0, 1, 2, 3) * 13, DECK)
COUNT_KINDS = {kind.name: kind for kind in (VALUE, RANK, COLOUR, SUIT)}  # the simpler first
_BY_LENGTH = {len(kind.labels): kind for kind in COUNT_KINDS.values()}


def check_kind(kind: object) -> CountKind:
    return COUNT_KINDS[one_of("kind", "colour" if kind == "color" else kind, COUNT_KINDS)]


def kind_of_tags(tags: Sequence[object]) -> CountKind:
    return _BY_LENGTH[len(tags)]


def check_tags(tags: Iterable[int]) -> tuple[int, ...]:
    if isinstance(tags, str | dict) or not isinstance(tags, Iterable):
        raise TypeError(f"tags={shown(tags)} is not a list of whole numbers")
    given = limited("tags", tags, "a count takes 10, 13, 4 or 2 tags")
    if len(given) not in _BY_LENGTH:
        raise ValueError(
            f"a count takes 10 tags, for A, 2, ..., 9, T, but got {len(given)}; "
            "or give 13 for A to K, 4 for clubs, diamonds, hearts, spades, or 2 for red, black"
        )
    return tuple(
        whole(f"the tag for {name}", tag, -MAX_TAG, MAX_TAG)
        for name, tag in zip(kind_of_tags(given).labels, given, strict=True)
    )


def by_card(tags: Sequence[int]) -> list[int]:
    """A tag for each card of a deck."""
    return [tags[group] for group in kind_of_tags(tags).group_of]


def by_kind(tags: Sequence[int]) -> Sequence[int]:
    """A tag for each of the 10, 13 or 52 kinds of card that the count needs."""
    return tags if len(tags) in KINDS else by_card(tags)


def running_count(tags: Sequence[int], unseen: Sequence[int], decks: int) -> int:
    """The sum of the tags of the cards seen. Cards removed from the shoe count as seen."""
    tags = by_kind(tags)
    left = unseen if len(unseen) == len(tags) else merged(unseen, len(tags))
    full = merged([decks] * DECK, len(tags))
    return sum(tag * (held - count) for tag, held, count in zip(tags, full, left, strict=True))


def true_count(tags: Sequence[int], unseen: Sequence[int], decks: int) -> Fraction:
    """The running count per deck unseen."""
    return Fraction(DECK * running_count(tags, unseen, decks), sum(unseen))
