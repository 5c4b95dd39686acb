import numpy as np
from numpy.typing import NDArray

BINS_A_DECADE: int

def bins_of(values: NDArray[np.int64], bins: NDArray[np.int64]) -> None: ...
def add_by_batch(values: NDArray[np.int64], first: int, sums: NDArray[np.int64]) -> None: ...
