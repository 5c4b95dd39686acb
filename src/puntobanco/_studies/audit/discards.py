"""Finding runs that come again in the order in which a dealer picked the cards up.

A dealer sweeps a round up hand by hand, and may turn it over, or the whole pile of discards. So
each stretch of a table's rounds is laid out as a *pile* in each such order. Every few places, a
pile gives a *seed* of a few cards, which is looked for among all the cards that were dealt later.
"""

import math
from dataclasses import replace

import numpy as np

from ..._engine.arrays import Counts, Mask
from ..._game.cards import DECK
from . import runs
from .dealt import NOTHING, Dealt, Symbols

_SWEEPS = {  # a round's slots, which are in the order dealt
    "as dealt": (0, 1, 2, 3, 4, 5),
    "Player's hand first": (0, 2, 4, 1, 3, 5),
    "Banker's hand first": (1, 3, 5, 0, 2, 4),
}
_TURNS = (
    "",
    ", with each round's cards reversed",
    ", with the whole pile reversed",
    ", with the last round first",
)
PICKUPS = [f"picked up {sweep}{turn}" for turn in _TURNS for sweep in _SWEEPS]
# For the first half of PICKUPS, the columns of a separator and the slots. The second half are the
# same piles, reversed.
_COLUMNS = np.array([[6, *slots[::way]] for way in (1, -1) for slots in _SWEEPS.values()])

# The other orders together get this much of the dealt order's chance of a false alarm, so that
# looking for them hardly weakens the search in the order dealt.
WEIGHT = 0.1
_SPAN = 1_000  # rounds: a run and its source that lie within so many are sure to be compared
_ROUNDS_AT_ONCE = 12_000
_HASH_BITS = 21


def with_other_pickups(dealt: Dealt, repeats: runs.Runs, usable: Mask) -> runs.Runs:
    """The `repeats` in the order dealt, and after them those in the other orders.

    Only the shoes that are `usable` are searched.
    """
    firsts = dealt.round_at(dealt.shoe_starts[:-1])
    counts = np.diff(firsts, append=len(dealt.round_starts))
    shoes = np.flatnonzero(usable)
    shoes = shoes[np.argsort(dealt.shoes[shoes, 0], kind="stable")]  # table by table
    ends = np.cumsum(counts[shoes])
    total, found = int(counts[shoes].sum()), [repeats]
    for at in range(0, total, _ROUNDS_AT_ONCE):
        some = np.arange(max(at - _SPAN, 0), min(at + _ROUNDS_AT_ONCE, total))
        shoe = np.searchsorted(ends, some, "right")
        within = some - ends[shoe] + counts[shoes[shoe]]
        found += _search(dealt, firsts[shoes[shoe]] + within, within == 0)
    every = runs.Runs._make(map(np.concatenate, zip(*found, strict=True)))
    # A run inside another is the same cards again: stretches overlap, and orders partly agree.
    order = np.lexsort((-every.lengths, every.starts))
    stops, is_new = (every.starts + every.lengths)[order], every.pickups == 0
    is_new[order] |= np.diff(np.maximum.accumulate(stops), prepend=0) > 0
    return every.only(is_new)


def _search(dealt: Dealt, rounds: Counts, begins: Mask) -> list[runs.Runs]:
    """The runs among some rounds, of which those that `begins` marks are the first of a shoe."""
    separators = np.where(np.append(True, begins[1:]), dealt.kinds, NOTHING).astype(np.uint8)
    slots = np.column_stack([dealt.symbol_of.take(dealt.slots.take(rounds, axis=0)), separators])
    end, nothing = bytes([dealt.kinds]), bytes([NOTHING])
    piles = [slots.take(at, axis=1).tobytes().translate(None, nothing) + end for at in _COLUMNS]
    piles += [pile[::-1] for pile in piles]
    # All the piles in one line, with the cards as they were dealt at its end.
    size, line = len(piles[0]), np.frombuffer(b"".join(piles[::-1]), np.uint8)
    first = len(line) - size
    # Eight cards are rare enough for a seed, but eight point values may come again by chance.
    seed = 8 if dealt.kinds == DECK else 16
    if size < 2 * seed:
        return []

    def in_pile(positions: Counts) -> tuple[Counts, Counts]:
        """Each position's pickup, and its place in that pile before any reversal of the whole."""
        pickups, places = len(piles) - 1 - positions // size, positions % size
        return pickups, np.where(pickups < len(_COLUMNS), places, size - 1 - places)

    stride = runs.SEEDS[dealt.kinds][1] - seed + 1
    wanted, offered = _hashes(line[:first], seed, stride), _hashes(line[first:], seed, 1)
    seeds = _perhaps_among(wanted, offered)
    later = _perhaps_among(offered, wanted[seeds])
    seeds = seeds[np.isin(wanted[seeds], offered[later])]
    if not len(seeds):
        return []
    # Each seed is paired with its next copy, by a key of its cards and then its place.
    _, kinds = np.unique(np.append(wanted[seeds], offered[later]), return_inverse=True)
    seeds *= stride
    keys = np.sort(kinds[len(seeds) :] * size + later)
    following = np.searchsorted(keys, kinds[: len(seeds)] * size + in_pile(seeds)[1] + 1)
    later = first + keys.take(following, mode="clip") % size
    starts, lengths, sources = runs.matches(replace(dealt, symbols=line), later, seeds, seed)

    pickups, ends = in_pile(np.array([sources, sources + lengths - 1]))
    places = np.array([starts - first, ends.min(axis=0), ends.max(axis=0)])
    round_ends = np.cumsum((slots != NOTHING).sum(axis=1))
    at = np.searchsorted(round_ends, places, "right")
    round_starts = round_ends[at] - (slots[at, :-1] != NOTHING).sum(axis=-1)
    starts, sources, _ = dealt.round_starts[rounds[at]] + places - round_starts
    surprises = runs.surprises_of_repeats(dealt, starts, lengths, sources)
    surprises -= math.log((len(PICKUPS) - 1) / WEIGHT)
    # The bound on a run's chance holds only if all its source's rounds were over before it began.
    is_later = rounds[at[0]] > rounds[at[2]]
    return [runs.Runs(starts, lengths, sources, surprises, pickups[0]).only(is_later)]


def _hashes(symbols: Symbols, seed: int, stride: int) -> runs.Words:
    """The hash of the seed at every `stride` places."""
    words = runs.words_of(symbols)
    if seed == 8:
        return words[::stride] * runs.MIXER
    return (words[:-8:stride] * runs.MIXER + words[8::stride]) * runs.MIXER


def _perhaps_among(hashes: runs.Words, others: runs.Words) -> Counts:
    """The index of each hash that is among `others`, and of a few more with the same high bits."""
    shift, is_taken = np.uint64(64 - _HASH_BITS), np.zeros(2**_HASH_BITS, np.bool_)
    is_taken[(others >> shift).view(np.int64)] = True
    return np.flatnonzero(is_taken.take((hashes >> shift).view(np.int64)))
