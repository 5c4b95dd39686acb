"""One session by the pure rules, over shoes that are already dealt."""

import itertools
from collections.abc import Callable, Iterable, Iterator

from ..._engine.dealing.rounds import Rounds
from ..._game.choosers import ByCount, ByFunction, Chooser, Wagered
from ..._game.round import Round
from ..._game.session import Turn, choose, settle_turn
from ..._game.tags import kind_of_tags
from .functions import units_for


def turns_of(
    chooser: Chooser[Wagered],
    blocks: Iterable[Rounds],
    line_for: Callable[[Wagered, Round], int],
    decks: int,
) -> Iterator[Iterator[Turn]]:
    """Each shoe's turns."""
    rule = chooser.rule

    def shoes() -> Iterator[Iterator[tuple[Round, list[int]]]]:
        """Each round with its units, if a function gives them; or the cards unseen before it."""
        for rounds in blocks:
            if isinstance(rule, ByFunction):
                rows = units_for(rule, chooser.bets, rounds).tolist()
            elif isinstance(rule, ByCount):
                rows = rounds.unseen(kinds=kind_of_tags(rule.tags).kinds).tolist()
            else:
                rows = [[]] * len(rounds)
            for first, end in itertools.pairwise(rounds.offsets.tolist()):
                yield zip(rounds[first:end], rows[first:end], strict=True)

    if isinstance(rule, ByFunction):
        return ((settle_turn(chooser, u, r, line_for) for r, u in shoe) for shoe in shoes())
    return choose(chooser, shoes(), line_for, decks)
