from typing import Self, final

import numpy as np
from numpy.typing import NDArray

@final
class Lookup:
    def __new__(
        cls,
        entries: NDArray[np.uint8],
        depth: int,
        offsets: NDArray[np.uint32] | None,
        spread: bytes,
        classes: NDArray[np.uint8] | None = None,
        count: int = 256,
    ) -> Self: ...

@final
class Count:
    def __new__(
        cls, tags: list[int], slot_at: NDArray[np.uint16], zero: int, width: int, columns: int
    ) -> Self: ...
