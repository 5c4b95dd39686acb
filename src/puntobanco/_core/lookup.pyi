from typing import Self, final

import numpy as np
from numpy.typing import NDArray

@final
class Lookup:
    def __new__(
        cls, entries: NDArray[np.uint8], depth: int, offsets: NDArray[np.int32]
    ) -> Self: ...
