"""The pure mirror of the core: the same arguments and equal results, from the rules in Python.

It is thousands of times slower, and is there to be read and compared against. The fields of its
Rounds are pure; whatever else is asked of them, the core works out from the same cards.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._engine import outcomes
from ._engine.arrays import Bytes
from ._engine.dealing import shoes as _checks
from ._engine.dealing.dealt import GivenShoes
from ._engine.dealing.rounds import Rounds
from ._game.cards import CARDS, NO_CARD
from ._game.procedure import Procedure, deal_shoe
from ._game.round import Round
from ._game.stream import shuffled, starting_order
from ._support.checks import Whole

__all__ = ["deal", "resolve", "shuffle"]


def shuffle(
    shoes: Whole,
    *,
    decks: int = 8,
    seed: int,
    start: Whole = 0,
    by: str | None = None,
    of: ArrayLike | None = None,
) -> Bytes:
    """`puntobanco.shuffle`, in plain Python.

    Args:
        shoes: How many shoes.
        decks: The decks in each, 1 to 24.
        seed: 0 to 2^256 - 1. The same seed gives the same shoes on any machine.
        start: The index of the first shoe, among the seed's.
        by: The steps of a shuffle by hand, such as "riffle*3 strip cut".
        of: The cards to shuffle in place of new decks: one row for all, or a row for each shoe.
    """
    seed, indices, steps, out = _checks.shuffle_arguments(shoes, decks, seed, start, by, of)
    for row, index in enumerate(indices):
        pack = starting_order(int(decks), steps) if of is None else out[row].tolist()
        out[row] = shuffled(seed, index, pack, steps)
    return out


def resolve(cards: ArrayLike) -> Rounds:
    """`puntobanco.resolve`, in plain Python.

    Args:
        cards: Rows of six card bytes, in deal order. A lone third card is in column 4 whichever
            hand takes it. Unused cells may be 255.
    """
    rows = _checks.resolve_arguments(cards)
    return Rounds(**_columns([(row, _checks.play_row(rows, row)) for row in range(len(rows))]))


def deal(shoes: ArrayLike, *, procedure: Procedure | None = None) -> Rounds:
    """`puntobanco.deal`, in plain Python.

    Args:
        shoes: Rows of card bytes, from `shuffle` or stacked as you like. A row is as long as the
            procedure's shoe; for a continuous shuffler, it has six cards for each round.
        procedure: The decks, the burn and the cut; by default, `Procedure()`.
    """
    rows, procedure = _checks.deal_arguments(shoes, procedure)
    played = [
        (number, each)
        for number, row in enumerate(rows.tolist())
        for each in deal_shoe(procedure, [CARDS[card] for card in row])
    ]
    return Rounds._of(GivenShoes(procedure, rows), **_columns(played))


def _columns(played: list[tuple[int, Round]]) -> dict[str, NDArray[Any]]:
    columns = {
        name: np.array([getattr(each, name) for _, each in played], np.uint8)
        for name in outcomes.COLUMNS
    }
    for name in ("player_cards", "banker_cards"):
        hands = [(*getattr(each, name), NO_CARD)[:3] for _, each in played]
        columns[name] = np.array(hands, np.uint8).reshape(-1, 3)
    return {**columns, "shoe": np.array([row for row, _ in played], np.int64)}
