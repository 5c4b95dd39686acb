"""What each patron staked and won, and who is most in doubt."""

import itertools
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ..._engine.arrays import Counts
from ..._game.bets import Bet
from ..._game.cards import UNKNOWN
from ..._logs.money.ledger import MAX_PATRONS
from ..._logs.records import UNIT, Finding, Records
from ..._support.checks import shown
from ..._support.words import counted, listed
from .batch import Batch, Outcome
from .evidence import WAGER, Evidence
from .scores import TESTS
from .statistics import LEVEL

_NOBODY = -1
_NO_TERMS = -1  # in place of a bet's number
# The exact sums, which are the last two, are in UNITs.
_SUMS = np.dtype([("wagers", "i8"), ("expected", "f8"), ("staked", "O"), ("net", "O")])


@dataclass(frozen=True)
class Patron:
    """One patron's wagers in a log, and whether they look honest. An alarm is a doubt, not a fault.

    Attributes:
        wagers: How many the patron made.
        staked: The sum of their stakes, apart from any fees.
        net: What the patron won, as the log pays or else as the rules do; negative for a loss.
        expected: The mean net of such wagers, off the top of the shoe, with any fee as a loss.
        p_value: The least of `tests`.
        test: The test that gave `p_value`; None if that is 1.
        bet: What that test's wagers were on; None if `p_value` is 1.
        tests: The p-value of each test made, corrected for all patrons, bets and tests. They are
            "luck", "counting", and cards seen early, such as "first card".
    """

    wagers: int
    staked: Fraction
    net: Fraction
    expected: float
    p_value: float
    test: str | None
    bet: str | None
    tests: dict[str, float]

    @property
    def alarm(self) -> bool:
        """Whether `p_value` is under 1%."""
        return self.p_value < LEVEL


def _exact_units(amount: Fraction) -> int | Fraction:
    """Whole numbers are much the quicker to add."""
    whole, part = divmod(amount.numerator * UNIT, amount.denominator)
    return amount * UNIT if part else whole


class Patrons:
    """Takes a log a batch at a time, in memory that grows only with its patrons."""

    def __init__(self, bets: Mapping[str, Bet], decks: int, direction: int) -> None:
        self._bets = {name: place for place, name in enumerate(bets)}
        self._bet_names = [bet.name for bet in bets.values()]
        self._evidence = Evidence(list(bets.values()), decks, direction)
        self._numbers: dict[str, int] = {}
        self._sums = np.zeros(0, _SUMS)  # by patron
        self._counts: dict[str, int] = defaultdict(int)
        self._latest, self._shoe = _NOBODY, 0

    def _number(self, names: list[str]) -> Counts:
        for name in dict.fromkeys(names):
            if name and len(self._numbers) < MAX_PATRONS:
                self._numbers.setdefault(name, len(self._numbers))
        if (lacking := len(self._numbers) - len(self._sums)) > 0:
            self._sums = np.append(self._sums, np.zeros(lacking + len(self._numbers) // 4, _SUMS))
        return np.fromiter(map(self._numbers.get, names, itertools.repeat(_NOBODY)), np.int64)

    def add(self, batch: Batch) -> Iterable[Finding]:
        records, settled, legal = batch.records, batch.settled, batch.legal
        numbers, fresh = np.array(list(map(self._number, records.patrons))), ~records.repeat
        self._evidence.add_rounds(records.shoe[fresh], records.cards[fresh], legal[fresh])
        self._follow(numbers.T[numbers.T != _NOBODY], records)
        # What was not offered, and was handed back, is no wager.
        nets = [(case, net) for case, net in settled.nets if case.wager.offered or net]
        cases = [*nets, *settled.unsettled]
        sizes = [len(case.places) for case, _ in cases]
        places = np.concatenate([np.zeros(0, np.intp), *(case.places for case, _ in cases)])
        columns = np.array([case.patron_column(records) for case, _ in cases], np.intp)
        which = np.repeat(np.arange(len(cases)), sizes)
        patrons = numbers[columns[which], places]
        named = patrons != _NOBODY
        places, which, patrons = places[named], which[named], patrons[named]
        self._counts["unnamed"] += len(named) - len(places)

        made = {case.wager.bet for case, _ in cases} & self._bets.keys()
        scores = {name: self._evidence.scores(self._bets[name]) for name in made}
        terms, evs = np.zeros(len(cases), WAGER), np.zeros(len(cases))
        tested = [(_NO_TERMS, 0.0)] * len(cases)
        for at, (case, _) in enumerate(cases):
            if (mine := scores.get(case.wager.bet)) and case.wager.offered:
                evs[at] = mine.ev
                if not mine.is_untested:
                    tested[at] = self._bets[case.wager.bet], mine.luck(case.line, case.multiplier)
        terms["bet"], terms["luck"] = [bet for bet, _ in tested], [luck for _, luck in tested]
        terms["stake"] = [float(case.wager.stake) for case, _ in cases]
        amounts = np.ones(len(cases), _SUMS)
        amounts["expected"] = terms["stake"] * evs
        amounts["staked"] = [_exact_units(case.wager.stake) for case, _ in cases]
        amounts["net"] = [_exact_units(net) for _, net in cases]
        for name in ("wagers", "expected", "staked", "net"):
            np.add.at(self._sums[name], patrons, amounts[name][which])
        wagers = terms[which]
        wagers["round"], wagers["patron"] = batch.rounds[places] - 1, patrons
        for name, mine in scores.items():
            if mine.offers:  # each wager is judged by the cards that the patron had seen
                known = np.array([case.line != UNKNOWN for case, _ in cases])[which]
                on = (wagers["bet"] == self._bets[name]) & known & legal[places]
                means = mine.offers.mean[mine.offers.of(records.cards[places[on]])]
                wagers["luck"][on] = mine.beyond_offer(wagers["luck"][on], means)
                np.add.at(
                    self._sums["expected"], patrons[on], wagers["stake"][on] * (means - mine.ev)
                )
        self._evidence.add_wagers(wagers[wagers["bet"] != _NO_TERMS])
        self._counts["no cards"] += int(np.count_nonzero(~legal[places]))
        self._counts["unsettled"] += int(np.count_nonzero(which >= len(nets)))
        return ()

    def _follow(self, patrons: Counts, records: Records) -> None:
        """Counts what shows the order of the rows."""
        self._counts["rows"] += len(patrons)
        self._counts["rounds"] += int(np.count_nonzero(~records.repeat))
        self._counts["runs"] += int(np.count_nonzero(np.diff(patrons, prepend=self._latest)))
        self._latest = int(patrons[-1]) if len(patrons) else self._latest
        self._shoe = int(records.shoe[-1])

    def finish(self) -> Outcome:
        return Outcome(list(self._gaps()), results={"patrons": self._patrons()})

    def _patrons(self) -> dict[str, Patron]:
        """Those who made a wager, the most suspicious first."""
        surprise, bets = self._evidence.verdicts(len(self._numbers))
        p_values, tests = np.exp(-np.maximum(surprise, 0)), surprise.argmax(axis=1)
        names, found = list(self._numbers), {}
        sums = self._sums[: len(names)]
        # Where there is no evidence to speak of, those who are furthest ahead come first.
        ahead = sums["net"].astype(np.float64) / UNIT - sums["expected"]
        for at in np.lexsort((-ahead, -np.maximum(surprise.max(axis=1), 0))).tolist():
            wagers, expected, staked, net = sums[at].item()
            if wagers:
                p_value = float(p_values[at, tests[at]])
                each = zip(TESTS, p_values[at].tolist(), surprise[at] > -np.inf, strict=True)
                found[names[at]] = Patron(
                    wagers=wagers,
                    staked=Fraction(staked, UNIT),
                    net=Fraction(net, UNIT),
                    expected=expected,
                    p_value=p_value,
                    test=TESTS[tests[at]] if p_value < 1 else None,
                    bet=self._evidence.name(bets[at, tests[at]]) if p_value < 1 else None,
                    tests={test: p for test, p, made in each if made},
                )
        return found

    def _namesakes(self) -> list[str]:
        """Names that differ only in case or Unicode form, spelled out where they look the same."""
        groups, found = defaultdict(list), []
        for name in self._numbers:
            folded = unicodedata.normalize("NFKC", name).casefold()
            groups[unicodedata.normalize("NFKC", folded)].append(name)
        for names in groups.values():
            if len(names) > 1:
                alike = len({unicodedata.normalize("NFC", name) for name in names}) < len(names)
                spelled = [ascii(name[:40]) if alike else shown(name, 40) for name in names]
                found.append(listed(spelled, between=" and "))
        return found

    def _gaps(self) -> Iterator[str]:
        if namesakes := self._namesakes():
            yield (
                "Patrons: names that differ only in case or Unicode form are taken as different "
                f"people: {listed(namesakes, between='; ')}."
            )
        counts, patrons = self._counts, len(self._numbers)
        for key, why in (
            ("unnamed", f"with no patron, or one past the first {MAX_PATRONS:,}, left out"),
            ("no cards", "without a round's proper cards, tested for luck alone"),
            ("unsettled", "that the rules cannot settle, in the net only as the log pays"),
        ):
            if counts[key]:
                yield f"Patrons: {counted(counts[key], 'wager')} {why}."
        by_limit = defaultdict(list)
        for name, at in sorted((name, at) for at, name in enumerate(self._bet_names)):
            if (scores := self._evidence.scored.get(at)) is None or scores.reads_values:
                continue
            if scores.is_untested:
                by_limit["bets whose odds are not known when offered are not tested"].append(name)
            else:
                kind = "with an offer" if scores.offers else "on ranks or suits"
                by_limit[f"bets {kind} are tested for luck alone"].append(name)
        for limit, names in by_limit.items():
            yield f"Patrons: {limit} ({listed(names)})."
        if 1 < patrons == counts["runs"] < counts["rows"] / 2:
            yield (
                "Patrons: the log is sorted by patron, so a counter who sits out the other rounds "
                "cannot be seen, and a round that patrons share counts once for each, which can "
                "raise false alarms beside theory. Supply may not be checked across patrons. Sort "
                "the log by shoe and round."
            )
        elif self._shoe > max(counts["rounds"] / 4, 10):
            yield (
                "Patrons: few rounds follow another of their shoe, so a counter cannot be seen. "
                "Sort the log by table, shoe and round."
            )
