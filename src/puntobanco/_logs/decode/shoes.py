"""Where a log's shoes begin."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..._engine.arrays import Counts, Mask
from ..._game.cards import ABSENT, UNKNOWN
from ..records import Small


class ShoeCounter:
    """Numbers the shoes, across batches: by markers, by ids, and by a counter that restarts."""

    def __init__(self, direction: int, *, row_a_wager: bool) -> None:
        """With a `row_a_wager`, the same cards again are the same round, even unnumbered."""
        self._direction, self._row_a_wager = direction, row_a_wager
        self._markers = 0  # the rows so far that mark a shoe
        # Of the latest record. The first is unlike this one, and so begins shoe 0.
        self._latest = {"shoe": -1, "markers": -1, "shoe_label": 0, "table": 0, "number": UNKNOWN}
        self._said = np.zeros((1, 9), np.int8)  # its cards, or else its totals and winner

    def follow(
        self, written: Mapping[str, Counts], cards: Small, results: Small, begins: Mask, keep: Mask
    ) -> tuple[dict[str, Any], Mask]:
        """For the rows kept: the `Records` fields that place each, and whether it is a repeat.

        Args:
            written: Each row's "shoe_label", "table" and "number".
            results: The totals and the winner, which tell rounds with no cards apart.
        """
        written = {**written, "markers": self._markers + np.cumsum(begins)}
        self._markers += int(begins.sum())
        known = {name: np.append(self._latest[name], each[keep]) for name, each in written.items()}
        for name, blank in (("shoe_label", 0), ("table", 0), ("number", UNKNOWN)):
            known[name] = _filled(known[name], blank)
        number, steps = written["number"][keep], np.diff(known["number"]) * self._direction
        new = (steps < 0) & (known["number"][:-1] != UNKNOWN)
        for name in ("markers", "shoe_label", "table"):
            new |= known[name][1:] != known[name][:-1]
        known["shoe"] = np.cumsum(np.append(self._latest["shoe"], new))

        dealt = cards[keep, 0] != ABSENT
        said = np.vstack([self._said, np.hstack([cards[keep], results[keep] * ~dealt[:, None]])])
        repeat = ~new & (steps == 0) & (said[1:] == said[:-1]).all(axis=1)
        repeat &= (number >= 0) | (dealt & self._row_a_wager)
        self._latest, self._said = {name: int(each[-1]) for name, each in known.items()}, said[-1:]
        return {name: each[1:] for name, each in known.items()} | {"number": number}, repeat


def _filled(values: Counts, blank: int) -> Counts:
    """With each blank taking the last value above it, as in a sheet with merged cells."""
    return values[np.maximum.accumulate(np.arange(len(values)) * (values != blank))]
