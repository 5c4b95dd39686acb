"""`blocks`: the stream's shoes, dealt, a block at a time."""

from collections.abc import Iterator

import numpy as np

from ..._game.procedure import Procedure, check_procedure, most_rounds
from ..._game.stream import between_edges, check_range, check_seed
from ..._support.checks import Whole
from ..arrays import index_array
from .dealt import SeededShoes
from .rounds import Rounds
from .source import ShoeSource, cards_drawn

# A block's columns should fit the cache.
_MAX_SHOES, _MAX_ROUNDS, _MAX_CARDS = 2**13, 2**17, 2**21
_MIN_SHOES = 512


def block_size(procedure: Procedure) -> int:
    """The shoes in a block, a power of two: 1,024 with the default procedure."""
    fitting = min(
        _MAX_ROUNDS // most_rounds(procedure), _MAX_CARDS // cards_drawn(procedure), _MAX_SHOES
    )
    return max(1 << (fitting.bit_length() - 1), _MIN_SHOES)


def block_ranges(indices: range, procedure: Procedure) -> Iterator[range]:
    """Cut at multiples of the block size, so that a block does not depend on who deals it."""
    # Freeing this, untouched, raises glibc's thresholds (see M_MMAP_THRESHOLD in mallopt(3)). A
    # block's temporaries then stay in the heap, and are not paged in afresh for each block.
    np.empty(2**24, np.uint8)
    return between_edges(indices, block_size(procedure))


def deal_block(indices: range, source: ShoeSource) -> Rounds:
    return Rounds._of(SeededShoes(source, index_array(indices)))


class BlockDealer:
    """Deals each block ready for the cards that were read from the block before it.

    So a function that reads cards costs one shuffle a shoe, and not one for the outcomes and
    another for the cards. The rounds are the same either way. One thread may use it at a time.
    """

    def __init__(self, source: ShoeSource) -> None:
        self._source = source
        self._latest: SeededShoes | None = None

    def deal(self, indices: range) -> Rounds:
        kinds = 0 if self._latest is None else self._latest.kinds_read
        self._latest = SeededShoes(self._source, index_array(indices), kinds)
        return Rounds._of(self._latest)


def blocks(
    *, shoes: Whole, seed: int, start: Whole = 0, procedure: Procedure | None = None
) -> Iterator[Rounds]:
    """The rounds that `simulate` would play, some whole shoes at a time, in constant memory.

    Args:
        shoes: How many shoes in all. Up to 512 are one block.
        seed: 0 to 2^256 - 1. The same seed gives the same shoes on any machine.
        start: The index of the first shoe, among the seed's.
        procedure: How shoes are dealt; by default, `Procedure()`.

    Examples:
        >>> import puntobanco as pb
        >>> sum(len(rounds) for rounds in pb.blocks(shoes=2000, seed=1))
        162697
    """
    indices, seed = check_range(start, shoes), check_seed(seed)
    procedure = check_procedure(procedure)
    dealer = BlockDealer(ShoeSource(procedure, seed))
    parts = [indices] if 0 < len(indices) <= _MIN_SHOES else block_ranges(indices, procedure)
    return (dealer.deal(part) for part in parts)
