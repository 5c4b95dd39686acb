"""Where a log's shoes begin."""

import numpy as np
from numpy.typing import NDArray

from .._engine.arrays import Mask
from .._engine.pricing.lines import UNKNOWN


class Shoes:
    """Numbers the shoes, across batches: by markers, by ids, and by a counter that restarts."""

    def __init__(self, direction: int) -> None:
        self._direction = direction
        self._shoe, self._marked = -1, True  # the latest shoe, and whether a marker has followed
        self._labels = [0, 0]
        self._number, self._cards = UNKNOWN, np.zeros((1, 6), np.int8)

    def follow(
        self,
        labels: list[NDArray[np.int64]],
        number: NDArray[np.int64],
        cards: NDArray[np.int8],
        begins: Mask,
        keep: Mask,
    ) -> tuple[NDArray[np.int64], Mask]:
        """For the rows kept: the shoe of each, and whether it repeats the round before."""
        markers = np.cumsum(begins) + self._marked
        if not keep.any():
            self._marked = bool(markers[-1])
            return np.zeros(0, np.int64), np.zeros(0, np.bool_)
        new = np.diff(markers[keep], prepend=0) > 0
        self._marked = bool(markers[-1] > markers[keep][-1])

        for place, column in enumerate(labels):
            known = _filled(np.append(self._labels[place], column), 0)[np.append(True, keep)]
            new |= known[1:] != known[:-1]
            self._labels[place] = int(known[-1])
        numbers = _filled(np.append(self._number, np.maximum(number[keep], UNKNOWN)), UNKNOWN)
        steps = np.diff(numbers) * self._direction
        new |= (steps < 0) & (numbers[:-1] != UNKNOWN)
        dealt = np.concatenate([self._cards, cards[keep]])
        repeat = ~new & (steps == 0) & (number[keep] >= 0) & (dealt[1:] == dealt[:-1]).all(axis=1)

        shoe = self._shoe + np.cumsum(new)
        self._shoe, self._number, self._cards = int(shoe[-1]), int(numbers[-1]), dealt[-1:]
        return shoe, repeat


def _filled(values: NDArray[np.int64], blank: int) -> NDArray[np.int64]:
    """With each blank taking the last value above it, as in a sheet with merged cells."""
    return values[np.maximum.accumulate(np.arange(len(values)) * (values != blank))]
