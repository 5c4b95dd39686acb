from typing import Any, Self, final

import numpy as np
from numpy.typing import NDArray

from .dealer import Dealer
from .lookup import Lookup

@final
class Lighting:
    def __new__(
        cls,
        dealer: Dealer,
        lights: dict[str, Any],
        lookups: list[Lookup],
        steps: NDArray[np.uint16],
        times: NDArray[np.uint8],
        first_award: NDArray[np.uint16],
        player_size: NDArray[np.uint8],
    ) -> Self: ...
    def tally_into(self, batches: NDArray[np.int64]) -> None: ...
    def list_awards(
        self, dealer: Dealer, indices: NDArray[np.uint64], found: NDArray[np.uint16]
    ) -> None: ...
