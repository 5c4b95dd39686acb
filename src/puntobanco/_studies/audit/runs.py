"""Finding runs of cards that were dealt before, and runs that are still in pack order.

Each run has a *surprise*: minus the log of a bound on its chance at one given place in a fair
log. The chance of a run as surprising anywhere is at most the number of places times that bound.

Repeats are found through an index of *seeds*, which are short runs of a fixed length. Of every
few consecutive seeds, only the one with the least hash is indexed (a "minimizer"). Two copies of
a long enough run choose the same seed, wherever in a round or a shoe each of them begins.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._engine.arrays import Counts, Floats, Mask
from ..._game.cards import DECK, RANKS, SUITS, UNKNOWN
from .dealt import WINNERS, Dealt, Symbols

# By the kinds of symbol: a seed's length, and the shortest repeat that the index cannot miss.
SEEDS = {DECK: (10, 20), len(RANKS): (16, 32), 10: (16, 32), WINNERS: (24, 32)}
SHORTEST_IN_ORDER = 8  # cards

Words = NDArray[np.uint64]
_Packed = NDArray[np.uint64]  # a hash or a distance in the high bits, and a position in the low
_POSITION_BITS = np.uint64(27)
_POSITION = np.uint64(2**27 - 1)
MAX_SYMBOLS = int(_POSITION)
MIXER, _HALF = np.uint64(0x9E3779B97F4A7C15), np.uint64(32)
_CHUNK = 2**15  # positions hashed at once, which fit in the cache
_SPARSER_EVERY = 500_000  # symbols: a shorter log has every seed indexed, and shows shorter runs
_REACH = 64  # symbols: how far a run is followed beyond its seeds, and how many are scored
_PROBES = 7  # the places along a run at which it is asked who bet


class Runs(NamedTuple):
    """Each array is by run."""

    starts: Counts
    lengths: Counts
    sources: Counts  # where the earlier copy starts; for a run in pack order, its own start
    surprises: Floats
    pickups: Counts  # the index in discards.PICKUPS of the earlier copy's order; 0 is as dealt

    def only(self, which: Mask | Counts) -> "Runs":
        return Runs._make(column[which] for column in self)


def repeats(dealt: Dealt) -> Runs:
    """The runs that also come earlier in the log, each paired with its latest earlier copy."""
    seed, sure = SEEDS[dealt.kinds]
    window = min(1 + len(dealt.symbols) // _SPARSER_EVERY, sure - seed + 1)
    pairs = _equal_seeds(dealt, _index(dealt.symbols, seed, window), seed)
    starts, lengths, sources = _grown(dealt, pairs, seed)
    surprises = surprises_of_repeats(dealt, starts, lengths, sources)
    return Runs(starts, lengths, sources, surprises, np.zeros_like(starts))


def matches(dealt: Dealt, later: Counts, sooner: Counts, seed: int) -> tuple[Counts, ...]:
    """The starts, lengths and sources of the runs through those pairs of seeds that are equal."""
    return _grown(dealt, np.sort(_equal_pairs(dealt, later, sooner, seed)), seed)


def _grown(dealt: Dealt, pairs: _Packed, seed: int) -> tuple[Counts, Counts, Counts]:
    """The starts, lengths and sources of the whole runs, from sorted pairs of equal seeds."""
    # Seeds that overlap, at one distance from their copies, are parts of one run.
    firsts, lasts = _stretches(np.diff(pairs) > seed, len(pairs))
    distances = (pairs[firsts] >> _POSITION_BITS).astype(np.int64)
    starts = _followed(dealt, _positions(pairs[firsts]) - 1, distances, -1) + 1
    ends = _followed(dealt, _positions(pairs[lasts]) + seed, distances, 1)
    firsts, lasts = _stretches((np.diff(distances) != 0) | (starts[1:] > ends[:-1]), len(starts))
    return starts[firsts], ends[lasts] - starts[firsts], (starts - distances)[firsts]


def surprises_of_repeats(dealt: Dealt, starts: Counts, lengths: Counts, sources: Counts) -> Floats:
    # Within one shoe, each card of the run takes two cards out of it: itself and its copy.
    within = (dealt.shoe_at(starts) == dealt.shoe_at(sources)).astype(np.int64)
    return _summed(
        dealt, starts, lengths, dealt.shares, lambda runs, step: step + within[runs] * (step + 1)
    )


def relisted(dealt: Dealt, runs: Runs) -> Mask:
    """The repeats that are only the same rounds, listed again for another patron or bet.

    Such rounds have the same table, shoe name and number, or lack them alike. Where shoes have no
    names, that is weak evidence, so the patron or bet must differ all along the run.
    """
    if dealt.bettors is None:
        return np.zeros(len(runs.starts), np.bool_)
    shoes, earlier = (dealt.shoes[dealt.shoe_at(at), :2] for at in (runs.starts, runs.sources))
    other_bettor, same_bettor = np.zeros((2, len(shoes)), np.bool_)
    for probe in range(1, _PROBES + 1):
        along = runs.lengths * probe // (_PROBES + 1)
        rounds = np.array([dealt.round_at(at + along) for at in (runs.starts, runs.sources)])
        starts, bettors = dealt.round_starts[rounds], dealt.bettors[rounds]
        numbers = np.maximum(dealt.numbers[rounds], UNKNOWN)
        alike = (starts[0] - starts[1] == runs.starts - runs.sources) & (numbers[0] == numbers[1])
        other_bettor |= alike & (bettors[0] != bettors[1])
        same_bettor |= alike & (bettors[0] == bettors[1])
    is_named = shoes[:, 1] != 0
    return np.asarray((shoes == earlier).all(axis=1) & other_bettor & (is_named | ~same_bettor))


def in_pack_order(dealt: Dealt) -> Runs:
    """The runs in which each card has the rank of the card before it, or a neighbouring rank.

    Kings and aces are neighbours. So this covers packs sorted by suit or by rank, up or down.
    """
    kinds, symbols = dealt.kinds, dealt.symbols
    ranks = np.arange(kinds) // (len(SUITS) if kinds == DECK else 1)
    follows = np.zeros((256, 256), np.bool_)  # by two symbols; nothing follows a separator
    follows[:kinds, :kinds] = (ranks[:, None] - ranks + 1) % (ranks[-1] + 1) <= 2
    # Each two neighbouring symbols, read as one 16-bit number.
    twos = np.ndarray(len(symbols) - 1, np.uint16, symbols, strides=(1,))
    steps = np.concatenate(
        [follows.ravel().take(twos[at : at + _CHUNK]) for at in range(0, len(twos), _CHUNK)]
    )
    needed = SHORTEST_IN_ORDER - 1
    long = steps[: len(steps) - needed + 1].copy()
    for ahead in range(1, needed):
        long &= steps[ahead : ahead + len(long)]
    edges = np.flatnonzero(np.diff(long, prepend=False, append=False))
    starts, lengths = edges[::2], edges[1::2] - edges[::2] + needed
    shares = follows[:kinds, :kinds] @ dealt.shares
    surprises = _summed(dealt, starts, lengths - 1, shares, lambda _, step: np.array(step + 1))
    return Runs(starts, lengths, starts, surprises, np.zeros_like(starts))


def _summed(
    dealt: Dealt,
    starts: Counts,
    lengths: Counts,
    shares: Floats,
    seen: Callable[[Counts, int], Counts],
) -> Floats:
    """Each run's surprise, from `shares` by symbol and the cards `seen` by run and step."""
    surprises, runs = np.zeros(len(starts)), np.arange(len(starts))
    for step in range(_REACH):
        runs = runs[lengths[runs] > step]
        if not len(runs):
            break
        surprises[runs] += dealt.surprise(
            shares[dealt.symbols[starts[runs] + step]], seen(runs, step)
        )
    return surprises


def _positions(packed: _Packed) -> Counts:
    return (packed & _POSITION).view(np.int64)


def _stretches(breaks: Mask, count: int) -> tuple[Counts, Counts]:
    """The first and last index of each stretch of `count` items, given the breaks between them."""
    (lasts,) = np.nonzero(breaks)
    if not count:
        return lasts, lasts
    return np.append(0, lasts + 1), np.append(lasts, count - 1)


def words_of(symbols: Symbols) -> Words:
    """Each eight neighbouring symbols, read as one 64-bit number."""
    return np.ndarray(len(symbols) - 7, "<u8", symbols, strides=(1,))


def _index(symbols: Symbols, seed: int, window: int) -> _Packed:
    """The hash and position of the least of every `window` consecutive seeds, sorted."""
    words = words_of(symbols)
    seeds, chosen, latest = len(symbols) - seed + 1, [], -1
    for at in range(0, seeds - window + 1, _CHUNK):
        end = min(at + _CHUNK + window - 1, seeds)
        hashes = np.zeros(end - at, np.uint64)
        for offset in (*range(0, seed - 8, 8), seed - 8):
            hashes ^= hashes >> _HALF
            hashes += words[at + offset : end + offset]
            hashes *= MIXER
        least, covered = hashes & ~_POSITION | np.arange(at, end, dtype=np.uint64), 1
        while covered < window:
            shift = min(covered, window - covered)
            least, covered = np.minimum(least[:-shift], least[shift:]), covered + shift
        is_new = np.append(int(least[0] & _POSITION) != latest, least[1:] != least[:-1])
        latest, least = int(least[-1] & _POSITION), least.compress(is_new)
        # Where a few cards come round and round, two of their seeds are enough.
        hashes = least >> _POSITION_BITS
        is_needed = np.ones(len(least), np.bool_)
        is_needed[2:] = (hashes[2:] != hashes[1:-1]) | (hashes[2:] != hashes[:-2])
        chosen.append(least.compress(is_needed))
    index = np.concatenate(chosen)
    index.sort()
    return index


def _equal_seeds(dealt: Dealt, index: _Packed, seed: int) -> _Packed:
    """For each indexed seed that came before, the distance back and its position, sorted."""
    found = [index[:0]]
    for at in range(0, len(index), _CHUNK):
        some = index[at : at + _CHUNK + 1]
        (alike,) = np.nonzero(some[1:] ^ some[:-1] <= _POSITION)
        later, sooner = _positions(some[alike + 1]), _positions(some[alike])
        found.append(_equal_pairs(dealt, later, sooner, seed))
    pairs = np.concatenate(found)
    pairs.sort()
    return pairs


def _equal_pairs(dealt: Dealt, later: Counts, sooner: Counts, seed: int) -> _Packed:
    equal = np.ones(len(later), np.bool_)
    for step in range(seed):
        equal &= _match(dealt, later + step, sooner + step)
    return ((later - sooner << int(_POSITION_BITS)) + later)[equal].view(np.uint64)


def _match(dealt: Dealt, later: Counts, sooner: Counts) -> Mask:
    symbols = dealt.symbols[later]
    return np.asarray((symbols == dealt.symbols[sooner]) & (symbols != dealt.kinds))


def _followed(dealt: Dealt, positions: Counts, distances: Counts, step: int) -> Counts:
    """Each position, moved by `step` for as long as it matches the symbol at its distance back."""
    moving = np.arange(len(positions))
    for _ in range(_REACH):
        moving = moving[_match(dealt, positions[moving], positions[moving] - distances[moving])]
        if not len(moving):
            break
        positions[moving] += step
    return positions
