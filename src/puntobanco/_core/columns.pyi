from typing import Self, final

import numpy as np
from numpy.typing import NDArray

def take(
    kernel: str, table: NDArray[np.uint8], codes: NDArray[np.uint8], out: NDArray[np.uint8]
) -> None: ...

@final
class Cards:
    def __new__(
        cls,
        outcomes: NDArray[np.uint8],
        offsets: NDArray[np.int64],
        cards: NDArray[np.uint8],
        tops: NDArray[np.int64],
        burned: NDArray[np.uint32],
        sizes: bytes,
        kinds: int,
        shown: bool,
    ) -> Self: ...
    def hands(self, player_size: NDArray[np.uint8], out: NDArray[np.uint8]) -> None: ...
    def unseen(
        self, starting: NDArray[np.int16], continuous: bool, out: NDArray[np.int16]
    ) -> None: ...
    def true_counts(
        self, tags: NDArray[np.int64], running: int, size: int, out: NDArray[np.float64]
    ) -> None: ...

def road_marks(
    winners: NDArray[np.uint8], offsets: NDArray[np.int64], out: NDArray[np.int8]
) -> None: ...
def number_rounds(
    offsets: NDArray[np.int64], firsts: NDArray[np.int64], step: int, out: NDArray[np.int64]
) -> None: ...
