"""Recognising raw shoes, in text, in JSON or in a table, and completing their mapping."""

import csv
import itertools
import re
import string
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from ..._game.cards import DECK, RANKS
from ..._support.caller import option
from .. import cells
from ..decode.raw import SHOES_SAMPLED
from ..mapping import LogMapping
from ..notations import NUMBERINGS
from ..raw import FEWEST_CARDS, ROLE, Notation
from ..sources.delimited import Lines, split
from ..sources.nested import GROUP, Flattener, Trees, below, check_depth, sheet_of_records
from ..sources.results import holds_results
from ..sources.sheet import MAX_FIELD, Row, Sheet
from .draft import Draft
from .headers import candidates
from .stated import role_of

_ROWS_TRIED = 30
_MOST_TITLES = 5  # rows that are not shoes, in a file with fewer shoes than that
_BESIDE = ("shoe", "decks")  # the roles that other columns may have
_BYTES = "0,A-K,cdhs"


class RawFinder:
    """Takes a source for raw shoes if the mapping says so, or if it has shoes and no rounds."""

    def __init__(self, mapping: LogMapping) -> None:
        self.notation, self.is_stated = Notation(mapping.cards), ROLE in mapping.columns
        of_rounds = mapping.columns.keys() - _BESIDE or mapping.stakes or mapping._codes()
        self._is_possible = self.is_stated or not of_rounds

    def _is_shoe(self, row: Row) -> bool:
        return self.notation.is_shoe(" ".join(row))

    def holds_shoes(self, rows: Sequence[Row]) -> bool:
        if self.is_stated or not self._is_possible:
            return self.is_stated
        head = list(itertools.islice(filter(any, rows), _ROWS_TRIED))
        shoes = sum(map(self._is_shoe, head))
        if not shoes or len(head) - shoes > max(shoes, _MOST_TITLES):
            return False
        texts = {
            cell[:200].strip() for row in head for cell in row if not self.notation.is_shoe(cell)
        }
        # Among names for every place, such as p1 to p416, p1 is not Player's first card.
        stems = Counter(text.rstrip(string.digits) for text in texts)
        others = (text for text in texts if stems[text.rstrip(string.digits)] < FEWEST_CARDS)
        return not any(map(self._tells_of_rounds, others))

    def _tells_of_rounds(self, cell: str) -> bool:
        if self.notation.may_be_card(cell):  # a T is a ten here, and not a tie
            return False
        roles = candidates(cell)[:1]
        is_named = any(role.startswith(("player", "banker", "winner", "results")) for role in roles)
        return is_named or (holds_results(cell) and not self.notation.is_mostly_cards(cell))

    def separator(self, lines: Lines) -> str | None:
        """What divides a text file of raw shoes into cells; None for any other file."""
        filled = (line[:MAX_FIELD] for line in lines() if line.strip())
        head = list(itertools.islice(filled, _ROWS_TRIED))
        shoes = [re.sub(r'"[^"]*"', "", line) for line in head if self.notation.is_shoe(line)]
        marks = [mark for mark in "\t;|," if 2 * sum(mark in line for line in shoes) > len(shoes)]
        in_words = any(" of " in line.lower() for line in shoes)  # such as "Ace of Spades"
        separator = next(iter(marks), "," if in_words else "spaces")
        try:
            return separator if shoes and self.holds_shoes(list(split(head, separator))) else None
        except csv.Error:
            return None

    def first_shoe(self, rows: Sequence[Row]) -> int:
        """The place of the first shoe, or of any short or damaged ones just above it."""
        first = next(
            (at for at, row in enumerate(rows[: _ROWS_TRIED * 2]) if self._is_shoe(row)), 0
        )
        for at in reversed(range(first)):
            if any(rows[at]):
                is_numbered = cells.whole_number(rows[at][0]) >= 0
                if not is_numbered and not self.notation.is_mostly_cards(" ".join(rows[at])):
                    break
                first = at
        return first

    def header_rows(self, sheet: Sheet) -> range:
        """A header numbers the places, or else is the row above the shoes, and is as wide."""
        rows = sheet.sample
        first = self.first_shoe(rows)
        numbers = [number for number in map(cells.whole_number, rows[first]) if number >= 0]
        counts_places = len(numbers) >= FEWEST_CARDS and numbers[0] <= 1 and _counts_up(numbers)
        if counts_places and any(map(any, rows[first + 1 :])):
            in_numbers = all(cells.whole_number(cell) >= 0 for cell in rows[first + 1])
            if len(rows[first]) == len(numbers) == DECK and in_numbers:
                sheet.doubts["source.header"] = (
                    f"Row {first + 1} counts from {numbers[0]} to {numbers[-1]}, and is taken for "
                    "a header; if it is a deck in pack order, state header = 0."
                )
            return range(first, first + 1)
        if first and len(rows[first - 1]) in map(len, rows[first : first + _ROWS_TRIED]):
            return range(first - 1, first) if any(rows[first - 1]) else range(0)
        return range(0)

    def sheet_of_trees(self, kind: str, trees: Trees, flattener: Flattener) -> Sheet | None:
        """JSON or Python's lists, with a record for each shoe; None if they have no raw shoes."""
        if not self._is_possible:
            return None
        shapes = _Shapes(flattener, self.notation.is_shoe)
        paths = [shapes.path(tree) for tree in itertools.islice(trees(), _ROWS_TRIED)]
        found = [path for path in paths if path is not None]
        if 2 * len(found) < len(paths) or not found:
            return None
        keys = found[0].split(".") if found[0] else []
        source = {"records": found[:1], "shape": "objects"}
        sheet = sheet_of_records(
            kind, lambda: (shapes.records(tree, keys) for tree in trees()), source, flattener, ()
        )
        head = list(itertools.islice(sheet.rows(), _ROWS_TRIED))
        return sheet if self.holds_shoes(head) else None


class _Shapes:
    """The ways in which nested data holds shoes: bare, under a key, or each under its number."""

    def __init__(self, flattener: Flattener, is_shoe: Callable[[str], bool]) -> None:
        self._flat, self._is_text_of_shoe = flattener, is_shoe

    def _is_one(self, node: Any) -> bool:
        """Whether it is text or a list of cards, and so not a record or a list of shoes."""
        if not isinstance(node, list):
            return not isinstance(node, dict)
        is_text = (isinstance(item, str) and len(item) >= FEWEST_CARDS for item in node[:5])
        return self._flat.is_cell(node[:5]) and not any(is_text)

    def path(self, node: Any, path: str = "", depth: int = 0) -> str | None:
        """The path to the shoes' records; None if there are none, or lists of anything else."""
        check_depth(depth)
        if self._is_one(node):
            is_shoe = self._flat.is_cell(node) and self._is_text_of_shoe(self._flat.text(node))
            return path if is_shoe else None
        if isinstance(node, list) or self._is_numbered(node):
            items = itertools.islice(node if isinstance(node, list) else node.values(), 5)
            paths = (self.path(item, path, depth + 1) for item in items)
            return next((each for each in paths if each is not None), None)
        paths_by_key = {key: self.path(node[key], below(path, key), depth + 1) for key in node}
        found = [key for key in node if paths_by_key[key] is not None]
        others = (node[key] for key in node if key not in found and isinstance(node[key], list))
        if not found or not all(map(self._flat.is_cell, others)):
            return None
        if all(self._is_one(node[key]) for key in found):
            return path
        return paths_by_key[found[0]] if len(found) == 1 else None

    def _is_numbered(self, node: dict[str, Any]) -> bool:
        """Such as {"1": [...], "2": [...]}, but not {"card1": "Ah", "card2": "Kd"}."""
        is_long = (not isinstance(v, str) or len(v) >= FEWEST_CARDS for v in node.values())
        return all(key[-1:].isdigit() for key in node) and any(is_long)

    def records(self, node: Any, keys: Sequence[str], depth: int = 0) -> Any:
        """The tree, with an object for each bare shoe at the path that `keys` make."""
        check_depth(depth)
        if self._is_one(node):
            return {"cards": node}
        if isinstance(node, list):
            return [self.records(item, keys, depth + 1) for item in node]
        if self._is_numbered(node):
            items = ((key, self.records(item, keys, depth + 1)) for key, item in node.items())
            return [{"shoe": key} | it if isinstance(it, dict) else it for key, it in items]
        if keys and keys[0] in node:
            return {**node, keys[0]: self.records(node[keys[0]], keys[1:], depth + 1)}
        return node


def _counts_up(numbers: Sequence[int]) -> bool:
    return all(b - a == 1 for a, b in itertools.pairwise(numbers))


def infer_raw(draft: Draft, finder: RawFinder) -> None:
    """Fills in the mapping of a sheet that `finder` takes for raw shoes."""
    sheet, columns, notation = draft.sheet, draft.columns, finder.notation
    if others := sorted(draft.stated_roles - {ROLE, *_BESIDE}):
        raise ValueError(f"columns.{others[0]} does not apply to raw shoes (columns.{ROLE})")
    first = sheet.header_rows.stop if sheet.header else finder.first_shoe(sheet.sample)
    sheet.source.setdefault("first_row", first + 1)
    body = sheet.sample[sheet.rows_above :][:SHOES_SAMPLED]
    shoes = [row for row in body if notation.is_shoe(" ".join(row))] or list(filter(any, body))
    if not shoes:
        raise ValueError("the file has no records" + (", only a header" if sheet.header else ""))

    closed = {*sheet.ignored, *columns.values(), *map(sheet.find, draft.stated.unread)}
    for at, name in enumerate(sheet.header):
        role = "shoe" if "shoe" in candidates(name) and name != GROUP else role_of(name)
        is_cards = any(notation.is_shoe("".join(row[at : at + 1])) for row in shoes[:5])
        if role in _BESIDE and role not in columns and at not in closed and not is_cards:
            columns[str(role)] = at
            closed.add(at)
    span = _span(shoes, notation, closed - {columns.get(ROLE)}, columns.get(ROLE))
    columns[ROLE] = span.start
    free = [at for at in range(sheet.width) if at not in span and at not in closed]
    for at in [at for at in free if at < span.start]:
        labels = ["".join(row[at : at + 1]) for row in shoes]
        if all(cells.tidy(label).strip("#:") == "shoe" for label in labels):  # as in "Shoe 7:"
            draft.tables["ignore"].append(draft.reference(at))
            sheet.ignored |= {at}
            free.remove(at)
        elif "shoe" not in columns and len(set(labels)) > len(labels) / 2:
            columns["shoe"] = at
            free.remove(at)
    unread = {*free, *(at for at in closed if at is not None)} - {*columns.values(), *sheet.ignored}
    draft.tables["unread"] = list(map(draft.reference, sorted(unread)))
    draft.rows.setdefault("shoes_marked", True)
    _infer_notation(draft, [notation.words(" ".join(row[span.start : span.stop])) for row in shoes])


def _span(
    shoes: Sequence[Row], notation: Notation, closed: set[int | None], stated: int | None
) -> range:
    """The columns with the cards: one that has them all, or a run with a card in each."""
    widths = Counter(map(len, shoes))
    width = max(widths, key=widths.__getitem__)
    rows = [row for row in shoes if len(row) == width][:_ROWS_TRIED]
    columns = list(zip(*rows, strict=True))

    def mostly(test: Callable[[str], bool], texts: Sequence[str]) -> bool:
        return 2 * sum(map(test, texts)) > len(texts)

    def has_cards(at: int) -> bool:
        return at not in closed and mostly(notation.is_mostly_cards, columns[at])

    for at in range(width) if stated is None else range(stated, min(stated + 1, width)):
        if at not in closed and mostly(notation.is_shoe, columns[at]):
            return range(at, at + 1)
    stop = next((at + 1 for at in reversed(range(width)) if has_cards(at)), width)

    def is_label(at: int) -> bool:
        """A shoe's number may look like a card."""
        numbers = [cells.whole_number(cell.strip(":.)=#")) for cell in columns[at]]
        if min(numbers) < 0:
            return not has_cards(at)
        if mostly(lambda cell: 0 <= cells.card(cell) < DECK, rows[0][at:stop]):
            return True  # among cards with suits
        if (stop - at) % DECK == 0:
            return False
        is_one_too_many = (stop - at) % DECK == 1 and len(set(numbers)) == len(numbers)
        return is_one_too_many or (len(numbers) > 2 and _counts_up(numbers))

    starts = (at for at in range(stop) if at not in closed and not is_label(at))
    start = next(starts, 0) if stated is None else stated
    # With nothing after the cards, a row that runs on has too many.
    is_last = not any(cell.strip() for row in rows for cell in row[stop:])
    return range(start, 10**6 if is_last else stop)


def _infer_notation(draft: Draft, shoes: list[list[str]]) -> None:
    """Numbers from 0 to 51 are card bytes. Any other numbering must be stated."""
    if draft.cards.keys() & {"numbers", "ranks", "suits"}:
        return
    counts = Counter(word for shoe in shoes for word in set(shoe))
    usual = [word for word, count in counts.items() if 2 * count >= len(shoes)]
    numbers = {number for number in map(cells.whole_number, usual) if number >= 0}
    if 2 * len(numbers) <= len(usual):
        return
    least, most = min(numbers), max(numbers)
    if len(RANKS) + 1 < most < DECK and (least == 0 or most == DECK - 1):
        draft.cards["numbers"] = _BYTES
    elif most > DECK and len(numbers) > DECK:
        raise ValueError(
            f"the raw shoes have cards numbered from {least} to {most}, with more than 52 "
            "different numbers; give the copies of a card one number, as with number % 52, and "
            f"then state the numbering with {option('--card-numbers ORDER')}"
        )
    elif most > len(RANKS) or (least == 0 and most > 10):
        raise ValueError(
            f"the raw shoes have cards numbered from {least} to {most}, and do not say which is "
            f"which; give {option('--card-numbers ORDER')}, {NUMBERINGS}, or else list the ranks "
            "and suits under [cards]"
        )
    elif most == 10 and len(numbers) == len(usual):
        draft.cards.setdefault("ten_for_faces", True)
