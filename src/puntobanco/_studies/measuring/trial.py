"""A trial of a user's function before the run: does it return sums, and do its bytes overflow?"""

import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..._engine.dealing.rounds import Rounds
from .answers import Answer, Name, Statistic, as_floats, call_checked, cell_name, on_shoes

Deal: TypeAlias = Callable[[range], Rounds]

# How far two floats may differ, as a part of their size. A mean is out by a half; a long sum in
# float32 can be out by one in some thousands.
_HALVES_TOLERANCE, _WIDE_TOLERANCE = 1e-3, 1e-5


def warn_of_wrong_sums(function: Statistic, deal: Deal, shoes: range) -> None:
    """Warn the caller of `measure` if the function's answer on these shoes should not be added."""
    trial, faults = None, []
    for check in (_Trial.against_halves, _Trial.against_wide_columns):
        # The run itself reports a function that fails, and one may well fail on wide columns.
        with suppress(TypeError, ValueError):
            trial = trial or _Trial(function, deal, shoes)
            faults.append(check(trial))
    for fault in filter(None, faults):
        warnings.warn(fault, RuntimeWarning, stacklevel=3)


class _Trial:
    """Each call has rounds of its own, since a function may write to their columns."""

    def __init__(self, function: Statistic, deal: Deal, shoes: range) -> None:
        self._function, self._deal, self._shoes = function, deal, shoes
        rounds = deal(shoes)
        self._rounds, self._whole = len(rounds), call_checked(function, rounds, shoes)
        self._repeats: list[Answer] = []

    def _answer_on(self, shoes: range) -> Answer:
        return call_checked(self._function, self._deal(shoes), shoes)

    def _answer_on_wide(self, kind: type) -> Answer:
        return call_checked(
            self._function, _WideRounds.of(self._deal(self._shoes), kind), self._shoes
        )

    def against_halves(self) -> str | None:
        if (middle := len(self._shoes) // 2) == 0:
            return None
        first, second = self._answer_on(self._shoes[:middle]), self._answer_on(self._shoes[middle:])
        for name, whole in self._comparable(first, second):
            halves = first[name], second[name]
            wrong = self._differs(whole, halves, _HALVES_TOLERANCE)
            if (cell := self._first_wrong_cell(name, wrong)) is not None:
                return (
                    f"{cell_name(name, whole.shape, cell)} is not a sum over shoes, so its total "
                    f"is wrong: it is {_cell_text(whole, cell)} {on_shoes(self._shoes)}, but "
                    f"{_cell_text(halves[0], cell)} and {_cell_text(halves[1], cell)} "
                    "on their two halves. "
                    "In place of a mean or a ratio, return sums, as in (r.winner == 1).sum(), and "
                    "divide with per_round() or ratio(). In place of a maximum, return a "
                    "histogram. Where a round is paired with the one before it, leave out each "
                    "shoe's first round, with r.round[1:] > 1"
                )
        return None

    def against_wide_columns(self) -> str | None:
        wide = self._answer_on_wide(np.int64)
        less_wide: Answer = {}
        for name, whole in self._comparable(wide):
            wrong = self._differs(whole, [wide[name]], _WIDE_TOLERANCE)
            if not wrong.any():
                continue
            # If two widths disagree, the function reads the columns' memory, as `view` does.
            less_wide = less_wide or self._answer_on_wide(np.int32)
            if name not in dict(self._comparable(less_wide)):
                continue
            wrong &= ~self._differs(wide[name], [less_wide[name]], _WIDE_TOLERANCE)
            if (cell := self._first_wrong_cell(name, wrong)) is not None:
                return (
                    f"{cell_name(name, whole.shape, cell)} overflows or loses digits, so its "
                    f"total is wrong: it is {_cell_text(whole, cell)} {on_shoes(self._shoes)}, but "
                    f"{_cell_text(wide[name], cell)} with 64-bit columns. Most columns are "
                    "unsigned bytes, in which 3 - 5 is 254. Widen a column before any arithmetic, "
                    "as in r.player_total.astype(int) - r.banker_total"
                )
        return None

    def _comparable(self, *others: Answer) -> Iterator[tuple[Name, NDArray[Any]]]:
        """The whole block's keys and values, where each other answer has the key in that shape."""
        for name, value in self._whole.items():
            if all(name in other and other[name].shape == value.shape for other in others):
                yield name, value

    def _differs(self, total: NDArray[Any], terms: Any, tolerance: float) -> NDArray[np.bool_]:
        """For each cell, whether the terms fail to add up to the total. Integers must, exactly."""
        arrays = [array.ravel() for array in (total, *terms)]
        if not any(isinstance(cell, float | np.floating) for a in arrays for cell in _sample(a)):
            exact = [array.astype(object) for array in arrays]
            return np.asarray(exact[0] != sum(exact[1:]), bool)
        floats = [as_floats(array) / 4 for array in arrays]  # so that three add without overflow
        # Terms that cancel leave only their rounding, which no part of the total's size allows for.
        single = any(array.dtype in (np.float16, np.float32) for array in arrays)
        rounding = self._rounds * (1e-7 if single else 1e-12)
        slack = tolerance * sum(map(np.abs, floats)) + rounding
        return np.asarray(np.abs(floats[0] - sum(floats[1:])) > slack)

    def _first_wrong_cell(self, name: Name, wrong: NDArray[np.bool_]) -> int | None:
        """The first wrong cell; None if the key's value is random, and so cannot be judged."""
        if not wrong.any() or self._is_random(name):
            return None
        return int(wrong.argmax())

    def _is_random(self, name: Name) -> bool:
        self._repeats = self._repeats or [self._answer_on(self._shoes) for _ in range(3)]
        return not all(np.array_equal(self._whole[name], r.get(name, ())) for r in self._repeats)


def _sample(array: NDArray[Any]) -> NDArray[Any]:
    """Enough cells to show every type in the array."""
    return array if array.dtype == object else array[:1]


def _cell_text(array: NDArray[Any], cell: int) -> str:
    return f"{as_floats(array).flat[cell]:,.12g}"


class _WideColumn(np.ndarray[Any, Any]):
    def tobytes(self, order: Any = "C") -> NoReturn:
        raise TypeError("a function that searches a column's bytes cannot be tried on wide ones")


class _WideRounds(Rounds):
    """Rounds whose integer columns all have one wide type."""

    __slots__ = ("_kind", "_widened")
    _kind: type
    _widened: dict[str, NDArray[Any]]

    @classmethod
    def of(cls, rounds: Rounds, kind: type) -> "_WideRounds":
        wide = cls.__new__(cls)._hold(rounds._state)
        object.__setattr__(wide, "_kind", kind)
        object.__setattr__(wide, "_widened", {})
        return wide

    def _widen(self, column: NDArray[Any]) -> NDArray[Any]:
        narrow = column.dtype.kind in "iu" and column.itemsize < 4
        return column.astype(self._kind).view(_WideColumn) if narrow else column

    if not TYPE_CHECKING:  # the types are not those that Rounds states

        def __getattr__(self, name):
            column = super().__getattr__(name)
            if name not in self._widened:
                self._widened[name] = self._widen(column)
            return self._widened[name]

        def __getitem__(self, which):
            part = super().__getitem__(which)
            if not isinstance(part, Rounds):
                return part
            wide = self.of(part, self._kind)
            wide._widened.update((name, c[which]) for name, c in self._widened.items())
            return wide

        def unseen(self, *, kinds=None):
            return self._widen(super().unseen(kinds=kinds))

        def road_marks(self):
            return self._widen(super().road_marks())
