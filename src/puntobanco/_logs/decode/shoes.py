"""Where a log's shoes begin."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._engine.arrays import Mask
from ..._game.cards import ABSENT, UNKNOWN


class ShoeCounter:
    """Numbers the shoes, across batches: by markers, by ids, and by a counter that restarts."""

    def __init__(self, direction: int, *, row_a_wager: bool) -> None:
        """With a `row_a_wager`, the same cards again are the same round, even unnumbered."""
        self._direction, self._row_a_wager = direction, row_a_wager
        self._shoe, self._marked = -1, True  # the latest shoe, and whether a marker has followed
        self._labels, self._markers = [0, 0], 0
        self._number, self._said = UNKNOWN, np.zeros((1, 9), np.int8)

    def follow(
        self,
        labels: list[NDArray[np.int64]],
        number: NDArray[np.int64],
        cards: NDArray[np.int8],
        results: NDArray[
            np.int8
        ],  # the totals and the winner, which tell rounds with no cards apart
        begins: Mask,
        keep: Mask,
    ) -> tuple[dict[str, Any], Mask]:
        """For the rows kept: the `Records` fields that place each, and whether it is a repeat."""
        markers = np.cumsum(begins) + self._marked
        found = {"markers": (np.cumsum(begins) + self._markers)[keep]}
        self._markers += int(begins.sum())
        if not keep.any():
            self._marked = bool(markers[-1])
            none = np.zeros(0, np.int64)
            return found | dict.fromkeys(["shoe", "shoe_label", "table", "number"], none), none > 0
        new = np.diff(markers[keep], prepend=0) > 0
        self._marked = bool(markers[-1] > markers[keep][-1])

        for place, (name, column) in enumerate(zip(("shoe_label", "table"), labels, strict=True)):
            known = _filled(np.append(self._labels[place], column), 0)[np.append(True, keep)]
            new |= known[1:] != known[:-1]
            self._labels[place], found[name] = int(known[-1]), known[1:]
        numbers = _filled(np.append(self._number, np.maximum(number[keep], UNKNOWN)), UNKNOWN)
        steps = np.diff(numbers) * self._direction
        new |= (steps < 0) & (numbers[:-1] != UNKNOWN)
        dealt = cards[keep, 0] != ABSENT
        said = np.vstack([self._said, np.hstack([cards[keep], results[keep] * ~dealt[:, None]])])
        repeat = ~new & (steps == 0) & (said[1:] == said[:-1]).all(axis=1)
        repeat &= (number[keep] >= 0) | (dealt & self._row_a_wager)

        shoe = self._shoe + np.cumsum(new)
        self._shoe, self._number, self._said = int(shoe[-1]), int(numbers[-1]), said[-1:]
        return found | {"shoe": shoe, "number": np.maximum(number[keep], UNKNOWN)}, repeat


def _filled(values: NDArray[np.int64], blank: int) -> NDArray[np.int64]:
    """With each blank taking the last value above it, as in a sheet with merged cells."""
    return values[np.maximum.accumulate(np.arange(len(values)) * (values != blank))]
