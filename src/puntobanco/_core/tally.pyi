import numpy as np
from numpy.typing import NDArray

from .dealer import Dealer
from .lighting import Lighting
from .lookup import Lookup

FEW_ENTRIES: int

def tally(
    dealer: Dealer,
    first: int,
    count: int,
    lookups: list[Lookup],
    batches: NDArray[np.int64],
    stop: bytearray,
    lightings: tuple[Lighting, ...] = ...,
) -> None: ...
