"""A betting session: its limits, and one played by the pure rules."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from .._support.checks import Whole, flag, one_of, whole
from .._support.display import WithRows
from .._support.migration import MigratedPickle
from .money import Number, common_scale, positive, written
from .shares import SHARE_TOO_LARGE, capped_stakes, share_stakes
from .systems import MAX_STAKE, System, progression
from .turns import Leg, Turn, Turns, turn_of

OVERRUNS = ("cap", "reset", "stop")
ENDINGS = ("goal", "ruin", "stop-loss", "round-limit", "table-max", "idle")
# A session with no round limit ends once whole shoes with no stake add up to this many rounds.
IDLE_ROUNDS = 10_000


@dataclass(frozen=True, init=False, repr=False)
class Session:
    """The money and the limits of a betting session. Amounts are exact, and in money, not in units.

    Args:
        bankroll: The money to start with. It must cover each stake and any fee on it.
        unit: Stakes are whole numbers of this.
        table_max: The largest stake on any one bet.
        goal: The session ends once this much is won, beyond the bankroll.
        stop_loss: The session ends once this much is lost. The last stake may lose more.
        hard_stop: Allow no stake that, with its fee, could take the loss past `stop_loss`. The
            session ends as "stop-loss" once its smallest stake could.
        rounds: The session ends after this many rounds, bet on or not. A simulated session needs
            this or a goal.
        overrun: When the system asks for more than the bankroll, `table_max` or a hard stop
            allows: "cap" stakes the most that is allowed, "reset" starts the system again, and
            "stop" ends the session.

    Attributes:
        bankroll: The money to start with.
        unit: The money in one unit.
        table_max: The largest stake, or None.
        goal: The win that ends the session, or None.
        stop_loss: The loss that ends the session, or None.
        hard_stop: Whether the stop-loss also limits each stake.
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
    hard_stop: bool = False  # an instance holds it only if True, so that stored forms leave it out

    def __init__(
        self,
        *,
        bankroll: Number,
        unit: Number = 1,
        table_max: Number | None = None,
        goal: Number | None = None,
        stop_loss: Number | None = None,
        hard_stop: bool = False,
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
        if flag("hard_stop", hard_stop):
            if stop_loss is None:
                raise ValueError(
                    "a hard stop needs a stop-loss to stop at; give --stop-loss (stop_loss=)"
                )
            vars(self).update(hard_stop=True)

    def __str__(self) -> str:
        given = session_settings(self).items()
        parts = (name if value is True else f"{name} {value}" for name, value in given if value)
        return ", ".join(parts).replace("_", " ")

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


def has_table_max(session: Session) -> bool:
    """Whether `largest_stake` is the table's own maximum, and not just MAX_STAKE."""
    return session.table_max is not None and session.table_max // session.unit <= MAX_STAKE


def reserve(session: Session, ticks: int) -> int:
    """The part of the bankroll that a hard stop keeps from being staked, at `ticks` to 1.

    With a bankroll of 1,000 and a hard stop at 200, the reserve is 800. The session then goes as
    one with a bankroll of 200 would, but it ends as "stop-loss" where that would end as "ruin".
    """
    if session.stop_loss is None or not session.hard_stop:
        return 0
    return max(math.ceil((session.bankroll - session.stop_loss) * ticks), 0)


def check_first_stake(session: Session, system: System, cost: Fraction) -> None:
    """`cost` is the chooser's `unit_cost`."""
    stake = next(progression(system)) * session.unit
    limits = (
        ("bankroll", session.bankroll, stake * (cost - 1)),
        ("table_max", session.table_max, Fraction()),
        ("stop_loss", session.stop_loss if session.hard_stop else None, stake * (cost - 1)),
    )
    for name, limit, fee in limits:
        if limit is not None and stake + fee > limit:
            with_fee = f" with a fee of {written(fee)}" if fee else ""
            raise ValueError(
                f"{system.name} first stakes {written(stake)}{with_fee}, "
                f"more than {name}={written(limit)}"
            )


@dataclass(frozen=True)
class SessionResult(MigratedPickle, WithRows):
    """One session, played out by `backtest` or `SessionStudy.replay`. Money is exact.

    Attributes:
        ending: "goal", "ruin", "stop-loss", "round-limit", "table-max", or "idle" after 10,000
            rounds with no stake and no round limit. None if the rounds ran out first.
        rounds: The rounds played, bet on or not.
        profit: What the player won; negative for a loss.
        staked: The sum of all stakes, pushes included, and fees not.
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


def play_session(
    system: System, session: Session, turns: Turns, *, keep_path: bool = True
) -> SessionResult:
    """Play one session in plain Python. The core's sessions are tested against this.

    Without `keep_path`, the result's path has only the first bankroll.
    """
    check_first_stake(session, system, turns.unit_cost)
    bettor, ending, idle = _Bettor(system, session, turns, keep_path), None, 0
    for shoe in turns.shoes:
        played, bet = bettor.rounds, bettor.rounds_bet
        ending = bettor.play(shoe)
        idle = 0 if bettor.rounds_bet > bet else idle + bettor.rounds - played
        if ending is None and session.rounds is None and idle >= IDLE_ROUNDS:
            ending = "idle"
        if ending:
            break
    return bettor.result(ending)


class _Bettor:
    """Money is counted in ticks: parts so small that the bankroll and every payout are whole.

    `_money`, the peak and the limits leave out a hard stop's reserve. The path includes it.
    """

    def __init__(self, system: System, session: Session, turns: Turns, keep_path: bool) -> None:
        self._system, self._session, self._keep_path = system, session, keep_path
        self._ticks = ticks = common_scale([session.bankroll, session.unit / turns.scale])  # in 1
        self._unit_cost = int(session.unit * turns.unit_cost * ticks)
        self._turn_ticks = int(session.unit * ticks / turns.scale)  # in 1 of a turn's money
        self._unit, self._reserve = int(session.unit * ticks), reserve(session, ticks)
        self._out_of_money = "stop-loss" if self._reserve else "ruin"
        self._money = self._peak = start = int(session.bankroll * ticks) - self._reserve
        goal, stop_loss = session.goal, session.stop_loss
        self._goal_at = None if goal is None else start + math.ceil(goal * ticks)
        self._stop_at = None if stop_loss is None else start - math.ceil(stop_loss * ticks)
        self._largest = largest_stake(session)
        self._path = [start + self._reserve]
        self._drawdown = self._units_staked = self.rounds = self.rounds_bet = 0
        self._wanted = self._restart()

    def _restart(self) -> int:
        """Start the system again, and return its first stake."""
        self._progression = progression(self._system)
        return next(self._progression)

    def _share_turn(self, share: Fraction, legs: Sequence[Leg], money: int) -> Turn:
        """The turn with a share's stakes. If it is over a limit, `play` ends the session."""
        room = money // self._turn_ticks
        turn = turn_of(share_stakes(legs, share, money + self._reserve, self._unit))
        cost, top = turn[:2]
        if top > MAX_STAKE and not has_table_max(self._session):
            raise ValueError(f"{self._system.name}: {SHARE_TOO_LARGE}")
        if (cost <= room and top <= self._largest) or self._session.overrun == "stop":
            return turn
        return turn_of(capped_stakes(legs, min(top, self._largest), room))

    def play(self, turns: Iterable[Turn]) -> str | None:
        """Returns how the session ends, if it does on these turns.

        A back-test spends most of its time in this loop, so the loop calls only the system.
        """
        unit_cost, turn_ticks, largest = self._unit_cost, self._turn_ticks, self._largest
        goal_at, stop_at, last_round = self._goal_at, self._stop_at, self._session.rounds
        stops, resets = self._session.overrun == "stop", self._session.overrun == "reset"
        money, peak, wanted, rounds = self._money, self._peak, self._wanted, self.rounds
        staked, rounds_bet, drawdown = self._units_staked, self.rounds_bet, self._drawdown
        share, out_of_money, ending = self._system._share, self._out_of_money, None
        for cost, top, made, net, before_fees, legs in turns:
            if share is not None and cost:
                cost, top, made, net, before_fees, _ = self._share_turn(share, legs, money)
            stake = wanted if cost else 0
            if stake:
                if stake * cost * turn_ticks > money or stake * top > largest:
                    most = min(money // (cost * turn_ticks), largest // top)
                    if stops or most == 0:
                        least = stake if stops else 1
                        ending = out_of_money if least * cost * turn_ticks > money else "table-max"
                        break
                    if resets:
                        wanted = self._restart()
                    stake = min(wanted, most)
                staked += stake * made
                rounds_bet += 1 if stake and made else 0
            if net:
                money += stake * net * turn_ticks
                if money > peak:
                    peak = money
                elif peak - money > drawdown:
                    drawdown = peak - money
            if before_fees:
                wanted = self._progression.send((before_fees > 0, stake))
            rounds += 1
            if self._keep_path:
                self._path.append(money + self._reserve)

            if goal_at is not None and money >= goal_at:
                ending = "goal"
            elif money < unit_cost:
                ending = out_of_money
            elif stop_at is not None and money <= stop_at:
                ending = "stop-loss"
            elif rounds == last_round:
                ending = "round-limit"
            elif (stops or resets) and (wanted * unit_cost > money or wanted > largest):
                if resets:
                    wanted = self._restart()
                else:
                    ending = out_of_money if wanted * unit_cost > money else "table-max"
            if ending:
                break
        self._money, self._peak, self._wanted, self.rounds = money, peak, wanted, rounds
        self._units_staked, self.rounds_bet, self._drawdown = staked, rounds_bet, drawdown
        return ending

    def result(self, ending: str | None) -> SessionResult:
        amounts = {money: Fraction(money, self._ticks) for money in set(self._path)}
        return SessionResult(
            ending=ending,
            rounds=self.rounds,
            profit=Fraction(self._money + self._reserve - self._path[0], self._ticks),
            staked=self._units_staked * self._session.unit,
            drawdown=Fraction(self._drawdown, self._ticks),
            path=tuple(map(amounts.__getitem__, self._path)),
            rounds_bet=self.rounds_bet,
        )
