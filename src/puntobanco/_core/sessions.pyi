from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from .dealer import Dealer
from .lookup import Lookup

MOST_TICKS: int
RULES: dict[str, int]
OVERRUNS: dict[str, int]
ENDINGS: dict[str, int]

@final
class Sessions:
    def __new__(
        cls,
        dealer: Dealer,
        rules: dict[str, int],
        steps: NDArray[np.int64],
        first_bet: Lookup,
        second_bet: Lookup,
        pays: NDArray[np.int64],
        next_side: NDArray[np.uint8],
    ) -> Self: ...
    def run(self, first: int, results: NDArray[np.int64], stop: bytearray) -> None: ...
