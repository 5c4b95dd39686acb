"""The law of a sum of independent rounds, with far tails that keep their digits.

Amounts lie on a lattice, so the law of n rounds is an n-th power under the Fourier transform. A
transform is right only to about 1e-16 of its peak. So a tail is read from the law tilted until its
mean is there, and the tilt is then divided out.
"""

import contextlib
import math
from collections.abc import Mapping
from fractions import Fraction
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ..._game.money import common_scale
from ..._support.lazy import cached_property
from ..arrays import Counts, Floats

MOST_POINTS = 2**22
_NEGLIGIBLE = 46  # a chance of e to the minus this, 1e-20, is taken for none
_WITHOUT_TILT = 1e-4  # a tail as large as this has digits enough
_MOST_NOISE = 1.5e-5  # of variance added by a coarse lattice: 0.05% of a tail at 1e-15
_Z_95, _UNSEEN = NormalDist().inv_cdf(0.975), 1e-5  # the second is a tenth of a printed digit


class TooFineError(ValueError):
    """No lattice of MOST_POINTS is fine enough."""


class Lattice(NamedTuple):
    """One round: it wins origin + step * places[k], with chances[k]."""

    origin: Fraction
    step: Fraction
    places: Counts
    chances: Floats


def finest_step(amounts: list[Fraction]) -> Fraction:
    """The largest amount of which each is a whole number; 1 if all are 0."""
    scale = common_scale(amounts)
    return Fraction(math.gcd(*(int(amount * scale) for amount in amounts)) or scale, scale)


def on_lattice(law: Mapping[Fraction, Fraction], origin: Fraction, step: Fraction) -> Lattice:
    """An amount between two points is shared between them, so that the mean is kept."""
    shares: dict[int, Fraction] = {}
    for amount, chance in law.items():
        below, part = divmod((amount - origin) / step, 1)
        for place, share in ((below, 1 - part), (below + 1, part)):
            if share:
                shares[place] = shares.get(place, Fraction()) + chance * share
    return Lattice(origin, step, np.array(list(shares)), np.array(list(shares.values()), float))


def _tilted(places: Floats, chances: Floats, tilt: float) -> tuple[Floats, float]:
    """The chances times e^(tilt * place), scaled to add up to 1; and the log of their sum."""
    logs = np.log(chances) + tilt * places
    weights = np.exp(logs - logs.max())
    return weights / weights.sum(), float(logs.max() + np.log(weights.sum()))


def _reach(places: Floats, chances: Floats, rounds: int) -> tuple[float, float]:
    """What the sum stays between, by Chernoff's bound at the best of many tilts."""
    mean = float(places @ chances)
    tilts = np.geomspace(1e-7, 1e4, 120)[:, None] / max(float(np.ptp(places)), 1e-300)
    ends = []
    for side in (-1, 1):
        gaps = side * (places - mean)
        logs = np.logaddexp.reduce(np.log(np.maximum(chances, 1e-300)) + tilts * gaps, axis=1)
        bound = float(((rounds * logs + _NEGLIGIBLE) / tilts[:, 0]).min())
        ends.append(rounds * mean + side * min(bound, rounds * float(gaps.max())))
    return ends[0], ends[1]


def _tail(law: tuple[Fraction, Fraction, Floats], amount: Fraction, strictly: bool) -> float:
    least, step, chances = law
    place = (amount - least) / step
    first = math.floor(place) + 1 if strictly else math.ceil(place)
    return float(np.clip(chances[min(max(first, 0), len(chances)) :].sum(), 0, 1))


class Law:
    """The sum of `rounds` rounds, each of which wins each amount in `one` with its chance.

    `error` is 0, unless the amounts' own lattice is too fine for MOST_POINTS. A coarser one is then
    used, and every sum is within `error` of the true one, but for a chance of 1e-20.
    """

    def __init__(self, one: Mapping[Fraction, Fraction], rounds: int) -> None:
        self._one, self.rounds = {amount: p for amount, p in one.items() if p}, rounds
        mean = sum((amount * p for amount, p in self._one.items()), Fraction())
        variance = sum((amount - mean) ** 2 * p for amount, p in self._one.items())
        self.mean, self.sd = rounds * mean, math.sqrt(rounds * variance)
        self._amounts = np.array(list(self._one), float)
        self._chances = np.array(list(self._one.values()), float)
        self.error = 0.0

    def _law(self, tilt: float) -> tuple[Fraction, Fraction, Floats]:
        """As `body`, but right from the mean that `tilt` gives, upwards."""
        origin, chances = min(self._one), _tilted(self._amounts, self._chances, tilt)[0]
        step = finest_step([amount - origin for amount in self._one])
        low, high = _reach(self._amounts, chances, self.rounds)
        if (high - low) / step > MOST_POINTS - 4:
            step = self._coarse_step(1.05 * (high - low) / MOST_POINTS)
        lattice = on_lattice(self._one, origin, step)
        places, a_place = lattice.places.astype(float), tilt * float(step)
        chances, log_sum = _tilted(places, lattice.chances, a_place)
        low, high = _reach(places, chances, self.rounds)
        first, count = max(math.floor(low), 0), math.ceil(high) - max(math.floor(low), 0) + 1
        count = min(count, self.rounds * int(lattice.places.max()) - first + 1)

        size = 1 << count.bit_length()  # whatever wraps round this is negligible
        spectrum = np.fft.rfft(np.bincount(lattice.places % size, chances, size))
        matters = np.abs(spectrum) > math.exp(-_NEGLIGIBLE / self.rounds)
        spectrum[matters], spectrum[~matters] = spectrum[matters] ** self.rounds, 0
        found = np.roll(np.fft.irfft(spectrum, size), -first)[:count]
        if tilt:
            logs = self.rounds * log_sum - a_place * (first + np.arange(count))
            found *= np.exp(np.minimum(logs, 0))
        return self.rounds * origin + first * step, step, found

    def _coarse_step(self, step: float) -> Fraction:
        if self.rounds * step**2 / 4 > _MOST_NOISE * self.sd**2:
            raise TooFineError(
                f"the law of {self.rounds:,} rounds of these stakes needs over "
                f"{MOST_POINTS:,} points; use rounder stakes, or fewer rounds"
            )
        by_hoeffding = math.sqrt(self.rounds * (_NEGLIGIBLE + math.log(2)) / 2)
        self.error = max(self.error, step * min(self.rounds, by_hoeffding))
        return Fraction(step)

    @cached_property
    def body(self) -> tuple[Fraction, Fraction, Floats]:
        """The least amount that matters, the step, and the chance of each amount from there."""
        return self._law(0)

    def at_least(self, amount: Fraction, *, strictly: bool = False) -> float:
        """The chance of that much or more; `strictly`, of more."""
        best, worst = self.rounds * max(self._one), self.rounds * min(self._one)
        if amount > best or (strictly and amount == best):
            return 0.0
        if amount < worst or (not strictly and amount == worst):
            return 1.0
        if amount == best:
            return float(self._chances[self._amounts.argmax()] ** self.rounds)
        chance = _tail(self.body, amount, strictly)
        if chance < _WITHOUT_TILT and amount > self.mean:
            chance = _tail(self._law(self._tilt_to(amount)), amount, strictly)
        return chance

    def _tilt_to(self, amount: Fraction) -> float:
        def short(tilt: float) -> bool:
            mean = self._amounts @ _tilted(self._amounts, self._chances, tilt)[0]
            return bool(mean < amount / self.rounds)

        low, high = 0.0, 1e-3 / self.sd
        for _ in range(60):
            low, high = (high, 2 * high) if short(high) else (low, high)
        for _ in range(30):
            middle = (low + high) / 2
            low, high = (middle, high) if short(middle) else (low, middle)
        return low

    def quantiles(self, shares: list[float]) -> list[Fraction]:
        """For each share, the least amount that the sum is at or under with that chance."""
        least, step, chances = self.body
        below = np.maximum.accumulate(np.cumsum(chances))
        places = np.minimum(np.searchsorted(below, np.subtract(shares, 1e-12)), len(below) - 1)
        return [least + step * place for place in places.tolist()]

    def mean_loss(self) -> float:
        """The mean of max(loss, 0)."""
        least, step, chances = self.body
        losing = chances[: max(math.ceil(-least / step), 0)]
        return max(float(losing @ -(float(least) + float(step) * np.arange(len(losing)))), 0.0)


def band(one: Mapping[Fraction, Fraction], rounds: int) -> tuple[float, float]:
    """The 2.5% and 97.5% points of the return to player over so many rounds of a unit."""
    law = Law(one, rounds)
    mean, half = float(law.mean / rounds), _Z_95 * law.sd / rounds
    if not half:
        return 1 + mean, 1 + mean
    # The normal curve is out by the first term of Cornish and Fisher's series, and by up to a step.
    third = sum((float(amount) - mean) ** 3 * float(chance) for amount, chance in one.items())
    skew = abs(third) * rounds / law.sd**2 * (_Z_95**2 - 1) / 6
    if (skew + finest_step([amount - min(one) for amount in one])) / rounds > _UNSEEN:
        with contextlib.suppress(TooFineError):
            low, high = law.quantiles([0.025, 0.975])
            return float(1 + low / rounds), float(1 + high / rounds)
    return 1 + max(mean - half, float(min(one))), 1 + mean + half
