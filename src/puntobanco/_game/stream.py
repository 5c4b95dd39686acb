"""Shoe stream 1: a shoe as a pure function of (seed, shoe index, decks)."""

import itertools
import secrets
import struct
from collections.abc import Iterator

from .._support.checks import whole
from .cards import DECK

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


def words(seed: int, index: int) -> Iterator[int]:
    """The ChaCha8 keystream, with the seed as its key and the shoe index as its nonce."""
    for block in itertools.count():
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


def shuffled(seed: int, index: int, decks: int) -> list[int]:
    """The card bytes of one shoe, in the order dealt."""
    pool = sorted(list(range(DECK)) * decks)
    shoe: list[int] = []
    stream = words(seed, index)
    while pool:
        span = len(pool) * (len(pool) - 1)
        pair, remainder = divmod(next(stream) * span, _WORD)
        if remainder >= _WORD % span:  # otherwise some pairs would be likelier than others
            i, j = divmod(pair, len(pool) - 1)
            shoe += pool.pop(i), pool.pop(j)
    return shoe
