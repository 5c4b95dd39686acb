"""Finding the order of one shoe in the next, as too few riffles leave it.

A riffle spreads neighbouring cards apart, but keeps their order: after m riffles they are about
2^m places apart. So for each two neighbours of a shoe, we count how often the next shoe has those
two cards within WINDOW places, in the same order and in reverse.

The earlier shoe is taken in blocks. In a fair shoe each block is as likely backwards as forwards,
and turning it round changes the sign of its *lead*, the count in order less the count in reverse.
So for any rate r, the product of exp(r * lead) / cosh(r * lead) over blocks is a martingale of
mean 1, whatever cards the shoes hold. By Ville's inequality it ever reaches x with a chance of at
most 1 / x. The p-value allows for each rate tried, and for each shoe at which a stretch may end.
"""

import math
from typing import NamedTuple

import numpy as np

from ..._core.neighbours import count_neighbours
from ..._engine.arrays import Counts, Floats, Mask
from ..._game.cards import DECK
from ..._game.procedure import MAX_DECKS
from .dealt import Dealt

WINDOW = 16  # places
_BLOCK = 8  # cards
_RATES = np.array([0.1, 0.3, 0.9], np.float32)  # per standard deviation of a block's lead, roughly
_CARDS_AT_ONCE = 2**15


class KeptOrder(NamedTuple):
    """The figures are for the whole log, but for those of the stretch."""

    share: float  # of the neighbours that came again, those in the same order
    standard_error: float
    p_value: float
    stretch: tuple[int, int]  # the first and last shoe of the most telling stretch at one table
    in_order: int  # in that stretch
    in_reverse: int


def kept_order(dealt: Dealt, usable: Mask) -> KeptOrder | None:
    """Compare each `usable` shoe with the one before it at its table; None if there is no pair."""
    lengths = np.diff(dealt.shoe_starts) - 1
    (shoes,) = np.nonzero(usable & (lengths >= _BLOCK) & (lengths <= MAX_DECKS * DECK))
    shoes = shoes[np.argsort(dealt.shoes[shoes, 0], kind="stable")]
    paired = dealt.shoes[shoes[1:], 0] == dealt.shoes[shoes[:-1], 0]
    if not paired.any():
        return None
    step = max(_CARDS_AT_ONCE // int(lengths[shoes].mean()), 1)
    parts = [_compared(dealt, shoes[at : at + step + 1]) for at in range(0, len(paired), step)]
    figures = np.concatenate(parts, axis=1) * paired
    (in_order, in_reverse, squares), evidence = figures[:3], figures[3:]
    total = float(in_order.sum() + in_reverse.sum())
    if not total:
        return None

    best, first, end = 0.0, 0, 0
    edges = np.flatnonzero(np.diff(paired, prepend=False, append=False)).tolist()
    for begin, stop in zip(edges[::2], edges[1::2], strict=True):
        sums = np.cumsum(np.pad(evidence[:, begin:stop], ((0, 0), (1, 0))), axis=1)
        gains = sums - np.minimum.accumulate(sums, axis=1)
        rate, last = divmod(int(gains.argmax()), gains.shape[1])
        if gains[rate, last] > best:
            best = float(gains[rate, last])
            first, end = begin + int(sums[rate, :last].argmin()), begin + last
    return KeptOrder(
        share=float(in_order.sum()) / total,
        standard_error=math.sqrt(squares.sum()) / (2 * total),
        p_value=min(int(paired.sum()) * len(_RATES) * math.exp(-best), 1),
        stretch=(int(shoes[first]), int(shoes[end])),
        in_order=int(in_order[first:end].sum()),
        in_reverse=int(in_reverse[first:end].sum()),
    )


def _compared(dealt: Dealt, shoes: Counts) -> Floats:
    """[figure, pair of consecutive `shoes`].

    The figures are the counts in order and in reverse, the sum of the blocks' squared leads, and
    then the log of the martingale's factor at each rate.
    """
    starts, ends = dealt.shoe_starts[shoes], dealt.shoe_starts[shoes + 1] - 1
    width = -(-int((ends - starts).max()) // _BLOCK) * _BLOCK
    # A row a shoe, filled out with the separator.
    positions = np.minimum(starts[:, None] + np.arange(width + WINDOW), ends[:, None])
    cards = dealt.symbols.take(positions)
    in_order, in_reverse = counts = np.empty((2, len(shoes) - 1, width // _BLOCK), np.int64)
    count_neighbours(cards, WINDOW, _BLOCK, in_order, in_reverse)
    counts *= cards[:-1, _BLOCK - 1 : width : _BLOCK] != dealt.kinds  # only whole blocks count
    leads = (in_order - in_reverse).astype(np.float32)

    # The scale may depend on the later shoe, but not on the block that it scales.
    mean_near = WINDOW * (ends - starts)[1:, None] * float(np.square(dealt.shares).sum()) ** 2
    scaled = _RATES[:, None, None] * leads / np.sqrt(2 * (_BLOCK - 1) * mean_near)
    # log(exp(x) / cosh(x)), in a form that cannot overflow, and is quicker than np.logaddexp.
    evidence = math.log(2) + np.minimum(2 * scaled, 0) - np.log(1 + np.exp(-2 * abs(scaled)))
    return np.vstack([in_order.sum(1), in_reverse.sum(1), np.square(leads).sum(1), evidence.sum(2)])
