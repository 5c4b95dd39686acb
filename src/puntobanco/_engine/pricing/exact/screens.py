"""Screens: cheap polynomials that are provably near a bet's return, for any composition.

Perfect play bets on few rounds. If a screen's value plus its bound is negative, the bet surely
favours the house, and the round need not be solved.

A bet's return is the mean of its pay over all draws of six cards, so it is a U-statistic whose
kernel is the pay, averaged over the orders of the cards. The screen of degree d is Hoeffding's
projection of that kernel on d cards, about the proportions p of a fresh shoe [1]. It is again a
mean over draws, and so a polynomial in the counts, with 55 terms for d = 2 and 715 for d = 4.

The bound on the rest is derived, not fitted:

1. A sum over six different cards is a signed sum over cards that may coincide, by Moebius
   inversion on set partitions [2]. That writes the rest as a sum of forms G_m(n, ..., n) in the
   counts n, for m = 1 to 6, over the N(N - 1)...(N - 5) ways to deal from N cards.
2. Write n = N(p + Bz), where the columns of B are orthonormal in the chi-square metric. Then
   r = |z| is the composition's distance from p. The binomial theorem turns each G_m into forms of
   degree k = 0 to m in z.
3. A form of degree k is at most r^k times the largest singular value of its tensor, laid out as a
   matrix. So the rest is at most the sum of bounds[N, k] * r^k.

[1] W. Hoeffding, "A class of statistics with asymptotically normal distribution", 1948;
    R. Serfling, "Approximation Theorems of Mathematical Statistics", 1980, chapter 5.
[2] G.-C. Rota, "On the foundations of combinatorial theory I", 1964.
"""

import functools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...._game.cards import DECK
from ...._game.composition import merged
from ...arrays import Counts, Floats
from ..tables.tabulate import TabulatedBet
from .polynomial import monomial_of_sequence
from .solver import solver_terms

_FRESH = np.array(merged([1] * DECK, 10)) / DECK

# Each pattern of coinciding cards, with its Moebius weight times the partitions that have it.
_COINCIDING = {
    "abcdef": 1,
    "aabcde": -15,
    "aaabcd": 40,
    "aabbcd": 45,
    "aaaabc": -90,
    "aaabbc": -120,
    "aabbcc": -15,
    "aaaaab": 144,
    "aaaabb": 90,
    "aaabbb": 40,
    "aaaaaa": -120,
}


class Screen(NamedTuple):
    """The kernels' pb_screen."""

    coefficients: NDArray[np.float32]  # by multiset of point values, in dictionary order
    bounds: NDArray[np.float32]  # by [cards left, power of the distance]


@functools.lru_cache(maxsize=16)
def screens(bet: TabulatedBet, decks: int) -> tuple[Screen, Screen]:
    """Of degree 2 and of degree 4, for a bet on point values."""
    monomial = monomial_of_sequence()
    kernel = (solver_terms(bet) / np.bincount(monomial.ravel()) / bet.scale)[monomial]
    return _screen(kernel, 2, DECK * decks), _screen(kernel, 4, DECK * decks)


def _screen(kernel: Floats, degree: int, cards: int) -> Screen:
    centred = np.eye(10) - _FRESH[:, None]
    projection = np.zeros((10,) * degree)
    for k in range(degree + 1):
        projection += math.comb(6, k) * _widened(_on_each_axis(_mean(kernel, k), centred), degree)
    bounds = _bounds(kernel - _symmetric(_widened(projection, 6)), cards)

    # The kernels work in single precision. A term goes through fewer than 64 roundings, and the
    # terms are a mean of `projection`. The exact value, in doubles, is far nearer than 1e-9.
    bounds *= 1.0001
    bounds[:, 0] += 64 * 2.0**-24 * np.abs(projection).max() + 1e-9 * np.abs(kernel).max()
    falling = np.maximum.accumulate(bounds[::-1])[::-1]  # so a row also serves for more cards
    coefficients = np.bincount(_multisets(degree), projection.ravel())
    return Screen(coefficients.astype(np.float32), np.ascontiguousarray(falling, np.float32))


def _bounds(rest: Floats, cards: int) -> Floats:
    """Steps 1 to 3 above, for a symmetric tensor with an axis for each of six cards."""
    forms: dict[int, Floats] = {}
    for pattern, weight in _COINCIDING.items():
        free = "".join(sorted(set(pattern)))
        forms[len(free)] = forms.get(len(free), 0) + weight * np.einsum(f"{pattern}->{free}", rest)
    basis = np.sqrt(_FRESH)[:, None] * np.linalg.svd(np.sqrt(_FRESH)[None])[2][1:].T
    sizes = np.arange(cards + 1.0).clip(6)
    ways = np.prod([sizes - gone for gone in range(6)], axis=0)

    parts: dict[int, list[tuple[Floats, Floats]]] = {k: [] for k in range(7)}
    for m, form in forms.items():
        form = _symmetric(form) if m < 6 else form
        for k in range(m, -1, -1):
            form = _mean(form, k)
            parts[k].append((math.comb(m, k) * sizes**m / ways, _on_each_axis(form, basis)))
    bounds = np.zeros((len(sizes), len(parts)))
    for k, terms in parts.items():
        if k < 4:  # small tensors are added first, so that they may cancel
            bounds[:, k] = _norm(np.sum([np.multiply.outer(*term) for term in terms], axis=0), k)
        else:
            bounds[:, k] = sum(weights * _norm(tensor, k) for weights, tensor in terms)
    return bounds


@functools.cache
def _multisets(places: int, values: int = 10) -> Counts:
    """For each sequence of values, the number of its multiset, in dictionary order."""
    digits = -(7 ** np.arange(values - 1, -1, -1, dtype=np.int64))
    codes = functools.reduce(np.add.outer, [digits] * places, np.zeros(1, np.int64))
    return np.unique(codes.ravel(), return_inverse=True)[1]


def _symmetric(tensor: Floats) -> Floats:
    """The mean over every order of the axes."""
    multiset = monomial_of_sequence().ravel() if tensor.ndim == 6 else _multisets(tensor.ndim)
    means: Floats = np.bincount(multiset, tensor.ravel()) / np.bincount(multiset)
    return means[multiset].reshape(tensor.shape)


def _mean(tensor: Floats, axes: int) -> Floats:
    """With all but the first `axes` averaged over a fresh shoe."""
    while tensor.ndim > axes:
        tensor = (tensor.reshape(-1, 10) @ _FRESH).reshape(tensor.shape[:-1])
    return tensor


def _on_each_axis(tensor: Floats, matrix: Floats) -> Floats:
    for _ in range(tensor.ndim):
        tensor = np.tensordot(tensor, matrix, (0, 0))
    return tensor


def _widened(tensor: Floats, axes: int) -> Floats:
    """With more axes at the end, along which it is constant."""
    return np.broadcast_to(tensor.reshape(tensor.shape + (1,) * (axes - tensor.ndim)), (10,) * axes)


def _norm(tensors: Floats, degree: int) -> Floats:
    """No less than the form on the last `degree` axes, at any vector of length 1.

    The tensors are symmetric, so equal rows of their matrix are merged, and then equal columns.
    """
    rows, columns = degree // 2, degree - degree // 2
    matrices = tensors.reshape((*tensors.shape[: tensors.ndim - degree], 9**rows, 9**columns))
    for places in rows, columns:
        _, first, copies = np.unique(_multisets(places, 9), return_index=True, return_counts=True)
        matrices = matrices[..., first, :].swapaxes(-1, -2) * np.sqrt(copies)
    squared = np.linalg.eigvalsh(matrices @ matrices.swapaxes(-1, -2))[..., -1]
    return np.asarray(np.sqrt(squared.clip(0)))
