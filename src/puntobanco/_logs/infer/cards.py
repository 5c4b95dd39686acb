"""Inferring a mapping's [cards] table: the order, what 0 means, and totals inside other cells."""

from collections.abc import Iterator

import numpy as np

from ..._engine import outcomes
from ..._engine.arrays import Mask
from ..._engine.pricing.tables.lines import totals
from ..._game.cards import ABSENT, DECK, ZERO_POINTS
from ..._support.caller import option
from .. import cells
from ..decode.cards import BY_HANDS, FACE, TEN_RANK, CardColumns, in_order, is_bankers_third
from ..decode.decoder import Decoder
from ..decode.rows import Batch
from ..mapping import SLOT_ORDER, TOTALS
from ..notations import TOTAL_IN
from ..records import Small
from ..tableau import should_draw
from .draft import Draft

# The other usual ways that six slots are filled.
_ORDERS = (BY_HANDS, "P1 P2 B1 B2 P3 B3", "B1 B2 B3 P1 P2 P3", "B1 P1 B2 P2 B3 P3")


def infer_cards(draft: Draft, decoder: Decoder) -> None:
    style, sample = draft.cards, decoder.sample
    if "player_cards" in draft.columns:
        style.setdefault("joined", "no")
    cards = decoder.cards.as_written(sample)
    readable = (cards != cells.BAD).all(axis=1) & (cards[:, 0] != ABSENT)
    if decoder.cards.has_order:
        if "order" not in style:
            style["order"] = _order(draft, sample, cards[readable], readable)
        columns = CardColumns(draft.columns, style)
        cards = in_order(columns.as_written(sample), columns.order)
    cards = cards[readable]
    style.setdefault("zero_for_tens", bool((cards[:, :4] == ZERO_POINTS).any()))
    if "zero" not in style:
        style["zero"] = _meaning_of_zero(cards, zero_for_tens=style["zero_for_tens"])
    enough = len(cards) >= 10 or (cards >= DECK).all()  # or faces may yet come
    only_tens = TEN_RANK[cards].any() and not FACE[cards].any()
    style.setdefault("ten_for_faces", bool(only_tens and enough))


def _agreement(cards: Small, winners: Small) -> int:
    """The records that follow the tableau and, if they name a winner, name the right one."""
    right = (winners < 0) | (winners == outcomes.winners(*totals(cards).T))
    drawn = (should_draw(cards) == (cards[:, 4:] != ABSENT)).all(axis=1)
    return int((right & drawn & (cards[:, :4] != ABSENT).all(axis=1)).sum())


def _order(draft: Draft, sample: Batch, cards: Small, readable: Mask) -> str:
    """Whichever order the rules bear out, if one stands out; or else the order of the deal."""
    winners = sample.read("winner", cells.winner).astype(np.int8)[readable]
    as_dealt, lone = cards.copy(), is_bankers_third(cards)
    as_dealt[lone, 4:] = cards[lone, :3:-1]
    gaps = ((cards[:, 4] == ABSENT) & (cards[:, 5] != ABSENT)).any()
    usual = _agreement(cards if gaps else as_dealt, winners)
    holes = (cards[:, :4] == ABSENT).any(axis=1).sum()
    if holes or all(len(cells.slots(cell)) in (0, 1, 6) for cell in sample.column("cards")[:200]):
        fits = {order: _agreement(in_order(cards, order), winners) for order in _ORDERS}
        best = max(fits, key=fits.__getitem__)
        if fits[best] > usual and (holes > len(cards) / 10 or fits[best] >= 0.9 * len(cards)):
            return best
    if len(cards) >= 10 and usual < 0.7 * len(cards):
        by_hands = CardColumns(draft.columns, {"order": "hands"}).as_written(sample)[readable]
        if _agreement(in_order(by_hands, BY_HANDS), winners) >= 0.9 * len(cards):
            draft.doubt("cards.order", "Cards are taken as Player's, then Banker's: most fit so.")
            return "hands"
    return SLOT_ORDER if gaps else "dealt"


def _meaning_of_zero(cards: Small, *, zero_for_tens: bool) -> str:
    """A third card of 0 is a ten if the log writes no card otherwise, and the reverse."""
    thirds = cards[:, 4:]
    if not (thirds == ZERO_POINTS).any():
        return "ten"
    marks_no_card = bool((thirds == ABSENT).any())
    if marks_no_card == (not zero_for_tens and bool((TEN_RANK | FACE)[cards].any())):
        raise ValueError(
            "a third card of 0 could be a ten or no card; say which with "
            f"{option('--zero ten')} or {option('--zero none')}"
        )
    return "ten" if marks_no_card else "none"


def _ways(draft: Draft) -> Iterator[tuple[str, list[int]]]:
    """How the totals might be written, and the column of each side's."""
    columns = draft.columns
    if "player_cards" in columns:
        yield "after-cards", [columns["player_cards"], columns["banker_cards"]]
    for place in range(len(draft.header)):
        if place not in {*columns.values(), *draft.closed}:
            yield from ((way, [place] * 2) for way in ("score", "banker-first"))
    if "winner" in columns and not draft.tables["winners"]:
        yield "with-winner", [columns["winner"]] * 2


def infer_totals(draft: Draft, decoder: Decoder) -> None:
    """Takes the first way to write them, such as "2h 4s (6)" or "6-7", that the cards bear out."""
    true = decoder.card_totals(decoder.sample)
    dealt, asked = true[:, 0] >= 0, draft.cards.get("totals")
    for way, places in _ways(draft) if dealt.any() else ():
        if asked not in (None, way):
            continue
        columns = list(map(decoder.sample.at, places))
        found = [{c: int(TOTAL_IN[way](s, c) or -1) for c in set(columns[s])} for s in (0, 1)]
        stated = np.array([list(map(found[s].__getitem__, columns[s])) for s in (0, 1)]).T[dealt]
        if (stated >= 0).any(axis=1).mean() < 0.5:
            continue
        if asked or ((stated == true[dealt]) | (stated < 0)).all(axis=1).mean() >= 0.8:
            draft.columns |= zip(TOTALS, places, strict=True)
            draft.cards["totals"] = way
            return
        if places[0] in draft.columns.values():
            text = f"The figures in {draft.name(places[0])} were not read: most are not the totals."
            draft.doubt("cards.totals", text)
    check_totals(draft, decoder)


def check_totals(draft: Draft, decoder: Decoder) -> None:
    """Refuses a stated way to write totals that finds none, since none would be checked."""
    way = draft.stated.cards.get("totals", "alone")
    if way != "alone" and not any(any(decoder.sample.column(role)) for role in TOTALS):
        raise ValueError(f"cards.totals: no column has totals that are written {way!r}")
