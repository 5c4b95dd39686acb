"""`LogMapping`: how a log is read, as data and as a TOML file."""

import os
import re
import textwrap
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from functools import partial
from numbers import Integral
from pathlib import Path
from types import MappingProxyType
from typing import Any, TypeAlias

from .._game.cards import RANKS, SUITS
from .._support.atomic import PathLike, writing
from .._support.checks import about, checked_table, flag, of_type, one_of, shown
from .._support.definitions import read_toml
from .._support.toml_text import toml_key, toml_value
from .._support.words import printable
from .notations import code, parse_numbering
from .sources.settings import SOURCE_KEYS, as_list, checked_source

FORMAT_VERSION = 1
SIDES = ("player", "banker", "tie")
SLOTS = [f"{side}{number}" for number in "123" for side in SIDES[:2]]
DEALT = [f"card{number}" for number in "123456"]
TOTALS = ("player_total", "banker_total")
BALANCES = ("balance", "balance_before", "balance_after")
# Further wagers are numbered.
WAGER_ROLE = re.compile(r"(bet|stake|net|payout|multiplier|fee)([0-9]{0,4})")
ROLES = (
    *("player_cards", "banker_cards", "cards", *SLOTS, *DEALT, *(f"{slot}_suit" for slot in SLOTS)),
    *(*TOTALS, "winner", "results", "shoe", "table", "round", "bet", "stake", "payout", "net"),
    *("loss", "patron", *BALANCES, "deposit", "withdrawal", "decks", "shoe_cards"),
    *("multiplier", "fee"),
)
BY_BET = {  # each table's role
    "stakes": "stake",
    "nets": "net",
    "payouts": "payout",
    "unit_nets": "unit_net",
    "multipliers": "multiplier",
    "fees": "fee",
}
SLOT_ORDER = "P1 B1 P2 B2 P3 B3"

Check: TypeAlias = Callable[[str, Any], Any]  # takes a key and its value; gives the value to keep


def _column(key: str, value: object) -> str | int:
    if isinstance(value, bool) or not isinstance(value, str | Integral):
        raise TypeError(f"{key}={shown(value)} is neither a column's name nor its number")
    return value if isinstance(value, str) else int(value)


def _columns(key: str, value: object) -> list[str | int]:
    return [_column(key, item) for item in as_list(value)]


def _words(key: str, value: object, count: int = 0) -> list[str | int]:
    words = [word if isinstance(word, int) else str(word) for word in as_list(value)]
    if not all(code(str(word)) for word in words) or any(
        isinstance(word, list | tuple | Mapping | None) for word in as_list(value)
    ):
        raise ValueError(f"{key}={shown(value)} is not a list of words or numbers")
    if count and len(words) != count:
        raise ValueError(f"{key} has {len(words)} items, and needs {count}")
    return _distinct(key, words) if count else words


def _distinct(key: str, words: list[str | int]) -> list[str | int]:
    if len({code(str(word)) for word in words}) < len(words):
        raise ValueError(f"{key} has the same word or code twice")
    return words


def _choice(*values: str) -> Check:
    return lambda key, value: one_of(key, value, values)


def _order(key: str, value: object) -> str:
    slots = value.upper().split() if isinstance(value, str) else []
    if sorted(slots) == sorted(SLOT_ORDER.split()):
        return " ".join(slots)
    return one_of(key, value, ("dealt", "hands", SLOT_ORDER))


def _numbers(key: str, value: Any) -> Any:
    with about(key):
        parse_numbering(value)
    return value


_text: Check = partial(of_type, kind=str)
# Each key's check, and the comment that a saved mapping has beside it.
_KEYS: dict[str, dict[str, tuple[Check, str]]] = {
    "cards": {
        "order": (_order, f'in one cell: "dealt", "hands", or slots such as "{SLOT_ORDER}"'),
        "rank": (_text, "the field with the rank, in a card that is an object"),
        "suit": (_text, "and the field with the suit"),
        "ranks": (partial(_words, count=len(RANKS)), "a list of how A to K are written"),
        "suits": (partial(_words, count=len(SUITS)), "a list of how c, d, h and s are written"),
        "suit_first": (flag, "whether a card that is written by those lists has its suit first"),
        "numbers": (_numbers, 'how cards are numbered through the deck, such as "1,cdhs,A-K"'),
        "joined": (_choice("no", "characters", "with-10"), 'hands such as "K5A", or "K10"'),
        "zero": (_choice("ten", "none"), 'a third card of 0 is a "ten", or "none"'),
        "zero_for_tens": (flag, "whether 0 stands for any ten or face"),
        "ten_for_faces": (flag, "whether a ten stands for any ten or face"),
        "totals": (
            _choice("alone", "after-cards", "after-slots", "score", "banker-first", "with-winner"),
            "how the totals are written in their columns",
        ),
    },
    "winners": {side: (_words, f"a list of words or codes for {side}") for side in SIDES},
    "money": {
        "payout": (
            _choice("net", "returned", "winnings", "running"),
            '"net", "returned" with the stake, "winnings" alone, or the "running" net',
        ),
        "payout_covers": (_choice("all", "main"), 'one result is of "all" stakes, or the "main"'),
        "fee": (
            _choice("on-top", "in-stake", "apart"),
            'a fee is "on-top" of the stake, "in-stake", or "apart" from stake and net',
        ),
        "balance": (_choice("before", "after", "staked"), '"before", "after", or once "staked"'),
        "balance_row": (_choice("each", "first", "last"), 'on "each" row, the "first" or "last"'),
        "balance_order": (_choice("oldest-first", "newest-first"), "the order of the balances"),
        "decimal": (_choice(".", ",", "none"), 'the decimal mark: ".", "," or "none"'),
        "by_proportion": (flag, "whether 1,000 is read so as to put a result near its stake"),
        "signs": (_columns, "columns with 1 for a win, -1 for a loss and 0 for a push"),
        "flags": (_columns, "columns with 1 for a win, and otherwise 0"),
        "other_stakes": (_columns, "columns with stakes that are not read, but move a balance"),
    },
    "rows": {
        "newest_first": (flag, "whether round numbers count down"),
        "continued": (flag, "whether a row with only a wager belongs to the round above it"),
        "repeated": (flag, "whether the same cards again, with no round number, are one round"),
        "shoes_marked": (flag, "whether the log shows where each shoe begins"),
        "wins_is_count": (flag, 'whether a row such as "Banker wins, 27" may be a count'),
    },
}
_TITLES = {
    "ignore": "columns that are not read, with all below them",
    "unread": "columns that have no role, and that a report names",
    "source": "how the file becomes rows",
    "columns": "role = a column's name, or its number from 1",
    "stakes": "bet = its column of stakes",
    "bets": "bet = a list of the log's words or codes for it",
}


def _checked(name: str, given: Any) -> Any:
    """A top-level key's value."""
    if name in ("ignore", "unread"):
        return _columns(name, given)
    if not isinstance(given, Mapping):
        raise TypeError(f"{name}={shown(given)} is not a mapping of keys to values")
    for key in given.keys() & {"format_version", "ignore", "unread"}:
        raise ValueError(f"{key} is below [{name}]; move it to the top, above every table")
    if name == "source":
        return checked_source(given)
    with about(name):
        if name in _KEYS:
            given = checked_table(given, _KEYS[name])
        elif name == "columns":
            given = {
                role if WAGER_ROLE.fullmatch(str(role)) else one_of("role", role, ROLES): column
                for role, column in given.items()
            }
    checks = {key: check for key, (check, _) in _KEYS.get(name, {}).items()}
    usual: Check = _words if name == "bets" else _column
    table = {str(k): checks.get(k, usual)(f"{name}.{k}", value) for k, value in given.items()}
    if name in ("winners", "bets"):
        _distinct(name, [word for words in table.values() for word in words])
    return table


def _rebuilt(value: Any, table: Callable[..., Any], items: Callable[..., Any]) -> Any:
    if isinstance(value, Mapping):
        return table({key: _rebuilt(item, table, items) for key, item in value.items()})
    return items(value) if isinstance(value, list | tuple) else value


@dataclass(frozen=True, kw_only=True, repr=False)
class LogMapping:
    """How a log is read. What it states is never guessed, and what it leaves out is inferred.

    Each attribute is the list or the table of that name in a mapping's TOML file, and is read-only.
    `Log.mapping` is complete, and `str` gives its TOML.

    Attributes:
        ignore: Columns that are not read, with all below them.
        unread: Columns that have no role, and that a report names.
        source: How the file becomes rows: its encoding, its list of records, and so on.
        columns: By role, a column's name or its number from 1.
        stakes: By bet, its column of stakes.
        nets: By bet, its column of net results.
        payouts: By bet, its column of amounts paid.
        unit_nets: By bet, the column of what a stake of 1 won, as in an export.
        multipliers: By bet, its column of multipliers.
        fees: By bet, its column of fees.
        cards: How cards and totals are written.
        winners: By side, the words or codes that stand for it.
        bets: By bet, the words or codes that stand for it.
        money: What the amounts mean.
        rows: How rows make up rounds and shoes.
        doubts: Each doubt of the inference, as a key and a sentence.

    Examples:
        >>> import puntobanco as pb
        >>> pb.LogMapping(columns={"winner": "res"}, winners={"tie": [0]}).winners["tie"]
        (0,)
    """

    ignore: tuple[str | int, ...] = ()
    unread: tuple[str | int, ...] = ()
    source: Mapping[str, Any] = field(default_factory=dict)
    columns: Mapping[str, Any] = field(default_factory=dict)
    stakes: Mapping[str, Any] = field(default_factory=dict)
    nets: Mapping[str, Any] = field(default_factory=dict)
    payouts: Mapping[str, Any] = field(default_factory=dict)
    unit_nets: Mapping[str, Any] = field(default_factory=dict)
    multipliers: Mapping[str, Any] = field(default_factory=dict)
    fees: Mapping[str, Any] = field(default_factory=dict)
    cards: Mapping[str, Any] = field(default_factory=dict)
    winners: Mapping[str, Any] = field(default_factory=dict)
    bets: Mapping[str, Any] = field(default_factory=dict)
    money: Mapping[str, Any] = field(default_factory=dict)
    rows: Mapping[str, Any] = field(default_factory=dict)
    doubts: tuple[tuple[str, str], ...] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        for name in _NAMES:
            checked = _checked(name, getattr(self, name))
            vars(self)[name] = _rebuilt(checked, MappingProxyType, tuple)

    def _tables(self) -> dict[str, Any]:
        """A copy that can be changed."""
        return {name: _rebuilt(getattr(self, name), dict, list) for name in _NAMES}

    def _codes(self) -> dict[str, str]:
        """The side that each of the winners' words or codes stands for."""
        return {code(str(word)): side for side, words in self.winners.items() for word in words}

    def __getstate__(self) -> dict[str, Any]:
        return {"format_version": FORMAT_VERSION, **self._tables(), "doubts": self.doubts}

    def __setstate__(self, state: dict[str, Any]) -> None:
        doubts = state.pop("doubts")
        vars(self).update(vars(_from_document(state)), doubts=doubts)

    def __hash__(self) -> int:
        return hash(frozenset(self.columns.items()))

    def __repr__(self) -> str:
        stated = (f"{name}={value!r}" for name, value in self._tables().items() if value)
        return f"LogMapping({', '.join(stated)})"

    def __str__(self) -> str:
        return "".join(f"{line}\n" for line in self._lines())

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Write the mapping as TOML, with a comment on each doubt.

        Args:
            path: The file, which is written whole or not at all.
            overwrite: Whether to replace a file that exists.
        """
        with writing(path, overwrite=overwrite) as file:
            file.write(str(self).encode())

    def _lines(self) -> Iterator[str]:
        yield "# How puntobanco reads a log. Whatever is left out here is inferred."
        yield f"format_version = {FORMAT_VERSION}"
        for name, table in self._tables().items():
            if isinstance(table, list):
                yield from self._comments(name)
                yield f"{name} = {toml_value(table)}  # {_TITLES[name]}"
            elif table or name in _TITLES or name in _KEYS:
                yield f"\n[{name}]" + (f"  # {_TITLES[name]}" if name in _TITLES else "")
                yield from self._comments(name)
                for key in SOURCE_KEYS if name == "source" else _KEYS.get(name, table):
                    line = (
                        f"{toml_key(key)} = {toml_value(table[key])}"
                        if key in table
                        else f"# {key} ="
                    )
                    yield f"{line}  # {_KEYS[name][key][1]}" if name in _KEYS else line

    def _comments(self, name: str) -> Iterator[str]:
        """The doubts about one table. Those with no key go above the first."""
        for key, text in self.doubts:
            if (key.partition(".")[0] or _NAMES[0]) == name:
                comment = printable(f"Doubt ({key}): {text}" if key else f"Doubt: {text}")
                yield from (f"# {line}" for line in textwrap.wrap(comment, 98))


_NAMES = [each.name for each in fields(LogMapping) if each.compare]
MappingLike: TypeAlias = LogMapping | PathLike | Mapping[str, Any]


def _from_document(document: Mapping[str, Any]) -> LogMapping:
    version = document.get("format_version", FORMAT_VERSION)
    if str(version) != str(FORMAT_VERSION):
        raise ValueError(f"format_version {shown(version)} needs a newer puntobanco")
    tables = checked_table(document, ("format_version", *_NAMES))
    try:
        return LogMapping(**{name: tables[name] for name in _NAMES if name in tables})
    except TypeError as error:  # in a file, a wrong type is just a wrong value
        raise ValueError(str(error)) from None


def as_mapping(given: MappingLike | None) -> LogMapping:
    if given is None or isinstance(given, LogMapping):
        return given or LogMapping()
    if isinstance(given, Mapping):
        with about("mapping"):
            return _from_document(given)
    if not isinstance(given, str | os.PathLike):
        raise TypeError(f"mapping={shown(given)} is not a LogMapping, a path or a dict")
    with about(os.fspath(given)):
        return _from_document(read_toml(Path(given)))
