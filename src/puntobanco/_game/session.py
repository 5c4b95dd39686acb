"""A betting session: its limits, and one played by the pure rules."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, Protocol, TypeVar

from .._support.checks import one_of, whole
from .bets import Bet
from .catalogue import BetLike, catalogue, find_bet
from .money import Number, positive, written
from .rules import Winner
from .systems import MAX_STAKE, System, progression

OVERRUNS = ("cap", "reset", "stop")
ENDINGS = ("goal", "ruin", "stop-loss", "round-limit", "table-max")  # tested in this order

# The bets after a Banker win and after a Player win. Until there is either, the first applies.
CHASES = {"follow": ("banker", "player"), "oppose": ("player", "banker")}


@dataclass(frozen=True, init=False, repr=False)
class Session:
    """The money and the limits of a betting session. Stakes are whole numbers of `unit`.

    goal, stop_loss: the session ends once this much is won, or lost.
    rounds: or after this many rounds. A simulated session needs this or a goal.
    overrun: when the system asks for more than the bankroll or `table_max`: "cap" stakes the
        most that is allowed, "reset" starts the system again, and "stop" ends the session.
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
        rounds: int | None = None,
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
    """In units."""
    return (
        MAX_STAKE
        if session.table_max is None
        else min(session.table_max // session.unit, MAX_STAKE)
    )


def check_first_stake(session: Session, system: System) -> None:
    stake = next(progression(system)) * session.unit
    for name, limit in (("bankroll", session.bankroll), ("table_max", session.table_max)):
        if limit is not None and stake > limit:
            raise ValueError(
                f"{system.name} first stakes {written(stake)}, more than {name}={written(limit)}"
            )


def session_bets(bet: BetLike | tuple[BetLike, BetLike]) -> tuple[Bet, Bet]:
    """The bet after a Banker win, and the bet after a Player win."""
    if isinstance(bet, str):
        bet = CHASES.get(one_of("bet", bet, [*catalogue, *CHASES]), bet)
    first, second = bet if isinstance(bet, tuple) else (bet, bet)
    return find_bet(first), find_bet(second)


@dataclass(frozen=True)
class SessionResult:
    """One session, played out."""

    ending: str | None  # None if the rounds ran out first
    rounds: int
    profit: Fraction
    staked: Fraction
    drawdown: Fraction  # the largest fall from a peak
    path: tuple[Fraction, ...] = field(repr=False)  # the bankroll at first, and after each round


class HasWinner(Protocol):
    @property
    def winner(self) -> Winner: ...


class HasPays(Protocol):
    @property
    def pays(self) -> tuple[Fraction, ...]: ...


Wagered = TypeVar("Wagered", bound=HasPays)
Played = TypeVar("Played", bound=HasWinner)


def play_session(
    system: System,
    session: Session,
    bets: tuple[Wagered, Wagered],
    rounds: Iterable[Played],
    line_for: Callable[[Wagered, Played], int],
) -> SessionResult:
    """The pure statement of a session, which the core mirrors."""
    check_first_stake(session, system)
    steps = progression(system)
    wanted, bet = next(steps), bets[0]
    path, peak, drawdown, staked = [session.bankroll], session.bankroll, Fraction(), Fraction()
    ending = None
    for played in rounds:
        stake = min(wanted, path[-1] // session.unit, largest_stake(session))
        pays = bet.pays[line_for(bet, played)]
        path.append(path[-1] + stake * session.unit * pays)
        staked += stake * session.unit
        peak = max(peak, path[-1])
        drawdown = max(drawdown, peak - path[-1])
        if pays:
            wanted = steps.send((pays > 0, stake))
        if played.winner is not Winner.TIE:
            bet = bets[played.winner is Winner.PLAYER]

        ending = _ending(session, path[-1], len(path) - 1, wanted)
        if ending:
            break
        if session.overrun == "reset" and wanted > min(
            path[-1] // session.unit, largest_stake(session)
        ):
            steps = progression(system)
            wanted = next(steps)
    return SessionResult(ending, len(path) - 1, path[-1] - path[0], staked, drawdown, tuple(path))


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
