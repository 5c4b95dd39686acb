"""Rounds as named columns of few distinct values, for Arrow and for text files."""

import functools
import itertools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._game.cards import CARDS, DECK
from ..._game.rules import Winner
from ..._support.extras import require
from ..arrays import Bytes


@dataclass(frozen=True)
class LabelledColumn:
    """Its value in row i is labels[codes[i]]."""

    codes: NDArray[np.integer[Any]]
    labels: NDArray[Any]  # integers, or ASCII text as bytes
    places: int | None = None  # for text that is an exact decimal

    def to_arrow(self) -> Any:
        arrow = require("pyarrow")
        if self.labels.dtype.kind == "S":
            padded = self.labels.view(np.uint8)
            ends = np.append(0, np.char.str_len(self.labels).cumsum()).astype(np.int32)
            buffers = map(arrow.py_buffer, (ends, padded[padded != 0]))
            labels = arrow.StringArray.from_buffers(len(self.labels), *buffers)
        else:
            labels = arrow.array(self.labels)
        if self.places is not None:
            labels = labels.cast(arrow.decimal128(38, self.places))
        return labels.take(self.codes)


def numbers(values: NDArray[np.integer[Any]]) -> LabelledColumn:
    """Small whole numbers. They go out as signed, so that users can subtract them."""
    return LabelledColumn(values, np.arange(int(values.max(initial=0)) + 1, dtype=np.int16))


@functools.cache
def _hand_labels(known: int) -> NDArray[np.bytes_]:
    names = [str(card) for card in CARDS[:known]]
    thirds = [*(f" {name}" for name in names), ""]
    return np.array(
        [f"{a} {b}{c}" for a, b, c in itertools.product(names, names, thirds)], np.bytes_
    )


def _hands(cards: Bytes) -> LabelledColumn:
    known = DECK if (cards + np.uint8(1)).max(initial=0) <= DECK else len(CARDS)  # as from a log
    first, second, third = cards.astype(np.int32).T
    codes = (first * known + second) * (known + 1) + np.minimum(third, known)
    return LabelledColumn(codes, _hand_labels(known))


def round_columns(rounds: Mapping[str, Bytes]) -> dict[str, LabelledColumn]:
    """From the fields of Rounds."""
    return {
        "player_cards": _hands(rounds["player_cards"]),
        "banker_cards": _hands(rounds["banker_cards"]),
        "player_total": numbers(rounds["player_total"]),
        "banker_total": numbers(rounds["banker_total"]),
        "winner": LabelledColumn(
            rounds["winner"], np.array([side.name.lower() for side in Winner], np.bytes_)
        ),
    }
