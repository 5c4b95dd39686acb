"""Shoe stream 1: a shoe as a pure function of its seed, its index and its procedure."""

import itertools
import secrets
import struct
from collections.abc import Iterator, Sequence

from .._support.checks import whole
from .cards import CARDS
from .procedure import LONGEST_ROUND, Procedure, most_rounds, new_decks
from .round import deal_round
from .shuffles import number_below, shuffled_by_hand

STREAM = 1
SHOES_A_SEED = 2**64
SHOES_A_SESSION = 2**32  # session s plays shoes s * 2^32, s * 2^32 + 1, ...
MAX_SESSIONS = SHOES_A_SEED // SHOES_A_SESSION

_WORD = 2**32
_COLUMNS_THEN_DIAGONALS = (
    *((0, 4, 8, 12), (1, 5, 9, 13), (2, 6, 10, 14), (3, 7, 11, 15)),
    *((0, 5, 10, 15), (1, 6, 11, 12), (2, 7, 8, 13), (3, 4, 9, 14)),
)


def check_seed(seed: object) -> int:
    return whole("seed", seed, 0, 2**256 - 1)


def seed_or_new(seed: object) -> int:
    """The seed given, or 128 fresh bits for None."""
    return secrets.randbits(128) if seed is None else check_seed(seed)


def check_range(start: object, shoes: object, least: int = 0) -> range:
    """The shoe indices from `start` on."""
    first = whole("start", start, 0, SHOES_A_SEED - 1)
    count = whole("shoes", shoes, least, 2**63 - 1)
    if first + count > SHOES_A_SEED:
        raise ValueError(f"start={first} with {count} shoes runs past the last index, 2^64 - 1")
    return range(first, first + count)


def between_edges(indices: range, size: int) -> Iterator[range]:
    """The indices in parts, cut at the multiples of `size`."""
    for edge in range(indices.start // size * size, indices.stop if indices else 0, size):
        yield range(max(edge, indices.start), min(edge + size, indices.stop))


def key(seed: int) -> bytes:
    return seed.to_bytes(32, "little")


def words(seed: int, index: int, first_block: int = 0) -> Iterator[int]:
    """The ChaCha8 keystream, with the seed as its key and the shoe index as its nonce."""
    for block in itertools.count(first_block):
        state = struct.unpack(
            "<16I", b"expand 32-byte k" + key(seed) + struct.pack("<QQ", block, index)
        )
        x = list(state)
        for a, b, c, d in _COLUMNS_THEN_DIAGONALS * 4:
            for p, q, r, bits in ((a, b, d, 16), (c, d, b, 12), (a, b, d, 8), (c, d, b, 7)):
                x[p] = (x[p] + x[q]) % _WORD
                mixed = x[r] ^ x[p]
                x[r] = (mixed << bits | mixed >> (32 - bits)) % _WORD
        yield from ((after + before) % _WORD for after, before in zip(x, state, strict=True))


def _drawn(pack: Sequence[int], stream: Iterator[int]) -> Iterator[int]:
    """The ideal shuffle: the cards of the pack in a random order, two for each word."""
    pool = list(pack)
    while len(pool) > 1:
        i, j = divmod(number_below(len(pool) * (len(pool) - 1), stream), len(pool) - 1)
        yield from (pool.pop(i), pool.pop(j))
    yield from pool  # the last card of an odd pool


def shuffled(seed: int, index: int, pack: Sequence[int], steps: str | None = None) -> list[int]:
    """The pack's card bytes in the order dealt, after these steps or else the ideal shuffle."""
    stream = words(seed, index)
    return list(_drawn(pack, stream)) if steps is None else shuffled_by_hand(pack, steps, stream)


def starting_order(decks: int, steps: str | None, remove: str = "") -> Sequence[int]:
    """New decks for a shuffle by hand. For the ideal shuffle, the same cards in ascending order."""
    pack = new_decks(decks, remove)
    return sorted(pack) if steps is None else pack


def shoe_of(procedure: Procedure, seed: int, index: int) -> list[int]:
    """The card bytes of one of the procedure's shoes, in the order dealt."""
    pack = starting_order(procedure.decks, procedure.shuffle, procedure.remove)
    if not procedure.continuous:
        return shuffled(seed, index, pack, procedure.shuffle)
    shoe: list[int] = []
    stream = words(seed, index)
    for _ in range(most_rounds(procedure)):
        six = list(itertools.islice(_drawn(pack, stream), LONGEST_ROUND))
        shoe += six[: deal_round([CARDS[card] for card in six]).size]
    return shoe
