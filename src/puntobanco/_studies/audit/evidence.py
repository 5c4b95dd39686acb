"""Whether patrons' wagers go with cards that they should not know.

An honest wager depends only on the past. So over any of a patron's wagers on a bet that are picked
by the past too, such as those from some stake up, exp(tilt * score - cumulant) multiplies to a
supermartingale, whatever the pattern or progression. One over its value is a p-value (Ville).
"""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..._engine.arrays import Counts, Floats, Mask
from ..._engine.pricing.tables.lines import CardCodes
from ..._game.bets import Bet
from .scores import PEEKS, TESTS, TILTS, Scores, Views, scores_of

_LEVELS, _LEVEL_OF_ONE = 128, 48  # stakes are told apart by half-doublings
_SIDES = ("player", "banker")  # one wins as the other loses, so their evidence may be added
_WAITING = 2**16  # wagers that are worth scoring at once

WAGER = np.dtype(
    [("round", "i8"), ("patron", "i8"), ("bet", "i8"), ("luck", "f8"), ("stake", "f8")]
)
ROUND = np.dtype([("shoe", "i8"), ("legal", "?"), ("cards", "i1", 6)])


class Verdicts(NamedTuple):
    """Each is [patron, test]."""

    surprise: Floats  # minus the log of the corrected p-value; -inf where there was no test
    bet: Counts  # the one that gave it


class Evidence:
    """Sums of scores and of their weights, in a cell for each patron, bet and level of stake."""

    def __init__(self, bets: Sequence[Bet], decks: int, direction: int) -> None:
        """`direction` is -1 if the newest round comes first."""
        self._bets, self._decks, self._direction = bets, decks, direction
        self._is_side = np.array([bet.name in _SIDES for bet in bets])
        self.scored: dict[int, Scores] = {}  # of the bets that were made
        self._cells: dict[int, int] = defaultdict(itertools.count().__next__)
        self._sums = np.zeros((2, len(TESTS), 0))
        self._wagers, self._rounds = [np.zeros(0, WAGER)], [np.zeros(0, ROUND)]
        self._first = self._next = 0  # the first round that is held, and the first not scored
        self._waiting = 0

    def scores(self, bet: int) -> Scores:
        if bet not in self.scored:
            self.scored[bet] = scores_of(self._bets[bet], self._decks)
        return self.scored[bet]

    def add_rounds(self, shoe: Counts, cards: CardCodes, legal: Mask) -> None:
        """The next rounds, which are numbered from 0."""
        rounds = np.zeros(len(shoe), ROUND)
        rounds["shoe"], rounds["cards"], rounds["legal"] = shoe, cards, legal
        self._rounds.append(rounds)
        self._waiting += len(rounds)

    def add_wagers(self, wagers: np.ndarray) -> None:
        """WAGERs on the rounds so far. Only the last of those may have more to come."""
        self._wagers.append(wagers)
        self._waiting += len(wagers)
        if self._waiting >= _WAITING:
            self._score(held=2)

    def _score(self, held: int) -> None:
        """All but the last `held` rounds: a wager is compared with those on either side of it."""
        wagers, rounds = self._merged(np.concatenate(self._wagers)), np.concatenate(self._rounds)
        end = max(self._first + len(rounds) - held, self._next)
        views = Views.of_cards(rounds["cards"])
        for bet in np.unique(wagers["bet"]).tolist():
            mine = wagers[wagers["bet"] == bet]
            due = (self._next <= mine["round"]) & (mine["round"] < end)
            self._tally(mine[due], self._terms(bet, mine, rounds, views)[..., due])
        first = max(end - 1, 0)
        self._wagers = [wagers[wagers["round"] >= first]]
        self._rounds = [rounds[first - self._first :]]
        self._first, self._next, self._waiting = first, end, 0

    @staticmethod
    def _merged(wagers: np.ndarray) -> np.ndarray:
        """In order of bet, patron and round. Wagers that share all three are one, and one trial."""
        keys = np.array([wagers["round"], wagers["patron"], wagers["bet"]])
        order = np.lexsort(keys)
        firsts = np.flatnonzero(np.diff(keys[:, order], prepend=-1).any(axis=0))
        merged: np.ndarray = wagers[order[firsts]]
        merged["stake"] = np.add.reduceat(wagers["stake"][order], firsts)
        return merged

    def _terms(self, bet: int, wagers: np.ndarray, rounds: np.ndarray, views: Views) -> Floats:
        """[score or weight, test, wager]"""
        scores, places = self.scores(bet), wagers["round"] - self._first
        terms = np.zeros((2, len(TESTS), len(wagers)))
        terms[0, 0], terms[1, 0] = wagers["luck"], 1
        if scores.reads_values:
            legal, peeks = rounds["legal"][places], slice(1, 1 + len(PEEKS))
            terms[0, peeks], terms[1, peeks] = scores.peeks(views, places) * legal, legal
            if not self._is_side[bet]:
                turns = scores.turns(views, rounds["legal"])
                terms[:, -1] = self._changes(wagers, places, turns, rounds["shoe"])
        return terms

    def _changes(self, wagers: np.ndarray, places: Counts, turns: Floats, shoe: Counts) -> Floats:
        """A counter stakes more as the shoe turns towards the bet, and less as it turns away.

        Each change is scored by the one round before it, so that no round is scored twice.
        """
        between = turns[:, :-1] if self._direction > 0 else turns[:, 1:] * [[-1], [1]]
        between = np.pad(between * (np.diff(shoe) == 0), [(0, 0), (1, 1)])
        adjoin = (np.diff(wagers["patron"]) == 0) & (np.diff(places) == 1)
        steps = np.diff(wagers["stake"])
        rises = np.append(True, ~adjoin | (steps > 0))
        falls = np.append(~adjoin | (steps < 0), True)
        return np.asarray(between[:, places] * rises + between[:, places + 1] * falls * [[-1], [1]])

    def _tally(self, wagers: np.ndarray, terms: Floats) -> None:
        level = np.clip(np.floor(2 * np.log2(wagers["stake"])) + _LEVEL_OF_ONE, 0, _LEVELS - 1)
        keys = (wagers["patron"] * len(self._bets) + wagers["bet"]) * _LEVELS + level.astype(int)
        keys, which = np.unique(keys, return_inverse=True)
        cells = np.fromiter(map(self._cells.__getitem__, keys.tolist()), np.int64)
        if (lacking := len(self._cells) - self._sums.shape[-1]) > 0:
            self._sums = np.pad(self._sums, [(0, 0), (0, 0), (0, lacking + len(self._cells) // 4)])
        for row in np.ndindex(terms.shape[:2]):
            self._sums[row][cells] += np.bincount(which, terms[row], len(cells))

    def verdicts(self, patrons: int) -> Verdicts:
        """Bonferroni's correction is over the tilts, the stakes, and every test of every patron."""
        self._score(held=0)
        shape = patrons, len(TESTS)
        found = Verdicts(np.full(shape, -np.inf), np.zeros(shape, np.int64))
        if not self._cells:
            return found
        sizes = patrons, len(self._bets), _LEVELS
        patron, bet, level = np.unravel_index(np.fromiter(self._cells, np.int64), sizes)
        series = patron * len(self._bets) + np.where(
            self._is_side[bet], self._is_side.argmax(), bet
        )
        order = np.lexsort((-level, series))
        patron, bet, level, series = patron[order], bet[order], level[order], series[order]
        begins = np.diff(series, prepend=-1) != 0
        ends, firsts, number = np.roll(begins, -1), np.flatnonzero(begins), np.cumsum(begins) - 1
        # Half of a test's chance goes to all the wagers, and half to those from each level up.
        cost = np.where(ends, np.log(2), np.log(2 * _LEVELS)) + np.log(len(TILTS))
        cost[~ends & (level == np.roll(level, -1))] = np.inf
        cumulants = np.zeros((len(self._bets), len(TESTS), len(TILTS)))
        for place, scores in self.scored.items():
            cumulants[place] = scores.cumulants

        def running(amounts: Floats) -> Floats:
            sums = np.cumsum(amounts)
            return np.asarray(sums - (sums - amounts)[firsts][number])

        tests = 0
        for test in range(len(TESTS)):
            score, weight = self._sums[:, test, order]
            best = np.full(len(order), -np.inf)
            for tilt, cumulant in zip(TILTS, cumulants[:, test].T, strict=True):
                best = np.maximum(best, running(tilt * score - weight * cumulant[bet]))
            made = np.add.reduceat(weight, firsts) > 0
            tests += int(made.sum())
            surprise = np.where(made[number], best - cost, -np.inf)
            np.maximum.at(found.surprise[:, test], patron, surprise)
            top = surprise == found.surprise[patron, test]
            found.bet[patron[top], test] = bet[top]
        return found._replace(surprise=found.surprise - np.log(tests))

    def name(self, bet: int) -> str:
        return " and ".join(_SIDES) if self._is_side[bet] else self._bets[bet].name
