"""Why a strategy staked nothing, so that its profit of 0 is not taken for breaking even."""

import bisect
from collections.abc import Collection
from typing import Any

from ..._game.choosers import ByCount, ByFunction, ByPattern, ByRoad, Chooser, no_wager_award
from ..._game.composition import starting_shoe
from ..._game.money import written
from ..._game.procedure import Procedure, most_rounds
from ..._game.session import Session
from ..._game.systems import System, progression
from ..._game.tags import true_count
from ..._support.words import counted

_FEW_ROUNDS = 10  # rounds, in which a road or a count can hardly get going


def never_bet_warning(
    system: System,
    chooser: Chooser[Any],
    session: Session,
    endings: Collection[str | None],
    procedure: Procedure | None = None,
) -> str:
    """`endings` are the ways in which sessions ended. A back-test has no procedure."""
    cause = _cause(system, chooser, session, endings, procedure)
    return f"{system.name} never bet, so its profit of 0 says nothing about the strategy: {cause}"


def _cause(
    system: System,
    chooser: Chooser[Any],
    session: Session,
    endings: Collection[str | None],
    procedure: Procedure | None,
) -> str:
    rule = chooser.rule
    fees = " and fees" if any(bet.fee for bet in chooser.bets) else ""
    if "stop-loss" in endings and session.stop_loss is not None:
        return f"its first stakes{fees} come to more than stop_loss={written(session.stop_loss)}"
    if "ruin" in endings:
        return f"its first stakes{fees} come to more than bankroll={written(session.bankroll)}"
    if "table-max" in endings:
        return "its first stake on a bet is more than the table maximum"
    if rule.choices and not any(map(any, rule.choices)):
        return "every bet is given 0 units"

    staking = [at for at, units in enumerate(rule.choices[1:]) if any(units)]
    causes, needed = [], 1  # the earlier rounds of a shoe that the chooser needs, at least
    if isinstance(rule, ByCount) and procedure and procedure.continuous:
        count = true_count(rule.tags, starting_shoe(procedure).counts, procedure.decks)
        if not any(rule.choices[bisect.bisect(rule.thresholds, count)]):
            return (
                "a continuous shuffler takes the cards back after each round, so the true count "
                f"stays at {float(count):.4g}, where the ramp has no units"
            )
    elif isinstance(rule, ByPattern):
        needed = min(len(rule.patterns[at]) for at in staking)
        causes.append(
            "no pattern came up before a round; patterns begin anew with each shoe, and the "
            f"shortest needs {counted(needed, 'result')}"
        )
    elif isinstance(rule, ByRoad):
        causes.append(f"the {rule.road} road, which starts anew with each shoe, never began")
    elif isinstance(rule, ByCount):
        causes.append("the true count never reached a step of the ramp that has units")
        if not any(rule.tags):
            causes[0] += ", since every tag is 0"
    elif isinstance(rule, ByFunction):
        causes.append(f"{rule.title} gave 0 units for every round played")
    if causes:
        if procedure and procedure.max_rounds and procedure.max_rounds <= max(needed, _FEW_ROUNDS):
            causes[0] += f", and max_rounds={procedure.max_rounds} (--max-rounds) ends each shoe"
        elif procedure and procedure.remove and most_rounds(procedure) <= max(needed, _FEW_ROUNDS):
            causes[0] += f", and so few cards deal at most {most_rounds(procedure)} rounds a shoe"
        elif session.rounds and session.rounds <= max(needed, _FEW_ROUNDS):
            causes[0] += f", and a session ends after {counted(session.rounds, 'round')}"
    if names := [bet.name for bet in chooser.bets if no_wager_award(bet) is not None]:
        causes.append(f"{' or '.join(names)} was not offered in any round that it was chosen for")
    if not next(progression(system)):
        causes.append("the system never left its states with a stake of 0")
    return "; or else ".join(causes)
