"""Whether a card's place in a raw shoe depends on the card, as it does after a biased shuffle.

A chi-square of card by place sees any large bias. But in eight decks, what a faulty algorithm does
to one card is diluted by its seven twins, and spread over 21,632 cells. Such a fault ties a card to
the place where it began, so two more tests look there, for each usual order of a new deck.
"""

import functools
import itertools
import math
from collections.abc import Iterator

import numpy as np

from ..._engine.arrays import Counts, Floats
from ..._game.cards import CARDS, DECK, RANKS, SUITS, ZERO_POINTS, spell
from ..._game.composition import KINDS, kind_of
from . import p_values
from .batch import Uncorrected

_FEWEST_EXPECTED = 10  # in any cell of the chi-square
_FEWEST_DECKS = 50  # in all the shoes, for the tests against the order of a new deck


def place_tests(counts: Counts) -> Iterator[Uncorrected]:
    """`counts` is [place, kind], of shoes that all have exactly their cards."""
    yield from _chi_square(counts)
    if counts.sum() < _FEWEST_DECKS * DECK:
        return
    ahead = (np.arange(DECK)[None, :] - np.arange(DECK)[:, None]) % DECK  # [place, starting place]
    # Sattolo's algorithm leaves no card where it began.
    yield _against_new_decks(
        counts,
        ahead == 0,
        "cards in their pack place",
        "{observed:.2%} of the cards lie where new decks in the order {order} would have them, "
        "and chance gives {expected:.2%}; a shuffle that must move every card leaves too few",
    )
    # A swap with any position leaves a card just ahead of where it began more often than just
    # behind, or the reverse if it runs from the back, and the excess fades with distance.
    yield _against_new_decks(
        counts,
        np.where(ahead == 0, DECK / 2, ahead),
        "distance from pack place",
        "cards lie {observed:.2f} places ahead of where new decks in the order {order} would next "
        "have them, and chance gives {expected:.2f}; a swap with any position does this",
    )


def _chi_square(counts: Counts) -> Iterator[Uncorrected]:
    places, kinds = counts.shape
    expected = counts.mean(axis=0)
    if expected.min() < _FEWEST_EXPECTED:
        return
    gaps = (counts - expected) / np.sqrt(expected)
    # A shoe has a fixed number of each card, which stretches Pearson's sum by this factor.
    statistic = float(np.square(gaps).sum()) * (places - 1) / places
    freedom = (places - 1) * (kinds - 1)
    place, kind = np.unravel_index(np.abs(gaps).argmax(), gaps.shape)
    card = "a ten or a face" if KINDS[kinds][kind] == ZERO_POINTS else KINDS[kinds][kind]
    detail = (
        f"cards favour some places; most of all, card {place + 1} of the shoe is {card} in "
        f"{counts[place, kind]:,} of {counts[0].sum():,} shoes, and chance gives "
        f"{expected[kind]:,.0f}"
    )
    p = p_values.chi_square(statistic, freedom)
    yield Uncorrected("chi-square of card by place", statistic, freedom, None, p, detail)


@functools.cache
def _new_decks() -> Counts:
    """[order, place]: the card bytes of a deck as programs and makers lay it out, from either end.

    It goes suit by suit or rank by rank, with the suits in any order and the ace low or high. A
    maker's deck has its last two suits from king to ace.
    """
    ace_low = np.arange(len(RANKS))
    decks = []
    for suits in itertools.permutations(range(len(SUITS))):
        for ranks in (ace_low, np.roll(ace_low, -1)):
            by_rank = len(SUITS) * ranks[:, None] + np.array(suits)
            decks += [by_rank.ravel(), by_rank.T.ravel()]
        by_suit = len(SUITS) * ace_low + np.array(suits)[:, None]
        decks.append(np.append(by_suit[:2], by_suit[2:, ::-1]))
    return np.vstack([decks, np.fliplr(decks)])


def _against_new_decks(counts: Counts, scores: Floats, name: str, wording: str) -> Uncorrected:
    """The cards' mean score, for the order of a new deck that takes it furthest from chance.

    `scores` is [place in a deck, starting place]. The variance is Hoeffding's, for a sum over a
    random permutation, and the p-value is corrected for the number of orders.
    """
    size, kinds = counts.shape
    by_place, cards = counts.reshape(-1, DECK, kinds).sum(axis=0), int(counts.sum())
    kind = np.array([kind_of(card, kinds) for card in CARDS[:DECK]])
    orders, expected = np.unique(kind[_new_decks()], axis=0), float(scores.mean())
    # Cards that the log cannot tell apart, such as the four nines, share their mean score.
    starts = (orders[:, :, None] == np.arange(kinds)) / np.bincount(kind)
    centred = np.einsum("ps,osk->opk", scores - expected, starts, optimize=True)
    sums = (centred * by_place).sum(axis=(1, 2))
    variances = (centred**2 @ np.bincount(kind)).mean(axis=1) / DECK * cards * size / (size - 1)
    best = int((sums**2 / variances).argmax())
    p = p_values.bernstein(sums[best], variances[best], float(np.abs(centred[best]).max()))
    observed = expected + float(sums[best]) / cards
    first = [KINDS[kinds][each] for each in orders[best]]
    order = f"{spell(first[:5])} ... {spell(first[-2:])}"
    detail = wording.format(observed=observed, expected=expected, order=order)
    error = math.sqrt(variances[best]) / cards
    return Uncorrected(name, observed, expected, error, min(float(p) * len(orders), 1), detail)
