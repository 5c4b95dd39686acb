"""Sessions in the core, and their tally."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ..._core import sessions as core
from ..._core.choosers import Given
from ..._core.rounds import MAX_LANES
from ..._core.summaries import add_by_batch
from ..._engine.arrays import Counts, index_array
from ..._engine.dealing.blocks import block_size
from ..._engine.dealing.dealt import SeededShoes
from ..._engine.dealing.rounds import Rounds
from ..._engine.dealing.source import ShoeSource
from ..._engine.running.estimate import BATCHES
from ..._engine.running.job import Tally, add
from ..._game.choosers import ByFunction, no_wager_award
from ..._game.money import common_scale, decimal_places
from ..._game.session import ENDINGS, IDLE_ROUNDS, Session, has_table_max, largest_stake, reserve
from ..._game.shares import SHARE_TOO_LARGE
from ..._game.stream import SHOES_A_SESSION, between_edges
from ..._game.systems import LABOUCHERE_LINE, LONGEST_LINE, MAX_STAKE, System
from ..._game.turns import unit_cost
from ..._support.lazy import cached_property
from .choosing import ONE_UNIT, Prices, TabulatedChooser, core_chooser, several_at_once
from .four_rounds import four_round_table
from .functions import units_for
from .histogram import bin_counts, dense, sparse
from .witnesses import WitnessShoes, joined

# What is summed by batch, and after them the stakes on each bet. Money is in ticks, but stakes
# are in units.
SUMMED_COLUMNS = ("profit", "rounds", "rounds_bet", "drawdown", "ahead", *ENDINGS)
HISTOGRAMS = ("left", "lost", "won", "rounds", "drawdown")

SESSIONS_A_GROUP = 256  # a user's function sees the shoes of sessions 0 to 255 together, and so on
_SESSIONS_A_CALL = 2**15
_TOO_LARGE = (
    "a session's amounts would pass 2^61 of the smallest amount in play, or its length 2^32 shoes; "
    "set a table maximum or a round limit, or use rounder figures"
)


class Strategy(NamedTuple):
    system: System
    chooser: TabulatedChooser


@dataclass(frozen=True)
class SessionSetup:
    """The strategies and limits of a study of systems, and how the core plays its sessions.

    For strategy k the tally has histograms, and `k_sums` by [low or high 32 bits, batch, column].
    A final bankroll goes in `k_left`, `k_lost` or `k_won`, by whichever is the smallest amount,
    so that both ruin and a small gain on a large bankroll keep their digits. A strategy whose
    chooser is a function also has `k_witnesses` in a checkpointed run. They are joined, not added.
    """

    source: ShoeSource
    session: Session
    strategies: tuple[Strategy, ...]
    checkpointed: bool = False  # witnesses take time, and only a checkpoint has a use for them
    _running_tasks: dict[int, tuple[int, Counts]] = field(
        default_factory=dict, init=False, compare=False
    )

    @cached_property
    def scale(self) -> int:
        """The core counts money in whole ticks, this many to 1. At 100, a tick is a cent."""
        bets = (bet for _, chooser in self.strategies for bet in chooser.bets)
        pays = (self.session.unit * award.pays for bet in bets for award in bet.awards)
        scale = common_scale([self.session.bankroll, self.session.unit, *pays])
        places = decimal_places(scale)
        return scale if places is None else int(10**places)

    @cached_property
    def bankroll(self) -> int:
        return int(self.session.bankroll * self.scale)

    def _prices(self, strategy: Strategy) -> Prices:
        unit, bets = int(self.session.unit * self.scale), strategy.chooser.bets
        rows = [[pay * unit // bet.scale for pay in bet.whole_pays] for bet in bets]
        # Every bet has a loss, which is the unit and its fee, so this bounds those too.
        if max(self.bankroll, *(max(map(abs, row)) for row in rows)) >= core.MAX_TICKS:
            raise ValueError(_TOO_LARGE)
        split_share = strategy.system._share is not None and several_at_once(strategy.chooser)
        return Prices(
            unit,
            np.array([row + [0] * (max(map(len, rows)) - len(row)) for row in rows], np.int64),
            np.array([int(bet.fee * unit) for bet in bets], np.int64),
            np.array([-1 if at is None else at for at in map(no_wager_award, bets)], np.int64),
            by_award=split_share or any(bet.pay_table for bet in bets),
        )

    def _rules(self, strategy: Strategy, prices: Prices) -> dict[str, int]:
        (system, chooser), session, most = strategy, self.session, core.MAX_TICKS
        goal = most if session.goal is None else math.ceil(session.goal * self.scale)
        loss = most if session.stop_loss is None else math.ceil(session.stop_loss * self.scale)
        kept = reserve(session, self.scale)
        bankroll = self.bankroll - kept
        return {
            "rule": core.RULES[system._rule],
            "overrun": core.OVERRUNS[session.overrun],
            "unit_cost": int(prices.unit * unit_cost(chooser)),
            "reserve": kept,
            "bankroll": bankroll,
            "goal": min(bankroll + goal, most),
            "floor": max(bankroll - loss, -1),
            "rounds": session.rounds or most,
            "idle_rounds": most if session.rounds else IDLE_ROUNDS,
            "largest_stake": largest_stake(session),
            "safe_stake": most // int(np.abs(prices.pays).max()),
            "longest_line": LONGEST_LINE,
        }

    def _share_rule(self, system: System, prices: Prices) -> dict[str, int]:
        """The core's `share_rule`.

        With the multiplier rounded up, n * multiplier / 2^shift is too high by less than
        n / 2^shift. While that is at most 1 / below, it cannot reach the next whole number. The
        shift is chosen to allow the largest n whose product also fits 63 bits.
        """
        above, below = Fraction(system._share or 0, prices.unit).as_integer_ratio()
        if below >= core.MAX_TICKS:
            raise ValueError(f"{system.name}: {_TOO_LARGE}")
        shift = min((63 + 2 * below.bit_length() - above.bit_length()) // 2, 62)
        multiplier = -(-above * 2**shift // below)
        within_stake = MAX_STAKE * below // max(above, 1)
        return {
            "above": above,
            "below": below,
            "multiplier": multiplier,
            "shift": shift,
            "exact_below": min(2**shift // below, 2**62 // max(multiplier, 1), within_stake),
            "largest": MAX_STAKE,
            "has_table_max": has_table_max(self.session),
        }

    def play(
        self,
        strategy: Strategy,
        indices: range,
        stop: bytearray,
        rows: Counts,
        witnesses: WitnessShoes | None = None,
    ) -> None:
        """Fill a row of zeros for each session with the core's COLUMNS, and each bet's units."""
        system, chooser = strategy
        prices, rule = self._prices(strategy), chooser.rule
        machine = tuple((s.stake, s.loss, at, s.win) for at, s in enumerate(system._steps))
        rules = self._rules(strategy, prices)
        steps = np.array(machine or [LABOUCHERE_LINE], np.int64)
        with_share = rules | {"share": self._share_rule(system, prices)}
        if isinstance(rule, ByFunction):
            sessions = core.Sessions(with_share, steps, SESSIONS_A_GROUP)
            for group in between_edges(indices, SESSIONS_A_GROUP):
                part = rows[group.start - indices.start :][: len(group)]
                self._play_group(
                    sessions, strategy, rules["safe_stake"], group, stop, part, witnesses
                )
        else:
            _check_units(np.array(rule.choices), rules["safe_stake"])
            in_fours = None
            if machine and rule == ONE_UNIT and not prices.by_award:
                limits = tuple(rules.items())
                in_fours = four_round_table(machine, tuple(prices.pays[0].tolist()), limits)
            # A short session needs only the top of its shoe.
            source = self.source.limited_to(self.session.rounds or 2**32)
            core.Sessions(with_share, steps, MAX_LANES).run(
                core_chooser(chooser, prices, source), in_fours, indices.start, rows, stop
            )
        endings = rows[:, core.COLUMNS["ending"]]
        if not stop[0] and not np.isin(endings, list(core.ENDINGS.values())).all():
            cause = SHARE_TOO_LARGE if core.SHARE_TOO_LARGE in endings else _TOO_LARGE
            raise ValueError(f"{system.name}: {cause}")

    def _play_group(
        self,
        sessions: core.Sessions,
        strategy: Strategy,
        safe_stake: int,
        group: range,
        stop: bytearray,
        rows: Counts,
        witnesses: WitnessShoes | None,
    ) -> None:
        """The function sees a block at a time: the next few shoes of each session still playing."""
        chooser = strategy.chooser
        assert isinstance(chooser.rule, ByFunction)
        sessions.seat(group.start, rows)
        prices, dealt = self._prices(strategy), 0
        first_shoes = index_array(group) * np.uint64(SHOES_A_SESSION)
        while not stop[0]:
            (playing,) = np.nonzero(rows[:, core.COLUMNS["ending"]] == core.STILL_PLAYING)
            if not len(playing):
                return
            ahead = min(block_size(self.source.procedure) // len(playing), 1 + dealt // 2)
            shoes = first_shoes[playing, None] + index_array(range(dealt, dealt + ahead))
            block = SeededShoes(self.source, shoes.ravel())
            units = units_for(chooser.rule, chooser.bets, Rounds._of(block))
            _check_units(units, safe_stake)
            if witnesses is not None:
                witnesses.add(shoes.ravel(), block.offsets, units)
            awards = np.stack([block.awards(bet) for bet in chooser.bets], dtype=np.uint16)
            sessions.play(Given(prices, units, awards, block.offsets), playing.repeat(ahead))
            dealt += ahead

    def witnesses(self, strategy: Strategy) -> WitnessShoes | None:
        """Only a user's function needs witnesses: a checkpoint stores any other chooser whole."""
        if not (self.checkpointed and isinstance(strategy.chooser.rule, ByFunction)):
            return None
        return WitnessShoes(strategy.chooser, self.source)

    def run(self, indices: range, stop: bytearray) -> Tally:
        total: Tally = {}
        done, task = 0, id(indices)
        try:
            for number, strategy in enumerate(self.strategies):
                witnesses = self.witnesses(strategy)
                found: Tally = {}
                for part in between_edges(indices, _SESSIONS_A_CALL):
                    width = len(core.COLUMNS) + len(strategy.chooser.bets)
                    rows = np.zeros((len(part), width), np.int64)
                    self._running_tasks[task], done = (done, rows), done + len(part)
                    self.play(strategy, part, stop, rows, witnesses)
                    found = add(found, self._summarise(part.start, rows))
                for name, array in found.items():
                    total[f"{number}_{name}"] = sparse(array) if name in HISTOGRAMS else array
                if witnesses is not None:
                    total[f"{number}_witnesses"] = witnesses.rows()
        finally:
            self._running_tasks.pop(task, None)
        return total

    def underway(self) -> float:
        """The sessions played in running tasks. One that is halfway to a limit counts as 0.5."""
        session, sessions = self.session, 0.0
        limits = {
            "rounds": (0, session.rounds),
            "peak": (self.bankroll, session.goal and session.goal * self.scale),
            "bankroll": (
                self.bankroll,
                -min(session.bankroll, session.stop_loss or session.bankroll) * self.scale,
            ),
        }
        for done, rows in list(self._running_tasks.values()):
            begun = rows[rows[:, core.COLUMNS["rounds"]] > 0]
            shares = [
                (begun[:, core.COLUMNS[name]] - start) / float(reach)
                for name, (start, reach) in limits.items()
                if reach
            ]
            sessions += done + float(np.clip(np.max(shares, axis=0), 0, 1).sum())
        return sessions / len(self.strategies)

    def _summarise(self, first: int, results: Counts) -> Tally:
        final, rounds, bet, drawdown, ending = (
            np.ascontiguousarray(results[:, core.COLUMNS[name]])
            for name in ("bankroll", "rounds", "rounds_bet", "drawdown", "ending")
        )
        profit = final - self.bankroll
        columns = [
            *(profit, rounds, bet, drawdown, profit > 0),
            *(ending == core.ENDINGS[name] for name in ENDINGS),
            *results[:, len(core.COLUMNS) :].T,
        ]
        sums = np.zeros((2, BATCHES, len(columns)), np.int64)
        for place, column in enumerate(columns):
            add_by_batch(column.astype(np.int64, copy=False), first % BATCHES, sums[..., place])
        low = 2 * final < self.bankroll
        return {
            "sums": sums,
            "left": bin_counts(final[low]),
            "lost": bin_counts(-profit[~low & (profit < 0)]),
            "won": bin_counts(profit[profit >= 0]),
            "rounds": bin_counts(rounds),
            "drawdown": bin_counts(drawdown),
        }


def is_histogram(name: str) -> bool:
    """Whether an entry of a tally, such as "3_drawdown", is a histogram."""
    return name.partition("_")[2] in HISTOGRAMS


def combined(first: Tally, second: Tally) -> Tally:
    """The tally of some sessions and of those that follow them."""
    total = first | second
    for name in first.keys() & second.keys():
        if is_histogram(name):
            total[name] = sparse(dense(first[name], second[name]))
        elif name.endswith("_witnesses"):
            total[name] = joined(first[name], second[name])
        else:
            total[name] = first[name] + second[name]
    return total


def _check_units(units: Counts, safe_stake: int) -> None:
    """Refuse units so large that one round's win could overflow the core's 64-bit numbers."""
    if int(units.max()) * units.shape[1] > safe_stake:
        raise ValueError(_TOO_LARGE)
