"""Completing a mapping, from the first rows of its log."""

import itertools
import re

import numpy as np

from ..._support.checks import shown
from ..decode.decoder import Decoder, says_wins
from ..decode.layout import ON
from ..decode.rows import continued
from ..mapping import BALANCES, TOTALS
from ..sources.sheet import SAMPLE
from .cards import check_totals, infer_cards, infer_totals
from .columns import infer_columns
from .draft import Draft
from .notations import explain_codes
from .raw import RawFinder, infer_raw
from .sample import first_filled, share_fitting
from .source import open_sheet
from .wagers import infer_amounts

_ROUNDS_A_SHOE = 85
_MUST_FIT = re.compile(r"\w*cards|(player|banker)([12]|_total)|card[1-4]|winner|(stake|net)\d*")


def complete(draft: Draft, given: object) -> None:
    """Fills in every key that applies. After a refusal, the draft has what was found till then."""
    draft.begin(open_sheet(given, draft.stated))
    finder = RawFinder(draft.stated)
    lists_rounds = draft.sheet.ignore != draft.stated.ignore  # under a key of each record
    if finder.is_stated or (not lists_rounds and finder.holds_shoes(draft.sheet.sample)):
        infer_raw(draft, finder)
    else:
        _infer(draft)


def _infer(draft: Draft) -> None:
    sheet = draft.sheet
    infer_columns(draft)
    decoder = draft.decoder()
    if "continued" not in draft.rows and {"bet", "stake"} <= draft.columns.keys():
        draft.rows["continued"] = _is_continued(decoder)
        decoder = draft.decoder() if draft.rows["continued"] else decoder
    if decoder.cards.roles:
        infer_cards(draft, decoder)
    if decoder.wagers.sets or decoder.layout.unit_nets:
        infer_amounts(draft, decoder)
    if draft.has_unknown_codes:
        explain_codes(draft)
    decoder = draft.decoder()
    if decoder.cards.roles and draft.columns.keys().isdisjoint(TOTALS):
        infer_totals(draft, decoder)
    else:
        check_totals(draft, decoder)
    if decoder.cards.roles or not draft.columns.keys().isdisjoint(TOTALS):
        draft.cards.setdefault("totals", "alone")
    _check_stated(draft, decoder)
    _infer_rows(draft, decoder)

    accounts = decoder.accounts
    used = {*draft.columns.values(), *sheet.ignored, *accounts.patron_places}
    unread = sorted(set(range(sheet.width)).difference(used, *accounts.places.values()))
    draft.tables["unread"] = list(map(draft.reference, unread))


def _check_stated(draft: Draft, decoder: Decoder) -> None:
    """Refuses a column that was stated for a role that none of its cells can have."""
    for role in sorted(draft.stated_roles & decoder.layout.columns.keys()):
        kind, _, bet = role.partition(ON)
        if _MUST_FIT.fullmatch(kind) and draft.columns[role] not in decoder.layout.listed["signs"]:
            filled = first_filled(decoder.sample.column(role))
            if len(filled) > 2 and not share_fitting(filled, kind):
                key = f"{kind}s.{bet}" if bet else f"columns.{role}"
                example = next(filter(None, decoder.sample.at(draft.columns[role])))
                raise ValueError(
                    f"{key}: nothing in {draft.name(draft.columns[role])}, which begins with "
                    f"{shown(example, 30)}, can be read as {kind}"
                )


def _is_continued(decoder: Decoder) -> bool:
    """A few rows with only a wager, in a log with no round numbers, are more likely void rounds."""
    rows, columns = decoder.sample.rows, decoder.layout.columns
    changed = sum(new is not old for new, old in zip(continued(rows, columns), rows, strict=True))
    return changed > (0 if columns.keys() & {"shoe", "table", "round"} else len(rows) / 10)


def _infer_rows(draft: Draft, decoder: Decoder) -> None:
    rows, sample, columns = draft.rows, decoder.sample.column, decoder.layout.columns
    if not decoder.has_hands and "wins_is_count" not in rows:
        labels = sample("winner")[:200]
        rows["wins_is_count"] = sum(map(says_wins, labels)) <= len(labels) / 4
        decoder = draft.decoder()
    if decoder.cards.roles and "repeated" not in rows:
        # Do the same cards ever come twice running, with another wager or balance?
        roles = ["patron", *BALANCES, *(role for each in decoder.wagers.sets for role in each[:2])]
        dealt = zip(*map(sample, decoder.cards.roles), strict=True)
        pairs = itertools.pairwise(zip(dealt, zip(*map(sample, roles), strict=True), strict=True))
        rows["repeated"] = any(a[0] == b[0] and any(a[0]) and a[1] != b[1] for a, b in pairs)
    if "shoe" in columns:
        rows.setdefault("shoes_marked", True)
    if "round" not in columns:
        rows.setdefault("newest_first", False)
    if rows.keys() >= {"shoes_marked", "newest_first"}:
        return
    records = decoder.sampled_records()
    places = np.stack([records.number, records.shoe_label, records.table])[:, records.number >= 0]
    steps = np.diff(places[:, np.lexsort(places[1:])])
    within = steps[0, ~steps[1:].any(axis=0)]  # one shoe of one table
    rows.setdefault("newest_first", bool((within < 0).sum() > (within > 0).sum()))
    # Without a column of shoes, a log marks them if it has a marker, or a table's counter restarts.
    # Or else each table has one shoe, if the whole log has no more rounds for any table.
    restarts = within * (-1 if rows["newest_first"] else 1) < 0
    by_table = np.unique(records.table[~records.repeat], return_counts=True)[1]
    is_whole = len(decoder.sheet.sample) < SAMPLE
    one_each = len(by_table) > 1 and by_table.max() <= _ROUNDS_A_SHOE and is_whole
    is_marked = decoder.passed.has_markers or restarts.any() or one_each
    rows.setdefault("shoes_marked", bool(is_marked))
