"""Blocks that a checkpoint remembers, so that a changed function is noticed when the run resumes.

A change such as a streak of 17 to one of 19 shows in few blocks. So each number that the function
returns keeps the blocks in which it was highest and lowest, and with them its value there.
"""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..._support.checks import shown
from ..._support.packing import Json, pack_array, unpack_array
from .answers import Answer, Name, as_floats, cell_name, on_shoes
from .sums import ExactSums

_BLOCKS_KEPT = 8  # for each number: this many of its highest blocks, and as many of its lowest
MAX_REPLAYED = 32  # blocks
_TOLERANCE = 1e-6  # for floats, since two machines may round a sum or a logarithm differently
_STORED = {"values": "<f8", "starts": "<u8", "lengths": "<i8", "nonzero": "<i8"}


@dataclass(frozen=True, eq=False)
class WitnessBlocks:
    """The witnesses of one key. Of blocks that tie, the earliest are kept.

    `values`, `starts` and `lengths` have the axes (highest or lowest, cell of the key, rank).
    """

    values: NDArray[np.float64]
    starts: NDArray[np.uint64]  # the block's first shoe
    lengths: NDArray[np.int64]  # its shoes: fewer than a whole block's at the ends of a run
    nonzero: NDArray[np.int64]  # for each cell, the number of blocks in which it was not 0

    @classmethod
    def of(cls, blocks: Sequence[range], values: Sequence[NDArray[Any]]) -> Self:
        """From a key's value in each of some blocks, in order."""
        cells = np.stack([as_floats(value).ravel() for value in values], axis=-1)
        starts = np.array([block.start for block in blocks], np.uint64)
        lengths = np.array([len(block) for block in blocks], np.int64)
        columns = [np.broadcast_to(c, (2, *cells.shape)) for c in (cells, starts, lengths)]
        return cls._extremes(columns, np.count_nonzero(cells, axis=-1))

    def __add__(self, later: Self) -> Self:
        pairs = zip(self._columns(), later._columns(), strict=True)
        columns = [np.concatenate(pair, axis=-1) for pair in pairs]
        return self._extremes(columns, self.nonzero + later.nonzero)

    def _columns(self) -> list[NDArray[Any]]:
        return [self.values, self.starts, self.lengths]

    @classmethod
    def _extremes(cls, columns: Sequence[NDArray[Any]], nonzero: Any) -> Self:
        left, ranked = columns[0] * [[[1]], [[-1]]], []
        for _ in range(min(_BLOCKS_KEPT, left.shape[-1])):  # much quicker than a stable sort
            ranked.append(left.argmax(axis=-1, keepdims=True))
            np.put_along_axis(left, ranked[-1], -np.inf, axis=-1)
        kept = np.concatenate(ranked, axis=-1)
        values, starts, lengths = (np.take_along_axis(column, kept, -1) for column in columns)
        return cls(values, starts, lengths, nonzero)

    def pack(self) -> Json:
        return {name: pack_array(getattr(self, name), kind) for name, kind in _STORED.items()}

    @classmethod
    def unpack(cls, stored: Json) -> Self:
        return cls(**{name: unpack_array(stored[name], kind) for name, kind in _STORED.items()})

    def fits(self, cells: int, block: int) -> bool:
        return (
            self.nonzero.shape == (cells,)
            and self.values.shape[:-1] == (2, cells)
            and self.values.shape == self.starts.shape == self.lengths.shape
            and bool(((self.lengths >= 1) & (self.lengths <= block)).all())
        )


def difference_on_replay(
    witnesses: Mapping[Name, WitnessBlocks],
    totals: Mapping[Name, ExactSums],
    answer: Callable[[range], Answer],
) -> str | None:
    """Where `answer` no longer gives what the witnesses recorded, if anywhere."""
    blocks = _worth_replaying(list(witnesses.values()))
    answers = [answer(shoes) for shoes in blocks]
    for shoes, found in zip(blocks, answers, strict=True):
        if {n: value.shape for n, value in found.items()} != {n: totals[n].shape for n in totals}:
            return f"function: its keys or shapes have changed {on_shoes(shoes)}"

    repeats: list[Answer] = []
    for name, kept in witnesses.items():
        now = [as_floats(found[name]).ravel() for found in answers]
        slack = np.abs(kept.values).max(axis=(0, 2)) * (_TOLERANCE if totals[name].floats else 0)
        changes: dict[int, str] = {}
        for shoes, values in zip(blocks, now, strict=True):
            here = (kept.starts == np.uint64(shoes.start)) & (kept.lengths == len(shoes))
            for cell, was in zip(np.nonzero(here)[1].tolist(), kept.values[here], strict=True):
                if not was - slack[cell] <= values[cell] <= was + slack[cell]:
                    changes.setdefault(
                        cell, f"{was:.15g} {on_shoes(shoes)}, and is {values[cell]:.15g}"
                    )
        if not changes:
            continue
        # A function that draws random numbers differs from its witnesses without having changed.
        repeats = repeats or [answer(shoes) for shoes in blocks]
        same = np.equal(now, [as_floats(found[name]).ravel() for found in repeats])
        for cell, change in changes.items():
            if same[:, cell].all():
                return f"function: {cell_name(name, totals[name].shape, cell)} was {change} now"
        warnings.warn(
            f"the function gives another {shown(name)} each time that it sees the same shoes, so "
            "the checkpoint cannot tell whether it has changed; if it draws random numbers, "
            "seed them from rounds.shoe",
            RuntimeWarning,
            stacklevel=1,
        )
    return None


def _worth_replaying(witnesses: Sequence[WitnessBlocks]) -> list[range]:
    """The blocks likeliest to show a change: the extremes of the numbers that are usually 0."""
    if not witnesses:
        return []
    common = 1 + max(int(kept.nonzero.max(initial=0)) for kept in witnesses)
    costs = [
        np.where(kept.values != 0, kept.nonzero[:, None], common)
        * np.arange(1, kept.values.shape[-1] + 1)
        for kept in witnesses
    ]
    order = np.concatenate(costs, axis=None).argsort(kind="stable")
    starts = np.concatenate([kept.starts for kept in witnesses], axis=None)[order]
    lengths = np.concatenate([kept.lengths for kept in witnesses], axis=None)[order]
    chosen = np.sort(np.unique(starts, return_index=True)[1])[:MAX_REPLAYED]
    return [range(int(starts[n]), int(starts[n]) + int(lengths[n])) for n in chosen]
