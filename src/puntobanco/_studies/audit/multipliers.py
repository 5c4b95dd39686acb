"""The multipliers of a log's wins: one to a round, and drawn as the bet's law says."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from ..._game.bets import Bet
from ..._game.cards import UNKNOWN
from ..._logs.money.settling import Case
from ..._logs.records import Finding
from ..._support.caller import option
from ..._support.words import counted
from . import p_values
from .batch import Batch, Outcome, Uncorrected
from .laws import Law, law_of


class LitCards:
    """Counts each bet's wins by line and by M. All the wagers on a bet in a round are one trial."""

    def __init__(self, bets: Mapping[str, Bet], decks: int) -> None:
        self._bets, self._decks = {bet.name: bet for bet in bets.values()}, decks
        self._names = {key: bet.name for key, bet in bets.items()}  # a wager has the key
        self._wins: dict[str, Counter[tuple[int, int]]] = defaultdict(Counter)
        self._unlogged: Counter[str] = Counter()  # wins with no M in the log
        self._without_suits: Counter[str] = Counter()
        self._unknown: set[str] = set()  # the bets with a win whose M nothing shows
        self._latest: dict[tuple[int, str], int] = {}  # M by round and bet, for the last round

    def add(self, batch: Batch) -> Iterator[Finding]:
        wins: list[tuple[int, Case]] = []
        for case, _ in (*batch.settled.nets, *batch.settled.unsettled):
            if case.line == UNKNOWN or not case.named:
                continue
            name, count = self._names[case.wager.bet], len(case.places)
            if case.wager.multiplier is None:
                self._unlogged[name] += count
                if case.wager.paid is None:
                    self._unknown.add(name)
            if case.multiplier is not None:
                self._without_suits[name] += count if isinstance(case.named, int) else 0
                wins += ((at, case) for at in case.places.tolist())
        rounds, known = batch.rounds.tolist(), self._latest
        for at, case in sorted(wins, key=lambda win: (win[0], win[1].column)):
            name, multiplier = self._names[case.wager.bet], case.multiplier or 1
            if (first := known.get((rounds[at], name))) is None:
                known[rounds[at], name] = multiplier
                self._wins[name][case.line, multiplier] += 1
            elif first != multiplier and case.wager.multiplier is not None:
                pattern = f"two wagers on {name} in one round have different multipliers"
                yield Finding(at, "payout", pattern, f"{first} and {multiplier}")
        self._latest = {key: each for key, each in known.items() if key[0] == rounds[-1]}

    def finish(self) -> Outcome:
        gaps, tests = list(self._gaps()), list[Uncorrected]()
        for name, wins in sorted(self._wins.items()):
            if not self._bets[name].offered and name not in self._unknown:
                tests += _tests(name, wins, law_of(self._bets[name], self._decks))
        return Outcome(gaps, tests=tests)

    def _gaps(self) -> Iterator[str]:
        for name, count in self._unlogged.items():
            held = "were not checked" if name in self._unknown else "need only be among its awards"
            yield (
                f"Multipliers: the log has none for {counted(count, 'win')} on {name}, so the "
                f"amounts {held} (see {option('--column multiplier=NAME')})."
            )
        for name, count in (+self._without_suits).items():
            yield (
                f"Multipliers: {counted(count, 'win')} on {name} without suits, where any product "
                "of that many lit cards is allowed."
            )
        for name in self._wins:
            if self._bets[name].offered:
                yield f"Multipliers: {name} has an offer, so they were not compared with their law."


def _tests(name: str, wins: Counter[tuple[int, int]], law: Law) -> Iterator[Uncorrected]:
    """How often M is over 1; and in those wins its logarithm, which has no long tail.

    Each win is compared with the law of M given its line, by Bernstein's bound.
    """
    lines, products = np.array([award[:2] for award in law.table.awards], np.float64).T
    for title, score, least in (
        ("multiplied wins", lambda product: np.minimum(product - 1, 1), 1),
        ("mean log2 of multipliers", np.log2, 2),
    ):
        trials, total, mean, variance, reach = 0, 0.0, 0.0, 0.0, 0.0
        for (line, product), count in wins.items():
            among = (lines == line) & (products >= least) & (law.chances > 0)
            if product >= least and among.any():
                scores, chances = score(products[among]), law.chances[among]
                centre = float(np.average(scores, weights=chances))
                trials, total = trials + count, total + count * float(score(float(product)))
                mean += count * centre
                variance += count * float(np.average((scores - centre) ** 2, weights=chances))
                reach = max(reach, float(np.abs(scores - centre).max()))
        if variance > 1e-12:
            p = p_values.bernstein(total - mean, variance, reach)
            error = math.sqrt(variance) / trials
            yield Uncorrected(f"{title} on {name}", total / trials, mean / trials, error, p)
