from collections.abc import Sequence
from typing import Self, final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from .dealer import Dealer
from .odds import Solver

@disjoint_base
class Expectations: ...

@final
class Unchanging(Expectations):
    def __new__(cls, dealer: Dealer, each: float) -> Self: ...

@final
class ByValues(Expectations):
    def __new__(
        cls,
        dealer: Dealer,
        solver: Solver,
        screens: Sequence[tuple[NDArray[np.float32], NDArray[np.float32]]],
    ) -> Self: ...

@final
class ByProgram(Expectations):
    def __new__(cls, dealer: Dealer, solver: Solver, solved_as: bytes) -> Self: ...

@final
class ByPairs(Expectations):
    def __new__(
        cls, dealer: Dealer, weights: Sequence[int], scale: float, solved_as: bytes
    ) -> Self: ...
