"""Many rounds, as NumPy columns."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any, SupportsIndex, overload

import numpy as np
from numpy.typing import NDArray

from ..._game.cards import CARDS, NO_CARD
from ..._game.round import Round
from ..._support.extras import require
from .. import outcomes
from ..arrays import Bytes, Counts, Mask
from .columns import round_columns


@dataclass(frozen=True, eq=False, repr=False)
class Rounds:
    """Rounds as columns, named as the attributes of `Round`.

    `rounds[i]` is a Round, and a slice, mask or array of indices gives fewer Rounds.
    """

    winner: Bytes
    player_total: Bytes
    banker_total: Bytes
    player_size: Bytes
    banker_size: Bytes
    player_cards: Bytes  # (n, 3), with 255 for no card
    banker_cards: Bytes
    shoe: Counts  # the row of the input that each round came from

    @property
    def size(self) -> Bytes:
        """The cards in both hands."""
        return self.player_size + self.banker_size

    @property
    def natural(self) -> Mask:
        """Whether either hand has a natural."""
        drew = self.player_size - 2, self.banker_size - 2
        outcome = outcomes.number(*drew, self.player_total, self.banker_total)
        return outcomes.column("natural")[outcome]

    def to_arrow(self) -> Any:
        """A PyArrow table, with hands and winners as text; `.to_pandas()` goes on from there."""
        columns = round_columns(vars(self))
        return require("pyarrow").table(
            {"shoe": self.shoe, **{n: c.to_arrow() for n, c in columns.items()}}
        )

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Lets `polars.DataFrame(rounds)` and the like take Rounds directly."""
        return self.to_arrow().__arrow_c_stream__(requested_schema)

    def _columns(self) -> list[NDArray[Any]]:
        return [getattr(self, field.name) for field in fields(self)]

    def __len__(self) -> int:
        return len(self.winner)

    @overload
    def __getitem__(self, which: slice | NDArray[Any] | list[int]) -> "Rounds": ...  # type: ignore[overload-overlap]
    @overload
    def __getitem__(self, which: SupportsIndex) -> Round: ...
    def __getitem__(self, which: Any) -> "Round | Rounds":
        if isinstance(which, slice) or np.ndim(which):
            return Rounds(*(column[which] for column in self._columns()))
        player, banker = (
            tuple(CARDS[card] for card in hand[which].tolist() if card != NO_CARD)
            for hand in (self.player_cards, self.banker_cards)
        )
        return Round(player, banker, int(self.player_total[which]), int(self.banker_total[which]))

    def __iter__(self) -> Iterator[Round]:
        return (self[row] for row in range(len(self)))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Rounds):
            return NotImplemented
        return all(map(np.array_equal, self._columns(), other._columns()))

    def __repr__(self) -> str:
        player, banker, tie = (np.count_nonzero(self.winner == side) for side in range(3))
        return f"<Rounds: {len(self):,}; Player {player:,}, Banker {banker:,}, tie {tie:,}>"
