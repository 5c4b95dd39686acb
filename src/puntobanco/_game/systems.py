"""Betting systems: what to stake next, in whole units.

Only wins and losses move a system on; a push changes nothing. All three are judged before any fee.
Labouchere and Oscar's Grind keep accounts, in which a win or a loss is worth its stake, whatever
the bet paid and whatever its fee.
"""

import itertools
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from fractions import Fraction
from types import MappingProxyType
from typing import Any, NamedTuple, Self, TypeAlias

from .._support.checks import Whole, about, check_name, checked_table, limited, one_of, shown, whole
from .bets import Bet
from .choosers import Chooser, ChooserLike, find_chooser
from .money import Number, exact, written

MAX_STAKE = 10**12  # units
MAX_STATES = 10_000
_SHARE_PLACES = 12  # the most decimal places in a share, written as a fraction of 1
LABOUCHERE_LINE = (1, 2, 3, 4)
LONGEST_LINE = 1024  # beyond this, Labouchere adds a loss to its last number

# Yields the stake that it wants, and is sent (whether it won, the stake that was really placed).
Progression: TypeAlias = Generator[int, tuple[bool, int], None]


class Step(NamedTuple):
    stake: int
    win: int  # the step that follows
    loss: int


@dataclass(frozen=True, init=False, repr=False)
class System:
    """A betting system: what to stake next, after each win or loss.

    Give one of `states`, `on_loss`, `on_win` and `share`. A push leaves a system where it was.
    `systems` has the usual ones.

    Args:
        name: Up to 64 letters, digits and hyphens. Results go by this name.
        states: By name, each with its `stake` in whole units, and the states that follow a `win`
            and a `loss`. One with a stake of 0 watches: it bets nothing, but still hears whether
            the chosen bet won.
        start: The state to start in; by default, the first.
        on_loss: A list of stakes in whole units. A loss steps on to the next stake. A win, or a
            loss on the last stake, starts the list again.
        on_win: The same, but a win steps on, and a loss starts the list again.
        share: A share of the present bankroll, such as "1%". Each bet's stake is that share times
            the chooser's units on the bet, rounded down to whole units, but at least one.

    Attributes:
        name: The name, in lower case.

    Examples:
        >>> import puntobanco as pb
        >>> pb.System("two-up", {
        ...     "low": {"stake": 1, "win": "high", "loss": "low"},
        ...     "high": {"stake": 2, "win": "low", "loss": "low"},
        ... })
        <System two-up>
        >>> mine = pb.System("mine", on_loss=[1, 2, 4, 8])
        >>> pb.backtest(mine, "PPPB", session=pb.Session(bankroll=100)).staked
        Fraction(15, 1)
    """

    name: str
    _rule: str  # a key of RULES
    _steps: tuple[Step, ...]
    _chooser: Chooser[Bet] | None = None  # if set, it is used in place of a study's `bet`
    _share: Fraction | None = None  # set only with the rule "share"

    def __init__(
        self,
        name: str,
        states: Mapping[str, Mapping[str, Any]] | None = None,
        *,
        start: str | None = None,
        on_loss: Iterable[Whole] | None = None,
        on_win: Iterable[Whole] | None = None,
        share: Number | None = None,
    ) -> None:
        name = check_name("system", name)
        with about(f"system {name!r}"):
            ways = {"states": states, "on_loss": on_loss, "on_win": on_win, "share": share}
            given = [way for way, value in ways.items() if value is not None]
            if len(given) != 1:
                several = f", not {' and '.join(given)}" if given else ""
                raise ValueError(f"give one of states, on_loss, on_win and share{several}")
            if start is not None and states is None:
                raise ValueError(f"start names a state, so it goes with states, not {given[0]}")
            vars(self).update(name=name, _rule="machine")
            if states is not None:
                vars(self).update(_steps=_steps(states, start))
            elif on_loss is not None:
                vars(self).update(_steps=_list_steps("on_loss", on_loss))
            elif on_win is not None:
                vars(self).update(_steps=_list_steps("on_win", on_win))
            else:
                vars(self).update(_rule="share", _steps=(), _share=_share(share))

    @classmethod
    def _of(cls, name: str, rule: str, steps: Iterable[Iterable[int]] = ()) -> Self:
        system = cls.__new__(cls)
        vars(system).update(name=name, _rule=rule, _steps=tuple(Step(*step) for step in steps))
        return system

    def on(self, bet: ChooserLike, *, name: str | None = None) -> Self:
        """The same system with a chooser of its own, so that one study can compare several.

        Args:
            bet: What to bet on: anything that `simulate_sessions` takes as its `bet`.
            name: A new name, if the same system is in the study twice.

        Examples:
            >>> import puntobanco as pb
            >>> pb.systems["martingale"].on({"BBBB": "player"}, name="against-four")
            <System against-four>
        """
        named = self.name if name is None else check_name("system", name)
        return self._with(find_chooser(bet), named)

    def _with(self, chooser: Chooser[Bet], name: str) -> Self:
        system = self._of(name, self._rule)
        vars(system).update(vars(self), name=name, _chooser=chooser)
        return system

    def __repr__(self) -> str:
        return f"<System {self.name}>"


def _steps(states: Mapping[str, Mapping[str, Any]], start: str | None) -> tuple[Step, ...]:
    if not isinstance(states, Mapping) or not 1 <= len(states) <= MAX_STATES:
        raise ValueError(f"states must be a table of 1 to {MAX_STATES:,} states, by name")
    named = {str(name).strip().lower(): state for name, state in states.items()}
    if len(named) < len(states):
        raise ValueError("two states have the same name, in different letter case")
    first = next(iter(named)) if start is None else one_of("start state", str(start), named)
    places = {name: place for place, name in enumerate({first: None} | named)}
    steps = []
    for name in places:
        with about(f"state {shown(name)}"):
            state = checked_table(named[name], Step._fields, required=Step._fields)
            win, loss = (
                places[one_of("state", str(state[key]), places)] for key in ("win", "loss")
            )
            steps.append(Step(whole("stake", state["stake"], 0, MAX_STAKE), win, loss))
    return tuple(steps)


def _list_steps(way: str, stakes: Iterable[Whole]) -> tuple[Step, ...]:
    """A list of stakes as a state machine. `way` is "on_loss" or "on_win"."""
    advice = f"give 1 to {MAX_STATES:,} stakes in whole units, such as [1, 2, 4, 8]"
    if isinstance(stakes, str | bytes | Mapping | Set):
        raise TypeError(f"{way}={shown(stakes)} is not a list; {advice}")
    listed = limited(way, stakes, advice)
    if not 1 <= len(listed) <= MAX_STATES:
        raise ValueError(f"{way} has {len(listed):,} stakes; {advice}")
    steps = []
    for at, stake in enumerate(listed):
        onward = (at + 1) % len(listed)
        win, loss = (onward, 0) if way == "on_win" else (0, onward)
        with about(f"item {at + 1} of {way}"):
            steps.append(Step(whole("stake", stake, 1, MAX_STAKE), win, loss))
    return tuple(steps)


def _share(given: object) -> Fraction:
    share = exact("share", given, percent=True)
    if 1 <= share <= 100 and not (isinstance(given, str) and "%" in given):
        raise ValueError(
            f"share={written(share)} would be {written(100 * share)}% of the bankroll; "
            f'write it with a percent sign, as in "{written(share)}%"'
        )
    percent = shown(f"{written(100 * share)}%")
    if not 0 < share <= 1:
        raise ValueError(f"share={percent} must be more than 0% and at most 100%")
    if share.denominator > 10**_SHARE_PLACES:
        raise ValueError(
            f"share={percent} has too many digits; round the percentage to at most "
            f"{_SHARE_PLACES - 2} decimal places"
        )
    return share


def _machine(steps: tuple[Step, ...]) -> Progression:
    step = steps[0]
    while True:
        won, _ = yield step.stake
        step = steps[step.win if won else step.loss]


def _dalembert(_: object) -> Progression:
    """One more than the last stake after a loss, and one less after a win."""
    stake = 1
    while True:
        won, placed = yield stake
        stake = max(placed - 1, 1) if won else placed + 1


def _labouchere(_: object) -> Progression:
    """Stake both ends of a line. A win crosses them off, and a loss is written at the end."""
    line: deque[int] = deque()
    while True:
        line = line or deque(LABOUCHERE_LINE)
        won, placed = yield line[0] + line[-1] if len(line) > 1 else line[0]
        if won:
            line.pop()
            if line:
                line.popleft()
        elif len(line) < LONGEST_LINE:
            line.append(placed)
        else:
            line[-1] += placed


def _oscar(_: object) -> Progression:
    """Raise by one after a win, but never past what would end the series one unit ahead."""
    stake, to_win = 1, 1
    while True:
        won, placed = yield stake
        to_win += -placed if won else placed
        if to_win <= 0:
            stake, to_win = 1, 1
        elif won:
            stake = min(placed + 1, to_win)


def _always_one(_: object) -> Progression:
    """A share has no progression. It resizes the chooser's units instead: see shares.py."""
    while True:
        yield 1


RULES = {
    "machine": _machine,
    "dalembert": _dalembert,
    "labouchere": _labouchere,
    "oscar": _oscar,
    "share": _always_one,
}


def progression(system: System) -> Progression:
    return RULES[system._rule](system._steps)


def pack_system(system: System) -> dict[str, Any]:
    packed = {"name": system.name, "rule": system._rule, "steps": list(map(list, system._steps))}
    if system._share is None:
        return packed
    return packed | {"share": f"{written(100 * system._share)}%"}


def unpack_system(stored: Mapping[str, Any]) -> System:
    if stored["rule"] == "share":
        return System(stored["name"], share=stored["share"])
    if stored["rule"] != "machine":
        return System._of(stored["name"], one_of("rule", stored["rule"], RULES))
    states = {str(at): Step(*step)._asdict() for at, step in enumerate(stored["steps"])}
    return System(stored["name"], states)


def _after_losses(name: str, stakes: Iterable[int], back: int) -> System:
    """A loss goes on to the next stake, or stays on the last; a win goes `back` steps down."""
    ladder = list(itertools.takewhile(lambda stake: stake <= MAX_STAKE, stakes))
    steps = ((s, max(at - back, 0), min(at + 1, len(ladder) - 1)) for at, s in enumerate(ladder))
    return System._of(name, "machine", steps)


def _fibonacci() -> Iterator[int]:
    a, b = 1, 1
    while True:
        yield a
        a, b = b, a + b


systems: Mapping[str, System] = MappingProxyType(
    {
        system.name: system
        for system in (
            System("flat", on_win=[1]),
            _after_losses("martingale", (2**power for power in itertools.count()), back=MAX_STATES),
            System("paroli", on_win=[1, 2, 4]),
            _after_losses("fibonacci", _fibonacci(), back=2),
            System._of("dalembert", "dalembert"),
            System("1-3-2-6", on_win=[1, 3, 2, 6]),
            System._of("labouchere", "labouchere"),
            System._of("oscar", "oscar"),
        )
    }
)
"""The betting systems that come with the package, by name. It is read-only.

They are "flat", "martingale", "paroli", "fibonacci", "dalembert", "1-3-2-6", "labouchere" and
"oscar".
"""

SystemLike: TypeAlias = str | System
"""A `System`, or the name of one in `systems`."""


def find_system(system: SystemLike, among: Mapping[str, System] = systems) -> System:
    """The system itself, or the one of that name."""
    return system if isinstance(system, System) else among[one_of("system", system, among)]
