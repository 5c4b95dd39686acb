import numpy as np
from numpy.typing import NDArray

def count_neighbours(
    shoes: NDArray[np.uint8],
    window: int,
    block: int,
    in_order: NDArray[np.int64],
    in_reverse: NDArray[np.int64],
) -> None: ...
