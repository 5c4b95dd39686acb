"""Choosers: which bets to make on the next round, and how many units on each.

A strategy is a chooser and a system. If the chooser puts 3 units on a bet and a Martingale has
doubled twice, the stake is 3 x 4 = 12.
"""

import bisect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, TypeAlias, TypeVar

from .._support.checks import about, one_of, shown, whole
from .._support.words import printable
from .awards import Award
from .bets import Bet
from .catalogue import BetLike, catalogue, find_bet, find_bets
from .money import Number, exact, written
from .roads import DERIVED, TITLES, parse_results, red_side
from .rules import Winner
from .tags import check_tags, true_count

MAX_UNITS = 10**6
MAX_PATTERNS, LONGEST_PATTERN, MAX_STEPS = 4096, 100, 100

# The bets after a Banker win and after a Player win. Before any win, the first bet applies.
_LAST_WINNER_BETS = {"follow": ("banker", "player"), "oppose": ("player", "banker")}
_ROADS = {"big-eye": "big_eye", "small-road": "small", "cockroach": "cockroach"}
ROADS = {name: DERIVED[road] for name, road in _ROADS.items()}  # how many streaks a road looks back

Units: TypeAlias = tuple[int, ...]  # on each of a chooser's bets
_WAGER_TYPES = (str, Bet, list, Mapping)


class ShoeSoFar(NamedTuple):
    """What a chooser knows before a round."""

    results: str  # of this shoe, oldest first and without ties: "B" and "P"
    last_winner: Winner  # of any shoe; Banker until there is one
    unseen: Sequence[int]  # the cards left, by kind; given only to a chooser that counts
    decks: int


@dataclass(frozen=True)
class Rule:
    """Picks one of `choices` before each round. This base class always picks the first."""

    choices: tuple[Units, ...]

    name: ClassVar[str] = "fixed"

    def pick(self, seen: ShoeSoFar) -> int:
        return 0

    def worth_keeping(self, results: str) -> str:
        """The latest results of a shoe, without older ones that no `pick` can depend on again."""
        return ""

    def describe(self, wagers: Sequence[str]) -> str:
        """The rule in words. `wagers` has each choice in words, such as "2 x banker + tie"."""
        return wagers[0]


@dataclass(frozen=True)
class ByLastWinner(Rule):
    name = "last winner"

    def pick(self, seen: ShoeSoFar) -> int:
        return int(seen.last_winner is Winner.PLAYER)

    def describe(self, wagers: Sequence[str]) -> str:
        return f"{wagers[0]} after a Banker win and {wagers[1]} after a Player win"


# In the rules below, the first choice is to sit out.


@dataclass(frozen=True)
class ByPattern(Rule):
    patterns: tuple[str, ...]

    name = "pattern"

    def pick(self, seen: ShoeSoFar) -> int:
        ends = [(len(p), at) for at, p in enumerate(self.patterns, 1) if seen.results.endswith(p)]
        return max(ends, default=(0, 0))[1]

    def worth_keeping(self, results: str) -> str:
        """The longest run of latest results with which some pattern begins."""
        while results and not any(pattern.startswith(results) for pattern in self.patterns):
            results = results[1:]
        return results

    def describe(self, wagers: Sequence[str]) -> str:
        cases = [f"{w} after {p}" for w, p in zip(wagers[1:], self.patterns, strict=True)]
        return ", ".join(cases[:6]) + (f" and {len(cases) - 6} more" if cases[6:] else "")


@dataclass(frozen=True)
class ByRoad(Rule):
    road: str

    name = "road"

    def pick(self, seen: ShoeSoFar) -> int:
        side = red_side(seen.results, ROADS[self.road])
        return 0 if side is None else 1 + side

    def worth_keeping(self, results: str) -> str:
        """The streaks that the road looks back over, and the two that it compares with them."""
        older = results
        for _ in range(ROADS[self.road] + 2):
            older = older.rstrip(older[-1:])
        return results[len(older) :]

    def describe(self, wagers: Sequence[str]) -> str:
        return f"the side that would add a red mark to the {TITLES[_ROADS[self.road]]}"


@dataclass(frozen=True)
class ByCount(Rule):
    tags: tuple[int, ...]
    thresholds: tuple[Fraction, ...]  # rising

    name = "count"

    def pick(self, seen: ShoeSoFar) -> int:
        return bisect.bisect(self.thresholds, true_count(self.tags, seen.unseen, seen.decks))

    def describe(self, wagers: Sequence[str]) -> str:
        steps = zip(wagers[1:], map(written, self.thresholds), strict=True)
        (wager, count), *rest = steps
        return f"{wager} from a true count of {count}" + "".join(f", {w} from {c}" for w, c in rest)


@dataclass(frozen=True)
class ByFunction(Rule):
    """A user's function of Rounds. It has no choices, and its bets are found by trying it."""

    function: Callable[[Any], Mapping[Any, Any]] | None = field(hash=False)  # None once stored
    title: str
    fingerprint: str = ""

    name = "function"

    def describe(self, wagers: Sequence[str]) -> str:
        return f"what {self.title} chooses"


class _Tabulated(Protocol):
    """What sessions read of the engine's `TabulatedBet`."""

    @property
    def name(self) -> str: ...
    @property
    def fee(self) -> Fraction: ...
    @property
    def awards(self) -> tuple[Award, ...]: ...
    @property
    def not_offered(self) -> int | None: ...


PayingBet: TypeAlias = Bet | _Tabulated
AnyBet = TypeVar("AnyBet", bound=PayingBet)


def awards_of(bet: PayingBet) -> tuple[Award, ...]:
    return bet._pay_table.awards if isinstance(bet, Bet) else bet.awards


def no_wager_award(bet: PayingBet) -> int | None:
    """The place among the bet's awards of a round in which it is not offered, if it has one."""
    has_offer = bool(bet.offered) if isinstance(bet, Bet) else bet.not_offered is not None
    return len(awards_of(bet)) - 1 if has_offer else None


@dataclass(frozen=True)
class Chooser(Generic[AnyBet]):
    """Some bets, and the rule that puts units on them before each round."""

    rule: Rule
    bets: tuple[AnyBet, ...]

    def __str__(self) -> str:
        def words(units: Units) -> str:
            made = ((n, bet.name) for n, bet in zip(units, self.bets, strict=True) if n)
            return " + ".join(f"{n} x {name}" if n > 1 else name for n, name in made) or "nothing"

        return self.rule.describe(list(map(words, self.rule.choices)))


def bet_names(choosers: Iterable[Chooser[Any]]) -> tuple[str, ...]:
    """The names of the bets that the choosers can make.

    A lone bet is named twice, as the bet after a Banker win and the bet after a Player win.
    """
    names = tuple(dict.fromkeys(bet.name for chooser in choosers for bet in chooser.bets))
    return names * 2 if len(names) == 1 else names


@dataclass(frozen=True, init=False)
class Ramp:
    """A chooser for `simulate_sessions` and `backtest`: more units at a higher true count.

    Args:
        bet: The bet to make.
        tags: 10 by value, 13 by rank, 4 by suit or 2 by colour, as `count` takes them.
        units: Whole units, by the true count from which they apply. Under the lowest count, the
            round is sat out.

    Attributes:
        bet: The bet to make.
        tags: The count's tags.
        units: Pairs of a true count and its units, the lowest count first.

    Examples:
        >>> import puntobanco as pb
        >>> ramp = pb.Ramp("dragon7", tags=pb.suggest_tags("dragon7"), units={4: 1, 6: 3})
        >>> ramp.units
        ((Fraction(4, 1), 1), (Fraction(6, 1), 3))
    """

    bet: Bet
    tags: tuple[int, ...]
    units: tuple[tuple[Fraction, int], ...]

    def __init__(self, bet: BetLike, *, tags: Iterable[int], units: Mapping[Any, int]) -> None:
        if isinstance(bet, list | tuple | Mapping):
            raise TypeError(
                f"a ramp takes one bet, not {shown(bet)}; to make another bet beside it, "
                "give a function as bet="
            )
        if not isinstance(units, Mapping) or not 1 <= len(units) <= MAX_STEPS:
            raise ValueError(
                f"units={shown(units)} must give 1 to {MAX_STEPS} true counts their units, "
                "such as {4: 1, 6: 3}"
            )
        steps = {_threshold(count): _units(amount) for count, amount in units.items()}
        if len(steps) < len(units):
            raise ValueError("the ramp gives one true count twice")
        vars(self).update(
            bet=find_bet(bet), tags=check_tags(tags), units=tuple(sorted(steps.items()))
        )


def _threshold(count: Number) -> Fraction:
    threshold = exact("a true count", count)
    if abs(threshold) > MAX_UNITS:
        raise ValueError(f"a true count of {shown(count)} is past the limit of {MAX_UNITS:,}")
    return threshold


def _units(amount: object) -> int:
    return whole("units", amount, 0, MAX_UNITS)


ChooserLike: TypeAlias = (
    BetLike
    | list[Any]
    | tuple[BetLike, BetLike]
    | Mapping[Any, int | BetLike | list[Any] | Mapping[Any, int]]
    | Ramp
    | Callable[[Any], Mapping[Any, Any]]
)
"""What to bet on each round: a bet, several, patterns, a `Ramp` or a function of `Rounds`.

`simulate_sessions` describes each form.
"""


def find_chooser(given: ChooserLike, among: Mapping[str, Bet] = catalogue) -> Chooser[Bet]:
    """The chooser that `bet=` means. Names of bets are looked up in `among`."""
    if isinstance(given, str):
        name = (
            given if given in among else one_of("bet", given, [*among, *_LAST_WINNER_BETS, *ROADS])
        )
        if name not in among and name in ROADS:
            bets, choices = _choices([[], "player", "banker"], among)
            return Chooser(ByRoad(choices, name), bets)
        given = name if name in among else _LAST_WINNER_BETS[name]
    if isinstance(given, tuple):
        if len(given) != 2:
            raise ValueError(
                "a tuple is a bet after each side's win; for several at once, use a list"
            )
        pair = tuple(find_bet(bet, among) for bet in given)
        if pair[0] != pair[1]:
            return Chooser(ByLastWinner(((1, 0), (0, 1))), pair)
        given = pair[0]
    if isinstance(given, Ramp):
        counts, units = zip(*given.units, strict=True)
        return Chooser(ByCount(tuple((n,) for n in (0, *units)), given.tags, counts), (given.bet,))
    if callable(given):
        name = printable(str(getattr(given, "__name__", "<lambda>")))
        title = name.replace("<lambda>", "a function")
        return Chooser(ByFunction((), given, title), ())
    if isinstance(given, Mapping) and any(isinstance(v, _WAGER_TYPES) for v in given.values()):
        bets, choices = _choices([[], *given.values()], among)
        return Chooser(ByPattern(choices, _patterns(given)), bets)
    bets, choices = _choices([given], among)
    return Chooser(Rule(choices), bets)


def _choices(
    given: Sequence[Any], among: Mapping[str, Bet]
) -> tuple[tuple[Bet, ...], tuple[Units, ...]]:
    """All the bets that are named, and each choice's units on them.

    Each of `given` is one choice: a bet, a list of bets, or units by bet.
    """
    choices: list[list[tuple[Bet, int]]] = []
    for wagers in given:
        listed = wagers if isinstance(wagers, list | Mapping) else [wagers]
        amounts = listed.values() if isinstance(listed, Mapping) else [1] * len(listed)
        choices.append(
            [(find_bet(b, among), _units(n)) for b, n in zip(listed, amounts, strict=True)]
        )
    bets = tuple(find_bets([bet for choice in choices for bet, _ in choice]))
    if not bets:
        raise ValueError("no bet is named")
    return bets, tuple(
        tuple(_units(sum(n for other, n in choice if other.name == bet.name)) for bet in bets)
        for choice in choices
    )


def _patterns(given: Iterable[Any]) -> tuple[str, ...]:
    patterns = []
    for pattern in given:
        with about(f"pattern {shown(pattern)}"):
            if not isinstance(pattern, str):
                raise TypeError('write it as text, such as "BBBB"')
            results = "".join(side.name[0] for side in parse_results(pattern))
            if "T" in results:
                raise ValueError("ties are ignored, so it could never match; use only B and P")
            if len(results) > LONGEST_PATTERN:
                raise ValueError(f"it is over the limit of {LONGEST_PATTERN} results")
        patterns.append(results)
    if len(patterns) > MAX_PATTERNS:
        raise ValueError(f"{len(patterns):,} patterns are over the limit of {MAX_PATTERNS:,}")
    if len(set(patterns)) < len(patterns):
        raise ValueError("one pattern is given twice")
    return tuple(patterns)
