"""More of a card in one shoe than it holds."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..._engine.arrays import Counts
from ..._game.cards import CARDS, DECK, UNKNOWN, ZERO_POINTS
from ..._game.composition import KINDS, kind_of, kinds_known
from ..._game.procedure import MAX_DECKS
from ..._logs.infer.stated import usable_decks
from ..._logs.records import Finding, Records
from ..._support.caller import option
from ..._support.words import counted, listed
from .batch import Batch, Outcome
from .shoes import MAX_TABLES, cards_of, remember

# _COUNTS_AS[code, other]: a card counts as itself, as its rank, and as a zero if it is worth none.
_COUNTS_AS = np.array(
    [
        [
            kinds_known(other) <= kinds_known(card)
            and KINDS[kinds_known(other)][kind_of(card, kinds_known(other))] == other
            for other in CARDS
        ]
        for card in CARDS
    ]
    + [[False] * len(CARDS)],  # ABSENT
    np.int64,
)
_A_DECK = _COUNTS_AS[:DECK].sum(axis=0)
_FEWEST_FOR_A_CAUSE = 5  # faults, before a continuous shuffler is suggested
# Drawn with replacement, half of the cards' counts are this many standard deviations from their
# mean. In a real shoe, even one with a few cards too many, hardly any count is.
_QUARTILE, _SHARE_FOR_A_CAUSE = 0.674, 1 / 3
_MAX_ROUNDS = 1_000  # kept of a shoe; by then it has been faulted, however many decks it has


@dataclass(slots=True)
class _Shoe:
    begun: int  # the row
    rounds: Counts  # [round, 4]: the deal, a hash of its wagers, its number and its row
    merged: bool = False  # whether rounds with the same deal are counted once


class DecksInUse:
    """The decks in each record's shoe. A number that a record states holds until the next."""

    def __init__(self, decks: int, *, fixed: bool) -> None:
        """If `decks` is `fixed`, what the records state is passed over."""
        self.usual, self.fixed, self._latest = decks, fixed, decks

    def by_record(self, records: Records) -> Counts:
        """Each batch is to be given once, in order."""
        if records.decks is None or self.fixed:
            return np.full(len(records), self._latest)
        usable = (records.decks > 0) & (records.decks <= MAX_DECKS)
        decks = np.append(self._latest, records.decks[usable])[np.cumsum(usable)]
        self._latest = int(decks[-1])
        return decks


class Supply:
    """Follows each table's shoe. A card is reported once a shoe, where it runs out."""

    def __init__(
        self, decks: DecksInUse, stated: set[int], *, shoes_marked: bool, continuous: bool
    ) -> None:
        """`stated` has the numbers of decks that the file states before the checks begin."""
        self._in_use, self._decks, self._fixed = decks, decks.usual, decks.fixed
        self._outside, self._continuous = stated, continuous
        self._marked = shoes_marked and not continuous
        self._in_records: set[int] = set()
        self._shoes: dict[int, _Shoe] = {}  # by table
        self._counts: Counter[str] = Counter()
        self._twice = ""  # on the first row that repeats another in a shoe with too many of a card

    def add(self, batch: Batch) -> Iterator[Finding]:
        """Without marked shoes, or with a continuous shuffler, each round is taken alone."""
        placed, decks = batch.placed, self._in_use.by_record(batch.records)
        if (stated := batch.records.decks) is not None and len(self._in_records) < 100:
            self._in_records.update(np.unique(stated[stated != UNKNOWN]).tolist())
        (places,) = np.nonzero(placed.fresh & batch.records.has_cards)
        if not len(places):
            return
        self._counts.update(cards=1, resumed=int(np.count_nonzero(placed.resumed)))
        shoe = placed.shoe if self._marked else np.arange(len(decks))
        places = places[np.argsort(shoe[places], kind="stable")]
        begins = np.diff(shoe[places], prepend=-1) != 0
        firsts, number = np.flatnonzero(begins), np.cumsum(begins) - 1
        cells = (number * len(_COUNTS_AS) + batch.records.cards.T.take(places, axis=1)).ravel()
        by_code = np.bincount(cells, minlength=len(firsts) * len(_COUNTS_AS))
        seen = by_code.reshape(len(firsts), -1).astype(np.float32) @ _COUNTS_AS.astype(np.float32)
        ends = np.append(firsts[1:], len(places))
        decks = decks[places[ends - 1]]
        over = (seen > decks[:, None] * _A_DECK).any(axis=1)

        numbers, rows = batch.records.number[places], batch.records.first_row + places
        rounds = np.column_stack([placed.deal[places], batch.wagered[places], numbers, rows])
        tables, begun = placed.table[places[firsts]], shoe[places[firsts]]
        shoes = np.column_stack([firsts, ends, tables, begun, decks, over])
        for first, end, table, row, held, suspect in shoes[over | self._marked].tolist():
            kept = self._shoes.get(table)
            if kept is None or kept.begun != row:
                kept = _Shoe(row, rounds[first:end].copy())
            elif len(kept.rounds) < _MAX_ROUNDS:
                kept.rounds, suspect = np.concatenate([kept.rounds, rounds[first:end]]), True
            else:
                continue
            if suspect:
                yield from self._count(kept, places[first:end], held, numbered=placed.numbered)
            if len(kept.rounds) > _MAX_ROUNDS:
                kept.rounds = kept.rounds[:_MAX_ROUNDS].copy()
            if self._marked and remember(self._shoes, table, kept):
                self._counts["forgotten"] += bool(batch.records.table[places[first]])

    def _count(
        self, shoe: _Shoe, places: Counts, decks: int, *, numbered: bool
    ) -> Iterator[Finding]:
        """The faults in a shoe's last rounds, which are at `places` in the batch."""
        held, deals = decks * _A_DECK, shoe.rounds[:, 0]
        by_code = np.bincount(cards_of(deals).ravel(), minlength=len(_COUNTS_AS))
        if (by_code @ _COUNTS_AS <= held).all():
            return
        places = np.append(np.full(len(deals) - len(places), -1), places)
        # If one deal comes with different wagers, and no round number says that those are two
        # rounds, then rows cannot be told from rounds. Each different deal was dealt at least once.
        once = np.sort(np.unique(deals, return_index=True)[1])
        self._weigh_causes(shoe.rounds, once)
        wagered = shoe.rounds[:, :2]
        if shoe.merged or (not numbered and len(once) < len(np.unique(wagered, axis=0))):
            self._counts["merged"] += not shoe.merged
            shoe.rounds, shoe.merged, places = shoe.rounds[once], True, places[once]
        added = _COUNTS_AS[cards_of(shoe.rounds[:_MAX_ROUNDS, 0])].sum(axis=1)
        after = added.cumsum(axis=0)
        runs_out = (after > held) & (after - added <= held)
        for at in np.flatnonzero(runs_out.any(axis=1) & (places[:_MAX_ROUNDS] >= 0)).tolist():
            code = int(runs_out[at].argmax())
            name = "tens and faces" if code == ZERO_POINTS else f"of {CARDS[code]}"
            detail = f"{after[at, code]} {name} so far, and {decks} decks have {held[code]}"
            pattern = "more of a card than the shoe holds"
            self._counts["faults"] += 1
            yield Finding(int(places[at]), "supply", pattern, detail)

    def _weigh_causes(self, rounds: Counts, once: Counts) -> None:
        """For a shoe with too many of a card. `once` has the index of each different deal."""
        (again,) = np.nonzero((rounds[1:, :3] == rounds[:-1, :3]).all(axis=1))
        if len(again) and not self._twice:
            first, second = rounds[again[0] : again[0] + 2, 3].tolist()
            self._twice = (
                f"Row {second} repeats the round in row {first}. If that round was logged twice, "
                "its cards were counted twice, which can cause supply faults later in its shoe."
            )
        by_code = np.bincount(cards_of(rounds[once, 0]).ravel(), minlength=len(_COUNTS_AS))
        known = min(kinds_known(CARDS[code]) for code in np.flatnonzero(by_code[:-1]))
        kinds = np.array(KINDS[known])
        seen, shares = (by_code @ _COUNTS_AS)[kinds], _A_DECK[kinds] / DECK
        expected = seen.sum() * shares
        is_far = np.abs(seen - expected) > _QUARTILE * np.sqrt(expected * (1 - shares))
        self._counts["kinds"] += known
        if 2 * len(once) > len(rounds):  # and so not a few deals, over and over
            self._counts["uneven"] += int(np.count_nonzero(is_far))

    def finish(self) -> Outcome:
        stated = self._outside | self._in_records
        reading = f"Shoes are taken to have {self._decks} decks ({option('--decks')})."
        if not self._fixed and (said := usable_decks(stated)):
            reading = f"Shoes have {' or '.join(map(str, said))} decks, as the file states."
        if self._continuous:
            reading += " Each round comes from a full shoe, so supply is checked round by round."
        cause = self._twice if self._counts["faults"] else ""
        is_uneven = self._counts["uneven"] > _SHARE_FOR_A_CAUSE * self._counts["kinds"]
        if self._marked and is_uneven and self._counts["faults"] >= _FEWEST_FOR_A_CAUSE:
            cause = (
                "Many cards come more often than a shoe holds them, and many others far less "
                "often, as if the cards went back in. If each round is dealt from a full shoe, as "
                "online or from a continuous shuffler, say so with "
                f"{option('--continuous', 'continuous=True')}."
            )
        return Outcome(list(self._gaps(stated)), reading=[reading], cause=cause)

    def _gaps(self, stated: set[int]) -> Iterator[str]:
        if self._counts["cards"] and not self._marked and not self._continuous:
            yield "Supply: the log does not mark its shoes."
        if count := self._counts["merged"]:
            yield (
                f"Supply: not checked in full in {counted(count, 'shoe')}, where rows cannot be "
                "told from rounds, since one deal comes again with another wager. Each different "
                "deal was counted once. Give all of a round's rows the same round number."
            )
        if (count := self._counts["resumed"]) and not self._continuous:
            yield (
                f"Supply: not checked across the {counted(count, 'place')} where a shoe's name "
                "comes back after other shoes; each is taken as a new shoe."
            )
        if self._counts["forgotten"]:
            yield f"Supply: only the latest {MAX_TABLES:,} tables are followed at any one time."
        said, used = usable_decks(stated), self._decks
        numbers = listed(list(map(str, said)))
        if len(said) < len(stated):
            yield f"Decks: the file states a number that is not from 1 to {MAX_DECKS}."
        if self._fixed and said not in ([], [used]):
            yield f"Decks: the file states {numbers}, but {option(f'--decks {used}')} was used."
        elif len(said) > 1:
            what = "theory is" if set(said) <= self._in_records else "supply and theory are"
            yield f"Decks: the file states {numbers}, and {what} for {used}."
