from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from .dealer import Dealer
from .lookup import Lookup

@final
class Chooser:
    def __new__(
        cls,
        dealer: Dealer,
        lookups: list[Lookup],
        pays: NDArray[np.int64],
        units: NDArray[np.int64],
        sizes: NDArray[np.int64],
        moves: NDArray[np.int32],
    ) -> Self: ...
