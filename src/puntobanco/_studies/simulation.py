"""`simulate`: many shoes, tallied by outcome."""

from dataclasses import dataclass, field, replace

import numpy as np

from .._core import native
from .._engine import outcomes
from .._engine.arrays import Counts
from .._engine.dealer import chosen_kernel, make_dealer
from .._engine.job import Goal, Job, State, Tally
from .._engine.runner import Progress, run
from .._game.checks import whole
from .._game.procedure import Procedure, check_procedure, most_rounds
from .._game.rules import Winner
from .._game.stream import STREAM, check_range, seed_or_new
from .estimate import BATCHES, Estimate, batch_sizes, ratio

MAX_ROUNDS = 10**18


@dataclass(frozen=True, repr=False)
class Simulation:
    """What `simulate` found. Equal settings give equal results, whatever ran them."""

    shoes: int  # a partly played one included
    rounds: int
    wins: dict[Winner, int]
    win_rates: dict[Winner, Estimate]
    totals: Counts = field(compare=False)  # rounds, by [Player's total, Banker's total]
    total_rates: dict[tuple[int, int], Estimate]
    naturals: int  # rounds in which either hand had one
    natural_rate: Estimate
    cards_per_round: Estimate
    rounds_per_shoe: Estimate
    seed: int
    start: int
    procedure: Procedure
    stream: int
    kernel: str = field(compare=False)
    partial: bool  # whether Ctrl-C cut the run short

    def __repr__(self) -> str:
        rates = ", ".join(f"{side.name.lower()} {rate}" for side, rate in self.win_rates.items())
        return f"<Simulation: {self.rounds:,} rounds of seed {self.seed}; {rates}>"


@dataclass(frozen=True)
class SimulationJob(Job[Simulation]):
    """Its tally has a row for each batch, and a column for each outcome."""

    seed: int
    procedure: Procedure

    @property
    def smallest(self) -> int:
        return 2**13

    def run(self, indices: range, stop: bytearray) -> Tally:
        dealer = make_dealer(self.procedure, seed=self.seed, kinds=10)
        batches = np.zeros((BATCHES, native.SLOTS), np.int64)
        native.tally(dealer, indices.start, len(indices), [], [], batches, stop)
        return {"outcomes": batches[:, : outcomes.OUTCOMES]}

    def report(self, state: State, *, partial: bool = False) -> Simulation:
        batches = state.tally["outcomes"]
        rounds, used = batches.sum(axis=1), min(state.done, BATCHES)
        player, banker = outcomes.column("player_total"), outcomes.column("banker_total")
        size = outcomes.column("player_size") + outcomes.column("banker_size")
        wins = {side: batches @ (outcomes.column("winner") == side) for side in Winner}
        totals = batches.reshape(BATCHES, -1, 10, 10).sum(axis=1)
        naturals = batches @ outcomes.is_natural(size, player, banker)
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
            cards_per_round=ratio(batches @ size, rounds, used),
            rounds_per_shoe=ratio(rounds, batch_sizes(state.start, state.done), used),
            seed=self.seed,
            start=state.start,
            procedure=self.procedure,
            stream=STREAM,
            kernel=chosen_kernel(),
            partial=partial,
        )


def _rounds(state: State) -> int:
    return int(state.tally["outcomes"].sum()) if state.done else 0


@dataclass(frozen=True)
class _Rounds(Goal):
    """Whole shoes, for as long as they are sure not to pass `size` rounds."""

    most: int

    def next_stop(self, state: State) -> int:
        stop = state.done + (self.size - _rounds(state)) // self.most
        check_range(state.start, stop)
        return stop

    def progress(self, state: State) -> tuple[int, int]:
        return _rounds(state), self.size


def _last_rounds(job: SimulationJob, state: State, rounds: int) -> State:
    """Play on, a shoe at a time, to exactly `rounds`."""
    while (left := rounds - _rounds(state)) > 0:
        shoe = check_range(state.start, state.done + 1)[-1:]
        short = replace(job.procedure, max_rounds=min(left, most_rounds(job.procedure)))
        state = state.plus(1, replace(job, procedure=short).run(shoe, bytearray(1)))
    return state


def simulate(
    *,
    shoes: int | None = None,
    rounds: int | None = None,
    seed: int | None = None,
    start: int = 0,
    procedure: Procedure | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Simulation:
    """Play `shoes` shoes, or exactly the first `rounds` rounds, from shoe `start` on.

    Without a seed, one is drawn and reported. All cores are used unless `threads` says
    otherwise. `progress(done, total)` is called in the calling thread as work finishes.

    >>> simulate(shoes=2000, seed=1).wins[Winner.BANKER]
    74519
    """
    if (shoes is None) == (rounds is None):
        raise ValueError("give exactly one of shoes and rounds")
    job = SimulationJob(seed_or_new(seed), check_procedure(procedure))
    indices = check_range(start, 1 if shoes is None else shoes, least=1)
    goal = Goal(len(indices))
    if rounds is not None:
        goal = _Rounds(whole("rounds", rounds, 1, MAX_ROUNDS), most_rounds(job.procedure))
    state = run(job, indices.start, goal, threads=threads, progress=progress)
    if rounds is not None:
        state = _last_rounds(job, state, goal.size)
        if progress is not None:
            progress(*goal.progress(state))
    return job.report(state)
