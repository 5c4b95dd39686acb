"""JSON and JSON Lines: finding the rounds in a tree, and flattening each to a row."""

import functools
import itertools
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeAlias

from ..._game.cards import DECK, ZERO_POINTS
from ..._support.checks import shown
from .. import cells
from ..infer.headers import candidates
from ..infer.stated import role_of
from ..notations import numbers_in
from .delimited import Lines
from .results import results_or_rubbish, share_of_results
from .sheet import MAX_FIELD, SAMPLE, Row, Sheet, check_width

MAX_DOCUMENT = 2**28  # bytes of one JSON document, which is read whole
MAX_DEPTH = 32
_MAX_FIGURES = 5_000
GROUP = "shoe (its list)"  # the list that a record sits in, where there are several
BROKEN = "\0"  # the only key of a line that is not JSON

_TOO_DEEP = f"the JSON is nested over the limit of {MAX_DEPTH} levels"

Flat: TypeAlias = dict[str, str]

_roles = functools.lru_cache(4096)(candidates)
_decode = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str).decode  # all exact


def _check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise ValueError(_TOO_DEEP)


def as_text(value: Any, depth: int = 0) -> str:
    """A scalar, a card given by its parts, or a list of those."""
    _check_depth(depth)
    if isinstance(value, list):
        return ",".join(as_text(item, depth + 1) for item in value)
    if isinstance(value, dict):
        parts = {key.lower(): as_text(item, depth + 1) for key, item in value.items()}
        name = (
            parts.get("name", "")
            if cells.card(parts.get("name", "")[:30]) in range(DECK, ZERO_POINTS)
            else ""
        )
        rank = parts.get("rank") or parts.get("face") or name or parts.get("value", "?")
        return parts.get("code") or "_".join(filter(None, [rank, parts.get("suit")]))
    return "" if value is None else str(value)


def _is_card(value: Any) -> bool:
    if isinstance(value, list):  # as in ["J", "D"]
        return (
            len(value) == 2
            and all(isinstance(part, str) for part in value)
            and cells.card("_".join(value)[:30]) in range(DECK)
        )
    keys = {key.lower() for key in value} if isinstance(value, dict) else set()
    return bool(keys & {"rank", "suit"}) and not any(
        isinstance(v, dict | list) for v in value.values()
    )


def _is_cell(value: Any) -> bool:
    items = value if isinstance(value, list) else [value]
    return all(not isinstance(item, dict | list) or _is_card(item) for item in items)


def flatten(node: Any, prefix: str = "", depth: int = 0) -> Flat:
    """Paths such as "hands.punto", each with its text."""
    _check_depth(depth)
    flat: Flat = {}
    for key, value in node.items() if isinstance(node, dict) else _named(node):
        if isinstance(value, str):
            flat[prefix + key] = value
        elif _is_cell(value):
            flat[prefix + key] = as_text(value)
        else:
            flat |= flatten(value, f"{prefix}{key}.", depth + 1)
    return flat


def _named(items: list[Any]) -> Iterator[tuple[str, Any]]:
    """A list's items by number; but a hand that says whose it is goes by that."""
    for number, item in enumerate(items, 1):
        is_hand = isinstance(item, dict) and "cards" in map(str.lower, item)
        owners = (
            [v for v in item.values() if isinstance(v, str) and cells.winner(v) >= 0]
            if is_hand
            else []
        )
        yield owners[0] if owners else str(number), item


def _has_cards(flat: Flat) -> bool:
    for key, text in flat.items():
        roles = _roles(key)
        if roles and roles[0].startswith(("banker", "cards")) and "total" not in roles[0]:
            codes = list(map(cells.card, cells.slots(text[:200])))
            if cells.BAD not in codes and len(codes) >= {"cards": 4, "banker_cards": 2}.get(
                roles[0], 1
            ):
                return True
    return False


def _is_round(flat: Flat) -> bool:
    winners = (text for key, text in flat.items() if "winner" in _roles(key))
    return _has_cards(flat) or any(
        share_of_results(results_or_rubbish(text[:100])) >= 0.75 for text in winners
    )


def _is_about_round(key: str) -> bool:
    return any(role.startswith(("winner", "player", "banker", "card")) for role in _roles(key))


def _is_coded_round(flat: Flat) -> bool:
    return any(_is_about_round(key) and numbers_in(text) for key, text in flat.items())


def _is_a_record(node: dict[str, Any]) -> bool:
    """Whether it tells of a round itself, and not only through lists of records."""
    return any(
        _is_about_round(key) for key, value in node.items() if not _is_list_of_records(value)
    ) or _is_round(flatten(node))


def _is_list_of_records(value: Any) -> bool:
    return isinstance(value, list) and not _is_cell(value)


class _Walk:
    """Finds the records of a document. A round is a record; so is whatever sits beside one."""

    def __init__(self) -> None:
        self._lists = itertools.count()
        self.figures: dict[tuple[str, str], None] = {}  # what sits beside the lists of rounds

    def records(self, node: Any, depth: int = 0) -> Iterator[Flat]:
        _check_depth(depth)
        if isinstance(node, dict):
            yield from self._of_object(node, depth)
        elif not isinstance(node, list) or (
            _is_cell(node) and all(cells.winner(as_text(item)) >= 0 for item in node[:5])
        ):
            yield {"results": as_text(node)}
        else:
            group = str(next(self._lists))
            for item in node:
                yield from ({GROUP: group} | record for record in self.records(item, depth + 1))

    def _of_object(self, node: dict[str, Any], depth: int) -> Iterator[Flat]:
        inner = [value for value in node.values() if isinstance(value, dict | list)]
        holders = [value for value in inner if self._holds_rounds(value, depth + 1)]
        if inner and not holders and not _is_a_record(node):
            holders = [v for v in inner if self._holds_rounds(v, depth + 1, _is_coded_round)]
        own = {key: value for key, value in node.items() if not any(value is h for h in holders)}
        if holders and _has_cards(flatten(own)):  # a round, with a history of others beside it
            yield flatten(own)
        elif holders:
            if len(self.figures) < _MAX_FIGURES:
                self.figures |= dict.fromkeys(flatten(own).items())
            for holder in holders:
                yield from self.records(holder, depth + 1)
        elif _keyed_by_id(node):
            yield from self.records(list(node.values()), depth + 1)
        elif columns := _as_columns(node):
            yield from (
                flatten(dict(zip(node, row, strict=True))) for row in zip(*columns, strict=True)
            )
        else:
            yield flatten(node)

    def _holds_rounds(
        self, value: Any, depth: int, test: Callable[[Flat], bool] = _is_round
    ) -> bool:
        """Whether it is a list of rounds, or has one somewhere inside."""
        _check_depth(depth)
        if isinstance(value, dict) and not _keyed_by_id(value):
            return any(self._holds_rounds(item, depth + 1, test) for item in value.values())
        items = list(itertools.islice(value.values(), 20)) if isinstance(value, dict) else value
        return _is_list_of_records(items) and any(
            self._holds_rounds(item, depth + 1, test)
            or (isinstance(item, dict) and test(flatten(item)))
            for item in items[:20]
        )


def _keyed_by_id(node: dict[str, Any]) -> bool:
    """Such as {"1": {...}, "2": {...}}."""
    return bool(node) and all(
        key[-1:].isdigit() and isinstance(value, dict | list) and not _is_cell(value)
        for key, value in node.items()
    )


def _as_columns(node: dict[str, Any]) -> list[list[Any]] | None:
    """A table stored by column, as pandas writes one."""
    columns = [list(v.values()) if isinstance(v, dict) and "0" in v else v for v in node.values()]
    lengths = {len(column) if isinstance(column, list) else 0 for column in columns}
    return columns if len(columns) > 1 and len(lengths) == 1 and lengths.pop() > 3 else None


def _as_rows(document: Any) -> list[list[Any]] | None:
    """A table stored as lists, the first with the names; or as pandas splits one."""
    if isinstance(document, dict) and isinstance(document.get("data"), list):
        document = [document.get("columns"), *document["data"]]
    if not isinstance(document, list) or not all(isinstance(row, list) for row in document):
        return None
    names = [name for row in document[:1] for name in row if isinstance(name, str)]
    return document if any(_roles(name) and cells.winner(name) < 0 for name in names) else None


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


def _is_json(text: str) -> bool:
    try:
        _parse(text)
    except json.JSONDecodeError:
        return False
    return True


def _without_remarks(text: str) -> str:
    """Lines keep their numbers, for the messages."""
    return "\n".join("" if cells.is_remark(line) else line.strip() for line in text.split("\n"))


def json_sheet(path: Path, encoding: str, lines: Lines) -> Sheet:
    def filled() -> Iterator[str]:
        return (
            text
            for line in lines()
            if (text := line.strip().lstrip("\ufeff")) and not cells.is_remark(text)
        )

    def by_line(walk: _Walk) -> Iterator[Flat]:
        for line in filled():
            try:
                yield from walk.records(_parse(line.removesuffix(",")))
            except json.JSONDecodeError:
                yield {BROKEN: "not valid JSON"}

    with path.open(encoding=encoding, errors="replace") as file:
        head = list(filter(None, _without_remarks(file.read(2**20)).split("\n")))[:3]
    if (
        len(head) > 1
        and any(line[0] in "{[" and _is_json(line) for line in head[:2])
        and head[0] not in "[{"
    ):
        return _sheet(f"JSON Lines in {encoding}", by_line)

    if path.stat().st_size > MAX_DOCUMENT:
        raise ValueError(f"a JSON document is limited to {MAX_DOCUMENT:,} bytes; use JSON Lines")
    try:
        document = _parse_all(_without_remarks(path.read_text(encoding, errors="replace")))
    except json.JSONDecodeError as error:
        raise ValueError(f"the JSON is damaged or cut short: {error}") from None
    if rows := _as_rows(document):
        return Sheet(
            f"JSON in {encoding}", lambda: (check_width(list(map(as_text, r))) for r in rows)
        )
    return _sheet(f"JSON in {encoding}", lambda walk: walk.records(document))


def _sheet(description: str, records: Callable[[_Walk], Iterator[Flat]]) -> Sheet:
    walk = _Walk()
    sample = list(itertools.islice(records(walk), SAMPLE))
    keys = dict.fromkeys(key for record in sample for key in record if key != BROKEN)
    if len({record.get(GROUP) for record in sample}) < 2:
        keys.pop(GROUP, None)
    header = check_width(list(keys))
    known = {*keys, GROUP}

    def rows() -> Iterator[Row]:
        yield header
        for record in records(_Walk()):
            if max(map(len, record.values()), default=0) > MAX_FIELD and "results" not in record:
                raise ValueError(f"a field is over the limit of {MAX_FIELD:,} characters")
            if BROKEN in record:
                yield [record[BROKEN]] * max(len(header), 2)
                continue
            row = [record.get(key, "") for key in header]
            for key in record.keys() - known:
                if _roles(key) or role_of(key):
                    sheet.note(
                        f"The key {shown(key)} first appears after record {SAMPLE:,}, and was "
                        "not read."
                    )
            if not _says_more(record):
                row += record  # a marker may be all in its keys
            elif not record.keys() <= known and not _is_round(dict(zip(header, row, strict=True))):
                row += (record[key] for key in record if key not in known)  # to be reported
            yield row

    origin = sample[0].get("origin", "") if sample else ""
    sheet = Sheet(description, rows, origin=origin, figures=list(walk.figures))
    return sheet


def _says_more(record: Flat) -> bool:
    return (
        len(record) > 2
        or not any(cells.marks_shoe(key) for key in record if key != GROUP)
        or _is_round(record)
    )
