"""Many rounds, as NumPy columns."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self, SupportsIndex, overload

import numpy as np
from numpy.typing import NDArray

from ..._game.cards import CARDS, NO_CARD
from ..._game.catalogue import BetLike, find_bet
from ..._game.composition import KINDS
from ..._game.conditions import ATTRIBUTES
from ..._game.round import Round
from ..._game.rules import Winner, is_natural
from ..._game.tags import by_kind, check_tags
from ..._support.checks import about, shown
from ..._support.display import Displayed
from ..._support.extras import require
from ..._support.migration import check_version, migrated
from .. import outcomes
from ..arrays import Bytes, Counts, Floats, Mask
from ..pricing.tables.attributes import attribute_table
from ..pricing.tables.tabulate import tabulate_any
from .column_types import ColumnTypes
from .columns import round_columns
from .dealt import Dealt, Rows
from .recorded import Recorded, offsets_of, unpack_dealt

PICKLE_VERSION = 2
FIELDS = (*outcomes.COLUMNS, "player_cards", "banker_cards", "shoe")


@dataclass(frozen=True, eq=False, repr=False)
class Rounds(ColumnTypes, Displayed):
    """Many rounds as NumPy columns, each worked out when it is first read.

    `blocks`, `deal`, `resolve` and `Log.rounds` make them. `rounds[i]` is a `Round`, and a slice,
    mask or array of indices gives fewer `Rounds`, which keep their places in their shoes.

    Every attribute of `Round` that a bet can name is a column too, with the same meaning:

    - Unsigned bytes: `total_sum`, `margin`, `player_start`, `banker_start`, `highest_value`,
      `most_of_a_rank`; and `player_third` and `banker_third`, which are 255 for no card.
    - Truth values: `player_natural`, `banker_natural`, `pair`, `player_pair`, `banker_pair`,
      `twin_pairs`, `player_suited`, `banker_suited`, `perfect_pair`, `player_trips`,
      `banker_trips`, `player_flush` and `banker_flush`.
    - Text: `player_ranks`, `banker_ranks`, `rank_groups`, `player_colour`, `banker_colour` and
      `colour`.

    Attributes:
        winner: 0 for Player, 1 for Banker and 2 for a tie, as in `Winner`.
        player_total: Player's final total, 0 to 9.
        banker_total: Banker's final total, 0 to 9.
        player_size: The cards in Player's hand, 2 or 3.
        banker_size: The cards in Banker's hand, 2 or 3.
        player_cards: Three card bytes a round, with 255 for no card.
        banker_cards: The same for Banker.
        shoe: The shoe's index among the seed's, or its row of the input.

    Examples:
        >>> import puntobanco as pb
        >>> rounds = next(pb.blocks(shoes=100, seed=1))
        >>> rounds.margin[:5], rounds.net("banker")[:3]
        (array([6, 8, 2, 4, 1], dtype=uint8), array([ 0.95, -1.  ,  0.95]))
    """

    __slots__ = (*FIELDS, "_held", "__weakref__")  # a field left unset goes to __getattr__

    winner: Bytes
    player_total: Bytes
    banker_total: Bytes
    player_size: Bytes
    banker_size: Bytes
    player_cards: Bytes
    banker_cards: Bytes
    shoe: Counts

    @classmethod
    def _of(cls, whole: Dealt, **known: NDArray[Any]) -> Self:
        return cls.__new__(cls)._hold(_Columns(whole, None, known, known))

    def _hold(self, held: "_Columns") -> Self:
        object.__setattr__(self, "_held", held)
        return self

    @property
    def _state(self) -> "_Columns":
        if not hasattr(self, "_held"):  # the caller gave the fields
            self._hold(
                _Columns.given({name: object.__getattribute__(self, name) for name in FIELDS})
            )
        held: _Columns = object.__getattribute__(self, "_held")
        return held

    def _decks(self) -> int | None:
        return self._state.dealt.decks

    if not TYPE_CHECKING:  # a checker that saw this would accept a misspelt column

        def __getattr__(self, name: str) -> NDArray[Any]:
            if name not in ATTRIBUTES and name not in FIELDS:
                raise AttributeError(f"Rounds has no column {name!r}")
            return self._state.column(name)

    def __dir__(self) -> list[str]:
        return sorted({*dir(type(self)), *FIELDS, *ATTRIBUTES})

    def _columns(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in FIELDS}

    __dict__ = property(_columns)  # so that vars(rounds) has the fields not yet worked out, too

    @property
    def size(self) -> Bytes:
        """The cards in both hands."""
        return self.player_size + self.banker_size

    @property
    def natural(self) -> Mask:
        """Whether either hand has a natural."""
        higher: Any = np.maximum(self.player_total, self.banker_total)
        return np.asarray((self.size == 4) & is_natural(higher))

    @property
    def round(self) -> Counts:
        """Each round's number in its shoe, from 1."""
        return self._state.column("round")

    @property
    def offsets(self) -> Counts:
        """Where each shoe begins, and the end: shoe k is `rounds[offsets[k] : offsets[k + 1]]`."""
        state = self._state
        return state.dealt.offsets.copy() if state.rows is None else offsets_of(self.shoe)

    def net(self, bet: BetLike) -> Floats:
        """What a unit on a bet won in each round, after commission; -1 where it lost.

        Any fee is taken off, and a round in which the bet is not offered gives 0. Multipliers are
        drawn from the seed, so they need rounds from `blocks` or `measure`.

        Args:
            bet: A `Bet`, or a name in `catalogue`.
        """
        tabulated = tabulate_any(find_bet(bet))
        with about(f"bet {tabulated.name!r}"):
            pays = tabulated.award_pays
            if tabulated.multipliers is not None:
                return self._state.ask(lambda whole: pays.take(whole.awards(tabulated)))
            return self._state.ask(lambda whole: whole.look_up(tabulated.table, pays))

    def unseen(self, *, kinds: int | None = None) -> NDArray[np.int16]:
        """Before each round, a row of the cards not yet shown, face-down burns included.

        `expected_returns` takes the rows.

        Args:
            kinds: The counts in a row: 13 for A to K, 10 for A to T, or 52 by card byte. The
                default is 13, or 10 for a log that gives only point values.
        """
        if kinds is not None and kinds not in KINDS:
            raise ValueError(f"kinds={shown(kinds)} is not 10, 13 or 52")
        told_apart = int(kinds or min(self._state.dealt.checked().finest, 13))
        return self._state.ask(lambda whole: whole.unseen(told_apart))

    def true_count(self, tags: Iterable[int]) -> Floats:
        """Before each round, the tags of the cards shown, added, times 52 over the cards unseen.

        Args:
            tags: 10 by value, 13 by rank, 4 by suit or 2 by colour, as `count` takes them.
        """
        checked = by_kind(check_tags(tags))
        return self._state.ask(lambda whole: whole.true_count(checked))

    def road_marks(self) -> NDArray[np.int8]:
        """Before each round, the marks that a Banker win would add to the three derived roads.

        The columns are Big Eye Boy, Small Road and Cockroach Pig. 1 is red, 0 is blue, and -1
        means that the road has not begun. A Player win would add the other colour, so each is
        also the Winner that would add a red mark.
        """
        return self._state.ask(Dealt.road_marks)

    def to_arrow(self) -> Any:
        """A PyArrow table, with hands and winners as text. It needs the `parquet` extra.

        `.to_pandas()` goes on from there.
        """
        columns = round_columns(self._columns())
        return require("pyarrow").table(
            {"shoe": self.shoe, **{n: c.to_arrow() for n, c in columns.items()}}
        )

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Lets `polars.DataFrame(rounds)` and other readers of Arrow take Rounds directly."""
        return self.to_arrow().__arrow_c_stream__(requested_schema)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        """An array of `Round` objects. `pandas.DataFrame(rounds)` reads this, and not Arrow."""
        if copy is False:
            raise ValueError("an array of Round objects cannot be made without a copy")
        rows = (
            _Row(r.player_cards, r.banker_cards, r.player_total, r.banker_total, shoe)
            for r, shoe in zip(self, self.shoe.tolist(), strict=True)
        )
        return np.asarray(np.fromiter(rows, object, len(self)), dtype)

    def __len__(self) -> int:
        state = self._state
        if "winner" in state.known:
            return len(state.known["winner"])
        return len(state.dealt if state.rows is None else state.rows)

    @overload
    def __getitem__(self, which: slice | NDArray[Any] | list[int]) -> "Rounds": ...  # type: ignore[overload-overlap]
    @overload
    def __getitem__(self, which: SupportsIndex) -> Round: ...
    def __getitem__(self, which: Any) -> "Round | Rounds":
        if isinstance(which, range) and which[2 * len(self) :]:  # or NumPy would list it all
            raise IndexError(f"{shown(which)} is out of bounds for {len(self):,} rounds")
        if isinstance(which, slice) or np.ndim(which):
            return Rounds.__new__(Rounds)._hold(self._state.part(which, len(self)))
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
        return all(map(np.array_equal, self._columns().values(), other._columns().values()))

    def __getstate__(self) -> dict[str, Any]:
        state = self._state
        known = {name: column for name, column in state.known.items() if name in FIELDS}
        whole, rows = state.dealt, state.rows
        if rows is not None:  # a part does not carry the other shoes
            (whole, rows), known["shoe"] = whole.shoes_holding(rows), self.shoe
        return {"version": PICKLE_VERSION, "whole": whole.packed(), "rows": rows, **known}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = migrated(Rounds, "pickle", state)
        check_version("a pickle of rounds", state["version"], PICKLE_VERSION)
        known, rows = {name: state[name] for name in FIELDS if name in state}, state["rows"]
        self._hold(
            _Columns(unpack_dealt(state["whole"]), rows, known, known if rows is None else {})
        )

    def __repr__(self) -> str:
        player, banker, tie = (np.count_nonzero(self.winner == side) for side in range(3))
        return f"<Rounds: {len(self):,}; Player {player:,}, Banker {banker:,}, tie {tie:,}>"


@dataclass(frozen=True, eq=False, repr=False)
class _Row(Round):
    """A Round whose shoe and winner are fields, since pandas makes a column of each field."""

    shoe: int
    winner: Winner = field(init=False)  # Round works it out

    def _fields(self) -> tuple[Any, ...]:
        return self.player_cards, self.banker_cards, self.player_total, self.banker_total

    def __eq__(self, other: object) -> bool:
        return Round(*self._fields()) == other

    def __hash__(self) -> int:
        return hash(Round(*self._fields()))

    def __reduce__(self) -> tuple[Any, ...]:
        return Round, self._fields()


@dataclass(slots=True)
class _Columns:
    """Where the columns of Rounds come from, and those that have been read."""

    dealt: Dealt
    rows: Rows | None  # which of the dealt rounds these are, after slicing; None for all
    known: dict[str, NDArray[Any]]  # the columns read so far, for these rows
    of_whole: dict[str, NDArray[Any]]  # the same for all the dealt rounds, shared by every slice

    @classmethod
    def given(cls, fields: dict[str, NDArray[Any]]) -> Self:
        return cls(Recorded(dict(fields), None), None, fields, fields)

    def ask(self, question: Callable[[Dealt], NDArray[Any]]) -> NDArray[Any]:
        """Work out a column for these rows.

        A small slice uses only its own shoes, so that a loop over slices takes linear time.
        """
        whole, rows = self.dealt.checked(), self.rows
        if rows is not None and len(rows) < len(whole) // 64:
            whole, rows = whole.shoes_holding(rows)
        answer = question(whole.checked())
        return answer if rows is None else answer[rows]

    def column(self, name: str) -> NDArray[Any]:
        if name not in self.known:
            if name not in self.of_whole:
                self.of_whole[name] = _work_out(self.dealt.checked(), name)
            if self.rows is not None:
                self.known[name] = self.of_whole[name][self.rows]
        return self.known[name]

    def part(self, which: Any, length: int) -> "_Columns":
        known = {name: column[which] for name, column in list(self.known.items())}
        if self.rows is None and isinstance(which, slice):
            rows = np.arange(*which.indices(length))
        elif self.rows is None and np.asarray(which).dtype.kind in "iu":
            np.broadcast_to(0, length)[which]  # refuses an index that is out of range
            rows = np.asarray(which, np.intp) % max(length, 1)
        else:
            rows = (np.arange(length) if self.rows is None else self.rows)[which]
        return _Columns(self.dealt, rows, known, self.of_whole)


def _work_out(whole: Dealt, name: str) -> NDArray[Any]:
    if name in outcomes.SETTLED:
        return whole.column(name)
    if name in ATTRIBUTES:
        with about(name):
            return whole.look_up(*attribute_table(name))
    if name.endswith("_cards"):
        return np.asarray(whole.hands[int(name == "banker_cards")])
    return whole.shoe() if name == "shoe" else whole.round()
