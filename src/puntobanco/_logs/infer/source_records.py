"""Inferring where the records are in JSON, or in other nested data."""

import itertools
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import Any

from ..._support.checks import shown
from .. import cells
from ..notations import numbers_in
from ..sources.nested import (
    Flat,
    Flattener,
    Trees,
    as_columns,
    as_rows,
    below,
    check_depth,
    sheet_of_records,
    sheet_of_rows,
)
from ..sources.results import holds_results
from ..sources.settings import as_list
from ..sources.sheet import SAMPLE, Sheet
from .headers import FEWEST_CARDS, candidates

_ITEMS = 200  # of each list, that are searched for records
_NAMED = 20  # lists in one object that a path names one by one, and not as "*"


def open_trees(
    kind: str,
    trees: Trees,
    stated: Mapping[str, Any],
    flattener: Flattener,
    wanted: Collection[str],
) -> Sheet:
    paths, shape = as_list(stated.get("records", [])), stated.get("shape")
    if shape is None:
        table = as_rows(next(iter(trees()), None), paths[0] if paths else "") or []
        names = [name for row in table[:1] for name in row if isinstance(name, str)]
        if any(name in wanted or (candidates(name) and cells.winner(name) < 0) for name in names):
            shape = "rows"
    if shape == "rows":
        return sheet_of_rows(kind, trees, paths or [""], flattener)
    search = _Search(flattener)
    if not paths:
        for tree in itertools.islice(trees(), SAMPLE):
            search.visit(tree)
            if search.records > SAMPLE:
                break
    shape = shape or ("columns" if search.by_columns else "objects")
    source = {"records": paths or list(search.paths) or [""], "shape": shape}
    flattener = replace(flattener, ignore={*flattener.ignore, *search.histories})
    sheet = sheet_of_records(kind, trees, source, flattener, wanted)
    sheet.ignore = tuple(search.histories)
    if search.rivals:
        sheet.doubts["source.records"] = (
            f"The lists at {', '.join(map(shown, search.rivals[:5]))} were all read as rounds; "
            "source.records chooses among them."
        )
    return sheet


def _has_cards(flat: Flat) -> bool:
    for key, text in flat.items():
        roles = candidates(key)
        if roles and roles[0].startswith(("banker", "cards")) and "total" not in roles[0]:
            codes = list(map(cells.card, cells.slots(text[:200])))
            if cells.BAD not in codes and len(codes) >= FEWEST_CARDS.get(roles[0], 1):
                return True
    return False


def _is_round(flat: Flat) -> bool:
    winners = (text for key, text in flat.items() if "winner" in candidates(key))
    return _has_cards(flat) or any(holds_results(text[:100]) for text in winners)


def _is_about_round(key: str) -> bool:
    return any(role.startswith(("winner", "player", "banker", "card")) for role in candidates(key))


def _is_coded_round(flat: Flat) -> bool:
    return any(_is_about_round(key) and numbers_in(text) for key, text in flat.items())


class _Search:
    """Finds the paths to the records. A round is a record; so is whatever sits beside one."""

    def __init__(self, flattener: Flattener) -> None:
        self._flat = flattener
        self.paths: dict[str, None] = {}
        self.histories: dict[str, None] = {}  # keys of a round, under which it lists others
        self.rivals: list[str] = []  # paths that part at one object
        self.by_columns = False
        self.records = 0

    def visit(self, node: Any, path: str = "", depth: int = 0) -> None:
        check_depth(depth)
        if isinstance(node, dict):
            self._visit_object(node, path, depth)
        elif self._flat.is_results(node):
            self.paths[path] = None
        else:
            for item in node[:_ITEMS]:
                self.visit(item, path, depth + 1)

    def _visit_object(self, node: dict[str, Any], path: str, depth: int) -> None:
        flatten = self._flat.flatten
        inner = [key for key, value in node.items() if isinstance(value, dict | list)]
        holders = [key for key in inner if self._holds_rounds(node[key], key, depth + 1)]
        if inner and not holders and not self._is_a_record(node):
            holders = [k for k in inner if self._holds_rounds(node[k], k, depth, _is_coded_round)]
        own = {key: node[key] for key in node.keys() - holders}
        if holders and _has_cards(flatten(own)):
            self.histories |= dict.fromkeys(holders)
        elif len(holders) > _NAMED or (not holders and self._flat.is_keyed_by_id(node)):
            self.visit([node[key] for key in holders or node], below(path, "*"), depth + 1)
            return
        elif holders:
            if len(holders) > 1:
                self.rivals = [below(path, key) for key in holders]
            for key in holders:
                self.visit(node[key], below(path, key), depth + 1)
            return
        elif (columns := as_columns(node)) and len(columns[0]) > 3:
            self.by_columns = True
        self.paths[path] = None
        self.records += 1

    def _is_a_record(self, node: dict[str, Any]) -> bool:
        """Whether it tells of a round itself, and not only through lists of records."""
        own = (key for key, value in node.items() if not self._is_list_of_records(value))
        return any(map(_is_about_round, own)) or _is_round(self._flat.flatten(node))

    def _is_list_of_records(self, value: Any) -> bool:
        return isinstance(value, list) and not self._flat.is_cell(value)

    def _holds_rounds(
        self, value: Any, path: str, depth: int, test: Callable[[Flat], bool] = _is_round
    ) -> bool:
        """Whether it is a list of rounds, or has one somewhere inside."""
        check_depth(depth)
        if path in self._flat.ignore:
            return False
        if isinstance(value, dict) and not self._flat.is_keyed_by_id(value):
            inner = ((item, below(path, key)) for key, item in value.items())
            return any(self._holds_rounds(*each, depth + 1, test) for each in inner)
        items = list(itertools.islice(value.values(), 20)) if isinstance(value, dict) else value
        return self._is_list_of_records(items) and any(
            self._holds_rounds(item, "", depth + 1, test)
            or (isinstance(item, dict) and test(self._flat.flatten(item)))
            for item in items[:20]
        )
