from typing import Any, Self, final

import numpy as np
from numpy.typing import NDArray

from .choosers import Chooser, Given

MAX_TICKS: int
STILL_PLAYING: int
SHARE_TOO_LARGE: int
RULES: dict[str, int]
OVERRUNS: dict[str, int]
ENDINGS: dict[str, int]
COLUMNS: dict[str, int]

@final
class Sessions:
    @property
    def rounds_in_lanes(self) -> int: ...
    def __new__(cls, rules: dict[str, Any], steps: NDArray[np.int64], seats: int) -> Self: ...
    def seat(self, first: int, results: NDArray[np.int64]) -> None: ...
    def play(self, given: Given, seats: NDArray[np.intp]) -> None: ...
    def run(
        self,
        chooser: Chooser,
        four_round_table: NDArray[np.int64] | None,
        first: int,
        results: NDArray[np.int64],
        stop: bytearray,
    ) -> None: ...
