"""Choosers that are users' functions: calling one, and trying whether it looks ahead."""

import hashlib
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..._engine.arrays import Bytes, Counts
from ..._engine.dealing.rounds import Rounds
from ..._engine.dealing.shoes import deal, shuffle
from ..._game.bets import Bet
from ..._game.cards import CARDS
from ..._game.catalogue import BetLike, find_bets
from ..._game.choosers import MAX_UNITS, ByFunction, Chooser, Named
from ..._game.procedure import Procedure, burned
from ..._support.checks import about, one_of, shown

_SHOES, _TRIALS, _SUSPECTS = 512, 6, 12


def _answer(rule: ByFunction, rounds: Rounds) -> Mapping[BetLike, Any]:
    if rule.function is None:
        raise ValueError(f"{rule.title} was not stored with this study; run the study again")
    answer = rule.function(rounds)
    if not isinstance(answer, Mapping):
        raise TypeError(
            f"{rule.title} returned {shown(answer)}; a chooser returns whole units for each round "
            'by bet, such as {"banker": rounds.round > 10}'
        )
    return answer


def _checked(units: Any, count: int) -> Counts:
    column = np.asarray(units)
    if column.shape not in ((), (count,)):
        raise ValueError(f"its units have shape {column.shape}, but there are {count:,} rounds")
    if column.dtype.kind not in "biuf":
        raise TypeError(f"its units are {shown(units)}, not numbers")
    if column.dtype.kind != "b":
        right = (column >= 0) & (column <= MAX_UNITS) & (np.trunc(column) == column)
        if not right.all():
            wrong = shown(column[~right].flat[0].item())
            raise ValueError(f"its units include {wrong}; use whole numbers, 0 to {MAX_UNITS:,}")
    return column


def units_for(rule: ByFunction, bets: Sequence[Named], rounds: Rounds) -> Counts:
    """[round, bet]."""
    names = [bet.name for bet in bets]
    units = np.zeros((len(rounds), len(names)), np.int64)
    for bet, column in _answer(rule, rounds).items():
        name = bet.name if isinstance(bet, Bet) else bet
        with about(f"{rule.title} must name the same bets for any rounds"):
            place = names.index(name if name in names else one_of("bet", name, names))
        with about(f"{rule.title}, on {names[place]}"):
            units[:, place] += _checked(column, len(rounds)).astype(np.int64)
    return units


def tried(chooser: Chooser[Bet], procedure: Procedure) -> Chooser[Bet]:
    """A function's chooser with its bets and its fingerprint, once it is seen not to look ahead."""
    rule = chooser.rule
    if not isinstance(rule, ByFunction):
        return chooser
    shoes = shuffle(_SHOES, decks=procedure.decks, seed=0)
    with about(rule.title):
        bets = tuple(find_bets(list(_answer(rule, deal(shoes, procedure=procedure)))))
    if not bets:
        raise ValueError(f"{rule.title} names no bet")

    def stakes(cards: Bytes) -> tuple[Counts, Counts]:
        rounds = deal(cards, procedure=procedure)
        return rounds.offsets, units_for(rule, bets, rounds)

    units = stakes(shoes)[1]
    if not np.array_equal(units, stakes(shoes)[1]):
        raise ValueError(
            f"{rule.title} chose differently for the same rounds, so no result could be repeated; "
            "draw any random numbers from a generator that it seeds itself"
        )
    _Trial(rule.title, procedure, shoes, stakes).run()
    fingerprint = hashlib.sha256(units.astype("<i8").tobytes()).hexdigest()[:16]
    return Chooser(replace(rule, fingerprint=fingerprint), bets)


class _Trial:
    """Changes shoes from some round on. A stake up to that round must stay as it was."""

    def __init__(
        self,
        title: str,
        procedure: Procedure,
        shoes: Bytes,
        stakes: Callable[[Bytes], tuple[Counts, Counts]],
    ) -> None:
        self._title, self._shoes, self._stakes = title, shoes, stakes
        self._offsets, self._units = stakes(shoes)
        self._random = np.random.default_rng(0)
        rounds = deal(shoes, procedure=procedure)
        gone = np.cumsum(rounds.size, dtype=np.int64) - rounds.size
        burns = np.array([burned(procedure, [CARDS[top]]) for top in shoes[:, 0].tolist()])
        self._starts = gone + (burns - gone[self._offsets[:-1]])[rounds.shoe]
        self._shoe = rounds.shoe

    def run(self) -> None:
        """Every shoe is changed at once, to find suspects; each is then tried alone."""
        leans_back = False
        for trial in range(_TRIALS):
            cuts = self._cuts(among_stakes=trial % 2 == 1)
            changed = self._shoes.copy()
            for shoe, start in zip(changed, self._starts[cuts].tolist(), strict=True):
                self._random.shuffle(shoe[start:])
            suspects = self._differing(changed, cuts)
            leans_back |= len(suspects) > 0
            for row in suspects[:_SUSPECTS].tolist():
                shoe = self._shoe[row]
                self._try_alone(np.concatenate([self._shoes[:shoe], changed[shoe:]]), cuts[shoe])
        if leans_back:
            warnings.warn(
                f"{self._title} reads rounds of other shoes, which are other sessions', so a "
                "replay may differ; use rounds.round to keep to the shoe at hand",
                stacklevel=5,
            )

    def _cuts(self, *, among_stakes: bool) -> Counts:
        """A round of each shoe. A peek at a rare win shows only where the stake is unusual."""
        weight = self._random.random(len(self._units))
        if among_stakes:
            weight += (self._units != np.median(self._units, axis=0)).any(axis=1)
        return np.lexsort((weight, self._shoe))[self._offsets[1:] - 1]

    def _differing(self, changed: Bytes, cuts: Counts) -> Counts:
        """The rounds up to each cut whose stakes have changed, nearest their cut first."""
        offsets, units = self._stakes(changed)
        (rows,) = np.nonzero(np.arange(len(self._units)) <= cuts[self._shoe])
        moved = rows + (offsets - self._offsets)[self._shoe[rows]]
        rows = rows[(self._units[rows] != units[moved]).any(axis=1)]
        at_the_top = rows == self._offsets[self._shoe[rows]]  # where the last shoe shows most
        suspects: Counts = rows[np.lexsort((cuts[self._shoe[rows]] - rows, at_the_top))]
        return suspects

    def _try_alone(self, changed: Bytes, cut: int) -> None:
        units = self._stakes(changed)[1]
        (rows,) = np.nonzero((self._units[: cut + 1] != units[: cut + 1]).any(axis=1))
        if len(rows):
            what = "the round that it bets on" if rows[-1] == cut else "a later round"
            raise ValueError(
                f"{self._title} looks at {what}: a stake changed when only cards not yet dealt "
                "were changed. Row i of a column is round i's result, so the units for round i may "
                "use only rows before i, or unseen(), true_count() and road_marks(); "
                "shift by one, as in np.append(0, rounds.winner[:-1])"
            )
