"""The distribution (the "law") of a sum of independent rounds, accurate even in its far tails.

Amounts lie on a lattice, so the law of n rounds is an n-th power under the Fourier transform. A
transform is right only to about 1e-16 of its peak. So a tail is read from the law tilted until its
mean is there, and the tilt is then divided out.

Awkward stakes need a coarser lattice, which smears each result over its neighbours. Their chances
come from the multinomial sum where that is quick, and otherwise from the lattice, with bounds.

Multipliers give a few awards that are vast and very rare, and that would stretch the lattice. One
such award puts a sum past any amount of interest, whatever its size, so they are capped first.
"""

import contextlib
import math
from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ...._game.money import common_scale
from ...._support.lazy import cached_property
from ...arrays import Counts, Floats
from .multinomial import at_most

MAX_POINTS = 2**22
_NEGLIGIBLE_LOG = 46  # a chance under e^-46, or 1e-20, is treated as 0
_MIN_UNTILTED_TAIL = 1e-4  # a tail as large as this has digits enough
_MAX_NOISE = 1.5e-5  # of variance added by a coarse lattice: 0.05% of a tail at 1e-15
_RELATIVE_TOLERANCE = 1e-3  # the relative error of a chance that comes without a range
_SLACK = 1e-5  # the share of a chance that its bounds allow for sums that rounding moves further
_STEPS_TRIED = 4096
_LONG_TAIL = 1000  # standard deviations of a round, from its worst result to its best
_Z_95 = NormalDist().inv_cdf(0.975)
_BAND_TOLERANCE = 1e-5  # a tenth of the last digit that a band is printed to


class TooFineError(ValueError):
    """No lattice of MAX_POINTS is fine enough."""


class Lattice(NamedTuple):
    """One round: it wins origin + step * places[k], with chances[k]."""

    origin: Fraction
    step: Fraction
    places: Counts
    chances: Floats


class Chance(NamedTuple):
    """The best figure for a chance, and bounds on the true chance."""

    value: float
    low: float
    high: float

    @property
    def range_if_inexact(self) -> tuple[float, float] | None:
        """The bounds, unless they show that `value` is right to 0.1%."""
        off = max(self.value - self.low, self.high - self.value)
        return (self.low, self.high) if off > _RELATIVE_TOLERANCE * self.low + 1e-300 else None


def finest_step(amounts: list[Fraction]) -> Fraction:
    """The greatest common divisor of the amounts, such as 0.05 for 0.95 and -1; 1 if all are 0."""
    scale = common_scale(amounts)
    return Fraction(math.gcd(*(int(amount * scale) for amount in amounts)) or scale, scale)


def capped(law: Mapping[Fraction, Fraction], cap: Fraction) -> dict[Fraction, Fraction]:
    """The law with every amount over `cap` lowered to it."""
    lowered: dict[Fraction, Fraction] = defaultdict(Fraction)
    for amount, chance in law.items():
        lowered[min(amount, cap)] += chance
    return lowered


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


def _sum_bounds(
    places: Floats, chances: Floats, rounds: int, rarity: float = _NEGLIGIBLE_LOG
) -> tuple[float, float]:
    """Bounds that the sum passes with a chance under e^-rarity: Chernoff's, at the best tilt."""
    mean = float(places @ chances)
    tilts = np.geomspace(1e-7, 1e4, 120)[:, None] / max(float(np.ptp(places)), 1e-300)
    ends = []
    for side in (-1, 1):
        gaps = side * (places - mean)
        logs = np.logaddexp.reduce(np.log(np.maximum(chances, 1e-300)) + tilts * gaps, axis=1)
        bound = float(((rounds * logs + rarity) / tilts[:, 0]).min())
        ends.append(rounds * mean + side * min(bound, rounds * float(gaps.max())))
    return ends[0], ends[1]


def _tail(law: tuple[Fraction, Fraction, Floats], amount: Fraction) -> float:
    least, step, chances = law
    first = math.ceil((amount - least) / step)
    return float(np.clip(chances[min(max(first, 0), len(chances)) :].sum(), 0, 1))


class Law:
    """The sum of `rounds` rounds, each of which wins each amount in `one` with its chance.

    `error` is 0, unless the amounts' own lattice is too fine for MAX_POINTS. A coarser one is then
    used, and every sum is within `error` of the true one, but for a chance of 1e-20.
    """

    def __init__(
        self, one: Mapping[Fraction, Fraction], rounds: int, max_noise: float = _MAX_NOISE
    ) -> None:
        self._max_noise = max_noise
        self._one_round, self.rounds = {amount: p for amount, p in one.items() if p}, rounds
        mean = sum((amount * p for amount, p in self._one_round.items()), Fraction())
        variance = sum((amount - mean) ** 2 * p for amount, p in self._one_round.items())
        self.mean, self.sd = rounds * mean, math.sqrt(rounds * variance)
        self._least, self._most = min(self._one_round), max(self._one_round)
        self._exact_step = finest_step([amount - self._least for amount in self._one_round])
        # Measured from the best, so that a float tells apart the amounts that make a far tail.
        self._amounts = np.array([amount - self._most for amount in self._one_round], float)
        self._chances = np.array(list(self._one_round.values()), float)
        self.error = 0.0

    @property
    def has_long_tail(self) -> bool:
        return self._most - self._least > _LONG_TAIL * self.sd / math.sqrt(self.rounds)

    def up_to(self, ceiling: Fraction) -> "Law":
        """A law with the same chance of each sum up to `ceiling`, and its long tail capped."""
        if not self.has_long_tail:
            return self
        # The least that the other rounds add, under any cap that spares the common results.
        common, chances = self._without_rarest(0.5)
        others = Fraction(max(_sum_bounds(common, chances, self.rounds - 1)[0], 0))
        room = max(ceiling - self.rounds * self._least - others, Fraction(float(common.max())))
        cap = self._least + (room // self._exact_step + 1) * self._exact_step
        return Law(capped(self._one_round, cap), self.rounds, self._max_noise)

    def ceiling(self, share: float) -> Fraction:
        """An amount that at least this share of sums are at or under."""
        half = (1 - share) / 2  # for the rarest results, and as much for the sum of the others
        high = _sum_bounds(*self._without_rarest(half), self.rounds, -math.log(half))[1]
        return self.rounds * self._least + Fraction(high) + self._exact_step

    def _without_rarest(self, chance: float) -> tuple[Floats, Floats]:
        """Amounts over the least, capped where all the rounds have this chance of a higher one."""
        amounts = np.array([amount - self._least for amount in self._one_round], float)
        order = np.argsort(-amounts)
        rare = np.searchsorted(self.rounds * np.cumsum(self._chances[order]), chance)
        return np.minimum(amounts, amounts[order[rare]]), self._chances

    def _width(self, tilt: float) -> float:
        chances = _tilted(self._amounts, self._chances, tilt)[0]
        low, high = _sum_bounds(self._amounts, chances, self.rounds)
        return high - low

    def _fits(self, tilt: float) -> bool:
        return self._width(tilt) / self._exact_step <= MAX_POINTS - 4

    def _law(self, tilt: float) -> tuple[Fraction, Fraction, Floats]:
        """As `body`, but accurate from the mean that `tilt` gives, upwards."""
        origin, step = self._least, self._exact_step
        if not self._fits(tilt):
            step = self._coarse_step(1.05 * self._width(tilt) / MAX_POINTS)
            self.error = max(
                self.error, float(self._rounding_bound(step, _NEGLIGIBLE_LOG + math.log(2)))
            )
        lattice = on_lattice(self._one_round, origin, step)
        places, tilt_per_step = lattice.places.astype(float), tilt * float(step)
        chances, log_sum = _tilted(places, lattice.chances, tilt_per_step)
        low, high = _sum_bounds(places, chances, self.rounds)
        first, count = max(math.floor(low), 0), math.ceil(high) - max(math.floor(low), 0) + 1
        count = min(count, self.rounds * int(lattice.places.max()) - first + 1)

        size = 1 << count.bit_length()  # whatever wraps round this is negligible
        spectrum = np.fft.rfft(np.bincount(lattice.places % size, chances, size))
        matters = np.abs(spectrum) > math.exp(-_NEGLIGIBLE_LOG / self.rounds)
        spectrum[matters], spectrum[~matters] = spectrum[matters] ** self.rounds, 0
        found = np.roll(np.fft.irfft(spectrum, size), -first)[:count]
        if tilt:
            logs = self.rounds * log_sum - tilt_per_step * (first + np.arange(count))
            found *= np.exp(np.minimum(logs, 0))
        return self.rounds * origin + first * step, step, found

    def _coarse_step(self, step: float) -> Fraction:
        """The step, from `step` to twice `step`, whose points lie nearest to the amounts."""
        if self.rounds * step**2 / 4 > self._max_noise * self.sd**2:
            raise TooFineError(
                f"the law of {self.rounds:,} rounds of these stakes needs over "
                f"{MAX_POINTS:,} points; use rounder stakes, or fewer rounds"
            )
        span = self._most - self._least
        most = max(math.floor(span / step), 1)
        counts = range(most, max(most // 2, most - _STEPS_TRIED), -1)
        steps = float(span) / np.array(counts, float)
        parts = self._amounts / steps[:, None] % 1
        return span / counts[int(np.argmin(parts * (1 - parts) @ self._chances * steps**2))]

    def _rounding_bound(self, step: Fraction, rarity: float) -> Fraction:
        """How far this lattice moves a sum up, or down, but for a chance of e^-rarity."""
        parts = [((amount - self._least) / step % 1, p) for amount, p in self._one_round.items()]
        variance = self.rounds * float(sum(part * (1 - part) * p for part, p in parts))
        by_bernstein = rarity / 3 + math.sqrt(rarity**2 / 9 + 2 * rarity * variance)
        by_hoeffding = math.sqrt(self.rounds * rarity / 2)
        return step * Fraction(min(self.rounds, by_bernstein, by_hoeffding) if variance else 0)

    @cached_property
    def body(self) -> tuple[Fraction, Fraction, Floats]:
        """The least amount that matters, the step, and the chance of each amount from there."""
        return self._law(0)

    def at_least(self, amount: Fraction, *, strictly: bool = False) -> Chance:
        """The chance of winning `amount` or more; with `strictly`, of winning more."""
        best, worst = self.rounds * self._most, self.rounds * self._least
        below = (best - amount) / self._exact_step
        limit = math.ceil(below) - 1 if strictly else math.floor(below)
        amount = best - limit * self._exact_step  # the first point that counts
        if amount > best or amount <= worst:
            return Chance(*[float(amount <= worst)] * 3)
        if amount == best:
            return Chance(*[float(self._chances[self._amounts.argmax()] ** self.rounds)] * 3)
        tilt = self._tilt_to(amount) if amount > self.mean else 0.0
        summed = (
            None if self._fits(0) and self._fits(tilt) else self._multinomial_chance(limit, tilt)
        )
        if summed and not summed.range_if_inexact:
            return summed
        law = self.body
        if tilt and _tail(law, amount) < _MIN_UNTILTED_TAIL:
            law = self._law(tilt)
        chance = _tail(law, amount)
        slack = max(_SLACK * chance, 1e-305)
        shift = self._rounding_bound(law[1], -math.log(slack))
        low, high = _tail(law, amount + shift) - slack, _tail(law, amount - shift) + slack
        return Chance(chance, max(low, 0.0), min(high, 1.0))

    def _multinomial_chance(self, limit: int, tilt: float) -> Chance | None:
        """The chance of ending at most `limit` exact steps under the best; None if too slow."""
        places = [int((self._most - amount) / self._exact_step) for amount in self._one_round]
        chances, log_sum = _tilted(self._amounts, self._chances, tilt)
        tilt_per_step = tilt * float(self._exact_step)
        bounds = at_most(places, chances, self.rounds, limit, tilt_per_step)
        if bounds is None:
            return None
        low, high = (
            min(end * math.exp(self.rounds * log_sum + tilt_per_step * limit), 1.0)
            for end in bounds
        )
        return Chance(low, low, high)

    def _tilt_to(self, amount: Fraction) -> float:
        def falls_short(tilt: float) -> bool:
            mean = self._amounts @ _tilted(self._amounts, self._chances, tilt)[0]
            return bool(mean < amount / self.rounds - self._most)

        low, high = 0.0, 1e-3 / self.sd
        for _ in range(60):
            low, high = (high, 2 * high) if falls_short(high) else (low, high)
        for _ in range(30):
            middle = (low + high) / 2
            low, high = (middle, high) if falls_short(middle) else (low, middle)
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
    least = min(one)
    off = skew + finest_step([amount - least for amount in one])
    if off / rounds > _BAND_TOLERANCE:
        if law.has_long_tail:
            # A coarse lattice that adds a share v to the variance moves the band by about v * sd.
            # It is used for as long as that is better than the normal curve.
            law = Law(one, rounds, max(off / law.sd, _MAX_NOISE)).up_to(law.ceiling(0.975))
        with contextlib.suppress(TooFineError):
            low, high = law.quantiles([0.025, 0.975])
            return float(1 + low / rounds), float(1 + high / rounds)
    return 1 + max(mean - half, float(least)), 1 + mean + half
