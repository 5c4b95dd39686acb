from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from .dealer import Dealer
from .expectations import Expectations
from .lookup import Count, Lookup

FIXED_POINT: int

@final
class Counter:
    def __new__(
        cls,
        dealer: Dealer,
        bet: Lookup,
        count: Count,
        expectations: Expectations | None,
        by_count: bool,
        band_at: NDArray[np.uint8],
        by_depth: NDArray[np.int64],
        by_batch: NDArray[np.int64],
    ) -> Self: ...
    def run(self, first: int, count: int, step: int, stop: bytearray) -> None: ...
