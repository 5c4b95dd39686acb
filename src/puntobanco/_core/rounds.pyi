import numpy as np
from numpy.typing import NDArray

from .dealer import Dealer

MAX_LANES: int

def shuffle(dealer: Dealer, first: int, shoes: NDArray[np.uint8]) -> None: ...
def resolve(
    dealer: Dealer, cards: NDArray[np.uint8], columns: NDArray[np.uint8], hands: NDArray[np.uint8]
) -> int: ...
def deal(
    dealer: Dealer,
    shoes: NDArray[np.uint8],
    facts: NDArray[np.uint8],
    columns: NDArray[np.uint8],
    hands: NDArray[np.uint8],
    lengths: NDArray[np.int64],
) -> None: ...
def unseen(dealer: Dealer, shoes: NDArray[np.uint8], counts: NDArray[np.uint16]) -> None: ...
