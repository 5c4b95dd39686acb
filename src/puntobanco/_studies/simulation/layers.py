"""Tallying many bets for the price of few lookups.

A bet that reads only the outcome needs no lookup. Other bets share one: if two bets have 2 and 3
lines, their joined table holds 3 x the first's line + the second's, which still fits a byte.
A factored table has a lookup to itself.
"""

import functools
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from ..._core.dealer import NO_ROUND
from ..._core.lookup import Lookup
from ..._core.tally import FEW_ENTRIES
from ..._engine.arrays import Counts
from ..._engine.pricing.tables.grids import SIX_CARDS, Shape
from ..._engine.pricing.tables.lookup import make_lookup
from ..._engine.pricing.tables.tabulate import LineTable


@dataclass(frozen=True)
class Layer:
    """Tables that share a lookup."""

    members: tuple[LineTable, ...]

    @property
    def count(self) -> int:
        return math.prod(member.count for member in self.members)

    def joined(self) -> LineTable:
        first = self.members[0]
        if len(self.members) == 1:
            return first
        shape = Shape(first.shape.depth, max(member.shape.kinds for member in self.members))
        entries = first.lifted(shape)
        for member in self.members[1:]:
            entries = entries * np.uint8(member.count) + member.lifted(shape)
        return LineTable(shape, entries, self.count)

    def split(self, batches: Counts) -> Iterator[tuple[LineTable, Counts]]:
        """Each member's tally, from as many copies of the joined table's as fill each row."""
        copies = batches[:, : batches.shape[1] // self.count * self.count]
        digits = copies.reshape(len(batches), -1, *(member.count for member in self.members))
        for axis, member in enumerate(self.members, 2):
            yield member, digits.sum(axis=tuple(set(range(1, digits.ndim)) - {axis}))


def pack(tables: Iterable[LineTable], most: int) -> list[Layer]:
    """Layers of up to `most` entries, for the tables that read cards."""
    layers: list[Layer] = []
    for table in tables:
        if table.shape.depth == 0:
            continue
        for place, layer in enumerate(layers):
            if (
                layer.members[0].shape.depth == table.shape.depth
                and SIX_CARDS not in (layer.members[0].shape, table.shape)
                and layer.count * table.count <= most
            ):
                layers[place] = Layer((*layer.members, table))
                break
        else:
            layers.append(Layer((table,)))
    return layers


@functools.lru_cache(maxsize=16)
def lookup_for(layer: Layer, dealt_kinds: int) -> Lookup:
    """A histogram is quicker with several copies of each entry. Few entries need no histogram."""
    copies = 1 if layer.count <= FEW_ENTRIES else NO_ROUND // layer.count
    return make_lookup(layer.joined(), dealt_kinds, copies)
