"""`shuffle`, `resolve` and `deal`: arrays in, arrays out."""

import functools
import itertools

import numpy as np
from numpy.typing import ArrayLike

from ..._core import rounds as core
from ..._game.cards import CARDS, DECK, NO_CARD
from ..._game.procedure import Procedure, check_decks, check_procedure, most_rounds, shoe_size
from ..._game.round import Round, deal_round
from ..._game.stream import check_range, check_seed
from ..._support.checks import Whole
from .. import outcomes
from ..arrays import Bytes, card_bytes, integer_rows, require_memory
from .dealt import GivenShoes, index_array
from .rounds import Rounds
from .source import ShoeSource

_ROUND_BYTES = 19  # in the columns of Rounds
_SHOES_A_CALL = 2**15  # Ctrl-C is noticed between calls


@functools.cache
def _usual(decks: int = 8) -> Procedure:
    return Procedure(decks=decks)


def shuffle(shoes: Whole, *, decks: int = 8, seed: int, start: Whole = 0) -> Bytes:
    """Shuffled shoes, as card bytes in the order dealt, with one shoe a row.

    Args:
        shoes: How many shoes.
        decks: The decks in each, 1 to 24.
        seed: 0 to 2^256 - 1. The same seed gives the same shoes on any machine.
        start: The index of the first shoe, among the seed's.

    Examples:
        >>> import puntobanco as pb
        >>> pb.shuffle(1000, seed=1).shape
        (1000, 416)
    """
    seed, indices, out = shuffle_arguments(shoes, decks, seed, start)
    dealer = ShoeSource(_usual(out.shape[1] // DECK), seed).dealer(whole_shoe=True)
    for row in range(0, len(out), _SHOES_A_CALL):
        part = slice(row, row + _SHOES_A_CALL)
        core.shuffle(dealer, index_array(indices[part]), out[part])
    return out


def resolve(cards: ArrayLike) -> Rounds:
    """Play one round from each row of cards.

    Args:
        cards: Rows of six card bytes, in deal order. A lone third card is in column 4 whichever
            hand takes it. Unused cells may be 255.

    Examples:
        >>> import puntobanco as pb
        >>> pb.resolve([[32, 16, 48, 4, 255, 255]])[0]
        <Round: Player 9c Kc = 9, Banker 5c 2c = 7, player>
    """
    rows = resolve_arguments(cards)
    dealer = ShoeSource(_usual()).dealer()
    room = len(rows) + core.MAX_LANES
    columns = np.empty((len(outcomes.COLUMNS), room), np.uint8)
    hands = np.empty((2, room, 3), np.uint8)
    near = core.resolve(dealer, rows, columns, hands)
    if near >= 0:
        for row in range(near, len(rows)):
            play_row(rows, row)  # raises, and says where
    named = dict(zip(outcomes.COLUMNS, columns[:, : len(rows)], strict=True))
    player, banker = hands[:, : len(rows)]
    shoe = np.arange(len(rows), dtype=np.int64)
    return Rounds(**named, player_cards=player, banker_cards=banker, shoe=shoe)


def deal(shoes: ArrayLike, *, procedure: Procedure | None = None) -> Rounds:
    """Burn, deal and resolve each row of cards as a shoe.

    Args:
        shoes: Rows of `52 * decks` card bytes, from `shuffle` or stacked as you like.
        procedure: The decks, the burn and the cut; by default, `Procedure()`.

    Examples:
        >>> import puntobanco as pb
        >>> pb.deal(pb.shuffle(2000, seed=1))
        <Rounds: 162,697; Player 72,565, Banker 74,519, tie 15,613>
    """
    rows, procedure = deal_arguments(shoes, procedure)
    return Rounds._of(GivenShoes(procedure, rows))


# The pure mirror shares the checks below, so that it refuses what the core refuses.


def shuffle_arguments(
    shoes: Whole, decks: int, seed: int, start: Whole
) -> tuple[int, range, Bytes]:
    """The seed, the shoe indices and an array to fill."""
    seed, indices, width = check_seed(seed), check_range(start, shoes), DECK * check_decks(decks)
    require_memory(f"shoes={len(indices)}", len(indices) * width)
    return seed, indices, np.empty((len(indices), width), np.uint8)


def resolve_arguments(cards: ArrayLike) -> Bytes:
    rows = integer_rows("cards", cards, 6)
    if rows.shape[1] != 6:
        raise ValueError(
            f"cards has shape {rows.shape}; a row needs 6 cells, with 255 in those left unused"
        )
    require_memory(f"resolving {len(rows)} rows", len(rows) * _ROUND_BYTES)
    return card_bytes("cards", rows, gaps=True)


def deal_arguments(shoes: ArrayLike, procedure: Procedure | None) -> tuple[Bytes, Procedure]:
    procedure = check_procedure(procedure)
    size = shoe_size(procedure)
    rows = integer_rows("shoes", shoes, size)
    if rows.shape[1] != size:
        raise ValueError(
            f"a shoe of {rows.shape[1]} cards is too {'short' if rows.shape[1] < size else 'long'} "
            f"for a procedure with decks={procedure.decks}, which takes {size}"
        )
    require_memory(f"dealing {len(rows)} shoes", len(rows) * most_rounds(procedure) * _ROUND_BYTES)
    return card_bytes("shoes", rows, gaps=False), procedure


def play_row(rows: Bytes, row: int) -> Round:
    """One row for `resolve`, by the pure rules."""
    cards = [CARDS[card] for card in itertools.takewhile(NO_CARD.__ne__, rows[row].tolist())]
    try:
        return deal_round(cards)
    except IndexError:
        raise ValueError(
            f"cards[{row}, {len(cards)}] is 255 (no card), but the round uses that card"
        ) from None
