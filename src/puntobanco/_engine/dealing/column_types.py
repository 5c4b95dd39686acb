"""The types of the columns that Rounds works out from its fields."""

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bytes, Mask


class ColumnTypes:
    """A base of Rounds, in which these annotations would become fields of the dataclass."""

    __slots__ = ()

    total_sum: Bytes
    margin: Bytes
    player_start: Bytes
    banker_start: Bytes
    player_third: Bytes
    banker_third: Bytes
    highest_value: Bytes
    most_of_a_rank: Bytes

    player_natural: Mask
    banker_natural: Mask
    pair: Mask
    player_pair: Mask
    banker_pair: Mask
    twin_pairs: Mask
    player_suited: Mask
    banker_suited: Mask
    perfect_pair: Mask
    player_trips: Mask
    banker_trips: Mask
    player_flush: Mask
    banker_flush: Mask

    player_ranks: NDArray[np.str_]
    banker_ranks: NDArray[np.str_]
    rank_groups: NDArray[np.str_]
    player_colour: NDArray[np.str_]
    banker_colour: NDArray[np.str_]
    colour: NDArray[np.str_]
