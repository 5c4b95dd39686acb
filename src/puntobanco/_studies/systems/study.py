"""`simulate_sessions`: betting systems over many sessions, on the same shoes."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Self

import numpy as np

from ..._engine.arrays import Counts, Floats
from ..._engine.dealing.shoes import deal, shuffle
from ..._engine.pricing.enumeration import fresh_shoe
from ..._engine.pricing.stored import pack_bet, unpack_bet
from ..._engine.pricing.tabulate import TabulatedBet, tabulate
from ..._engine.running.estimate import BATCHES, Estimate, batch_sizes, ratio
from ..._engine.running.job import Goal, Job, State, Tally
from ..._engine.running.provenance import WithSettings, provenance
from ..._engine.running.runner import CHECKPOINT_EVERY, AnyExecutor, Progress, Runner
from ..._game.catalogue import BetLike
from ..._game.money import Number
from ..._game.procedure import Procedure, check_procedure
from ..._game.round import Round
from ..._game.session import (
    ENDINGS,
    Session,
    SessionResult,
    check_first_stake,
    play_session,
    session_bets,
    session_settings,
)
from ..._game.stream import SESSIONS
from ..._game.systems import System, SystemLike, find_system, pack_system, unpack_system
from ..._support.atomic import PathLike
from ..._support.checks import of_type, whole
from ..._support.lazy import cached_property
from ..._support.packing import Json
from .histogram import bins, quantiles
from .tally import SUMS, Sessions

MAX_SYSTEMS = 32


@dataclass(frozen=True, repr=False)
class SystemResult:
    """One system's sessions. Quantiles go by their share, from 0.01 to 0.99."""

    endings: dict[str, Estimate]  # the chance of each
    ahead_probability: Estimate
    mean_rounds: Estimate
    mean_staked: Estimate  # turnover, pushes included
    mean_profit: Estimate
    mean_drawdown: Estimate
    loss_per_unit_staked: Estimate
    house_edge: float  # exact, and weighted by the stakes if there are two bets
    final_bankroll: dict[float, Estimate]
    length: dict[float, Estimate]
    drawdown: dict[float, Estimate]
    distribution: tuple[Floats, Counts] = field(compare=False)  # final bankrolls, and how often

    @property
    def ruin_probability(self) -> Estimate:
        """The chance of being unable to make the next stake."""
        return self.endings["ruin"]

    @property
    def goal_probability(self) -> Estimate:
        """The chance of reaching the goal."""
        return self.endings["goal"]

    def __repr__(self) -> str:
        return f"<SystemResult: ruin {self.ruin_probability}, mean profit {self.mean_profit}>"


@dataclass(frozen=True, repr=False)
class SessionStudy(WithSettings):
    """What `simulate_sessions` found."""

    systems: dict[str, SystemResult]
    bets: tuple[str, str]  # after a Banker win, and after a Player win
    session: Session
    sessions: int

    @cached_property
    def _bets(self) -> tuple[TabulatedBet, TabulatedBet]:
        return _unpack_bets(self._settings)

    @staticmethod
    def _from_version_1(state: dict[str, Any]) -> dict[str, Any]:
        return state | {"_settings": state["_settings"].settings()}

    def replay(self, system: str, index: int, *, rounds: int | None = None) -> SessionResult:
        """Session `index` of one of `systems`, with its path; only its first `rounds`, if given."""
        systems = {each.name: each for each in map(unpack_system, self._settings["systems"])}
        dealt = _session_rounds(self.seed, whole("index", index, 0, SESSIONS - 1), self.procedure)
        limit = None if rounds is None else whole("rounds", rounds, 0, 2**63 - 1)
        chosen, bets = find_system(system, systems), self._bets
        return play_session(
            chosen, self.session, bets, itertools.islice(dealt, limit), TabulatedBet.line_for
        )

    def __repr__(self) -> str:
        ruin = ", ".join(f"{name} {found.ruin_probability}" for name, found in self.systems.items())
        return f"<SessionStudy: {self.sessions:,} sessions of seed {self.seed}; ruin: {ruin}>"


@dataclass(frozen=True)
class SessionJob(Sessions, Job[SessionStudy]):
    study = "system"

    def settings(self) -> Json:
        return {
            "seed": str(self.seed),
            "procedure": asdict(self.procedure),
            "session": session_settings(self.session),
            "systems": list(map(pack_system, self.systems)),
            "bets": list(map(pack_bet, self.bets)),
        }

    @classmethod
    def from_settings(cls, settings: Json) -> Self:
        return cls(
            seed=int(settings["seed"]),
            procedure=Procedure(**settings["procedure"]),
            session=Session(**settings["session"]),
            systems=tuple(map(unpack_system, settings["systems"])),
            bets=_unpack_bets(settings),
        )

    @property
    def smallest(self) -> int:
        return 2**8

    def run(self, indices: range, stop: bytearray) -> Tally:
        return self.tally(indices, stop)

    def report(self, state: State, *, partial: bool = False) -> SessionStudy:
        return SessionStudy(
            systems={system.name: self._result(state, n) for n, system in enumerate(self.systems)},
            bets=(self.bets[0].name, self.bets[1].name),
            session=self.session,
            sessions=state.done,
            **provenance(self.seed, self.procedure, state, partial),
            _settings=self.settings(),
        )

    def _result(self, state: State, number: int) -> SystemResult:
        low, high = state.tally[f"{number}_sums"].astype(object)
        sums = dict(zip(SUMS, (low + high * 2**32).astype(np.float64).T, strict=True))
        sizes, used = batch_sizes(state.start, state.done), min(state.done, BATCHES)
        stakes = [
            sums[name] * float(self.session.unit) for name in ("staked_first", "staked_second")
        ]
        staked, profit = stakes[0] + stakes[1], sums["profit"] / self.scale
        shoe = fresh_shoe(self.procedure.decks)
        edges = [-float(bet.mean(shoe.lines(bet))) for bet in self.bets]

        left, lost, won, rounds, drawdown = (
            bins(state.tally[f"{number}_{name}"])
            for name in ("left", "lost", "won", "rounds", "drawdown")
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
            loss_per_unit_staked=ratio(-profit, staked, used),
            house_edge=edges[0] + (edges[1] - edges[0]) * float(stakes[1].sum() / staked.sum()),
            final_bankroll=quantiles(*distribution),
            length=quantiles(rounds[0].astype(np.float64), rounds[1]),
            drawdown=quantiles(drawdown[0] / self.scale, drawdown[1]),
            distribution=distribution,
        )


def _unpack_bets(settings: Json) -> tuple[TabulatedBet, TabulatedBet]:
    first, second = map(unpack_bet, settings["bets"])
    return first, second


def _session_rounds(seed: int, index: int, procedure: Procedure) -> Iterator[Round]:
    """The rounds that session `index` is dealt."""
    for shoe in itertools.count(index * SESSIONS):
        yield from deal(
            shuffle(1, decks=procedure.decks, seed=seed, start=shoe), procedure=procedure
        )


def _systems(given: SystemLike | Iterable[SystemLike] | Mapping[str, System]) -> tuple[System, ...]:
    several = given.values() if isinstance(given, Mapping) else given
    found = tuple(
        dict.fromkeys(map(find_system, [several] if isinstance(several, SystemLike) else several))
    )
    if not 1 <= len(found) <= MAX_SYSTEMS:
        raise ValueError(f"give 1 to {MAX_SYSTEMS} systems, not {len(found)}")
    if len({system.name for system in found}) < len(found):
        raise ValueError("two different systems have the same name")
    return found


def simulate_sessions(
    systems: SystemLike | Iterable[SystemLike] | Mapping[str, System],
    *,
    session: Session,
    bet: BetLike | tuple[BetLike, BetLike] = "banker",
    sessions: int = 100_000,
    seed: int | None = None,
    start: int = 0,
    procedure: Procedure | None = None,
    threads: int | None = None,
    executor: AnyExecutor | None = None,
    checkpoint: PathLike | None = None,
    checkpoint_every: Number = CHECKPOINT_EVERY,
    progress: Progress | None = None,
) -> SessionStudy:
    """Play each system through the same `sessions` sessions, from session `start` on.

    `bet` is a bet; "follow" or "oppose", for the last winner or the other side; or a pair of
    bets, to make after a Banker win and after a Player win. The other options are those of
    `simulate`.
    """
    of_type("session", session, Session)
    first, second = map(tabulate, session_bets(bet))
    runner = Runner(seed, threads, executor, checkpoint, checkpoint_every, progress)
    job = SessionJob(
        runner.seed, check_procedure(procedure), session, _systems(systems), (first, second)
    )
    for system in job.systems:
        check_first_stake(session, system)
    if session.rounds is None:
        if session.goal is None:
            raise ValueError(
                "a session with neither a goal nor a round limit could go on for ever; "
                "give --goal or --session-rounds (goal= or rounds=)"
            )
        shoe = fresh_shoe(job.procedure.decks)
        if not any(
            n and pay for b in job.bets for n, pay in zip(shoe.lines(b), b.pays, strict=True)
        ):
            raise ValueError(f"bet {first.name!r} always pushes, so a session could never end")
    start = whole("start", start, 0, SESSIONS - 1)
    goal = Goal(whole("sessions", sessions, 1, SESSIONS - start))
    return job.report(runner.run(job, start, goal))
