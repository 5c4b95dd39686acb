"""Which line of a bet pays, for rounds given as columns of cards."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...._game.cards import ABSENT, CARDS, UNKNOWN, VALUES
from ...._game.composition import kind_of, kinds_known
from ...._game.rules import Winner
from ... import outcomes
from .grids import OUTCOME
from .tabulate import LineTable

POINTS = np.array([*VALUES, 0], np.int8)  # by code

# [round, 6]: Player's and Banker's first, second and third cards
CardCodes = NDArray[np.integer[Any]]


def totals(cards: CardCodes) -> NDArray[np.int8]:
    """[round, 2]: Player's total and Banker's total."""
    points = POINTS[cards]
    found: NDArray[np.int8] = (points[:, :2] + points[:, 2:4] + points[:, 4:]) % 10
    return found


def lines_by_cards(table: LineTable, cards: CardCodes) -> NDArray[np.int16]:
    """The line that pays in each legal round; UNKNOWN where the cards do not say enough."""
    drew = cards[:, 4:] != ABSENT
    if table.shape == OUTCOME:
        outcome = outcomes.number(*drew.T, *totals(cards).T)
        return np.asarray(table.entries[outcome], np.int16)
    depth, kinds = table.shape
    known = [kind_of(card, kinds) if kinds_known(card) >= kinds else UNKNOWN for card in CARDS]
    dealt = np.array([*known, 0])[cards]
    dealt[:, 4] = np.where(drew[:, 0], dealt[:, 4], dealt[:, 5])
    dealt = dealt[:, :depth]
    return np.where((dealt == UNKNOWN).any(axis=1), np.int16(UNKNOWN), table.at(dealt.T))


def lines_by_winner(table: LineTable) -> list[int]:
    """For each winner, the line that it settles, or UNKNOWN."""
    if table.shape != OUTCOME:
        return [UNKNOWN] * len(Winner)
    winner = outcomes.column("winner")
    found = [set(table.entries[outcomes.possible() & (winner == side)].tolist()) for side in Winner]
    return [lines.pop() if len(lines) == 1 else UNKNOWN for lines in found]
