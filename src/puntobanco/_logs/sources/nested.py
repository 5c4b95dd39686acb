"""JSON and other nested records: following paths to the records, and flattening each to a row."""

import itertools
import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from ..._game.cards import DECK, ZERO_POINTS
from ..._support.checks import shown, suggestion
from .. import cells
from ..other_rows import resembles_round
from .delimited import Lines, read_text
from .results import holds_results
from .sheet import (
    ITEM,
    MAX_COLUMNS,
    MAX_FIELD,
    SAMPLE,
    Row,
    Sheet,
    Unparsed,
    check_size,
    check_width,
)

MAX_DOCUMENT = 2**28  # bytes of one JSON document, which is read whole
MAX_DEPTH = 32
_MAX_FIGURES = 5_000
GROUP = "shoe (its list)"  # the list that a record sits in, where there are several
_BROKEN = "\0"  # the only key of a line that is not JSON

_TOO_DEEP = f"the JSON is nested over the limit of {MAX_DEPTH} levels"

Flat: TypeAlias = dict[str, str]
Trees: TypeAlias = Callable[[], Iterable[Any]]  # of dicts, lists and text; afresh at each call

_decode = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str).decode  # all exact


def check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise ValueError(_TOO_DEEP)


@dataclass(frozen=True)
class Flattener:
    """Makes cells of nested values. `rank` and `suit` are a card's fields, where stated."""

    ignore: Collection[str] = ()
    rank: str | None = None
    suit: str | None = None

    def text(self, value: Any, depth: int = 0) -> str:
        """A scalar, a card given by its parts, or a list of those."""
        check_depth(depth)
        if isinstance(value, list):
            return ",".join(self.text(item, depth + 1) for item in value)
        if not isinstance(value, dict):
            return "" if value is None else str(value)
        parts = {key.lower(): self.text(item, depth + 1) for key, item in value.items()}
        suit = parts.get(self.suit.lower(), "?") if self.suit else parts.get("suit")
        if self.rank:
            return "_".join(filter(None, [parts.get(self.rank.lower()) or "?", suit]))
        name = parts.get("name", "")
        name = name if cells.card(name[:30]) in range(DECK, ZERO_POINTS) else ""
        rank = parts.get("rank") or parts.get("face") or name or parts.get("value", "?")
        return parts.get("code") or "_".join(filter(None, [rank, suit]))

    def is_cell(self, value: Any) -> bool:
        items = value if isinstance(value, list) else [value]
        return all(not isinstance(item, dict | list) or self._is_card(item) for item in items)

    def _is_card(self, value: dict[str, Any] | list[Any]) -> bool:
        if isinstance(value, list):  # as in ["J", "D"]
            is_pair = len(value) == 2 and all(isinstance(part, str) for part in value)
            return is_pair and cells.card("_".join(value)[:30]) in range(DECK)
        keys = set(map(str.lower, value))
        stated = {name.lower() for name in (self.rank, self.suit) if name}
        has_fields = bool(keys & {"rank", "suit"}) or set() < stated <= keys
        return has_fields and not any(isinstance(v, dict | list) for v in value.values())

    def flatten(self, node: Any, prefix: str = "", depth: int = 0) -> Flat:
        """Paths such as "hands.punto", each with its text. An ignored path is one blank cell."""
        check_depth(depth)
        flat: Flat = {}
        for key, value in node.items() if isinstance(node, dict) else _named(node):
            if isinstance(value, str):
                flat[prefix + key] = value
            elif prefix + key in self.ignore:
                flat[prefix + key] = ""
            elif self.is_cell(value):
                flat[prefix + key] = self.text(value)
            else:
                flat |= self.flatten(value, f"{prefix}{key}.", depth + 1)
        return flat

    def is_results(self, node: Any) -> bool:
        """Whether it is text, or a list of winners, where a record might be."""
        if not isinstance(node, list):
            return not isinstance(node, dict)
        return self.is_cell(node) and all(cells.winner(self.text(item)) >= 0 for item in node[:5])

    def is_keyed_by_id(self, node: dict[str, Any]) -> bool:
        """Such as {"1": {...}, "2": {...}}."""
        return bool(node) and all(k[-1:].isdigit() and not self.is_cell(v) for k, v in node.items())


def _named(items: list[Any]) -> Iterator[tuple[str, Any]]:
    """A list's items by number; but a hand that says whose it is goes by that."""
    for number, item in enumerate(items, 1):
        is_hand = isinstance(item, dict) and "cards" in map(str.lower, item)
        texts = (v for v in item.values() if isinstance(v, str)) if is_hand else ()
        yield next((text for text in texts if cells.winner(text) >= 0), str(number)), item


def below(path: str, key: str) -> str:
    return f"{path}.{key}" if path else key


class _Paths:
    """Follows paths such as "shoes.rounds". They pass through lists, and "*" is any key."""

    def __init__(self, source: dict[str, Any], flattener: Flattener) -> None:
        self._ends = {re.sub(r"^\$\.?|\[\*?\]", "", path) for path in source["records"]}
        self._steps = {s for end in self._ends for s in itertools.accumulate(end.split("."), below)}
        self._by_columns, self._flat = source["shape"] == "columns", flattener
        self._lists = itertools.count()
        self.figures: dict[tuple[str, str], None] = {}  # what sits beside the lists of records
        self.missed: list[str] | None = None  # the keys of the first object that led to no record

    def records(self, node: Any, path: str = "", depth: int = 0) -> Iterator[Flat]:
        check_depth(depth)
        flat = self._flat
        if not isinstance(node, dict):
            if flat.is_results(node):
                yield from [{"results": flat.text(node)}] if node or not path else []
            else:
                yield from self._of_list(node, path, depth)
        elif _BROKEN in node:
            yield node
        elif onward := self._onward(node, path):
            if len(self.figures) < _MAX_FIGURES:
                own = {key: value for key, value in node.items() if key not in onward}
                self.figures |= dict.fromkeys(flat.flatten(own).items())
            if set(onward.values()) == {below(path, "*")}:
                yield from self._of_list([node[key] for key in onward], below(path, "*"), depth)
            else:
                for key, step in onward.items():
                    yield from self.records(node[key], step, depth + 1)
        elif path not in self._ends:
            self.missed = list(node) if self.missed is None else self.missed
        elif self._by_columns and (columns := as_columns(node)):
            for row in zip(*columns, strict=True):
                yield flat.flatten(dict(zip(node, row, strict=True)))
        else:
            yield flat.flatten(node)

    def _of_list(self, items: list[Any], path: str, depth: int) -> Iterator[Flat]:
        group = {GROUP: str(next(self._lists))}
        for item in items:
            for record in self.records(item, path, depth + 1):
                yield group | record

    def _onward(self, node: dict[str, Any], path: str) -> dict[str, str]:
        """The keys to follow, each with its path. There are none in a record."""
        if self._ends == {path}:
            return {}
        is_end, any_key = path in self._ends, below(path, "*")
        takes_all = any_key in self._steps and (not is_end or self._flat.is_keyed_by_id(node))
        onward = {}
        for key, value in node.items():
            if isinstance(value, dict | list) and not (is_end and self._flat.is_cell(value)):
                if key and (step := below(path, key)) in self._steps:
                    if not is_end or self._leads_on(value, step):
                        onward[key] = step
                elif takes_all:
                    onward[key] = any_key
        return onward

    def _leads_on(self, value: Any, path: str) -> bool:
        return isinstance(value, list) or path in self._ends or bool(self._onward(value, path))


def as_columns(node: dict[str, Any]) -> list[list[Any]] | None:
    """A table stored by column, as pandas writes one."""
    columns = [list(v.values()) if isinstance(v, dict) and "0" in v else v for v in node.values()]
    lengths = {len(column) if isinstance(column, list) else 0 for column in columns}
    return columns if len(columns) > 1 and len(lengths) == 1 and lengths.pop() > 0 else None


def as_rows(tree: Any, path: str) -> list[list[Any]] | None:
    """A table stored as lists; or as pandas splits one."""
    for key in filter(None, path.split(".")):
        tree = tree.get(key) if isinstance(tree, dict) else None
    if isinstance(tree, dict) and isinstance(tree.get("data"), list):
        tree = [tree.get("columns"), *tree["data"]]
    return tree if isinstance(tree, list) and all(isinstance(row, list) for row in tree) else None


def _parse(text: str) -> Any:
    try:
        return _decode(text)
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None


def _parse_all(text: str) -> Any:
    """One document, or a list of the objects that follow one another."""
    try:
        return _parse(text)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise
    return _parse("[" + re.sub(r"(?<=\})(\n+)(?=\{)", r",\1", text) + "]")


def is_json(text: str) -> bool:
    try:
        _parse(text)
    except json.JSONDecodeError:
        return False
    return True


def json_texts(lines: Iterable[str]) -> Iterator[str]:
    texts = (line.strip().lstrip("\ufeff") for line in lines)
    return (text for text in texts if text and not cells.is_remark(text))


def json_lines(lines: Lines) -> Iterator[Any]:
    for text in json_texts(lines()):
        try:
            yield _parse(text.removesuffix(","))
        except json.JSONDecodeError:
            yield {_BROKEN: "not valid JSON"}


def json_document(path: Path, encoding: str) -> Any:
    if path.stat().st_size > MAX_DOCUMENT:
        raise ValueError(f"a JSON document is limited to {MAX_DOCUMENT:,} bytes; use JSON Lines")
    lines = read_text(path, encoding).split("\n")  # remarks leave blanks, to keep the numbering
    try:
        return _parse_all("\n".join("" if cells.is_remark(a) else a.strip() for a in lines))
    except json.JSONDecodeError as error:
        raise ValueError(f"the JSON is damaged or cut short: {error}") from None


def sheet_of_rows(kind: str, trees: Trees, paths: list[str], flattener: Flattener) -> Sheet:
    def rows() -> Iterator[Row]:
        for tree, path in ((tree, path) for tree in trees() for path in paths):
            if (table := as_rows(tree, path)) is None:
                raise ValueError(f"source.shape: there is no list of rows at {shown(path)}")
            yield from (check_width(list(map(flattener.text, row))) for row in table)

    return Sheet(kind, rows, {"records": paths, "shape": "rows"})


def sheet_of_records(
    kind: str, trees: Trees, source: dict[str, Any], flattener: Flattener, wanted: Collection[str]
) -> Sheet:
    def records(paths: _Paths) -> Iterator[Flat]:
        return itertools.chain.from_iterable(map(paths.records, trees()))

    first = _Paths(source, flattener)
    sample = list(itertools.islice(records(first), SAMPLE))
    named = ", ".join(map(shown, source["records"][:5]))
    if not sample and first.missed is not None:
        advice = suggestion(named.strip("'").rpartition(".")[2], first.missed[:30])
        raise ValueError(f"source.records: there is no list of records at {named}; {advice}")
    keys = dict.fromkeys(key for record in sample for key in record if key != _BROKEN)
    if len({record.get(GROUP) for record in sample}) < 2 and GROUP not in wanted:
        keys.pop(GROUP, None)
    # Where a list of objects is empty, it leaves a blank under its own name, which is no column.
    lists = {key[: item.start()] for key in keys for item in ITEM.finditer(key)}
    header = [key for key in keys if key not in lists or any(each.get(key) for each in sample)]
    known = {*check_width(header), GROUP}

    def rows() -> Iterator[Row]:
        yield list(header)
        for record in records(paths := _Paths(source, flattener)):
            if _BROKEN in record:
                yield Unparsed([record[_BROKEN]] * max(len(header), 2))
                continue
            if max(map(len, record.values()), default=0) > MAX_FIELD and "results" not in record:
                check_size(list(record.values()))
            if not record.keys() <= known:
                late = [k for k in record if k not in known and (record[k] or k not in lists)]
                if len(header) + len(late) > MAX_COLUMNS:
                    sheet.note(f"Keys after the first {MAX_COLUMNS:,} were not read.")
                else:
                    header.extend(late)
                    known.update(late)
            row = [record.get(key, "") for key in header]
            yield Unparsed([*row, *record]) if len(record) < 3 and _is_marker(record) else row
        if paths.missed is not None:
            keys = shown(", ".join(paths.missed[:10]))
            sheet.note(f"Objects with nothing at {named}, such as one with {keys}, were not read.")

    origin = sample[0].get("origin", "") if sample else ""
    sheet = Sheet(kind, rows, source, header, origin=origin, figures=list(first.figures))
    return sheet


def _is_marker(record: Flat) -> bool:
    """Such as {"new_shoe": true}, which says it all in its keys."""
    return any(cells.marks_shoe(key) for key in record if key != GROUP) and not any(
        holds_results(text[:100]) or resembles_round([text])
        for key, text in record.items()
        if key != GROUP
    )
