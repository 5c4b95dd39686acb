from typing import Protocol, Self, final, type_check_only

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from .dealer import Dealer
from .lighting import Lighting
from .lookup import Count, Lookup

@type_check_only
class _Prices(Protocol):
    @property
    def unit(self) -> int: ...
    @property
    def pays(self) -> NDArray[np.int64]: ...
    @property
    def fees(self) -> NDArray[np.int64]: ...
    @property
    def no_wager(self) -> NDArray[np.int64]: ...
    @property
    def by_award(self) -> bool: ...

@disjoint_base
class Turns: ...

@final
class Given(Turns):
    def __new__(
        cls,
        prices: _Prices,
        units: NDArray[np.int64],
        awards: NDArray[np.uint16],
        offsets: NDArray[np.int64],
    ) -> Self: ...

@final
class Chooser(Turns):
    def __new__(
        cls,
        prices: _Prices,
        units: NDArray[np.int64],
        dealer: Dealer,
        lookups: list[Lookup],
        net_of: NDArray[np.int64],
        winner_of: NDArray[np.uint8],
        others: NDArray[np.int64],
        lightings: list[Lighting | None],
        moves: NDArray[np.int32] | None = None,
        forgets: bool = False,
        road: int = 0,
        count: Count | None = None,
    ) -> Self: ...
