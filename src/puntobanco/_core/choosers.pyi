from typing import Self, final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from .dealer import Dealer
from .lookup import Count, Lookup

@disjoint_base
class Turns: ...

@final
class Given(Turns):
    def __new__(
        cls,
        pays: NDArray[np.int64],
        units: NDArray[np.int64],
        lines: NDArray[np.uint8],
        offsets: NDArray[np.int64],
    ) -> Self: ...

@final
class Chooser(Turns):
    def __new__(
        cls,
        pays: NDArray[np.int64],
        units: NDArray[np.int64],
        dealer: Dealer,
        lookups: list[Lookup],
        net_of: NDArray[np.int64],
        winner_of: NDArray[np.uint8],
        others: NDArray[np.int64],
        moves: NDArray[np.int32] | None = None,
        forgets: bool = False,
        road: int = 0,
        count: Count | None = None,
    ) -> Self: ...
