"""A chooser in the forms that the core and checkpoints take."""

import functools
from dataclasses import fields, replace
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..._core import choosers as core
from ..._core.dealer import NO_ROUND
from ..._engine import outcomes
from ..._engine.arrays import Counts
from ..._engine.dealing.counts import make_count
from ..._engine.dealing.lighting import make_lighting
from ..._engine.dealing.source import ShoeSource
from ..._engine.pricing.tables.grids import OUTCOME
from ..._engine.pricing.tables.lookup import make_lookup
from ..._engine.pricing.tables.stored import pack_bet, unpack_bet
from ..._engine.pricing.tables.tabulate import LineTable, TabulatedBet, tabulate_any
from ..._game.bets import Bet
from ..._game.cards import DECK
from ..._game.catalogue import MAX_BETS
from ..._game.choosers import (
    MAX_PATTERNS,
    MAX_STEPS,
    MAX_UNITS,
    ROADS,
    ByCount,
    ByFunction,
    ByLastWinner,
    ByPattern,
    ByRoad,
    Chooser,
    Rule,
    Units,
)
from ..._game.rules import Winner
from ..._game.tags import check_tags, kind_of_tags
from ..._support.checks import whole
from ..._support.packing import Json

TabulatedChooser: TypeAlias = Chooser[TabulatedBet]

ONE_UNIT = Rule(((1,),))  # on one bet, every round

_KINDS: list[type[Rule]] = [Rule, *Rule.__subclasses__()]
_RULES = {rule.name: rule for rule in _KINDS}


class Prices(NamedTuple):
    """The money of a chooser's bets, in the core's ticks, for one unit."""

    unit: int
    pays: Counts  # [bet, award], after any fee
    fees: Counts  # by bet
    no_wager: Counts  # by bet, the award of a round in which it is not offered; or -1
    # Whether some bet has a fee, multipliers or an offer, or a share goes on several bets at once.
    # If so, the core settles each bet by its award, a round at a time: its quicker paths take a
    # round's net to say everything.
    by_award: bool


def tabulated(chooser: Chooser[Bet]) -> TabulatedChooser:
    return Chooser(chooser.rule, tuple(map(tabulate_any, chooser.bets)))


def several_at_once(chooser: TabulatedChooser) -> bool:
    """Whether the chooser can make more than one bet on a round."""
    if isinstance(chooser.rule, ByFunction):
        return len(chooser.bets) > 1
    return any(sum(units) > max(units) for units in chooser.rule.choices)


def kinds_read(chooser: TabulatedChooser) -> int:
    """The kinds of card that the chooser's bets, and its count, must tell apart."""
    if any(bet.multipliers for bet in chooser.bets):
        return DECK  # a lit card has a rank and a suit
    counted = kind_of_tags(chooser.rule.tags).kinds if isinstance(chooser.rule, ByCount) else 0
    return max(counted, *(bet.table.shape.kinds for bet in chooser.bets))


def core_chooser(chooser: TabulatedChooser, prices: Prices, source: ShoeSource) -> core.Chooser:
    rule, kinds, pays = chooser.rule, kinds_read(chooser), prices.pays
    choices = list(rule.choices)
    rule_arguments: dict[str, Any] = {}
    if isinstance(rule, ByLastWinner):
        rule_arguments = {
            "moves": np.array([[4, 0, 4 * state, state] for state in range(2)], np.int32)
        }
    elif isinstance(rule, ByPattern):
        choices = list(dict.fromkeys(choices))
        rule_arguments = {"moves": _pattern_machine(rule, choices), "forgets": True}
    elif isinstance(rule, ByRoad):
        rule_arguments = {"road": ROADS[rule.road]}
    elif isinstance(rule, ByCount):
        rule_arguments = {"count": make_count(rule.tags, source.procedure, rule.thresholds)}

    units, tables = np.array(choices, np.int64), [bet.table for bet in chooser.bets]
    wins = np.zeros((len(tables), 256), np.int64)  # by key
    if prices.by_award:
        key = _outcome_bytes()
        others = [at for at, bet in enumerate(chooser.bets) if not bet.multipliers]
    elif rule == ONE_UNIT:  # the table of four rounds needs the bet's line as the key
        key, others, wins[0, : pays.shape[1]] = tables[0], [], pays[0]
    else:
        key, others = _outcome_bytes(), [at for at, table in enumerate(tables) if table.shape.depth]
        for at in set(range(len(tables))) - set(others):
            wins[at] = pays[at, outcomes.by_byte(tables[at].entries)]
    dealer = source.dealer(kinds)
    lightings = [
        make_lighting(dealer, source.seed, bet.multipliers, [bet]) if bet.multipliers else None
        for bet in chooser.bets
    ]
    return core.Chooser(
        prices,
        units,
        dealer,
        [make_lookup(table, kinds) for table in (key, *(tables[at] for at in others))],
        units @ wins,
        outcomes.byte_column("winner"),
        np.array(others, np.int64),
        lightings,
        **rule_arguments,
    )


@functools.cache
def _outcome_bytes() -> LineTable:
    return LineTable(OUTCOME, outcomes.byte_of(), NO_ROUND)


def _pattern_machine(rule: ByPattern, choices: list[Units]) -> NDArray[np.int32]:
    """The patterns as a state machine: a row has the next state for each winner, then the choice.

    A state is the longest run of the latest results that begins some pattern. With the one pattern
    BBP, the results PBB lead to the state BB.
    """
    place = {choice: at for at, choice in enumerate(choices)}
    choice_of = dict(zip(rule.patterns, map(place.__getitem__, rule.choices[1:]), strict=True))
    begun = dict.fromkeys(p[:length] for p in rule.patterns for length in range(len(p) + 1))
    states = {text: 4 * state for state, text in enumerate(begun)}

    def longest(text: str, among: dict[str, int]) -> int:
        return next((among[text[at:]] for at in range(len(text) + 1) if text[at:] in among), 0)

    after = ["" if side is Winner.TIE else side.name[0] for side in Winner]
    rows = [
        [*(longest(text + r, states) for r in after), longest(text, choice_of)] for text in states
    ]
    return np.array(rows, np.int32)


def pack_chooser(chooser: TabulatedChooser) -> Json:
    rule = chooser.rule
    stored = {f.name: _as_json(getattr(rule, f.name)) for f in fields(rule) if f.name != "function"}
    return {"rule": rule.name, **stored, "bets": list(map(pack_bet, chooser.bets))}


def _as_json(value: object) -> object:
    if isinstance(value, tuple):
        return list(map(_as_json, value))
    return str(value) if isinstance(value, Fraction) else value


def unpack_chooser(stored: Json) -> TabulatedChooser:
    """Read a chooser from a checkpoint, and check its sizes, since the core does not."""
    bets = tuple(map(unpack_bet, stored["bets"]))
    choices = tuple(tuple(whole("units", n, 0, MAX_UNITS) for n in c) for c in stored["choices"])
    kind = _RULES[stored["rule"]]
    rule: Rule
    if kind is ByFunction:
        rule, choice_count = ByFunction((), None, stored["title"], stored["fingerprint"]), 0
    elif kind is ByPattern:
        rule, choice_count = (
            ByPattern(choices, tuple(stored["patterns"])),
            1 + len(stored["patterns"]),
        )
    elif kind is ByRoad:
        rule, choice_count = ByRoad(choices, stored["road"]), 3
    elif kind is ByCount:
        thresholds = tuple(sorted(map(Fraction, stored["thresholds"])))
        rule, choice_count = (
            ByCount(choices, check_tags(stored["tags"]), thresholds),
            1 + len(thresholds),
        )
    else:
        rule, choice_count = kind(choices), 2 if kind is ByLastWinner else 1
    most = MAX_PATTERNS if kind is ByPattern else MAX_STEPS
    if (
        not 1 <= len(bets) <= MAX_BETS
        or choice_count > 1 + most
        or [len(choice) for choice in choices] != [len(bets)] * choice_count
    ):
        raise ValueError("a chooser does not fit its bets")
    return Chooser(rule, bets)


def function_of(chooser: TabulatedChooser) -> object:
    return getattr(chooser.rule, "function", None)


def with_function(chooser: TabulatedChooser, function: Any) -> TabulatedChooser:
    if not isinstance(chooser.rule, ByFunction):
        return chooser
    return replace(chooser, rule=replace(chooser.rule, function=function))
