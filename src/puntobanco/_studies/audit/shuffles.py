"""Testing the order of the cards: for repeated runs, for pack order and for too few riffles."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from ..._engine.arrays import Mask
from ..._game.cards import DECK, RANKS
from ..._logs.log import Log
from ..._logs.records import Finding
from ..._support.words import counted
from . import discards, runs
from .batch import Batch, Outcome, Uncorrected
from .dealt import WINNERS, Collector, Dealt
from .names import Names, Place
from .riffles import WINDOW, KeptOrder, kept_order
from .statistics import LEVEL

MAX_ROUNDS = 11_000_000  # searched at once; their symbols are well within runs.MAX_SYMBOLS
_MAX_DESCRIBED = 5  # runs in one alarm
_NOUNS = {DECK: "cards", len(RANKS): "ranks", 10: "point values", WINNERS: "winners"}


class _Run(NamedTuple):
    place: Place
    length: int
    source: Place | None  # None for a run in pack order
    decks_apart: bool  # whether the source is a whole number of decks back in the same shoe
    pickup: int  # as in Runs


class Shuffles:
    """Keeps the log's cards, and tests their order at the end, or after each MAX_ROUNDS."""

    def __init__(self, log: Log, decks: int, direction: int, *, shoes_marked: bool) -> None:
        self._log, self._parts = log, 0
        self._collector = Collector(decks, direction, shoes_marked=shoes_marked)
        self._tests: dict[str, list[Uncorrected]] = defaultdict(list)  # by name, one a part

    def add(self, batch: Batch) -> Iterable[Finding]:
        if self._collector.size >= MAX_ROUNDS:
            self._test_part()
        self._collector.add(batch)
        return ()

    def finish(self) -> Outcome:
        self._test_part()
        tests = []
        for parts in self._tests.values():
            least = min(parts, key=lambda test: test.p_value)
            tests.append(least._replace(p_value=min(least.p_value * len(parts), 1)))
        in_parts = (
            f"The order of the cards was tested in {self._parts} parts, to bound memory. "
            "No part was compared with another, and each figure is that of the most doubtful part."
        )
        return Outcome(tests=tests, reading=[in_parts] if self._parts > 1 else [])

    def _test_part(self) -> None:
        if self._collector.size:
            self._parts += 1
            for test in self._tests_of(self._collector.take()):
                self._tests[test.name].append(test)

    def _tests_of(self, dealt: Dealt) -> Iterator[Uncorrected]:
        count = len(dealt.symbols) - len(dealt.shoe_starts)
        if count < 2 * runs.SEEDS[dealt.kinds][0]:
            return
        repeats = runs.repeats(dealt)
        relisted, places = runs.relisted(dealt, repeats), count * (count - 1) / 2
        once = _listed_once(dealt, has_relisted=bool(relisted.any()))
        if dealt.kinds != WINNERS:
            repeats = discards.with_other_pickups(dealt, repeats, once)
            places *= 1 + discards.WEIGHT
        repeats = repeats.only(np.delete(np.arange(len(repeats.starts)), np.flatnonzero(relisted)))
        yield self._runs("repeated runs", dealt, repeats, places)
        if dealt.kinds == WINNERS:
            return
        yield self._runs("runs in pack order", dealt, runs.in_pack_order(dealt), count)
        if kept := kept_order(dealt, once):
            first, last = (dealt.place(int(dealt.shoe_starts[shoe]), 1) for shoe in kept.stretch)
            detail = partial(_kept_order_in_words, self._log, kept, first, last)
            figures = kept.share, 0.5, kept.standard_error, kept.p_value
            yield Uncorrected("order kept between shoes", *figures, detail)

    def _runs(self, name: str, dealt: Dealt, found: runs.Runs, places: float) -> Uncorrected:
        """The figure is the number of runs that a fair log would have under 1% of the time."""
        p_value = min(places * math.exp(-found.surprises.max(initial=0)), 1)
        found = found.only(found.surprises > math.log(places / LEVEL))
        longest = found.only(np.lexsort((found.starts, -found.lengths))[:_MAX_DESCRIBED])
        within = dealt.shoe_at(longest.starts) == dealt.shoe_at(longest.sources)
        columns = np.column_stack([*longest[:3], longest.pickups, within])
        described = [
            _Run(
                dealt.place(start, length),
                length,
                None if source == start else dealt.place(source, length),
                bool(same_shoe) and dealt.kinds != WINNERS and (start - source) % DECK == 0,
                pickup,
            )
            for start, length, source, pickup, same_shoe in columns.tolist()
        ]
        count, shoes = len(found.starts), len(np.unique(dealt.shoe_at(found.starts)))
        detail = partial(_runs_in_words, self._log, described, _NOUNS[dealt.kinds], count, shoes)
        return Uncorrected(name, count, 0, None, p_value, detail)


def _listed_once(dealt: Dealt, *, has_relisted: bool) -> Mask:
    """One listing of each shoe, since a log sorted by patron may list a shoe once for each."""
    labels, lengths = dealt.shoes[:, 1], np.diff(dealt.shoe_starts)
    if dealt.bettors is None:
        return np.ones(len(labels), np.bool_)
    usable = (labels == 0) & (not has_relisted)
    longest_first = np.argsort(-lengths, kind="stable")
    chosen = longest_first[np.unique(dealt.shoes[longest_first, :2], axis=0, return_index=True)[1]]
    usable[chosen] |= labels[chosen] != 0
    return np.asarray(usable)


def _runs_in_words(log: Log, longest: list[_Run], noun: str, count: int, shoes: int) -> str:
    names = Names(log, [place for run in longest for place in (run.place, run.source) if place])
    said = []
    for place, length, source, decks_apart, pickup in longest:
        if source is None:
            said.append(f"{names.subject(place)} has {length:,} {noun} in pack order")
        else:
            cause = ", as unshuffled decks do" if decks_apart else ""
            if pickup:
                cause = f", {discards.PICKUPS[pickup]}"
            what = f"{length:,} {noun} of {names.source(source)}{cause}"
            said.append(f"{names.subject(place)} repeats {what}")
    if count > len(longest):
        where = f", in {counted(shoes, 'shoe')}" if longest[0].place.row else ""
        said.append(f"those are the longest of {count:,} such runs{where}")
    return "; ".join(said)


def _kept_order_in_words(log: Log, kept: KeptOrder, first: Place, last: Place) -> str:
    names = Names(log, [first, last])
    return (
        f"from {names.shoe(first)} to {names.shoe(last._replace(table=0))}, neighbouring cards of "
        f"one shoe come again within {WINDOW} places in the next {kept.in_order:,} times in the "
        f"same order and {kept.in_reverse:,} times in reverse, as after too few riffles; a full "
        "shuffle makes the two about equal"
    )
