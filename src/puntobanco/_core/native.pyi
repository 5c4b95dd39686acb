from typing import Any, Self, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

_Bytes: TypeAlias = NDArray[np.uint8]
_Counts: TypeAlias = NDArray[np.int64]

FIXED_POINT: int
MAX_LANES: int
MOST_TICKS: int
SLOTS: int

@final
class Memory:
    def __new__(cls, size: int) -> Self: ...

@final
class Dealer:
    def __new__(
        cls,
        kernel: str,
        shuffling: dict[str, Any],
        rules: dict[str, Any],
        procedure: dict[str, int],
        max_rounds: int,
    ) -> Self: ...

@final
class Lookup:
    def __new__(cls, entries: _Bytes, depth: int, offsets: NDArray[np.int32]) -> Self: ...

def kernels() -> tuple[str, ...]: ...
def shuffle(dealer: Dealer, first: int, shoes: _Bytes) -> None: ...
def resolve(dealer: Dealer, cards: _Bytes, columns: _Bytes, hands: _Bytes) -> int: ...
def deal(
    dealer: Dealer, shoes: _Bytes, facts: _Bytes, columns: _Bytes, hands: _Bytes, lengths: _Counts
) -> None: ...
def tally(
    dealer: Dealer,
    first: int,
    count: int,
    lookups: list[Lookup],
    columns: list[int],
    batches: _Counts,
    stop: bytearray,
) -> None: ...

@final
class Monomials:
    def __new__(cls, plan: dict[str, Any]) -> Self: ...
    def sequences(
        self, counts: list[int], removal: int, coefficients: NDArray[np.int16]
    ) -> list[int]: ...

@final
class Solver:
    def __new__(
        cls, kernel: str, monomials: Monomials, terms: NDArray[np.float64], scale: float
    ) -> Self: ...
    def solve_rows(self, compositions: _Counts, out: NDArray[np.float64]) -> None: ...

@final
class Counter:
    def __new__(
        cls,
        dealer: Dealer,
        bet: Lookup,
        solver: Solver | None,
        tags: list[int],
        slot_at: _Bytes,
        zero: int,
        band_at: _Bytes,
        by_depth: _Counts,
        by_batch: _Counts,
    ) -> Self: ...
    def run(self, first: int, count: int, step: int, stop: bytearray) -> None: ...

@final
class Sessions:
    def __new__(
        cls,
        dealer: Dealer,
        rules: dict[str, int],
        steps: _Counts,
        first_bet: Lookup,
        second_bet: Lookup,
        pays: _Counts,
        next_side: _Bytes,
    ) -> Self: ...
    def run(self, first: int, results: _Counts, stop: bytearray) -> None: ...
