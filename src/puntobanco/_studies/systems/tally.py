"""Sessions in the core, and their tally."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..._core import sessions as core
from ..._core.choosers import Chooser
from ..._core.rounds import MAX_LANES
from ..._engine.arrays import Counts
from ..._engine.dealing.dealer import make_dealer
from ..._engine.pricing.lookup import make_lookup
from ..._engine.pricing.tabulate import TabulatedBet, winners
from ..._engine.running.estimate import BATCHES
from ..._engine.running.job import Tally, add
from ..._game.money import common_scale, decimal_places
from ..._game.procedure import Procedure, most_rounds
from ..._game.session import ENDINGS, Session, largest_stake
from ..._game.systems import LABOUCHERE_LINE, LONGEST_LINE, System
from ..._support.lazy import cached_property
from .histogram import histogram
from .leaps import leaps

# What is summed by batch. Money is in ticks, but stakes are in units.
SUMS = ("profit", "rounds", "drawdown", "staked_first", "staked_second", "ahead", *ENDINGS)

_SESSIONS_A_CALL = 2**15
_TOO_LARGE = (
    "a session's amounts would pass 2^61 of the smallest amount in play, or its length 2^32 shoes; "
    "set a table maximum or a round limit, or use rounder figures"
)


@dataclass(frozen=True)
class Sessions:
    """The settings of a study of systems.

    For system k the tally has `k_sums`, by [low or high 32 bits, batch, SUMS], and histograms.
    A final bankroll goes in `k_left`, `k_lost` or `k_won`, by whichever is the smallest amount,
    so that both ruin and a small gain on a large bankroll keep their digits.
    """

    seed: int
    procedure: Procedure
    session: Session
    systems: tuple[System, ...]
    bets: tuple[TabulatedBet, TabulatedBet]

    @cached_property
    def scale(self) -> int:
        """Ticks to one of money: a power of ten where one will do."""
        pays = (self.session.unit * pay for bet in self.bets for pay in bet.pays)
        scale = common_scale([self.session.bankroll, *pays])
        places = decimal_places(scale)
        return scale if places is None else int(10**places)

    @cached_property
    def bankroll(self) -> int:
        return int(self.session.bankroll * self.scale)

    @cached_property
    def pays(self) -> Counts:
        """[bet, line], in ticks a unit."""
        rows = [
            [int(pay * self.session.unit * self.scale) for pay in bet.pays] for bet in self.bets
        ]
        if max(self.bankroll, *map(max, rows)) >= core.MOST_TICKS:
            raise ValueError(_TOO_LARGE)
        return np.array([row + [0] * (max(map(len, rows)) - len(row)) for row in rows], np.int64)

    @cached_property
    def _kinds(self) -> int:
        return max(bet.table.shape.kinds for bet in self.bets)

    def _chooser(self) -> Chooser:
        """The first bet in state 0, and the second in state 1, to which a Player win leads."""
        # A short session needs only the top of its shoe.
        needed = min(most_rounds(self.procedure), self.session.rounds or 2**32)
        dealer = make_dealer(
            replace(self.procedure, max_rounds=needed), seed=self.seed, kinds=self._kinds
        )
        count = 1 if self.bets[0] == self.bets[1] else 2
        tables = [*(bet.table for bet in self.bets[:count]), winners()]
        return Chooser(
            dealer,
            [make_lookup(table, self._kinds) for table in tables],
            self.pays,
            np.eye(count, dtype=np.int64),
            np.ones((count, 2), np.int64),
            np.array([[1, 0, state, state] for state in range(2)], np.int32),
        )

    def _rules(self, system: System) -> dict[str, int]:
        session, most = self.session, core.MOST_TICKS
        goal = most if session.goal is None else math.ceil(session.goal * self.scale)
        loss = most if session.stop_loss is None else math.ceil(session.stop_loss * self.scale)
        return {
            "rule": core.RULES[system._rule],
            "overrun": core.OVERRUNS[session.overrun],
            "unit": int(session.unit * self.scale),
            "bankroll": self.bankroll,
            "goal": min(self.bankroll + goal, most),
            "floor": max(self.bankroll - loss, -1),
            "rounds": session.rounds or most,
            "largest_stake": largest_stake(session),
            "safe_stake": most // int(np.abs(self.pays).max()),
            "longest_line": LONGEST_LINE,
        }

    def play(self, system: System, indices: range, stop: bytearray) -> Counts:
        """A row a session: final bankroll, rounds, drawdown, units on each bet, and ending."""
        machine = [(s.stake, s.loss, at, s.win) for at, s in enumerate(system._steps)]
        rules, steps = self._rules(system), np.array(machine or [LABOUCHERE_LINE], np.int64)
        pays = self.pays[0, : len(self.bets[0].pays)].tolist()
        table = leaps(steps, pays, rules) if machine and self.bets[0] == self.bets[1] else None
        rows = np.zeros((len(indices), len(core.COLUMNS) + 2), np.int64)
        sessions = core.Sessions(rules, steps, MAX_LANES)
        sessions.run(self._chooser(), table, indices.start, rows, stop)
        *figures, ending = (core.COLUMNS[n] for n in ("bankroll", "rounds", "drawdown", "ending"))
        results = rows[:, [*figures, -2, -1, ending]]
        if not stop[0] and not np.isin(results[:, -1], list(core.ENDINGS.values())).all():
            raise ValueError(f"{system.name}: {_TOO_LARGE}")
        return results

    def tally(self, indices: range, stop: bytearray) -> Tally:
        total: Tally = {}
        for number, system in enumerate(self.systems):
            for at in range(0, len(indices), _SESSIONS_A_CALL):
                part = indices[at : at + _SESSIONS_A_CALL]
                found = self._summarise(part.start, self.play(system, part, stop))
                total = add(total, {f"{number}_{name}": array for name, array in found.items()})
        return total

    def _summarise(self, first: int, results: Counts) -> Tally:
        final, rounds, drawdown, *staked, ending = results.T
        profit = final - self.bankroll
        columns = [
            profit,
            rounds,
            drawdown,
            *staked,
            profit > 0,
            *(ending == core.ENDINGS[name] for name in ENDINGS),
        ]
        # Padding at both ends puts each batch in a column.
        before = first % BATCHES
        padded = np.zeros(
            (len(SUMS), before + len(results) + -(before + len(results)) % BATCHES), np.int64
        )
        padded[:, before : before + len(results)] = columns
        by_batch = padded.reshape(len(SUMS), -1, BATCHES)
        low = 2 * final < self.bankroll
        return {
            "sums": np.stack(
                [(by_batch & (2**32 - 1)).sum(axis=1).T, (by_batch >> 32).sum(axis=1).T]
            ),
            "left": histogram(final[low]),
            "lost": histogram(-profit[~low & (profit < 0)]),
            "won": histogram(profit[profit >= 0]),
            "rounds": histogram(rounds),
            "drawdown": histogram(drawdown),
        }
