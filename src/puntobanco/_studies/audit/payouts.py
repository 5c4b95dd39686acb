"""Wagers paid the wrong amount."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from ..._game.cards import UNKNOWN
from ..._game.money import written
from ..._logs.money.conventions import FEES, PAYOUTS, Conventions
from ..._logs.money.settling import Settler
from ..._logs.records import UNIT, Finding
from ..._support.caller import option
from ..._support.checks import shown
from ..._support.words import counted
from .batch import Batch, Outcome

_MAX_NAMED = 10  # unknown bets
_FEWEST_FOR_A_CAUSE = 5  # faults


class Payouts:
    """Holds each wager's result to the rules, or else the one result of a record's wagers."""

    def __init__(self, conventions: Conventions, settler: Settler) -> None:
        self._conventions, self._settler = conventions, settler
        self._payout = conventions.payout or "net"
        self._counts: Counter[str] = Counter()
        self._unknown: Counter[str | None] = Counter()  # by bet; None for all past the first few
        self._unsettled: Counter[str] = Counter()
        self._fits: Counter[str] = Counter()  # wrong wagers, by the FEES that would make them right

    def add(self, batch: Batch) -> Iterator[Finding]:
        records, settled, counts = batch.records, batch.settled, self._counts
        counts["columns"] += len(records.wagers)
        has_wager = np.zeros(len(records), np.bool_)
        for case, _ in (*settled.nets, *settled.unsettled):
            has_wager[case.places] = True
            counts["wagers"] += len(case.places)
            if case.fee:
                counts["with a fee"] += len(case.places)
                # A loss that returns nothing looks the same however the fee is written.
                if self._payout == "net" or case.wager.paid != 0:
                    counts["showing a fee"] += len(case.places)
        for case, _ in settled.unsettled:
            name, count = case.wager.bet, len(case.places)
            if case.line != UNKNOWN:  # only its multiplier is lacking, which LitCards reports
                continue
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
        for case, pattern, detail, fits in settled.wrong:
            batch.checked[case.places] = True
            if case.fee:
                counts["wrong with a fee"] += len(case.places)
                self._fits.update(dict.fromkeys(fits, len(case.places)))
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

    def finish(self) -> Outcome:
        payout, gaps = self._conventions.payout, [f"Payouts: {gap}." for gap in self._gaps()]
        reading = [f"A payout is {PAYOUTS[payout]} ({option('--payout')})."] if payout else []
        results, harmless = {"wagers": self._counts["wagers"]}, int(not self._counts["columns"])
        if self._counts["with a fee"]:
            see = f"money.fee in {option('--mapping')}"
            reading.append(f"Where a bet has a fee, {FEES[self._settler.fees]} ({see}).")
        cause = self._cause()
        return Outcome(gaps, reading=reading, results=results, harmless=harmless, cause=cause)

    def _cause(self) -> str:
        """Another way of writing fees, if it explains nearly all of many faults."""
        wrong = self._counts["wrong with a fee"]
        for way, count in self._fits.most_common(1):
            if count >= max(0.9 * wrong, self._counts["showing a fee"] / 4, _FEWEST_FOR_A_CAUSE):
                return (
                    f"Of {wrong:,} faults in wagers with a fee, {count:,} would be right if "
                    f'{FEES[way]}. If the log is written so, state fee = "{way}" under [money] in '
                    f"{option('--mapping')}."
                )
        return ""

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
            known = self._settler.bets[name]
            offer = " to show whether it was offered" if known.offered else ""
            wagers = f"{counted(count, 'wager')} on {known.name}"
            yield f"{wagers}, where the record says too little{offer}"
        if self._conventions.payout_covers == "main":
            yield "the result is that of the main wager alone, and the others have none"
        if count := self._counts["unknown sums"]:
            yield f"{counted(count, 'record')} whose result or wagers are not all known"
