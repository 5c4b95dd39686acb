"""Choosers that are users' functions: calling one, and checking it before a run."""

import functools
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..._engine.arrays import Counts
from ..._engine.dealing.rounds import Rounds
from ..._engine.dealing.shoes import deal
from ..._engine.dealing.source import ShoeSource
from ..._game.bets import Bet
from ..._game.catalogue import BetLike, find_bets
from ..._game.choosers import MAX_UNITS, ByFunction, Chooser, PayingBet
from ..._game.procedure import Procedure
from ..._support.checks import about, one_of, shown
from .looking_ahead import refuse_looking_ahead
from .stand_ins import with_stand_ins

_TRIAL_SHOES = 512  # a checkpoint holds a digest of the function's stakes on these shoes


def _call(rule: ByFunction, rounds: Rounds) -> Mapping[BetLike, Any]:
    if rule.function is None:
        raise ValueError(f"{rule.title} was not stored with this study; run the study again")
    answer = rule.function(rounds)
    if not isinstance(answer, Mapping):
        raise TypeError(
            f"{rule.title} returned {shown(answer)}; a chooser returns whole units for each round "
            'by bet, such as {"banker": rounds.round > 10}'
        )
    return answer


def _checked_units(units: Any, count: int) -> Counts:
    column = np.asarray(units)
    if column.shape not in ((), (count,)):
        raise ValueError(f"its units have shape {column.shape}, but there are {count:,} rounds")
    if column.dtype.kind not in "biuf":
        raise TypeError(f"its units are {shown(units)}, not numbers")
    if column.dtype.kind != "b":
        right = (column >= 0) & (column <= MAX_UNITS) & (np.trunc(column) == column)
        if not right.all():
            wrong = shown(column[~right].flat[0].item())
            raise ValueError(f"its units include {wrong}; use whole numbers, 0 to {MAX_UNITS:,}")
    return column


def units_for(rule: ByFunction, bets: Sequence[PayingBet], rounds: Rounds) -> Counts:
    """The units that a user's function stakes, by [round, bet]."""
    names = [bet.name for bet in bets]
    units = np.zeros((len(rounds), len(names)), np.int64)
    for bet, column in _call(rule, rounds).items():
        name = bet.name if isinstance(bet, Bet) else bet
        with about(f"{rule.title} must name the same bets for any rounds"):
            place = names.index(name if name in names else one_of("bet", name, names))
        with about(f"{rule.title}, on {names[place]}"):
            units[:, place] += _checked_units(column, len(rounds)).astype(np.int64)
    return units


def checked_chooser(chooser: Chooser[Bet], procedure: Procedure) -> Chooser[Bet]:
    """Run a user's function on trial shoes, to find its bets and its fingerprint.

    A function that looks ahead or answers at random is refused. Any other chooser is unchanged.
    """
    rule = chooser.rule
    if not isinstance(rule, ByFunction):
        return chooser
    shoes = with_stand_ins(ShoeSource(procedure, seed=0)).shoes(range(_TRIAL_SHOES))
    with about(rule.title):
        bets = tuple(find_bets(list(_call(rule, deal(shoes, procedure=procedure)))))
    if not bets:
        raise ValueError(f"{rule.title} names no bet")

    stakes = functools.partial(units_for, rule, bets)
    units = stakes(deal(shoes, procedure=procedure))
    if not np.array_equal(units, stakes(deal(shoes, procedure=procedure))):
        raise ValueError(
            f"{rule.title} chose differently for the same rounds, so no result could be repeated; "
            "draw any random numbers from a generator that it seeds itself"
        )
    refuse_looking_ahead(rule.title, stakes, procedure, rounds_a_shoe=len(units) // _TRIAL_SHOES)
    return Chooser(replace(rule, fingerprint=digest(units).hex()), bets)


def digest(units: Counts) -> bytes:
    return hashlib.sha256(units.astype("<i8").tobytes()).digest()[:8]
