"""What only raw shoes show: exactly which cards a shoe has, and the place of each."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from ..._engine.arrays import Counts
from ..._game.cards import ABSENT, CARDS, DECK, RANK_ONLY, ZERO_POINTS
from ..._game.composition import KINDS, kind_of, merged
from ..._logs.raw import ON_ONE_LINE
from ..._logs.records import Finding
from ..._support.caller import option
from ..._support.words import counted, listed
from .batch import Batch, Check, Outcome
from .places import place_tests

_CODES = ABSENT + 1
# _KIND[kinds][code], for the codes that are known at least so finely; ABSENT is a kind of its own.
_KIND = {
    kinds: np.array([kind_of(card, kinds) for card in CARDS[:known]] + [kinds] * (_CODES - known))
    for kinds, known in ((52, RANK_ONLY), (13, ZERO_POINTS), (10, ABSENT))
}


class RawSupply:
    """Holds each raw shoe to its decks, card for card, and tallies the sound shoes by place."""

    def __init__(self, decks: int, stated: set[int], *, fixed: bool) -> None:
        """`stated` has the numbers of decks that the file states; `fixed` decks overrule them."""
        self._decks, self._stated, self._fixed = decks, stated, fixed
        self._by_place: dict[int, Counts] = {}  # [place, kind], by how finely cards are known
        self._shoes = self._jumbled = 0  # the latter have the wrong number of many kinds

    def add(self, batch: Batch) -> Iterator[Finding]:
        if (raw := batch.records.raw) is None:
            return
        size, coarsest = DECK * self._decks, (raw.cards * (raw.cards != ABSENT)).max(axis=1)
        known = np.select([coarsest < RANK_ONLY, coarsest < ZERO_POINTS], [52, 13], 10)
        for kinds in np.unique(known).tolist():
            (shoes,) = np.nonzero((known == kinds) & (raw.cards[:, 0] != ABSENT))
            cards = _KIND[kinds][raw.cards[shoes]]
            held = np.array(merged([self._decks] * DECK, kinds))
            counts = _counts_by_row(cards, kinds + 1)[:, :kinds]
            is_sound = (counts == held).all(axis=1)
            self._shoes += len(shoes)
            self._jumbled += int(np.count_nonzero(3 * (counts != held).sum(axis=1) > kinds))
            if is_sound.any():
                tally = _counts_by_row(cards[is_sound, :size].T, kinds)
                self._by_place[kinds] = self._by_place.get(kinds, 0) + tally
            for at, count in zip(shoes[~is_sound].tolist(), counts[~is_sound], strict=True):
                detail = f"shoe {raw.names[at]} has {self._wrong(count, held)}"
                yield Finding(int(raw.firsts[at]), "supply", "a shoe has the wrong cards", detail)

    def _wrong(self, counts: Counts, held: Counts) -> str:
        """Such as "415 cards, not 416, with 7 of 9h, not 8"."""
        names = ["tens and faces" if c == ZERO_POINTS else f"of {c}" for c in KINDS[len(held)]]
        kinds = sorted(np.flatnonzero(counts != held), key=lambda kind: held[kind] - counts[kind])
        cards = listed([f"{counts[k]} {names[k]}, not {held[k]}" for k in kinds], 6, "; ")
        if counts.sum() == held.sum():
            return cards
        return f"{counts.sum():,} cards, not {held.sum():,}, with {cards}"

    def finish(self) -> Outcome:
        why, gaps = "by their length", []
        if self._fixed or self._decks in self._stated:
            why = "as asked" if self._fixed else "as the file states"
        if others := sorted(self._stated - {self._decks}):
            said = listed(list(map(str, others)))
            gaps.append(f"Decks: the file states {said}, but shoes were held to {self._decks}.")
        reading = f"Shoes have {counted(self._decks, 'deck')}, {why} ({option('--decks')})."
        most = max(self._by_place.values(), key=np.sum, default=None)
        cause = ""
        if 2 * self._jumbled > self._shoes:
            cause = f"Most lines do not hold whole decks, and may be parts of shoes. {ON_ONE_LINE}."
        tests = [] if most is None else [*place_tests(most)]
        return Outcome(gaps, reading=[reading], tests=tests, cause=cause)


def _counts_by_row(values: Counts, limit: int) -> Counts:
    """[row, value], for values under `limit`."""
    cells = values + limit * np.arange(len(values))[:, None]
    return np.bincount(cells.ravel(), minlength=limit * len(values)).reshape(-1, limit)


class SureRounds:
    """Shows a check only the rounds that every raw shoe is sure to reach, such as 69 of 8 decks.

    Each of those has exactly the chances of the first. Whether a later round is reached depends on
    the cards, and that cut-card effect would raise false alarms in many shoes of one deck.
    """

    def __init__(self, check: Check, decks: int) -> None:
        self._check, self._rounds = check, DECK * decks // 6

    def add(self, batch: Batch) -> Iterable[Finding]:
        fresh = batch.placed.fresh & (batch.records.number <= self._rounds)
        return self._check.add(replace(batch, placed=batch.placed._replace(fresh=fresh)))

    def finish(self) -> Outcome:
        return self._check.finish()
