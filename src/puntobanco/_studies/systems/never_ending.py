"""Refusing sessions that could go on for ever."""

from collections.abc import Sequence

from ..._engine.dealing.blocks import deal_block
from ..._engine.dealing.source import ShoeSource
from ..._engine.pricing.exact.awards import award_chances
from ..._engine.pricing.exact.enumeration import own_shoe
from ..._engine.pricing.tables.tabulate import tabulate_any
from ..._game.bets import Bet
from ..._game.procedure import Procedure
from ..._game.session import Session
from .stand_ins import with_stand_ins

_TRIAL_SHOES = range(512)


def check_can_end(session: Session, procedure: Procedure, bets: Sequence[Bet]) -> None:
    """With no round limit, a session ends only if wins and losses carry its bankroll to a limit."""
    if session.rounds is not None:
        return
    if session.goal is None:
        raise ValueError(
            "a session with neither a goal nor a round limit could go on for ever; "
            "give --goal or --session-rounds (goal= or rounds=)"
        )
    # No shuffle by hand can deal a round that the ideal shuffle cannot.
    shoe, tabulated = own_shoe(procedure), map(tabulate_any, bets)
    awards = (
        pair for b in tabulated for pair in zip(award_chances(shoe, b), b.awards, strict=True)
    )
    if not any(chance and award.pays for chance, award in awards):
        raise ValueError(f"bet {bets[0].name!r} always pushes, so a session could never end")
    if procedure.shuffle and (cause := _standstill(procedure, bets)):
        raise ValueError(
            f"with shuffle={procedure.shuffle!r}, {cause}, so a session might never end; "
            "give it a round limit with --session-rounds (rounds=)"
        )


def _standstill(procedure: Procedure, bets: Sequence[Bet]) -> str | None:
    """Why the bankroll might never reach a limit with this shuffle by hand, or None if it can.

    For example, eight unshuffled decks deal only ties, so a bet on Banker pushes in every round.
    """
    source = with_stand_ins(ShoeSource(procedure, seed=0))
    shoes = source.shoes(_TRIAL_SHOES)
    if (shoes == shoes[0]).all():
        return "every shoe has its cards in the same order"
    rounds = deal_block(_TRIAL_SHOES, source)
    if not any(rounds.net(bet).any() for bet in bets):
        return f"bet {bets[0].name!r} pushed in every round of {len(shoes)} trial shoes"
    return None
