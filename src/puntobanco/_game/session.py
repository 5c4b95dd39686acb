"""A betting session: its limits, and one played by the pure rules."""

import functools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple, Protocol, TypeAlias, TypeVar

from .._support.checks import Whole, one_of, whole
from .._support.migration import MigratedPickle
from .cards import UNKNOWN
from .choosers import AnyBet, Chooser, Rule, ShoeSoFar, Units, awards_of, no_wager_award
from .money import Number, common_scale, positive, written
from .rules import Winner
from .systems import MAX_STAKE, System, progression

OVERRUNS = ("cap", "reset", "stop")
ENDINGS = ("goal", "ruin", "stop-loss", "round-limit", "table-max", "idle")
# A session with no round limit ends once whole shoes with no stake add up to this many rounds.
IDLE_ROUNDS = 10_000
# A chooser sees this many of a shoe's latest results. A log that marks no shoes is one long shoe.
_RESULTS_SEEN = 1000
_CACHED = 2**16  # the most picks, and the most turns, that are kept to be used again


@dataclass(frozen=True, init=False, repr=False)
class Session:
    """The money and the limits of a betting session. Amounts are exact, and in money, not in units.

    Args:
        bankroll: The money to start with. It must cover each stake and any fee on it.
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


def unit_cost(chooser: Chooser[AnyBet]) -> Fraction:
    """The least that a wager takes from the bankroll, in units: 1, and the lowest of the fees."""
    return 1 + min(bet.fee for bet in chooser.bets)


def check_first_stake(session: Session, system: System, cost: Fraction) -> None:
    """`cost` is the chooser's `unit_cost`."""
    stake = next(progression(system)) * session.unit
    limits = (
        ("bankroll", session.bankroll, stake * (cost - 1)),
        ("table_max", session.table_max, Fraction()),
    )
    for name, limit, fee in limits:
        if limit is not None and stake + fee > limit:
            with_fee = f" with a fee of {written(fee)}" if fee else ""
            raise ValueError(
                f"{system.name} first stakes {written(stake)}{with_fee}, "
                f"more than {name}={written(limit)}"
            )


@dataclass(frozen=True)
class SessionResult(MigratedPickle):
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


# What a chooser puts on one round, for each unit that the system stakes:
#   cost         what the bankroll must cover: the units on all bets and their fees, or 0 for a
#                round sat out. It is put up before the round, so it includes bets not offered.
#   top          the most units on one bet
#   made         the units on the bets that were offered
#   net          what those bets won together, after their fees
#   before_fees  the same before their fees, which says whether the system won, lost or pushed
# Money is in units times `Turns.scale`. A plain tuple unpacks much quicker than a named one.
Turn: TypeAlias = tuple[int, int, int, int, int]


class Turns(NamedTuple):
    """A chooser's turns, shoe by shoe. For Banker, which pays 19/20, `scale` is 20."""

    shoes: Iterable[Iterable[Turn]]
    scale: int
    unit_cost: Fraction

    @classmethod
    def of(cls, chooser: Chooser[AnyBet], shoes: Iterable[Iterable[Turn]]) -> "Turns":
        return cls(shoes, scale_of(chooser), unit_cost(chooser))


class HasWinner(Protocol):
    @property
    def winner(self) -> Winner: ...


Played = TypeVar("Played", bound=HasWinner)


def scale_of(chooser: Chooser[AnyBet]) -> int:
    """The smallest factor that makes every pay of the chooser's bets whole."""
    return common_scale(award.pays for bet in chooser.bets for award in awards_of(bet))


def settler(chooser: Chooser[AnyBet]) -> Callable[[Units, tuple[int, ...]], Turn | None]:
    """A function that settles a turn, given the units on each bet and the award that each paid.

    Without multipliers, award k is line k. The function gives None if a bet that has units has an
    UNKNOWN award.
    """
    scale = scale_of(chooser)
    pays = [[int(award.pays * scale) for award in awards_of(bet)] for bet in chooser.bets]
    fees = [int(bet.fee * scale) for bet in chooser.bets]
    no_wager = list(map(no_wager_award, chooser.bets))

    @functools.lru_cache(_CACHED)
    def settle(units: Units, awards: tuple[int, ...]) -> Turn | None:
        cost = made = net = fees_paid = 0
        for bet, (n, award) in enumerate(zip(units, awards, strict=True)):
            if n and award == UNKNOWN:
                return None
            cost += n * (scale + fees[bet])
            if n and award != no_wager[bet]:
                made += n
                net += n * pays[bet][award]
                fees_paid += n * fees[bet]
        return cost, max(units), made, net, net + fees_paid

    return settle


def round_settler(
    chooser: Chooser[AnyBet], line_for: Callable[[AnyBet, Played], int]
) -> Callable[[Units, Played], Turn]:
    """A function that settles a turn on one round. Only the bets that have units are looked at."""
    settle = settler(chooser)

    def settle_round(units: Units, played: Played) -> Turn:
        made = zip(units, chooser.bets, strict=True)
        turn = settle(units, tuple(line_for(bet, played) if n else UNKNOWN for n, bet in made))
        assert turn is not None
        return turn

    return settle_round


def _after(results: str, last: Winner, winner: Winner) -> tuple[str, Winner]:
    """A shoe's results and the last winner, one round later."""
    if winner is Winner.TIE:
        return results, last
    return (results + winner.name[0])[-_RESULTS_SEEN:], winner


def choose(
    chooser: Chooser[AnyBet],
    shoes: Iterable[Iterable[tuple[Played, Sequence[int]]]],
    line_for: Callable[[AnyBet, Played], int],
    decks: int = 0,
) -> Turns:
    """Each shoe's turns. A shoe is given as pairs of a round and the cards unseen before it."""
    last, settle = Winner.BANKER, round_settler(chooser, line_for)

    def turns(shoe: Iterable[tuple[Played, Sequence[int]]]) -> Iterator[Turn]:
        nonlocal last
        results = ""
        for played, unseen in shoe:
            choice = chooser.rule.pick(ShoeSoFar(results, last, unseen, decks))
            yield settle(chooser.rule.choices[choice], played)
            results, last = _after(results, last, played.winner)

    return Turns.of(chooser, map(turns, shoes))


class Picker:
    """What `choose` picks, many rounds at a time, for a rule that goes by the results alone.

    The results that are worth keeping soon repeat, so the rule is asked only once about each.
    """

    def __init__(self, rule: Rule) -> None:
        @functools.lru_cache(_CACHED)
        def step(results: str, last: Winner, winner: int) -> tuple[Units, str, Winner]:
            units = rule.choices[rule.pick(ShoeSoFar(results, last, (), 0))]
            results, last = _after(results, last, Winner(winner))
            return units, rule.worth_keeping(results), last

        self._step, self._results, self._last = step, "", Winner.BANKER

    def begin_shoe(self) -> None:
        self._results = ""

    def units(self, winners: Iterable[int]) -> list[Units]:
        """The units staked on each of the shoe's next rounds, which have these winners."""
        step, results, last, staked = self._step, self._results, self._last, []
        for winner in winners:
            units, results, last = step(results, last, winner)
            staked.append(units)
        self._results, self._last = results, last
        return staked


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
    """Money is counted in ticks: parts so small that the bankroll and every payout are whole."""

    def __init__(self, system: System, session: Session, turns: Turns, keep_path: bool) -> None:
        self._system, self._session, self._keep_path = system, session, keep_path
        self._ticks = ticks = common_scale([session.bankroll, session.unit / turns.scale])  # in 1
        self._unit_cost = int(session.unit * turns.unit_cost * ticks)
        self._turn_ticks = int(session.unit * ticks / turns.scale)  # in 1 of a turn's money
        self._money = self._peak = start = int(session.bankroll * ticks)
        goal, stop_loss = session.goal, session.stop_loss
        self._goal_at = None if goal is None else start + math.ceil(goal * ticks)
        self._stop_at = None if stop_loss is None else start - math.ceil(stop_loss * ticks)
        self._largest = largest_stake(session)
        self._path = [start]
        self._drawdown = self._units_staked = self.rounds = self.rounds_bet = 0
        self._wanted = self._restart()

    def _restart(self) -> int:
        """Start the system again, and return its first stake."""
        self._progression = progression(self._system)
        return next(self._progression)

    def play(self, turns: Iterable[Turn]) -> str | None:
        """Returns how the session ends, if it does on these turns.

        A back-test spends most of its time in this loop, so the loop calls only the system.
        """
        unit_cost, turn_ticks, largest = self._unit_cost, self._turn_ticks, self._largest
        goal_at, stop_at, last_round = self._goal_at, self._stop_at, self._session.rounds
        stops, resets = self._session.overrun == "stop", self._session.overrun == "reset"
        money, peak, wanted, rounds = self._money, self._peak, self._wanted, self.rounds
        staked, rounds_bet, drawdown = self._units_staked, self.rounds_bet, self._drawdown
        ending = None
        for cost, top, made, net, before_fees in turns:
            stake = wanted if cost else 0
            if stake:
                if stake * cost * turn_ticks > money or stake * top > largest:
                    most = min(money // (cost * turn_ticks), largest // top)
                    if stops or most == 0:
                        least = stake if stops else 1
                        ending = "ruin" if least * cost * turn_ticks > money else "table-max"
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
                self._path.append(money)

            if goal_at is not None and money >= goal_at:
                ending = "goal"
            elif money < unit_cost:
                ending = "ruin"
            elif stop_at is not None and money <= stop_at:
                ending = "stop-loss"
            elif rounds == last_round:
                ending = "round-limit"
            elif (stops or resets) and (wanted * unit_cost > money or wanted > largest):
                if resets:
                    wanted = self._restart()
                else:
                    ending = "ruin" if wanted * unit_cost > money else "table-max"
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
            profit=Fraction(self._money - self._path[0], self._ticks),
            staked=self._units_staked * self._session.unit,
            drawdown=Fraction(self._drawdown, self._ticks),
            path=tuple(map(amounts.__getitem__, self._path)),
            rounds_bet=self.rounds_bet,
        )
