from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from .choosers import Chooser

@final
class SessionLanes:
    def __new__(cls, chooser: Chooser, steps: NDArray[np.int64]) -> Self: ...
