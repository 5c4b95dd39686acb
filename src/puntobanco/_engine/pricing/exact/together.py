"""Several bets on the same round."""

from collections.abc import Sequence

import numpy as np

from ..tables.factored import Factored, paired, renumbered
from ..tables.grids import OUTCOME, SIX_CARDS, GridArray, Shape
from ..tables.tabulate import LineTable
from .enumeration import Enumeration


def together(shoe: Enumeration, tables: Sequence[LineTable]) -> dict[tuple[int, ...], int]:
    """The sequences that give each combination of the tables' entries, of those that occur."""
    shapes = [table.shape for table in tables]
    shape = Shape(max(s.depth or 6 for s in shapes), max(s.kinds for s in shapes))
    shape = OUTCOME if set(shapes) == {OUTCOME} else shape
    combinations: list[tuple[int, ...]] = [()]

    def extended(before: GridArray, entries: GridArray) -> list[tuple[int, ...]]:
        pairs = zip(before.tolist(), entries.tolist(), strict=True)
        return [(*combinations[old], entry) for old, entry in pairs]

    if shape == SIX_CARDS:
        joined = Factored.of(OUTCOME, np.zeros(1, np.uint8))
        for table in tables:
            joined = joined.combined(table.factored(), lambda a, b: a.astype(np.int32) * 256 + b)
            rows, codes = renumbered(joined.rows)
            joined, combinations = Factored(joined.classes, rows), extended(*np.divmod(codes, 256))
        whole = LineTable.of_factored(joined, len(combinations))
    else:
        entries: GridArray = np.zeros(1, np.uint8)
        for table in tables:
            entries, parts = paired(entries, table.lifted(shape))
            combinations = extended(*parts)
        whole = LineTable(shape, entries, len(combinations))
    return {lines: n for lines, n in zip(combinations, shoe.sequences(whole), strict=True) if n}
