"""Betting systems: what to stake next, in whole units.

Only wins and losses move a system on; a push changes nothing. All three are judged before any fee.
Labouchere and Oscar's Grind keep accounts, in which a win or a loss is worth its stake, whatever
the bet paid and whatever its fee.
"""

import itertools
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, NamedTuple, Self, TypeAlias

from .._support.checks import about, check_name, checked_table, one_of, shown, whole
from .bets import Bet
from .choosers import Chooser, ChooserLike, find_chooser

MAX_STAKE = 10**12  # units
MAX_STATES = 10_000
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
    """A betting system as a state machine: what to stake next, after each win or loss.

    A push leaves it where it was. `systems` has the usual ones.

    Args:
        name: Up to 64 letters, digits and hyphens. Results go by this name.
        states: By name, each with its `stake` in whole units, and the states that follow a `win`
            and a `loss`. One with a stake of 0 watches: it bets nothing, but still hears whether
            the chosen bet won.
        start: The state to start in; by default, the first.

    Attributes:
        name: The name, in lower case.

    Examples:
        >>> import puntobanco as pb
        >>> pb.System("two-up", {
        ...     "low": {"stake": 1, "win": "high", "loss": "low"},
        ...     "high": {"stake": 2, "win": "low", "loss": "low"},
        ... })
        <System two-up>
    """

    name: str
    _rule: str  # a key of RULES
    _steps: tuple[Step, ...]
    _chooser: Chooser[Bet] | None = None  # if set, it is used in place of a study's `bet`

    def __init__(
        self, name: str, states: Mapping[str, Mapping[str, Any]], *, start: str | None = None
    ) -> None:
        name = check_name("system", name)
        with about(f"system {name!r}"):
            vars(self).update(name=name, _rule="machine", _steps=_steps(states, start))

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
        vars(system).update(_steps=self._steps, _chooser=chooser)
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


RULES = {"machine": _machine, "dalembert": _dalembert, "labouchere": _labouchere, "oscar": _oscar}


def progression(system: System) -> Progression:
    return RULES[system._rule](system._steps)


def pack_system(system: System) -> dict[str, Any]:
    return {"name": system.name, "rule": system._rule, "steps": list(map(list, system._steps))}


def unpack_system(stored: Mapping[str, Any]) -> System:
    if stored["rule"] != "machine":
        return System._of(stored["name"], one_of("rule", stored["rule"], RULES))
    states = {str(at): Step(*step)._asdict() for at, step in enumerate(stored["steps"])}
    return System(stored["name"], states)


def _after_losses(name: str, stakes: Iterable[int], back: int) -> System:
    """A loss goes on to the next stake, or stays on the last; a win goes `back` steps down."""
    ladder = list(itertools.takewhile(lambda stake: stake <= MAX_STAKE, stakes))
    steps = ((s, max(at - back, 0), min(at + 1, len(ladder) - 1)) for at, s in enumerate(ladder))
    return System._of(name, "machine", steps)


def _after_wins(name: str, *stakes: int) -> System:
    """A win goes on to the next stake; a loss, or a win on the last, starts again."""
    return System._of(
        name, "machine", ((s, (at + 1) % len(stakes), 0) for at, s in enumerate(stakes))
    )


def _fibonacci() -> Iterator[int]:
    a, b = 1, 1
    while True:
        yield a
        a, b = b, a + b


systems: Mapping[str, System] = MappingProxyType(
    {
        system.name: system
        for system in (
            _after_wins("flat", 1),
            _after_losses("martingale", (2**power for power in itertools.count()), back=MAX_STATES),
            _after_wins("paroli", 1, 2, 4),
            _after_losses("fibonacci", _fibonacci(), back=2),
            System._of("dalembert", "dalembert"),
            _after_wins("1-3-2-6", 1, 3, 2, 6),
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
