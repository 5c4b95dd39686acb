"""How often a hand's first two cards are a pair, or of one suit.

Decks that are shuffled apart and stacked give both at the rates of a single deck: 6.0% of hands
are pairs, where eight decks shuffled together give 7.47%.
"""

import math
from collections.abc import Iterable

import numpy as np

from ..._engine.arrays import Mask
from ..._game.cards import ABSENT, CARDS, DECK, RANK_ONLY, SUITS, ZERO_POINTS
from ..._game.composition import kind_of
from ..._game.procedure import MAX_DECKS
from ..._logs.records import Finding
from ..._support.words import counted
from . import p_values
from .batch import Batch, Outcome, Uncorrected
from .supply import DecksInUse

_FEWEST_EXPECTED = 10
# The cut card shifts a rate slightly, and more in a small shoe. A hand of one deck is allowed this
# shift, in standard deviations, and a hand of eight decks an eighth of it.
_ALLOWANCE = 0.02


class Pairs:
    def __init__(self, decks: DecksInUse) -> None:
        self._decks = decks
        self._hands = np.zeros(ABSENT * ABSENT, np.int64)  # by the codes of the first two cards
        self._by_decks = np.zeros(MAX_DECKS + 1, np.int64)  # hands

    def add(self, batch: Batch) -> Iterable[Finding]:
        records, decks = batch.records, self._decks.by_record(batch.records)
        (places,) = np.nonzero(batch.placed.fresh & records.has_cards)
        cards = records.cards.T[:4].take(places, axis=1).astype(np.int16)
        self._hands += np.bincount((cards[:2] * ABSENT + cards[2:]).ravel(), minlength=ABSENT**2)
        self._by_decks += 2 * np.bincount(decks[places], minlength=MAX_DECKS + 1)
        return ()

    def finish(self) -> Outcome:
        hands = self._hands.reshape(ABSENT, ABSENT)
        coarsest = np.flatnonzero(hands.any(axis=0) | hands.any(axis=1)).max(initial=0)
        if coarsest == ZERO_POINTS:
            values = [kind_of(card, 10) for card in CARDS]
            tests = self._test("equal values rate", "have two cards of one value", values)
        else:
            ranks = [kind_of(card, 13) for card in CARDS[:ZERO_POINTS]]
            tests = self._test("pair rate", "begin with a pair", ranks)
        if coarsest < RANK_ONLY:
            suits = [card % len(SUITS) for card in range(DECK)]
            tests += self._test("suited rate", "begin with two cards of one suit", suits)
        return Outcome(tests=tests)

    def _test(self, name: str, wording: str, classes: list[int]) -> list[Uncorrected]:
        """Of the hands whose first two cards are of one class. `classes` is by card code."""
        (decks,) = np.nonzero(self._by_decks)
        trials, total = self._by_decks[decks], int(self._by_decks.sum())
        alike: Mask = np.equal.outer(classes, classes)
        known = self._hands.reshape(ABSENT, ABSENT)[: len(classes), : len(classes)]
        twins = float(alike[:DECK, :DECK].sum()) / DECK  # in a deck, of a card, with itself
        chances = (twins * decks - 1) / (DECK * decks - 1)
        hits, due = int(known[alike].sum()), float(trials @ chances)
        if due < _FEWEST_EXPECTED:
            return []
        variances = chances * (1 - chances)
        allowed = _ALLOWANCE * float(trials @ (np.sqrt(variances) / decks))
        variance = float(trials @ variances)
        p = p_values.bernstein(max(abs(hits - due) - allowed, 0), variance, 1)
        shoe = counted(int(decks[0]), "deck") if len(decks) == 1 else "the decks"
        detail = (
            f"{hits / total:.2%} of {total:,} hands {wording}, and a shuffle of {shoe} gives "
            f"{due / total:.2%}"
        )
        if hits < due and decks.max() > 1:
            detail += (
                f"; decks that are shuffled apart, or a shoe of one deck, give about "
                f"{(twins - 1) / (DECK - 1):.1%}"
            )
        return [
            Uncorrected(name, hits / total, due / total, math.sqrt(variance) / total, p, detail)
        ]
