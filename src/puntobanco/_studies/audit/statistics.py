"""Comparing a log with exact theory. An alarm here is a doubt, never a fault."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..._engine.arrays import Counts, Floats
from ..._game.bets import Bet
from ..._game.cards import ABSENT, CARDS, DECK, UNKNOWN
from ..._game.composition import KINDS, kind_of, kinds_known, merged
from ..._game.pay_lines import Line
from ..._game.rules import Winner, is_natural
from ..._logs.records import Finding
from ..._logs.tableau import starts
from ..odds.study import odds
from . import p_values
from .batch import Batch, Outcome, Uncorrected
from .laws import law_of

LEVEL = 0.01  # the most that a fair log's chance of any alarm can be

_NATURAL = Bet("natural", [Line({"natural": True}, pays=1)])
_FEWEST_EXPECTED = 10  # in any cell of a chi-square, or of either side in the runs test


@dataclass(frozen=True)
class Comparison:
    """One figure of a log beside theory. An alarm is a doubt, not a fault.

    Attributes:
        name: Such as "banker rate" or "longest streak".
        observed: The figure in the log.
        expected: The figure in a fair log of this size, on average.
        standard_error: That of the figure in such a log; None where the test uses none.
        p_value: The chance of so large a gap in a fair log, corrected for the number of
            comparisons.
        detail: For an alarm, what was seen and where, such as "shoe 412, rounds 41-45, repeats 24
            cards of shoe 411". Empty if there is no alarm, or if the figures say it all.
    """

    name: str
    observed: float
    expected: float
    standard_error: float | None
    p_value: float
    detail: str = ""

    @property
    def alarm(self) -> bool:
        """Whether `p_value` is under 1%."""
        return self.p_value < LEVEL


def corrected(tests: Sequence[Uncorrected]) -> tuple[Comparison, ...]:
    """Apply Holm's correction, once, to the tests of all of an audit's checks."""
    found = []
    for test, p in zip(tests, p_values.holm([test.p_value for test in tests]), strict=True):
        detail = test.detail if p < LEVEL else ""
        found.append(Comparison(*test[:4], p, detail if isinstance(detail, str) else detail()))
    return tuple(found)


@dataclass
class Returns:
    """One bet's wagers, summed for the test of its return.

    Wagers on one round win or lose together, so the variance is that of a single, larger stake.
    """

    staked: float = 0
    net: float = 0
    squares: float = 0  # of each round's stake
    largest: float = 0
    _round: int = -1  # the latest, which the next batch may add to
    _stake: float = 0

    def add(self, rounds: Counts, stakes: Floats) -> None:
        first = int(rounds.min())
        by_round = np.bincount(rounds - first, stakes)
        earlier = self._stake * (first == self._round)
        by_round[0] += earlier
        self.staked += float(stakes.sum())
        self.squares += float(np.square(by_round).sum()) - earlier**2
        self.largest = max(self.largest, float(by_round.max()))
        self._round, self._stake = int(rounds.max()), float(by_round[-1])


class Statistics:
    """Counts, added a batch at a time."""

    def __init__(self, decks: int, bets: Mapping[str, Bet], *, running: bool) -> None:
        self._decks, self._bets, self._running = decks, bets, running
        self._by_bet: dict[str, Returns] = defaultdict(Returns)
        # For bets with an offer, given the cards seen: the mean net, and each wager's deviation.
        self._expected: dict[str, float] = defaultdict(float)
        self._deviations: dict[str, Returns] = defaultdict(Returns)
        self._unpriced: set[str] = set()  # bets with a win whose amount is not known
        self._wins = np.zeros(len(Winner), np.int64)
        self._cards = np.zeros(ABSENT + 1, np.int64)
        self._with_cards = self._naturals = self._streaks = self._longest = 0
        self._side, self._length = UNKNOWN, 0  # of the streak still going

    def add(self, batch: Batch) -> Iterable[Finding]:
        records, fresh = batch.records, batch.placed.fresh
        self._add_wagers(batch)
        winner = records.stated_winner[fresh]
        self._wins += np.bincount(winner[winner != UNKNOWN], minlength=len(Winner))
        cards = records.cards.compress(records.has_cards & fresh, axis=0)
        self._cards += np.bincount(cards.ravel(), minlength=ABSENT + 1)
        self._with_cards += len(cards)
        self._naturals += int(np.count_nonzero(is_natural(np.maximum(*starts(cards).T))))

        decided = winner.compress((winner != UNKNOWN) & (winner != Winner.TIE))
        if len(decided):
            begins = np.flatnonzero(np.diff(decided, prepend=self._side))
            lengths = np.diff(begins, prepend=-self._length, append=len(decided))
            self._streaks += len(begins)
            self._longest = max(self._longest, int(lengths.max()))
            self._side, self._length = int(decided[-1]), int(lengths[-1])
        return ()

    def _add_wagers(self, batch: Batch) -> None:
        """Those with a result, or with a balance or a sum that answers for them."""
        records, by_bet = batch.records, defaultdict(list)
        answered = self._running or records.accounts or records.sums
        for case, net in batch.settled.nets:
            if (answered or case.has_result) and case.wager.offered:
                self._by_bet[case.wager.bet].net += len(case.places) * float(net)
                by_bet[case.wager.bet].append(case)
        for bet, mine in by_bet.items():
            stakes = np.repeat([float(c.wager.stake) for c in mine], [len(c.places) for c in mine])
            places = np.concatenate([c.places for c in mine])
            self._by_bet[bet].add(batch.rounds[places], stakes)
            if self._bets[bet].offered and (offers := law_of(self._bets[bet], self._decks).offers):
                seen = offers.of(records.cards[places])
                self._expected[bet] += float((stakes * offers.mean[seen]).sum())
                self._deviations[bet].add(batch.rounds[places], stakes * offers.sd[seen])
        self._unpriced |= {c.wager.bet for c, _ in batch.settled.unsettled if c.line != UNKNOWN}

    def finish(self) -> Outcome:
        tests = [*self._rates(), *self._runs(), *self._frequencies(), *self._returns()]
        gaps = [
            f"Return to player: {self._bets[name].name} was left out, since {why}."
            for name in sorted(self._by_bet)
            if (why := self._why_untested(name))
        ]
        return Outcome(gaps, tests=tests)

    def _why_untested(self, name: str) -> str:
        if name in self._unpriced:
            return "the amounts of some wins are not known"
        if law_of(self._bets[name], self._decks).is_untested:
            return "its odds are not known given the cards that are seen when it is offered"
        return ""

    def _rates(self) -> Iterator[Uncorrected]:
        theory, rounds = odds(_NATURAL, decks=self._decks), int(self._wins.sum())
        rates = [
            (f"{side.name.lower()} rate", int(self._wins[side]), rounds, float(chance))
            for side, chance in theory.win_probabilities.items()
        ]
        natural = float(theory.bets["natural"].hit_rate)
        rates.append(("natural rate", self._naturals, self._with_cards, natural))
        for name, hits, trials, chance in rates:
            if trials:
                error = math.sqrt(chance * (1 - chance) / trials)
                yield Uncorrected(
                    name, hits / trials, chance, error, p_values.binomial(hits, trials, chance)
                )

    def _runs(self) -> Iterator[Uncorrected]:
        player, banker, _ = self._wins.tolist()
        decided = player + banker
        if min(player, banker) >= _FEWEST_EXPECTED:  # Wald and Wolfowitz's test
            mean = 1 + 2 * player * banker / decided
            variance = (mean - 1) * (mean - 2) / (decided - 1)
            p = p_values.normal(self._streaks - mean, variance)
            yield Uncorrected("streaks", self._streaks, mean, math.sqrt(variance), p)
        if decided:
            chances = odds((), decks=self._decks).win_probabilities
            share = float(chances[Winner.BANKER] / (1 - chances[Winner.TIE]))
            # At most the number of places where so long a streak could begin, times its chance.
            bound = sum((1 + decided * (1 - q)) * q**self._longest for q in (share, 1 - share))
            yield Uncorrected(
                "longest streak", self._longest, math.log2(decided) + 1 / 3, None, min(bound, 1)
            )

    def _frequencies(self) -> Iterator[Uncorrected]:
        """Dealing without replacement evens the cards out, so these raise too few alarms."""
        dealt = {card: n for card, n in zip(CARDS, self._cards.tolist(), strict=False) if n}
        for kinds, name in zip(KINDS, ("point values", "ranks", "cards"), strict=True):
            # A log that mixes finer cards with coarser ones may give the finer only for some.
            if any(kinds_known(card) < kinds for card in dealt):
                return
            seen = np.zeros(kinds)
            for card, count in dealt.items():
                seen[kind_of(card, kinds)] += count
            expected = seen.sum() * np.array(merged([1] * DECK, kinds)) / DECK
            if expected.min() >= _FEWEST_EXPECTED:
                statistic = float(((seen - expected) ** 2 / expected).sum())
                p = p_values.chi_square(statistic, kinds - 1)
                yield Uncorrected(f"chi-square of {name}", statistic, kinds - 1, None, p)

    def _returns(self) -> Iterator[Uncorrected]:
        for name, wagers in sorted(self._by_bet.items()):
            if wagers.staked and not self._why_untested(name):
                bet = self._bets[name]
                law, fee = law_of(bet, self._decks), bet.fee
                variance, mean = float(law.variance) * wagers.squares, float(law.ev) * wagers.staked
                outlay, expected = wagers.staked * float(1 + fee), float(1 + law.ev / (1 + fee))
                if law.offers:
                    variance, mean = self._deviations[name].squares, self._expected[name]
                    expected = 1 + mean / outlay
                excess, observed = wagers.net - mean, 1 + wagers.net / outlay
                error, reach = math.sqrt(variance) / outlay, wagers.largest * law.reach(excess)
                p = p_values.bernstein(excess, variance, reach)
                # Programs may look a comparison up by the name that 1.1.0 gave it, in which
                # player-pair is "playerpair". That release had no bets of live games.
                title = bet.name if fee or bet.multipliers or bet.offered else name
                yield Uncorrected(f"return to player on {title}", observed, expected, error, p)
