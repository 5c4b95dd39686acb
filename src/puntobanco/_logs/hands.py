"""A log's hands as Rounds."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._engine.dealing.recorded import Recorded
from .._engine.dealing.rounds import Rounds
from .._game.cards import ABSENT, NO_CARD, UNKNOWN
from .infer.stated import usable_decks
from .records import Records
from .tableau import misdrawn


def rounds_of(batches: Iterable[Records], direction: int, decks: int | None, usual: int) -> Rounds:
    """Without `decks`, shoes have the `usual` number until a record states another."""
    cards, shoes = [np.zeros((0, 6), np.int8)], [np.zeros(0, np.int64)]
    stated: set[int] = set()
    first_states = False
    for records in batches:
        _check(records)
        cards.append(records.cards[~records.repeat])
        shoes.append(records.shoe[~records.repeat])
        if records.decks is not None:
            stated.update(usable_decks(np.unique(records.decks).tolist()))
            first_states |= bool(usable_decks(records.decks[records.shoe == 0].tolist()))
    if not first_states:
        stated.add(usual)
    codes = np.concatenate(cards)[::direction].astype(np.uint8)
    codes[codes == ABSENT] = NO_CARD
    fields: dict[str, NDArray[Any]] = {
        "player_cards": codes[:, 0::2],
        "banker_cards": codes[:, 1::2],
        "shoe": np.concatenate(shoes)[::direction],
    }
    if decks is None and len(stated) == 1:
        (decks,) = stated
    return Rounds._of(Recorded(fields, decks).checked())


def _check(records: Records) -> None:
    """Refuses the first record that is not a whole and right round."""
    unreadable = {found.place: found for found in records.unreadable}
    wrong_total = (records.totals != UNKNOWN) & (records.totals != records.true_totals)
    faults = {
        "has no cards, which rounds() needs; iterate over the log instead": ~records.has_cards,
        "breaks the tableau; audit says how": misdrawn(records).any(axis=1),
        "states a total that its cards do not make; audit says how": wrong_total.any(axis=1),
        "states a winner that its cards do not give; audit says how": (
            records.stated_winner != records.true_winner
        ),
    }
    for place in np.flatnonzero(np.any(list(faults.values()), axis=0))[:1].tolist():
        cause = next(cause for cause, where in faults.items() if where[place])
        if found := unreadable.get(place):
            cause = f"is unreadable ({found.pattern}: {found.detail})"
        raise ValueError(f"row {records.first_row + place} {cause}")
