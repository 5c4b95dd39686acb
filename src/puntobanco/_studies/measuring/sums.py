"""Exact sums, by batch. A float is a whole number of some power of two, so it adds exactly too."""

import base64
import math
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..._support.packing import Json, pack_array, unpack_array

MEASURE_BATCHES = (
    128  # block i is in batch i % MEASURE_BATCHES; a standard error is then good to about 6%
)
MAX_CELLS = 2**16

_SMALL = 2**62  # two numbers under this add within 64 bits
_MAX_PLACES = 2**15  # binary places: more than any float has
_MAX_TEXT = 2**31


def _is_small(units: NDArray[Any]) -> bool:
    return int(units.min(initial=0)) > -_SMALL and int(units.max(initial=0)) < _SMALL


def _as_units(values: NDArray[Any]) -> tuple[NDArray[Any], int]:
    """Whole numbers, and the binary places by which to shift them to give `values`."""
    if values.dtype.kind in "biu":
        return values.astype(np.int64 if _is_small(values) else object), 0
    if values.dtype.kind == "f" and values.itemsize <= 8:
        fractions, exponents = np.frexp(values.astype(np.float64))
        places = max(53 - int(exponents.min(initial=0)), 0)
        digits = np.ldexp(fractions, 53).astype(np.int64).astype(object)
        return digits << (exponents + (places - 53)).astype(object), places
    ratios = [value.as_integer_ratio() for value in values.flat]
    scale = max((bottom for _, bottom in ratios), default=1)
    units = np.array([top * (scale // bottom) for top, bottom in ratios], object)
    return units.reshape(values.shape), scale.bit_length() - 1


def _has_floats(values: NDArray[Any]) -> bool:
    if values.dtype == object:
        return not all(isinstance(value, int) for value in values.flat)
    return values.dtype.kind == "f"


@dataclass(frozen=True, eq=False)
class ExactSums:
    """Batch `batches[n]` has summed to `units[n] / 2**places`. Any other batch is 0."""

    batches: NDArray[np.intp]  # only those in use, so that a short task with many cells is small
    units: NDArray[Any]  # int64 while the sums are small, and then Python's integers
    places: int
    floats: bool  # whether any of the terms was a float

    @classmethod
    def of(cls, first: int, values: Sequence[NDArray[Any]]) -> "ExactSums":
        """The values, all of one shape, of at most MEASURE_BATCHES blocks from block `first` on."""
        parts = []
        for kind in {value.dtype for value in values}:  # NumPy would round them to a common one
            blocks = [n for n, value in enumerate(values) if value.dtype == kind]
            stacked = np.stack([values[n] for n in blocks])
            batches = np.array([(first + n) % MEASURE_BATCHES for n in blocks])
            parts.append(cls(batches, *_as_units(stacked), _has_floats(stacked)))
        return sum(parts[1:], parts[0])

    @property
    def shape(self) -> tuple[int, ...]:
        return self.units.shape[1:]

    def at(self, places: int) -> NDArray[Any]:
        """Every batch's units, as Python's integers, with at least as many places."""
        return self._in_every_batch(self._shifted(places))

    def _in_every_batch(self, units: NDArray[Any]) -> NDArray[Any]:
        every = np.zeros((MEASURE_BATCHES, *self.shape), units.dtype)
        every[self.batches] = units
        return every

    def _shifted(self, places: int) -> NDArray[Any]:
        units = self.units.astype(object, copy=False)
        return units << (places - self.places) if places > self.places else units

    def __add__(self, other: "ExactSums") -> "ExactSums":
        places, floats = max(self.places, other.places), self.floats or other.floats
        fits_int64 = self.places == other.places and all(
            units.dtype != object and _is_small(units) for units in (self.units, other.units)
        )
        mine, theirs = (s.units if fits_int64 else s._shifted(places) for s in (self, other))
        batches = np.union1d(self.batches, other.batches)
        units = np.zeros((len(batches), *self.shape), mine.dtype)
        units[batches.searchsorted(self.batches)] = mine
        units[batches.searchsorted(other.batches)] += theirs
        return ExactSums(batches, units, places, floats)

    def total(self) -> Any:
        """An int, or a float rounded once, or an array of either."""
        total = self.units.sum(axis=0, dtype=object, keepdims=True)
        if self.floats:
            total = (total / (1 << self.places)).astype(np.float64)
        elif total.min(initial=0) >= -(2**63) and total.max(initial=0) < 2**63:
            total = total.astype(np.int64)
        return total[0] if self.shape else total.item()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ExactSums):
            return NotImplemented
        places = max(self.places, other.places)
        return self.floats == other.floats and np.array_equal(self.at(places), other.at(places))

    def pack(self) -> Json:
        stored = {"places": self.places, "floats": self.floats}
        units = self._in_every_batch(self.units)
        if units.dtype != object:
            return stored | pack_array(units, "<i8")
        packed = zlib.compress(" ".join(f"{unit:x}" for unit in units.flat).encode(), 1)
        return stored | {"shape": list(units.shape), "hex": base64.b64encode(packed).decode()}

    @classmethod
    def unpack(cls, stored: Json) -> Self:
        shape, places = stored["shape"], int(stored["places"])
        if (
            shape[0] != MEASURE_BATCHES
            or math.prod(shape[1:]) > MAX_CELLS
            or not 0 <= places <= _MAX_PLACES
        ):
            raise ValueError("a sum has the wrong size")
        if "hex" in stored:
            text = zlib.decompressobj().decompress(base64.b64decode(stored["hex"]), _MAX_TEXT)
            units = np.array([int(unit, 16) for unit in text.split()], object).reshape(shape)
        else:
            units = unpack_array(stored, "<i8")
        return cls(np.arange(MEASURE_BATCHES), units, places, bool(stored["floats"]))
