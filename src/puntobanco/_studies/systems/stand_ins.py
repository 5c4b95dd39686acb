"""Whole cards for a shoe whose removed cards were given by rank or value alone.

Replays and the trials of a user's function work on whole cards. Whichever suits the removed cards
had, a seed deals the same ranks, and a study of such a shoe refuses to read suits. So any suits may
stand in for the unknown ones, and no result depends on them.
"""

from collections import Counter
from dataclasses import replace

from ..._engine.dealing.source import ShoeSource
from ..._game.cards import spell
from ..._game.procedure import new_decks


def with_stand_ins(source: ShoeSource) -> ShoeSource:
    """The same shoes, with every removed card named in full."""
    decks, remove = source.procedure.decks, source.procedure.remove
    if not remove:
        return source
    removed = Counter(new_decks(decks)) - Counter(new_decks(decks, remove))
    named = replace(source.procedure, remove=spell(list(removed.elements())))
    return replace(source, procedure=named)
