"""More of a card in one shoe than it holds."""

from collections.abc import Iterator

import numpy as np

from ..._engine.arrays import Counts
from ..._game.cards import ABSENT, CARDS, DECK, UNKNOWN, ZERO_POINTS
from ..._game.composition import KINDS, kind_of, kinds_known
from ..._game.procedure import MAX_DECKS
from ..._logs.records import Finding, Records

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


class Supply:
    """Follows shoes through the batches. A card is reported once a shoe, where it runs out."""

    def __init__(self, decks: int, *, fixed: bool) -> None:
        """Unless `decks` is `fixed`, it gives way to what a shoe's own records state."""
        self.decks, self._fixed = decks, fixed
        self.stated: set[int] = set()  # every number that records have stated
        self._latest = decks
        self._shoe, self._seen = -1, np.zeros(len(CARDS), np.int64)  # the last shoe so far

    def _decks_by_shoe(self, records: Records, number: Counts) -> Counts:
        """A number holds until the next is stated."""
        decks = np.full(number[-1] + 1, self._latest)
        if records.decks is not None:
            self.stated.update(np.unique(records.decks[records.decks != UNKNOWN]).tolist()[:100])
            (usable,) = np.nonzero((records.decks > 0) & (records.decks <= MAX_DECKS))
            if len(usable) and not self._fixed:
                latest = np.searchsorted(number[usable], np.arange(len(decks)), "right")
                decks = np.append(self._latest, records.decks[usable])[latest]
                self._latest = int(decks[-1])
        return decks

    def faults(self, records: Records, *, shoes_marked: bool) -> Iterator[Finding]:
        """Without marked shoes, each round is taken alone."""
        shoe = records.shoe if shoes_marked else records.first_row + np.arange(len(records))
        cards = np.where(records.repeat[:, None], ABSENT, records.cards)
        number = shoe - shoe[0]
        decks = self._decks_by_shoe(records, number)
        if not records.has_cards.any():
            return
        cells = (number[:, None] * len(_COUNTS_AS) + cards).ravel()
        by_code = np.bincount(cells, minlength=(number[-1] + 1) * len(_COUNTS_AS))
        seen = (
            by_code.reshape(-1, len(_COUNTS_AS)).astype(np.float32) @ _COUNTS_AS.astype(np.float32)
        ).astype(np.int64)
        earlier = self._seen * (shoe[0] == self._shoe)
        seen[0] += earlier
        self._shoe, self._seen = int(shoe[-1]), seen[-1]

        for over in np.flatnonzero((seen > decks[:, None] * _A_DECK).any(axis=1)).tolist():
            held = decks[over] * _A_DECK
            first, end = np.searchsorted(number, [over, over + 1]).tolist()
            added = _COUNTS_AS[cards[first:end]].sum(axis=1)
            after = added.cumsum(axis=0) + earlier * (over == 0)
            runs_out = (after > held) & (after - added <= held)
            for place in np.flatnonzero(runs_out.any(axis=1)).tolist():
                code = int(runs_out[place].argmax())
                name = "tens and faces" if code == ZERO_POINTS else f"of {CARDS[code]}"
                detail = (
                    f"{after[place, code]} {name} so far, and {decks[over]} decks have {held[code]}"
                )
                yield Finding(first + place, "supply", "more of a card than the shoe holds", detail)
