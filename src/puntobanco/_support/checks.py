"""Argument checks that every layer shares, so that errors read alike."""

import difflib
import itertools
import operator
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, SupportsIndex, TypeAlias, TypeVar

from .words import printable

Kind = TypeVar("Kind")

Whole: TypeAlias = int | float | SupportsIndex
"""A whole number: an int, a NumPy integer, or a float such as 1e9 that is exactly whole."""

_LISTED = 60  # names in one message
_MAX_ITEMS = 1_000_000  # far more than any argument needs, and listed in a few milliseconds


def shown(value: object, limit: int = 60) -> str:
    """The value as an error message quotes it: escaped, and never very long."""
    if isinstance(value, int) and value.bit_length() > 300:
        return f"a number of {value.bit_length()} bits"
    text = repr(value)
    return text if len(text) <= limit else text[: limit - 3] + "..."


def whole(name: str, value: Any, low: int, high: int) -> int:
    """Return `value` as an int from `low` to `high`. A float such as 1e9 counts, if exact."""
    if isinstance(value, float) and value.is_integer() and abs(value) <= 2**53:
        value = int(value)
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        kind = ValueError if isinstance(value, float) else TypeError
        raise kind(f"{name}={shown(value)} is not a whole number")
    number = operator.index(value)
    if not low <= number <= high:
        raise ValueError(f"{name}={shown(number)} is out of range; use {low:,} to {_limit(high)}")
    return number


def _limit(high: int) -> str:
    bits = high.bit_length()
    return f"2^{bits} - 1" if bits >= 32 and high == 2**bits - 1 else f"{high:,}"


def flag(name: str, value: object) -> bool:
    """True or False, and not something like "no" that merely counts as true."""
    if value not in (True, False):
        raise TypeError(f"{name}={shown(value)} is neither True nor False")
    return bool(value)


def of_type(name: str, value: object, kind: type[Kind]) -> Kind:
    if not isinstance(value, kind):
        raise TypeError(f"{name}={shown(value)} is not a {kind.__name__}")
    return value


def limited(name: str, values: Iterable[Kind], advice: str) -> list[Kind]:
    """An argument's items. An endless iterator, or `range(10**12)`, is refused with `advice`."""
    if not isinstance(values, Iterable) and not hasattr(values, "__getitem__"):
        raise TypeError(f"{name}={shown(values)} is not a list; {advice}")
    items = list(itertools.islice(values, _MAX_ITEMS + 1))
    if len(items) > _MAX_ITEMS:
        raise ValueError(f"{name} has more than {_MAX_ITEMS:,} items; {advice}")
    return items


def is_all(word: object) -> bool:
    """Whether the word is "all", as in `--bet all`, and so no misspelling of "small"."""
    return isinstance(word, str) and word.strip().lower() == "all"


def suggestion(word: object, known: Iterable[str]) -> str:
    """The end of a message about a mistyped name."""
    names = list(known)
    nearest = [] if is_all(word) else difflib.get_close_matches(str(word)[:100].lower(), names, n=1)
    listed = ", ".join(names[:_LISTED])
    if len(names) > _LISTED:
        listed += ", ..."
    return f"did you mean {nearest[0]!r}?" if nearest else f"use one of {printable(listed)}"


def one_of(name: str, value: object, known: Collection[str]) -> str:
    """Return the name in `known` that `value` spells, in any letter case or width."""
    spelled = value.strip().lower() if isinstance(value, str) else ""
    if spelled in known:
        return spelled
    spelled = unicodedata.normalize("NFKC", spelled)
    for candidate in (spelled, spelled.replace("_", "-"), spelled.replace("-", "_")):
        if candidate in known:
            return candidate
    raise ValueError(f"unknown {name} {shown(value)}; {suggestion(value, known)}")


@contextmanager
def about(subject: str) -> Iterator[None]:
    """Begin the message of any bad-input error with where it arose."""
    try:
        yield
    except TypeError as error:
        raise TypeError(f"{printable(str(subject))}: {error}") from error.__cause__
    except ValueError as error:
        raise ValueError(f"{printable(str(subject))}: {error}") from error.__cause__


_NAME = r"[^\W_][\w\u0307 .+:-]{0,63}"  # in lower case, Turkish İ is an i and a combining dot


def check_name(kind: str, name: object) -> str:
    """The name of a bet or a system, in lower case."""
    if not isinstance(name, str) or not re.fullmatch(_NAME, name.strip()):
        raise ValueError(
            f"{shown(name)} cannot name a {kind}; use up to 64 letters, digits and hyphens"
        )
    return name.strip().lower()


def checked_table(
    value: object, keys: Collection[str], required: Collection[str] = ()
) -> dict[str, Any]:
    """A table with only these keys, in any letter case."""
    if not isinstance(value, Mapping):
        raise ValueError(f"expected a table with {', '.join(keys)}, but found {shown(value)}")
    found = {one_of("key", key, keys): item for key, item in value.items()}
    if len(found) < len(value):
        raise ValueError("a key is given twice, in different letter case")
    for key in required:
        if key not in found:
            raise ValueError(f"{key} is missing")
    return found
