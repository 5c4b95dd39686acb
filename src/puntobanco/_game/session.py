"""A betting session: its limits, and one played by the pure rules."""

import itertools
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple, Protocol, TypeVar

from .._support.checks import Whole, one_of, whole
from .._support.migration import MigratedPickle
from .choosers import AnyBet, Chooser, ShoeSoFar
from .money import Number, positive, written
from .rules import Winner
from .systems import MAX_STAKE, System, progression

OVERRUNS = ("cap", "reset", "stop")
ENDINGS = ("goal", "ruin", "stop-loss", "round-limit", "table-max", "idle")
# A session with no round limit ends once whole shoes with no stake add up to this many rounds.
IDLE_ROUNDS = 10_000
# A chooser sees this many of a shoe's latest results. A log that marks no shoes is one long shoe.
_RESULTS_SEEN = 1000


@dataclass(frozen=True, init=False, repr=False)
class Session:
    """The money and the limits of a betting session. Amounts are exact, and in money, not in units.

    Args:
        bankroll: The money to start with.
        unit: Stakes are whole numbers of this.
        table_max: The largest stake on any one bet.
        goal: The session ends once this much is won, beyond the bankroll.
        stop_loss: The session ends once this much is lost.
        rounds: The session ends after this many rounds, bet on or not. A simulated session needs
            this or a goal.
        overrun: When the system asks for more than the bankroll or `table_max`: "cap" stakes the
            most that is allowed, "reset" starts the system again, and "stop" ends the session.

    Attributes:
        bankroll: The money to start with.
        unit: The money in one unit.
        table_max: The largest stake, or None.
        goal: The win that ends the session, or None.
        stop_loss: The loss that ends the session, or None.
        rounds: The most rounds, or None.
        overrun: "cap", "reset" or "stop".

    Examples:
        >>> import puntobanco as pb
        >>> pb.Session(bankroll=200, unit=5, goal=50)
        <Session: bankroll 200, unit 5, goal 50, overrun cap>
    """

    bankroll: Fraction
    unit: Fraction
    table_max: Fraction | None
    goal: Fraction | None
    stop_loss: Fraction | None
    rounds: int | None
    overrun: Literal["cap", "reset", "stop"]

    def __init__(
        self,
        *,
        bankroll: Number,
        unit: Number = 1,
        table_max: Number | None = None,
        goal: Number | None = None,
        stop_loss: Number | None = None,
        rounds: Whole | None = None,
        overrun: Literal["cap", "reset", "stop"] = "cap",
    ) -> None:
        optional = {"table_max": table_max, "goal": goal, "stop_loss": stop_loss}
        vars(self).update(
            bankroll=positive("bankroll", bankroll),
            unit=positive("unit", unit),
            **{name: None if v is None else positive(name, v) for name, v in optional.items()},
            rounds=None if rounds is None else whole("rounds", rounds, 1, 2**32 - 1),
            overrun=one_of("overrun", overrun, OVERRUNS),
        )

    def __str__(self) -> str:
        given = session_settings(self).items()
        return ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in given if value)

    def __repr__(self) -> str:
        return f"<Session: {self}>"


def session_settings(session: Session) -> dict[str, str | int | None]:
    """The arguments that make the session, with money as exact text."""
    return {k: written(v) if isinstance(v, Fraction) else v for k, v in vars(session).items()}


def largest_stake(session: Session) -> int:
    """The most units that the table allows on one bet."""
    if session.table_max is None:
        return MAX_STAKE
    return min(session.table_max // session.unit, MAX_STAKE)


def check_first_stake(session: Session, system: System) -> None:
    stake = next(progression(system)) * session.unit
    for name, limit in (("bankroll", session.bankroll), ("table_max", session.table_max)):
        if limit is not None and stake > limit:
            raise ValueError(
                f"{system.name} first stakes {written(stake)}, more than {name}={written(limit)}"
            )


@dataclass(frozen=True)
class SessionResult(MigratedPickle):
    """One session, played out by `backtest` or `SessionStudy.replay`. Money is exact.

    Attributes:
        ending: "goal", "ruin", "stop-loss", "round-limit", "table-max", or "idle" after 10,000
            rounds with no stake and no round limit. None if the rounds ran out first.
        rounds: The rounds played, bet on or not.
        profit: What the player won; negative for a loss.
        staked: The sum of all stakes, pushes included.
        drawdown: The bankroll's largest fall from a peak.
        path: The bankroll at first, and after each round.
        rounds_bet: The rounds on which something was staked.
    """

    ending: str | None
    rounds: int
    profit: Fraction
    staked: Fraction
    drawdown: Fraction
    path: tuple[Fraction, ...] = field(repr=False)
    rounds_bet: int = field(default=0, repr=False)


class Turn(NamedTuple):
    """What a chooser puts on one round, for each unit that the system stakes."""

    total: int  # units on all bets; 0 for a round sat out
    top: int  # the most on one bet
    net: Fraction  # what the bets won together


class HasWinner(Protocol):
    @property
    def winner(self) -> Winner: ...


Played = TypeVar("Played", bound=HasWinner)


def settle_turn(
    chooser: Chooser[AnyBet],
    units: Sequence[int],
    played: Played,
    line_for: Callable[[AnyBet, Played], int],
) -> Turn:
    made = [(n, bet) for n, bet in zip(units, chooser.bets, strict=True) if n]
    net = sum((n * bet.pays[line_for(bet, played)] for n, bet in made), Fraction())
    return Turn(sum(units), max(units), net)


def choose(
    chooser: Chooser[AnyBet],
    shoes: Iterable[Iterable[tuple[Played, Sequence[int]]]],
    line_for: Callable[[AnyBet, Played], int],
    decks: int = 0,
) -> Iterator[Iterator[Turn]]:
    """Each shoe's turns. A shoe is given as pairs of a round and the cards unseen before it."""
    last = Winner.BANKER

    def turns(shoe: Iterable[tuple[Played, Sequence[int]]]) -> Iterator[Turn]:
        nonlocal last
        results = ""
        for played, unseen in shoe:
            choice = chooser.rule.pick(ShoeSoFar(results, last, unseen, decks))
            yield settle_turn(chooser, chooser.rule.choices[choice], played, line_for)
            if played.winner is not Winner.TIE:
                results, last = (results + played.winner.name[0])[-_RESULTS_SEEN:], played.winner

    return map(turns, shoes)


def play_session(
    system: System, session: Session, shoes: Iterable[Iterable[Turn]]
) -> SessionResult:
    """Play one session in plain Python. The core's sessions are tested against this."""
    check_first_stake(session, system)
    bettor, ending, idle = _Bettor(system, session), None, 0
    for shoe in shoes:
        played, bet = len(bettor.path), bettor.rounds_bet
        ending = next(filter(None, map(bettor.play, shoe)), None)
        idle = 0 if bettor.rounds_bet > bet else idle + len(bettor.path) - played
        if ending is None and session.rounds is None and idle >= IDLE_ROUNDS:
            ending = "idle"
        if ending:
            break
    path = tuple(bettor.path)
    drawdown = max(map(operator.sub, itertools.accumulate(path, max), path))
    return SessionResult(
        ending, len(path) - 1, path[-1] - path[0], bettor.staked, drawdown, path, bettor.rounds_bet
    )


class _Bettor:
    def __init__(self, system: System, session: Session) -> None:
        self._system, self._session = system, session
        self.path, self.staked, self.rounds_bet = [session.bankroll], Fraction(), 0
        self._restart()

    def _restart(self) -> None:
        self._progression = progression(self._system)
        self._next_stake = next(self._progression)

    def _largest_allowed(self, total: int = 1, top: int = 1) -> int:
        """The most that the system may stake on a turn, given the bankroll and the table."""
        session = self._session
        return min(self.path[-1] // (total * session.unit), largest_stake(session) // top)

    def play(self, turn: Turn) -> str | None:
        """Returns how the session ends, if it does."""
        session = self._session
        stake = self._next_stake if turn.total else 0
        if stake and stake > (most := self._largest_allowed(turn.total, turn.top)):
            if session.overrun == "stop" or most == 0:
                least = stake if session.overrun == "stop" else 1
                return "ruin" if least * turn.total * session.unit > self.path[-1] else "table-max"
            if session.overrun == "reset":
                self._restart()
            stake = min(self._next_stake, most)
        self.path.append(self.path[-1] + stake * session.unit * turn.net)
        self.staked += stake * turn.total * session.unit
        if stake:
            self.rounds_bet += 1
        if turn.net:
            self._next_stake = self._progression.send((turn.net > 0, stake))

        ending = _ending(session, self.path[-1], len(self.path) - 1, self._next_stake)
        if session.overrun == "reset" and self._next_stake > self._largest_allowed():
            self._restart()
        return ending


def _ending(session: Session, bankroll: Fraction, rounds: int, wanted: int) -> str | None:
    if session.goal is not None and bankroll - session.bankroll >= session.goal:
        return "goal"
    if bankroll < session.unit:
        return "ruin"
    if session.stop_loss is not None and session.bankroll - bankroll >= session.stop_loss:
        return "stop-loss"
    if rounds == session.rounds:
        return "round-limit"
    if session.overrun == "stop" and wanted * session.unit > bankroll:
        return "ruin"
    if session.overrun == "stop" and wanted > largest_stake(session):
        return "table-max"
    return None
