"""`simulate`: many shoes, tallied by outcome."""

import functools
import math
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Self

import numpy as np

from ..._core import tally as core
from ..._core.dealer import NO_ROUND
from ..._core.lookup import Lookup
from ..._engine import outcomes
from ..._engine.arrays import Counts
from ..._engine.dealing.lighting import make_lighting, sharing_a_draw
from ..._engine.dealing.source import ShoeSource
from ..._engine.pricing.exact.awards import award_chances
from ..._engine.pricing.exact.enumeration import own_shoe
from ..._engine.pricing.tables.grids import OUTCOME
from ..._engine.pricing.tables.stored import pack_bet, unpack_bet
from ..._engine.pricing.tables.tabulate import LineTable, TabulatedBet, tabulate_any
from ..._engine.running.estimate import BATCHES, Estimate, batch_sizes, ratio
from ..._engine.running.job import Goal, Job, RunState, Tally
from ..._engine.running.provenance import provenance
from ..._engine.running.runner import CHECKPOINT_EVERY, ExecutorLike, Progress, Runner
from ..._game.cards import DECK
from ..._game.catalogue import NEWER_BETS, BetsLike, catalogue, find_bets
from ..._game.composition import starting_counts
from ..._game.money import Number, positive
from ..._game.procedure import Procedure, check_procedure, most_rounds, reaches_cut_card
from ..._game.rules import Winner
from ..._game.stream import check_range
from ..._support.atomic import PathLike
from ..._support.checks import Whole, about, whole
from ..._support.lazy import cached_property
from ..._support.packing import Json
from .goals import PrecisionGoal, RoundsGoal, rounds_in
from .layers import Layer, lookup_for, pack
from .result import SimulatedBet, Simulation

MAX_SIMULATED_ROUNDS = 10**18


@functools.lru_cache(maxsize=256)
def _chances_when_offered(bet: TabulatedBet, procedure: Procedure) -> list[Fraction | int]:
    """Each award's chance off the top of the starting shoe, with 0 for "no wager"."""
    chances = bet.made(award_chances(own_shoe(procedure), bet))
    if not any(chances):
        raise ValueError(f"bet {bet.name!r} is never offered in a shoe of {procedure}")
    return chances


@dataclass(frozen=True)
class SimulationJob(Job[Simulation]):
    """The job's tallies have a row for each batch, and a column for each outcome or award.

    The tallies are `outcomes`, and `hits{k}` for each bet k that reads more than the outcome.
    """

    source: ShoeSource
    bets: tuple[TabulatedBet, ...] = ()

    study = "simulate"
    version = 2

    def settings(self) -> Json:
        return {
            **self.source.packed(),
            "bets": list(map(pack_bet, self.bets)),
        }

    @classmethod
    def from_settings(cls, settings: Json) -> Self:
        bets = tuple(map(unpack_bet, settings["bets"]))
        return cls(ShoeSource.unpack(settings), bets)

    @property
    def smallest(self) -> int:
        return 2**14  # a whole vector for each batch, on any kernel

    @cached_property
    def _layers(self) -> list[Layer]:
        return pack((bet.table for bet in self.bets if bet.multipliers is None), NO_ROUND)

    @cached_property
    def _kinds(self) -> int:
        kinds = (DECK if bet.multipliers else bet.table.shape.kinds for bet in self.bets)
        return max(kinds, default=10)

    @cached_property
    def _lookups(self) -> list[Lookup]:
        return [lookup_for(layer, self._kinds) for layer in self._layers]

    @cached_property
    def exact_chances(self) -> list[list[Fraction | int]]:
        return [_chances_when_offered(bet, self.source.procedure) for bet in self.bets]

    def run(self, indices: range, stop: bytearray) -> Tally:
        dealer = self.source.dealer(self._kinds)
        batches = np.zeros((1 + len(self._layers), BATCHES, 256), np.int64)
        lightings, by_award = [], {}
        for multipliers, bets in sharing_a_draw(self.bets).items():
            counts = np.zeros((len(bets), BATCHES, max(len(b.awards) for b in bets)), np.int64)
            lightings.append(make_lighting(dealer, self.source.seed, multipliers, bets))
            lightings[-1].tally_into(counts)
            for bet, own in zip(bets, counts, strict=True):
                by_award[f"hits{self.bets.index(bet)}"] = own[:, : len(bet.awards)]
        core.tally(
            dealer, indices.start, len(indices), self._lookups, batches, stop, tuple(lightings)
        )
        return {
            "outcomes": outcomes.from_bytes(batches[0]),
            **self.hits(self._layers, batches[1:, :, :NO_ROUND]),
            **by_award,
        }

    def hits(self, layers: list[Layer], tallies: Iterable[Counts]) -> Tally:
        by_table = {
            table: hits
            for layer, batches in zip(layers, tallies, strict=True)
            for table, hits in layer.split(batches)
        }
        return {
            f"hits{number}": by_table[bet.table]
            for number, bet in enumerate(self.bets)
            if bet.table in by_table and bet.multipliers is None
        }

    def play_on(self, state: RunState, rounds: int) -> RunState:
        """Play exactly `rounds` more rounds, a shoe at a time, cutting the last shoe short."""
        total = rounds_in(state) + rounds
        while (left := total - rounds_in(state)) > 0:
            shoe = check_range(state.start, state.done + 1)[-1:]
            short = replace(self, source=self.source.limited_to(left))
            state = self.extend(state, 1, short.run(shoe, bytearray(1)))
        return state

    def _awards(self, number: int, state: RunState) -> Counts:
        """How often bet `number` paid each award, by batch."""
        awards: Counts | None = state.tally.get(f"hits{number}")
        if awards is None:
            table = self.bets[number].table
            awards = state.tally["outcomes"] @ (table.entries[:, None] == np.arange(table.count))
        return awards

    def _bet(self, number: int, awards: Counts, used: int) -> SimulatedBet:
        bet = self.bets[number]
        rounds, wagers = awards.sum(axis=1), _wagers(bet, awards)
        ev, exact, z = ratio(bet.winnings(awards), wagers, used), None, None
        if self.source.procedure.shuffle is None:
            exact = bet.mean(self.exact_chances[number])
        if exact is not None and ev.value is not None:
            if bet.multipliers is not None:
                variance = bet.variance(self.exact_chances[number]) / int(wagers.sum())
                ev = Estimate(ev.value, math.sqrt(variance))
            if ev.standard_error:
                z = (float(ev.value or 0) - float(exact)) / ev.standard_error
        hits = np.zeros(len(bet.pays), np.int64)
        np.add.at(hits, [award.line for award in bet.awards], awards.sum(axis=0))
        offer_rate = None if bet.not_offered is None else ratio(wagers, rounds, used)
        return SimulatedBet(ev, exact, z, tuple(hits.tolist()), offer_rate)

    def report(self, state: RunState, *, partial: bool = False) -> Simulation:
        batches = state.tally["outcomes"]
        rounds, used = batches.sum(axis=1), min(state.done, BATCHES)
        wins = {side: batches @ (outcomes.column("winner") == side) for side in Winner}
        totals = batches.reshape(BATCHES, -1, 10, 10).sum(axis=1)
        naturals = batches @ outcomes.column("natural")
        awards = [self._awards(number, state) for number in range(len(self.bets))]
        return Simulation(
            shoes=state.done,
            rounds=int(rounds.sum()),
            wins={side: int(won.sum()) for side, won in wins.items()},
            win_rates={side: ratio(won, rounds, used) for side, won in wins.items()},
            totals=totals.sum(axis=0),
            total_rates={
                (p, b): ratio(totals[:, p, b], rounds, used) for p, b in np.ndindex(10, 10)
            },
            naturals=int(naturals.sum()),
            natural_rate=ratio(naturals, rounds, used),
            cards_per_round=ratio(batches @ outcomes.column("size"), rounds, used),
            rounds_per_shoe=ratio(rounds, batch_sizes(state.start, state.done), used),
            bets={bet.name: self._bet(k, awards[k], used) for k, bet in enumerate(self.bets)},
            cut_card_effect=reaches_cut_card(self.source.procedure),
            _batches={
                bet.name: [bet.winnings(own).tolist(), _wagers(bet, own).tolist()]
                for bet, own in zip(self.bets, awards, strict=True)
            },
            **provenance(self.source, state, partial),
        )


def _wagers(bet: TabulatedBet, awards: Counts) -> Counts:
    """In each batch, the rounds in which the bet was offered."""
    wagers: Counts = awards[:, : None if bet.not_offered is None else -1].sum(axis=1)
    return wagers


def _win_rate_variance(procedure: Procedure) -> Fraction:
    """The largest p(1 - p) of the three win rates, up to 0.24: a little under a whole shoe's."""
    shoe = own_shoe(procedure)
    wins = shoe.sequences(LineTable(OUTCOME, outcomes.column("winner"), len(Winner)))
    largest = max(Fraction(won * (shoe.total - won), shoe.total**2) for won in wins)
    return min(largest, Fraction(6, 25))


def _precision_goal(job: SimulationJob, precision: Fraction) -> Goal:
    def precise(state: RunState) -> bool:
        result = job.report(state)
        watched = [bet.ev for bet in result.bets.values()] or result.win_rates.values()
        return all(e.standard_error is not None and e.standard_error < precision for e in watched)

    # These variances only set the least length of the run. A hand shuffle has no exact ones, so it
    # takes those of the same cards shuffled perfectly; its own standard errors then end the run.
    # A bet that is offered in only some rounds needs that many more of them.
    pairs = zip(job.bets, job.exact_chances, strict=True)
    variances = [bet.variance(chances) / sum(chances) for bet, chances in pairs]
    rounds = math.ceil(max(variances or [_win_rate_variance(job.source.procedure)]) / precision**2)
    if rounds > MAX_SIMULATED_ROUNDS:
        raise ValueError(
            f"precision={float(precision):g} would take over {MAX_SIMULATED_ROUNDS:.0e} rounds"
        )
    return PrecisionGoal(rounds, most_rounds(job.source.procedure), precise)


def _as_checkpointed(job: SimulationJob, runner: Runner) -> SimulationJob:
    """The job, or if it resumes release 1.1.0's run of the whole catalogue, that run's job."""
    if not runner.has_checkpoint or not {bet.name for bet in job.bets} >= catalogue.keys():
        return job
    older = replace(job, bets=tuple(bet for bet in job.bets if bet.name not in NEWER_BETS))
    if not runner.resumes(older):
        return job
    warnings.warn(
        f"the checkpoint's run goes on without {', '.join(NEWER_BETS)}, "
        "which the catalogue gained after release 1.1.0",
        stacklevel=3,
    )
    return older


def simulate(
    *,
    shoes: Whole | None = None,
    rounds: Whole | None = None,
    precision: Number | None = None,
    bets: BetsLike = (),
    seed: int | None = None,
    start: Whole = 0,
    procedure: Procedure | None = None,
    threads: int | None = None,
    executor: ExecutorLike | None = None,
    checkpoint: PathLike | None = None,
    checkpoint_every: Number = CHECKPOINT_EVERY,
    progress: Progress | None = None,
) -> Simulation:
    """Play many shoes, and count who wins and what bets return.

    Give exactly one of `shoes`, `rounds` and `precision`.

    Args:
        shoes: Play this many shoes.
        rounds: Or exactly this many rounds.
        precision: Or play until the standard error of every bet's return per unit (with no bets, of
            every win rate) is under this.
        bets: A unit goes on each, every round.
        seed: 0 to 2^256 - 1. Without one, the checkpoint's is used, or one is drawn and reported.
        start: The index of the first shoe, among the seed's.
        procedure: How shoes are dealt; by default, `Procedure()`.
        threads: By default, all cores. With an executor, the tasks that it can run at once.
        executor: Runs the tasks: any `concurrent.futures.Executor`, or a Dask `Client`.
        checkpoint: A file to save progress to, and to resume from if it exists.
        checkpoint_every: The seconds between saves; by default, 30.
        progress: Called as `progress(done, total)`, in the calling thread, as work finishes.

    Raises:
        Interrupted: On Ctrl-C, with the result so far.

    Examples:
        >>> import puntobanco as pb
        >>> pb.simulate(shoes=2000, seed=1).wins[pb.Winner.BANKER]
        74519
    """
    if [shoes, rounds, precision].count(None) != 2:
        raise ValueError("give exactly one of shoes, rounds and precision")
    tabulated = tuple(map(tabulate_any, find_bets(bets)))
    runner = Runner(seed, threads, executor, checkpoint, checkpoint_every, progress)
    job = SimulationJob(ShoeSource(check_procedure(procedure), runner.seed), tabulated)
    job = _as_checkpointed(job, runner)
    for bet in job.bets:  # a shoe that cannot play or price a bet is refused before the run
        with about(f"bet {bet.name!r}"):
            starting_counts(job.source.procedure, bet.table.shape.kinds)
        if bet.pay_table is not None:
            _chances_when_offered(bet, job.source.procedure)
    indices = check_range(start, 1 if shoes is None else shoes, least=1)
    goal = Goal(len(indices))
    if rounds is not None:
        goal = RoundsGoal(
            whole("rounds", rounds, 1, MAX_SIMULATED_ROUNDS), most_rounds(job.source.procedure)
        )
    elif precision is not None:
        goal = _precision_goal(job, positive("precision", precision))
    state = runner.run(job, indices.start, goal)
    if goal.last_rounds(state):
        state = job.play_on(state, goal.last_rounds(state))
        if progress is not None:
            progress(*goal.progress(state))
    return job.report(state)
