"""`shuffle`, `resolve` and `deal`: arrays in, arrays out."""

import functools
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..._core import rounds as core
from ..._game.cards import CARDS, DECK, NO_CARD, Card, parse_cards
from ..._game.composition import MAX_CARDS
from ..._game.procedure import Procedure, check_decks, check_procedure, most_rounds, row_size
from ..._game.round import Round, deal_round
from ..._game.shuffles import check_shuffle
from ..._game.stream import check_range, check_seed, starting_order
from ..._support.checks import Whole
from ..._support.words import counted
from .. import outcomes
from ..arrays import Bytes, card_bytes, index_array, integer_rows, require_memory
from .dealt import GivenShoes
from .rounds import Rounds
from .source import ShoeSource, shuffle_in_place

_ROUND_BYTES = 19  # in the columns of Rounds
_SHOES_A_CALL, _PACKS_A_CALL = 2**15, 2**7  # Ctrl-C is noticed between calls


@functools.cache
def _usual(decks: int = 8) -> Procedure:
    return Procedure(decks=decks)


def shuffle(
    shoes: Whole,
    *,
    decks: int = 8,
    seed: int,
    start: Whole = 0,
    by: str | None = None,
    of: ArrayLike | None = None,
) -> Bytes:
    """Shuffled shoes, as card bytes in the order dealt, with one shoe a row.

    Args:
        shoes: How many shoes.
        decks: The decks in each, 1 to 24.
        seed: 0 to 2^256 - 1. The same seed gives the same shoes on any machine.
        start: The index of the first shoe, among the seed's.
        by: The steps of a shuffle by hand, such as "riffle*3 strip cut", as in `Procedure`. By
            default, every order is equally likely.
        of: The cards to shuffle in place of new decks, top card first: one row of 2 to 1,248 card
            bytes for all the shoes, or a row for each. One seed and index always move the cards
            in the same way, so give each pass over the same cards its own `start`.

    Examples:
        >>> import puntobanco as pb
        >>> pb.shuffle(1000, seed=1).shape
        (1000, 416)
        >>> pb.shuffle(1, seed=1, by="riffle", of=range(10))
        array([[3, 4, 5, 6, 0, 1, 7, 8, 2, 9]], dtype=uint8)
    """
    seed, indices, steps, out = shuffle_arguments(shoes, decks, seed, start, by, of)
    if steps is None and of is None:
        dealer = ShoeSource(_usual(out.shape[1] // DECK), seed).dealer(whole_shoe=True)
        for part in _parts(len(out), _SHOES_A_CALL):
            core.shuffle(dealer, index_array(indices[part]), out[part])
    else:
        for part in _parts(len(out), _PACKS_A_CALL):
            shuffle_in_place(out[part], steps, seed, index_array(indices[part]))
    return out


def _parts(rows: int, size: int) -> Iterator[slice]:
    return (slice(row, row + size) for row in range(0, rows, size))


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
        shoes: Rows of card bytes, from `shuffle` or stacked as you like. A row is as long as the
            procedure's shoe; for a continuous shuffler, it has six cards for each round.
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
    shoes: Whole, decks: int, seed: int, start: Whole, by: str | None, of: ArrayLike | None
) -> tuple[int, range, str | None, Bytes]:
    """The seed, the shoe indices, the steps, and an array for the shoes.

    With `by` or `of`, each row of the array already holds its starting order.
    """
    seed, indices, decks = check_seed(seed), check_range(start, shoes), check_decks(decks)
    steps = check_shuffle("by", by)
    packs = None if of is None else _packs(of, len(indices))
    width = DECK * decks if packs is None else packs.shape[1]
    require_memory(f"shoes={len(indices)}", len(indices) * width)
    out = np.empty((len(indices), width), np.uint8)
    if packs is not None or steps is not None:
        out[:] = starting_order(decks, steps) if packs is None else packs
    return seed, indices, steps, out


def _packs(given: Any, shoes: int) -> Bytes:
    """The rows of `of`: one for all the shoes, or one for each."""
    listed = isinstance(given, Sequence) or np.ndim(given) == 1
    if isinstance(given, str) or (listed and isinstance(next(iter(given), 0), str | Card)):
        given = parse_cards(given)
        if vague := [card for card in given if card >= DECK]:
            raise ValueError(f"of needs whole cards, such as 9c, but {vague[0]} has no suit")
    is_one_row = listed and not isinstance(next(iter(given), 0), Iterable)
    rows = integer_rows("of", [given] if is_one_row else given, DECK)
    if not 2 <= rows.shape[1] <= MAX_CARDS:
        raise ValueError(f"of has rows of {counted(rows.shape[1], 'card')}; use 2 to {MAX_CARDS:,}")
    if len(rows) not in (1, shoes):
        raise ValueError(
            f"of has {len(rows):,} rows, for shoes={shoes}; give one row for all, or a row for each"
        )
    return card_bytes("of", rows, gaps=False)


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
    size = row_size(procedure)
    rows = integer_rows("shoes", shoes, size)
    if rows.shape[1] != size:
        usual = size == DECK * procedure.decks
        raise ValueError(
            f"a shoe of {rows.shape[1]} cards is too {'short' if rows.shape[1] < size else 'long'} "
            f"for a procedure with {f'decks={procedure.decks}' if usual else procedure}, "
            f"which takes {size}"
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
