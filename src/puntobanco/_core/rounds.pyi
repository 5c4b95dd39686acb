import numpy as np
from numpy.typing import NDArray

from .dealer import Dealer
from .lookup import Lookup

MAX_LANES: int

def shuffle(dealer: Dealer, indices: NDArray[np.uint64], shoes: NDArray[np.uint8]) -> None: ...
def shuffle_packs(
    dealer: Dealer, indices: NDArray[np.uint64], packs: NDArray[np.uint8]
) -> None: ...
def deal(
    dealer: Dealer,
    indices: NDArray[np.uint64] | None,
    shoes: NDArray[np.uint8] | None,
    lookup: Lookup | None,
    found: NDArray[np.uint8],
    offsets: NDArray[np.int64],
    burned: NDArray[np.uint32],
) -> None: ...
def resolve(
    dealer: Dealer, cards: NDArray[np.uint8], columns: NDArray[np.uint8], hands: NDArray[np.uint8]
) -> int: ...
