"""`simulate_sessions`: betting systems over many sessions, on the same shoes."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..._engine.arrays import Floats
from ..._engine.dealing.source import ShoeSource
from ..._engine.pricing.exact.awards import award_chances
from ..._engine.pricing.exact.enumeration import own_shoe
from ..._engine.running.estimate import BATCHES, batch_sizes, ratio
from ..._engine.running.functions import pack_parcel, unpack_parcel
from ..._engine.running.job import Goal, Job, Parcel, RunState, Tally
from ..._engine.running.provenance import provenance
from ..._engine.running.runner import CHECKPOINT_EVERY, ExecutorLike, Progress, Runner
from ..._game.choosers import ChooserLike, bet_names, find_chooser
from ..._game.composition import starting_counts
from ..._game.money import Number
from ..._game.procedure import Procedure, check_procedure
from ..._game.session import ENDINGS, Session, check_first_stake, session_settings
from ..._game.stream import MAX_SESSIONS, SHOES_A_SESSION
from ..._game.systems import System, SystemLike, find_system
from ..._game.turns import unit_cost
from ..._support.atomic import PathLike
from ..._support.checks import Whole, is_all, limited, of_type, whole
from ..._support.packing import Json, pack_array, unpack_array
from . import witnesses
from .choosing import TabulatedChooser, function_of, kinds_read, tabulated, with_function
from .functions import checked_chooser
from .histogram import bins, dense, quantiles, sparse
from .never_betting import never_bet_warning
from .never_ending import check_can_end
from .result import SessionStudy, SystemResult, pack_strategies, unpack_strategies
from .tally import (
    HISTOGRAMS,
    SESSIONS_A_GROUP,
    SUMMED_COLUMNS,
    SessionSetup,
    Strategy,
    combined,
    is_histogram,
)

MAX_SYSTEMS = 1000


@dataclass(frozen=True)
class SessionJob(SessionSetup, Job[SessionStudy]):
    study = "system"
    version = 3

    def settings(self) -> Json:
        return {
            **self.source.packed(),
            "session": session_settings(self.session),
            **pack_strategies(self.strategies),
        }

    @classmethod
    def from_settings(cls, settings: Json) -> Self:
        source, session = ShoeSource.unpack(settings), Session(**settings["session"])
        return cls(source, session, unpack_strategies(settings))

    def parcel(self) -> Parcel:
        functions = [function_of(each.chooser) for each in self.strategies]
        return pack_parcel(self.settings(), (functions, self.checkpointed))

    @classmethod
    def from_parcel(cls, parcel: Parcel) -> Self:
        settings, (functions, checkpointed) = unpack_parcel(parcel)
        job = cls.from_settings(settings)
        pairs = zip(job.strategies, functions, strict=True)
        strategies = (Strategy(s.system, with_function(s.chooser, f)) for s, f in pairs)
        return replace(job, strategies=tuple(strategies), checkpointed=checkpointed)

    def check_tally(self, tally: Tally) -> None:
        """Check only the shapes: a user's function is not stored, and a session can be long."""
        for number, (_, chooser) in enumerate(self.strategies):
            sums, *_ = (tally[f"{number}_{name}"] for name in ("sums", *HISTOGRAMS))
            if sums.shape != (2, BATCHES, len(SUMMED_COLUMNS) + len(chooser.bets)):
                raise ValueError("the tally does not fit the settings")
            kept = tally.get(f"{number}_witnesses")
            if kept is not None and kept.shape[1:] != (len(witnesses.COLUMNS),):
                raise ValueError("the witnesses do not fit the settings")

    def combine(self, first: Tally, second: Tally) -> Tally:
        return combined(first, second)

    def pack_tally(self, tally: Tally) -> Json:
        """A checkpoint has the count of every bin of a histogram, and compresses the empty ones."""
        return {
            name: pack_array(dense(array) if is_histogram(name) else array, "<i8")
            for name, array in tally.items()
        }

    def unpack_tally(self, stored: Json) -> Tally:
        tally = {}
        for name, packed in stored.items():
            array = unpack_array(packed, "<i8")
            if is_histogram(name) and array.ndim != 1:
                raise ValueError("the tally does not fit the settings")
            tally[name] = sparse(array) if is_histogram(name) else array
        return tally

    def difference_on_replay(self, state: RunState) -> str | None:
        for number, strategy in enumerate(self.strategies):
            replayer, kept = self.witnesses(strategy), state.tally.get(f"{number}_witnesses")
            if replayer is None or kept is None:
                continue
            if (shoe := replayer.first_changed(kept)) is not None:
                return (
                    f"bets: {strategy.chooser} in session {shoe // SHOES_A_SESSION:,} is not "
                    "what it chose then, so the function or something that it reads has changed"
                )
        return None

    @property
    def block(self) -> int:
        return SESSIONS_A_GROUP

    @property
    def smallest(self) -> int:
        return SESSIONS_A_GROUP * (1 + len(self.strategies) // 100)

    @property
    def task_length(self) -> int:
        """Each task sets up each system anew, so with many systems a task must be longer."""
        return 1 + len(self.strategies) // 10

    def report(self, state: RunState, *, partial: bool = False) -> SessionStudy:
        names = [system.name for system, _ in self.strategies]
        study = SessionStudy(
            systems={name: self._result(state, number) for number, name in enumerate(names)},
            bets=bet_names(chooser for _, chooser in self.strategies),
            session=self.session,
            sessions=state.done,
            **provenance(self.source, state, partial),
            _settings=self.settings(),
            _profits={
                name: (_sums(state, number)[0] / self.scale).tolist()
                for number, name in enumerate(names)
            },
        )
        # `replay` needs the users' functions, which the strategies have and the settings lack.
        vars(study)["_strategies"] = dict(zip(names, self.strategies, strict=True))
        for (system, chooser), result in zip(self.strategies, study.systems.values(), strict=True):
            if not partial and not result.mean_staked.value:
                endings = [ending for ending, chance in result.endings.items() if chance.value]
                message = never_bet_warning(
                    system, chooser, self.session, endings, self.source.procedure
                )
                warnings.warn(message, stacklevel=3)
        return study

    def _result(self, state: RunState, number: int) -> SystemResult:
        columns = _sums(state, number)
        sums, stakes = (
            dict(zip(SUMMED_COLUMNS, columns, strict=False)),
            columns[len(SUMMED_COLUMNS) :],
        )
        sizes, used = batch_sizes(state.start, state.done), min(state.done, BATCHES)
        staked, profit = stakes.sum(axis=0) * float(self.session.unit), sums["profit"] / self.scale
        bets = self.strategies[number].chooser.bets
        with_fees = stakes * np.array([[float(1 + bet.fee)] for bet in bets])
        outlay = with_fees.sum(axis=0) * float(self.session.unit)

        left, lost, won, rounds, drawdown = (
            bins(state.tally[f"{number}_{name}"]) for name in HISTOGRAMS
        )
        finals = np.concatenate([left[0], self.bankroll - lost[0][::-1], self.bankroll + won[0]])
        distribution = finals / self.scale, np.concatenate([left[1], lost[1][::-1], won[1]])
        return SystemResult(
            endings={ending: ratio(sums[ending], sizes, used) for ending in ENDINGS},
            ahead_probability=ratio(sums["ahead"], sizes, used),
            mean_rounds=ratio(sums["rounds"], sizes, used),
            mean_staked=ratio(staked, sizes, used),
            mean_profit=ratio(profit, sizes, used),
            mean_drawdown=ratio(sums["drawdown"] / self.scale, sizes, used),
            loss_per_unit_staked=ratio(-profit, outlay, used),
            house_edge=self._house_edge(number, with_fees),
            final_bankroll=quantiles(*distribution),
            length=quantiles(rounds[0].astype(np.float64), rounds[1]),
            drawdown=quantiles(drawdown[0] / self.scale, drawdown[1]),
            distribution=distribution,
            bet_frequency=ratio(sums["rounds_bet"], sums["rounds"], used),
        )

    def _house_edge(self, number: int, stakes: Floats) -> float | None:
        """`stakes` are by [bet, batch], with their fees. A shuffle by hand has no exact edge."""
        if self.source.procedure.shuffle:
            return None
        shoe, bets = own_shoe(self.source.procedure), self.strategies[number].chooser.bets
        returns = (bet.mean(bet.made(award_chances(shoe, bet))) / (1 + bet.fee) for bet in bets)
        edges = np.array([-float(each) for each in returns])
        shares = stakes.sum(axis=1) / max(stakes.sum(), 1)
        return float(edges[0] + ((edges - edges[0]) * shares).sum())


def _sums(state: RunState, number: int) -> Floats:
    """One strategy's sums, by [SUMMED_COLUMNS and then each bet's stakes, batch]."""
    low, high = state.tally[f"{number}_sums"].astype(object)
    sums: Floats = (low + high * 2**32).astype(np.float64).T
    return sums


def _systems(given: SystemLike | Iterable[SystemLike] | Mapping[str, System]) -> tuple[System, ...]:
    several = given.values() if isinstance(given, Mapping) else given
    named = (
        [several]
        if isinstance(several, SystemLike)
        else limited("systems", several, f"give 1 to {MAX_SYSTEMS:,}")
    )
    if any(map(is_all, named)):
        raise ValueError("unknown system 'all'; for every system, pass pb.systems")
    found = tuple(dict.fromkeys(map(find_system, named)))
    if not 1 <= len(found) <= MAX_SYSTEMS:
        raise ValueError(f"give 1 to {MAX_SYSTEMS:,} systems, not {len(found):,}")
    if len({system.name for system in found}) < len(found):
        raise ValueError("two different systems have the same name")
    return found


def _check_offered(procedure: Procedure, chooser: TabulatedChooser) -> None:
    for bet in chooser.bets:
        if bet.not_offered is not None and not any(bet.made(own_shoe(procedure).lines(bet))):
            raise ValueError(f"bet {bet.name!r} is never offered with the cards in this shoe")


def simulate_sessions(
    systems: SystemLike | Iterable[SystemLike] | Mapping[str, System],
    *,
    session: Session,
    bet: ChooserLike = "banker",
    sessions: Whole = 100_000,
    seed: int | None = None,
    start: Whole = 0,
    procedure: Procedure | None = None,
    threads: int | None = None,
    executor: ExecutorLike | None = None,
    checkpoint: PathLike | None = None,
    checkpoint_every: Number = CHECKPOINT_EVERY,
    progress: Progress | None = None,
) -> SessionStudy:
    """Play betting systems through many sessions, each system on the same shoes.

    `bet` chooses what to bet on, and a bet's stake is its units times the system's. It may be:

    - a bet; or several at once, as a list or as units by bet, such as `{"banker": 10, "tie": 1}`;
    - "follow" or "oppose", for the last winner or the other side; or a tuple of two bets, to make
      after a Banker win and after a Player win;
    - what to bet after each pattern of results, such as `{"BBBB": "player", "PPPP": "banker"}`;
    - "big-eye", "small-road" or "cockroach", for the side that would add a red mark to that road;
    - a `Ramp`, for units by the true count;
    - a function of `Rounds` that returns `{bet: whole units for each round}`. It is refused if it
      looks at the round that it bets on, or at a later one.

    Args:
        systems: 1 to 1,000, each a `System` or the name of one that comes with the package.
        session: The bankroll and the limits. It needs a goal or a round limit.
        bet: What to bet on, for every system that has no chooser of its own.
        sessions: How many sessions each system plays.
        seed: 0 to 2^256 - 1. Without one, the checkpoint's is used, or one is drawn and reported.
        start: The index of the first session, among the seed's.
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
        >>> session = pb.Session(bankroll=255, goal=20)
        >>> study = pb.simulate_sessions("martingale", session=session, sessions=2000, seed=1)
        >>> print(study.systems["martingale"].goal_probability)
        0.9155 ± 0.0063
    """
    of_type("session", session, Session)
    procedure, chosen = check_procedure(procedure), _systems(systems)
    default, checked, prepared = find_chooser(bet), {}, {}
    for chooser in dict.fromkeys(system._chooser or default for system in chosen):
        checked[chooser] = checked_chooser(chooser, procedure)
        prepared[chooser] = tabulated(checked[chooser])
    strategies = tuple(Strategy(system, prepared[system._chooser or default]) for system in chosen)
    for strategy in strategies:
        check_first_stake(session, strategy.system, unit_cost(strategy.chooser))
    for chooser, each in prepared.items():
        # This refuses to read suits or ranks that the removed cards were given without.
        starting_counts(procedure, kinds_read(each))
        _check_offered(procedure, each)
        check_can_end(session, procedure, checked[chooser].bets)
    runner = Runner(seed, threads, executor, checkpoint, checkpoint_every, progress)
    job = SessionJob(
        ShoeSource(procedure, runner.seed), session, strategies, checkpointed=checkpoint is not None
    )
    start = whole("start", start, 0, MAX_SESSIONS - 1)
    goal = Goal(whole("sessions", sessions, 1, MAX_SESSIONS - start))
    return job.report(runner.run(job, start, goal))
