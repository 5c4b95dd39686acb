"""A chooser's turns on rounds that come as columns, from a log or from `Rounds`.

The turns are those that `choose` gives, which takes one round at a time.
"""

import itertools
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..._engine import outcomes
from ..._engine.arrays import Counts, Mask
from ..._engine.dealing.recorded import offsets_of
from ..._engine.dealing.rounds import Rounds
from ..._engine.pricing.tables.lines import lines_by_cards, lines_by_winner, totals
from ..._engine.pricing.tables.tabulate import LineTable, TabulatedBet, tabulate_any
from ..._game.cards import ABSENT, CARDS, NO_CARD, UNKNOWN
from ..._game.choosers import AnyBet, ByCount, ByFunction, Chooser, ShoeSoFar, Units
from ..._game.rules import Winner
from ..._game.tags import kind_of_tags
from ..._game.turns import Picker, Turn, Turns, round_settler, settler
from ..._logs.log import Log
from ..._logs.records import Record, Records, Small
from ..._logs.tableau import should_draw
from ..._support.checks import about
from .functions import units_for

_BATCH_ROUNDS = 2**13  # so that a session which ends early does not pay for the rounds after it

# A shoe's number, and the turns on some of its rounds. The next part may be of the same shoe.
ShoePart: TypeAlias = tuple[int, list[Turn]]


class Batch(NamedTuple):
    """Some rounds in the order played. A shoe may go on from one batch into the next."""

    shoe: Counts
    winner: NDArray[Any]
    cards: Small  # [round, 6], as in Records
    round_at: Callable[[int], Any]  # a Round or a Record, for a bet that the columns cannot settle
    stated_totals: NDArray[Any] | None = None  # [round, 2], where a bet is to go by them
    units: Counts | None = None  # [round, bet], from a ramp or a function
    awards: Mapping[int, NDArray[Any]] = {}  # of each bet with multipliers, by its place


def log_batches(log: Log) -> Iterator[Batch]:
    """The records that iterating the log gives, with the same warnings."""
    return map(_batch_of_records, log._batches_with_warnings())


def _batch_of_records(records: Records) -> Batch:
    kept = np.flatnonzero((records.stated_winner != UNKNOWN) & ~records.repeat)
    shoe, winner, cards = records.shoe[kept], records.stated_winner[kept], records.cards[kept]
    rows = records.first_row + kept

    def record_at(at: int) -> Record:
        player, banker = (
            tuple(CARDS[code] for code in cards[at, side::2].tolist() if code != ABSENT) or None
            for side in range(2)
        )
        return Record(int(rows[at]), int(shoe[at]), player, banker, None, None, Winner(winner[at]))

    return Batch(shoe, winner, cards, record_at)


def rounds_batches(
    chooser: Chooser[AnyBet], blocks: Iterable[Rounds], decks: int
) -> Iterator[Batch]:
    """The rounds of the blocks, with the chooser's units if it is a ramp or a function."""
    shoes_before, bets = 0, _tabulated_bets(chooser)
    for rounds in blocks:
        units, sizes = _units_from_cards(chooser, rounds, decks), np.diff(rounds.offsets)
        shoe = np.repeat(shoes_before + np.arange(len(sizes)), sizes)
        shoes_before += len(sizes)
        lit = {at: _awards(bet, rounds) for at, bet in enumerate(bets) if bet.multipliers}
        for first in range(0, len(rounds), _BATCH_ROUNDS):
            rows = slice(first, first + _BATCH_ROUNDS)
            part = rounds if len(rounds) <= _BATCH_ROUNDS else rounds[rows]
            dealt = np.stack([part.player_cards, part.banker_cards], axis=2).reshape(-1, 6)
            cards = np.where(dealt == NO_CARD, ABSENT, dealt).astype(np.int8)
            stated = np.stack([part.player_total, part.banker_total], axis=1)
            winner, staked = outcomes.winners(*stated.T), None if units is None else units[rows]
            awards = {at: column[rows] for at, column in lit.items()}
            yield Batch(shoe[rows], winner, cards, part.__getitem__, stated, staked, awards)


def _tabulated_bets(chooser: Chooser[Any]) -> list[TabulatedBet]:
    return [b if isinstance(b, TabulatedBet) else tabulate_any(b) for b in chooser.bets]


def _awards(bet: TabulatedBet, rounds: Rounds) -> NDArray[Any]:
    with about(f"a back-test of bet {bet.name!r}"):
        return rounds._state.ask(lambda whole: whole.awards(bet))


def _units_from_cards(chooser: Chooser[AnyBet], rounds: Rounds, decks: int) -> Counts | None:
    """By [round, bet]; or None for a chooser that goes by the results alone."""
    rule = chooser.rule
    if isinstance(rule, ByFunction):
        return units_for(rule, chooser.bets, rounds)
    if not isinstance(rule, ByCount):
        return None
    # The ramp is asked, exactly, about one round at each true count. Floats only group the rounds:
    # a true count is a ratio of small whole numbers, so no two counts round to the same float.
    unseen = rounds.unseen(kinds=kind_of_tags(rule.tags).kinds)
    _, firsts, group = np.unique(
        rounds.true_count(rule.tags), return_index=True, return_inverse=True
    )
    picks = [rule.pick(ShoeSoFar("", Winner.BANKER, row, decks)) for row in unseen[firsts].tolist()]
    return np.array(rule.choices, np.int64)[np.array(picks, np.intp)[group]]


def _lines(table: LineTable, by_winner: list[int], batch: Batch) -> list[int]:
    """The line that a bet pays in each round; UNKNOWN where the columns do not settle it."""
    lines = np.array(by_winner)[batch.winner]
    if UNKNOWN in by_winner:
        by_cards = (lines == UNKNOWN) & _is_sound(batch)
        lines[by_cards] = lines_by_cards(table, batch.cards[by_cards])
    found: list[int] = lines.tolist()
    return found


def _is_sound(batch: Batch) -> Mask:
    """Whether each round has its cards, and they follow the tableau and make any stated totals."""
    cards, held = batch.cards, batch.cards != ABSENT
    sound = held[:, :4].all(axis=1) & (should_draw(cards) == held[:, 4:]).all(axis=1)
    if batch.stated_totals is not None:
        sound &= (totals(cards) == batch.stated_totals).all(axis=1)
    return np.asarray(sound)


def shoe_parts(
    chooser: Chooser[Any], batches: Iterable[Batch], line_for: Callable[[Any, Any], int]
) -> Iterator[ShoePart]:
    """What the chooser stakes and wins on each round. Its bets may be tabulated already.

    A round that the columns do not settle goes to `line_for`, but only once a session reaches it,
    so that a faulty record after the session's end is no error.
    """
    settle, settle_round = settler(chooser), round_settler(chooser, line_for)
    tables = [bet.table for bet in _tabulated_bets(chooser)]
    by_winner = list(map(lines_by_winner, tables))
    picker, current_shoe = Picker(chooser.rule), None
    for batch in batches:
        by_bet = (
            batch.awards[at].tolist() if at in batch.awards else _lines(table, by_winner[at], batch)
            for at, table in enumerate(tables)
        )
        awards, winners = list(zip(*by_bet, strict=True)), batch.winner.tolist()
        for first, end in itertools.pairwise(offsets_of(batch.shoe).tolist()):
            if (shoe := int(batch.shoe[first])) != current_shoe:
                picker.begin_shoe()
                current_shoe = shoe
            if batch.units is None:
                units: list[Units] = picker.units(winners[first:end])
            else:
                units = list(map(tuple, batch.units[first:end].tolist()))
            turns: list[Any] = list(map(settle, units, awards[first:end]))
            if all(turns):
                yield shoe, turns
                continue
            for at, (turn, staked) in enumerate(zip(turns, units, strict=True), first):
                yield shoe, [turn or settle_round(staked, batch.round_at(at))]


def joined(chooser: Chooser[AnyBet], parts: Iterable[ShoePart]) -> Turns:
    """The parts, put together as whole shoes."""
    by_shoe = itertools.groupby(parts, operator.itemgetter(0))
    shoes = (itertools.chain.from_iterable(turns for _, turns in shoe) for _, shoe in by_shoe)
    return Turns.of(chooser, shoes)
