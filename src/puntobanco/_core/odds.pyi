from typing import Any, Self, final

import numpy as np
from numpy.typing import NDArray

@final
class Monomials:
    def __new__(cls, plan: dict[str, Any]) -> Self: ...
    def sequences(
        self, counts: list[int], removal: int, coefficients: NDArray[np.int16]
    ) -> list[int]: ...

@final
class Solver:
    def __new__(
        cls,
        kernel: str,
        monomials: Monomials,
        terms: NDArray[np.float64],
        scale: float,
        steps: NDArray[np.int32] | None = None,
        kinds: int = 10,
        cards: int = 6,
    ) -> Self: ...
    def solve_rows(self, compositions: NDArray[np.int64], out: NDArray[np.float64]) -> None: ...
