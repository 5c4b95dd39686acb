"""Wagers paid the wrong amount."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from ..._game.money import written
from ..._logs.cells import NOT_WON
from ..._logs.money.conventions import PAYOUTS, Conventions
from ..._logs.money.settling import AMOUNT_DUE, Settler
from ..._logs.records import UNIT, Finding, Wager
from ..._support.caller import option
from ..._support.checks import shown
from ..._support.words import counted
from .batch import Batch, Outcome

_VERBS = {1: "wins", 0: "pushes", -1: "loses", NOT_WON: "does not win"}
_MAX_NAMED = 10  # unknown bets


class Payouts:
    """Holds each wager's result to the rules, or else the one result of a record's wagers."""

    def __init__(self, conventions: Conventions, settler: Settler) -> None:
        self._conventions, self._settler = conventions, settler
        self._payout = conventions.payout or "net"
        self._counts: Counter[str] = Counter()
        self._unknown: Counter[str | None] = Counter()  # by bet; None for all past the first few
        self._unsettled: Counter[str] = Counter()

    def add(self, batch: Batch) -> Iterator[Finding]:
        records, settled, counts = batch.records, batch.settled, self._counts
        counts["columns"] += len(records.wagers)
        has_wager = np.zeros(len(records), np.bool_)
        for case, _ in (*settled.nets, *settled.unsettled):
            has_wager[case.places] = True
            counts["wagers"] += len(case.places)
        for case, _ in settled.unsettled:
            name, count = case.wager.bet, len(case.places)
            if name in self._settler.bets:
                self._unsettled[name] += count
            else:
                named = name in self._unknown or len(self._unknown) < _MAX_NAMED
                self._unknown[name if named else None] += count
        counts["followed"] += self._payout == "running" or bool(records.sums)
        if self._conventions.balance and records.accounts:
            columns = records.accounts.balances.values()
            counts["followed"] += any(len(each) - each.count(None) > 1 for each in columns)
        for case, _ in settled.nets:
            if case.has_result:
                batch.checked[case.places] = True
            else:
                counts["no result"] += len(case.places)
        for case, due in settled.wrong:
            pattern, detail = self._describe(case.wager, due)
            for at in case.places.tolist():
                who = records.patrons[case.patron_column(records)][at] if records.patrons else ""
                whose = f" (patron {shown(who, 40)})" if who else ""
                yield Finding(at, "payout", pattern, detail + whose)
        if records.sums and self._payout != "running":
            known = np.array([each is not None for each in records.sums]) & ~settled.unknown
            counts["unknown sums"] += int(np.count_nonzero(has_wager & ~known))
            batch.checked[known & has_wager] = True
            payout, covers = self._payout, self._conventions.payout_covers
            for at, part in self._settler.wrong_sums(records, settled, payout, covers).items():
                amounts = (written(Fraction(each or 0, UNIT)) for each in (records.sums[at], part))
                detail = "the log has {}, not {}".format(*amounts)
                yield Finding(at, "payout", "the wagers together are settled wrongly", detail)

    def _describe(self, wager: Wager, net: Fraction) -> tuple[str, str]:
        verb = _VERBS[(net > 0) - (net < 0)]
        if wager.paid is None:
            detail = f"the log says that it {_VERBS[wager.sign or 0]}"
        else:
            amounts = wager.stake, wager.paid, AMOUNT_DUE[self._payout](net, wager.stake)
            detail = "on {} the log has {}, not {}".format(*map(written, amounts))
        return f"a wager on {wager.bet} that {verb} is settled wrongly", detail

    def finish(self) -> Outcome:
        payout, gaps = self._conventions.payout, [f"Payouts: {gap}." for gap in self._gaps()]
        reading = [f"A payout is {PAYOUTS[payout]} ({option('--payout')})."] if payout else []
        results, harmless = {"wagers": self._counts["wagers"]}, int(not self._counts["columns"])
        return Outcome(gaps, reading=reading, results=results, harmless=harmless)

    def _gaps(self) -> Iterator[str]:
        if not self._counts["columns"]:
            yield "the log has no bet, stake and result"
        if (count := self._counts["no result"]) and not self._counts["followed"]:
            yield f"{counted(count, 'wager')} with no result or balance to check"
        for name, count in self._unknown.items():
            bet = "other bets" if name is None else shown(name, 30)
            see = option(
                "[bets] in --mapping, or --bets and --pays", "[bets] in mapping=, or bets="
            )
            yield f"{counted(count, 'wager')} on {bet}, whose terms are not known (see {see})"
        for name, count in self._unsettled.items():
            yield f"{counted(count, 'wager')} on {name}, where the record says too little"
        if self._conventions.payout_covers == "main":
            yield "the result is that of the main wager alone, and the others have none"
        if count := self._counts["unknown sums"]:
            yield f"{counted(count, 'record')} whose result or wagers are not all known"
