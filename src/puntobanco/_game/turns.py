"""A chooser's turns: what it stakes and wins on each round, before a system multiplies that."""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple, Protocol, TypeAlias, TypeVar

from .cards import UNKNOWN
from .choosers import AnyBet, Chooser, Rule, ShoeSoFar, Units, awards_of, no_wager_award
from .money import common_scale
from .rules import Winner

# A chooser sees this many of a shoe's latest results. A log that marks no shoes is one long shoe.
_RESULTS_SEEN = 1000
_CACHED = 2**16  # the most picks, and the most turns, that are kept to be used again


class Leg(NamedTuple):
    """One of a turn's bets: its units, and the fields of a `Turn` for a single unit on it."""

    units: int
    cost: int
    made: int
    net: int
    before_fees: int


# What a chooser puts on one round, for each unit that the system stakes:
#   cost         what the bankroll must cover: the units on all bets and their fees, or 0 for a
#                round sat out. It is put up before the round, so it includes bets not offered.
#   top          the most units on one bet
#   made         the units on the bets that were offered
#   net          what those bets won together, after their fees
#   before_fees  the same before their fees, which says whether the system won, lost or pushed
#   legs         the bets that have units, one by one, since a share rounds each stake on its own
# Money is in units times `Turns.scale`. A plain tuple unpacks much quicker than a named one.
Turn: TypeAlias = tuple[int, int, int, int, int, Sequence[Leg]]


def turn_of(legs: Sequence[Leg]) -> Turn:
    cost = top = made = net = before_fees = 0
    for leg in legs:
        cost += leg.units * leg.cost
        top = max(top, leg.units)
        made += leg.units * leg.made
        net += leg.units * leg.net
        before_fees += leg.units * leg.before_fees
    return cost, top, made, net, before_fees, legs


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
        legs = []
        for bet, (n, award) in enumerate(zip(units, awards, strict=True)):
            if not n:
                continue
            if award == UNKNOWN:
                return None
            cost, net = scale + fees[bet], pays[bet][award]
            if award == no_wager[bet]:
                legs.append(Leg(n, cost, 0, 0, 0))
            else:
                legs.append(Leg(n, cost, 1, net, net + fees[bet]))
        return turn_of(legs)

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


def unit_cost(chooser: Chooser[AnyBet]) -> Fraction:
    """The least that a wager takes from the bankroll, in units: 1, and the lowest of the fees."""
    return 1 + min(bet.fee for bet in chooser.bets)
