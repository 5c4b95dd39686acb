"""Shuffles by hand: their steps as text, and what each step does to a pack of cards."""

import functools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .._support.checks import of_type, one_of, shown, whole

IDEAL = "ideal"
STEP_NAMES = ("riffle", "strip", "cut", "shelf")  # the core numbers them in this order
MAX_STEPS = 1000
MAX_SHELVES = 100
USUAL_SHELVES = 10
STRIP_PACKET = 8  # the cards in a strip's packet, on average

_WORD_BITS = 32
_STEP = re.compile(r"(?P<name>[^:*]+)(?::(?P<shelves>[0-9]{1,30}))?(?:\*(?P<times>[0-9]{1,30}))?")


class Step(NamedTuple):
    name: str
    shelves: int  # 0 for any step but "shelf"
    times: int

    def __str__(self) -> str:
        shelves = f":{self.shelves}" if self.shelves else ""
        return self.name + shelves + (f"*{self.times}" if self.times != 1 else "")


def check_shuffle(name: str, text: object) -> str | None:
    """The steps in their usual spelling, or None for the ideal shuffle."""
    if text is None or of_type(name, text, str).strip().lower() == IDEAL:
        return None
    try:
        return " ".join(map(str, parse_steps(str(text))))
    except ValueError as error:
        raise ValueError(f"{name}={shown(text)}: {error}") from None


@functools.lru_cache(maxsize=64)
def parse_steps(text: str) -> tuple[Step, ...]:
    """The steps of text such as "riffle*3 strip shelf:10 cut"."""
    words = " ".join(text.replace(",", " ").split())
    steps = tuple(map(_step, re.sub(r" ?([*:]) ?", r"\1", words).split()))
    if not steps:
        raise ValueError(f'it has no steps; write them like "riffle*3 cut", or use "{IDEAL}"')
    if (total := sum(max(step.times, 1) for step in steps)) > MAX_STEPS:
        raise ValueError(f"it has {total:,} steps, and the limit is {MAX_STEPS:,}")
    return steps


def _step(word: str) -> Step:
    parts = _STEP.fullmatch(word)
    if parts is None:
        raise ValueError(f"{shown(word)} is not a step; write it like riffle, riffle*3 or shelf:10")
    name, shelves = one_of("step", parts["name"], STEP_NAMES), 0
    if name == "shelf":
        shelves = whole("shelves", int(parts["shelves"] or USUAL_SHELVES), 1, MAX_SHELVES)
    elif parts["shelves"]:
        raise ValueError(f"only shelf takes a colon; to repeat a step, write {name}*3")
    return Step(name, shelves, int(parts["times"] or 1))


def shuffled_by_hand(pack: Sequence[int], steps: str, words: Iterator[int]) -> list[int]:
    """The pack, top card first, after the steps. `words` are random numbers of 32 bits."""
    cards = list(pack)
    for step in parse_steps(steps):
        for _ in range(step.times):
            if step.name == "riffle":
                cards = _riffle(cards, words)
            elif step.name == "strip":
                cards = _strip(cards, words)
            elif step.name == "cut":
                moved = 1 + number_below(len(cards) - 1, words)
                cards = cards[moved:] + cards[:moved]
            else:
                cards = _shelf(cards, step.shelves, words)
    return cards


def number_below(limit: int, words: Iterator[int]) -> int:
    """A uniform number from 0 to `limit - 1`, by the method of Lemire (2019)."""
    while True:
        number, remainder = divmod(next(words) * limit, 1 << _WORD_BITS)
        if remainder >= (1 << _WORD_BITS) % limit:  # otherwise some numbers would be likelier
            return number


def _riffle(cards: list[int], words: Iterator[int]) -> list[int]:
    """The Gilbert-Shannon-Reeds riffle: a fair bit for each place says which packet fills it."""
    taken = [next(words) for _ in range(0, len(cards), _WORD_BITS)]
    bits = [taken[place // _WORD_BITS] >> place % _WORD_BITS & 1 for place in range(len(cards))]
    packets = iter(cards[: bits.count(0)]), iter(cards[bits.count(0) :])
    return [next(packets[bit]) for bit in bits]


def _strip(cards: list[int], words: Iterator[int]) -> list[int]:
    """Packets are pulled off the top, and each is dropped on the one before (Pemantle, 1989)."""
    packets = [cards[:1]]
    for card in cards[1:]:
        if number_below(STRIP_PACKET, words) == 0:
            packets.append([])
        packets[-1].append(card)
    return [card for packet in reversed(packets) for card in packet]


def _shelf(cards: list[int], shelves: int, words: Iterator[int]) -> list[int]:
    """One pass through a shelf shuffler (Diaconis, Fulman and Holmes, 2013)."""
    piles: list[list[int]] = [[] for _ in range(shelves)]
    for card in reversed(cards):
        shelf, underneath = divmod(number_below(2 * shelves, words), 2)
        piles[shelf].insert(len(piles[shelf]) if underneath else 0, card)
    return [card for pile in piles for card in pile]
