"""TOML files of named definitions. They are data: nothing in them is executed."""

import os
import re
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Any, TypeVar

from .atomic import PathLike
from .checks import about, check_name, checked_table, shown
from .text import likely_encoding

FORMAT_VERSION = 1
MAX_BYTES = 2**20
SECTIONS = ("bets", "multipliers", "systems")
MAX_KEY_PARTS = 32  # tomllib's time and memory grow as the square of this
MAX_WORD = 1000
MAX_PARTS = 150_000  # of all keys and lists, which cost far more than their two bytes each

_KEY_PART = r"""\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_TOO_LONG = {
    f"a key of more than {MAX_KEY_PARTS} dotted parts": f"(?:{_KEY_PART}){{{MAX_KEY_PARTS}}}",
    f"a name or number of more than {MAX_WORD:,} characters": rf"\b\w{{{MAX_WORD + 1}}}",
}

Defined = TypeVar("Defined")


def load(
    path: PathLike, kind: str, make: Callable[[str, object], Defined], *, required: bool = True
) -> dict[str, Defined]:
    """What `make` makes of each `[{kind}s.NAME]` table, by name."""
    with about(os.fspath(path)):
        document = checked_table(read_toml(Path(path)), ("format_version", *SECTIONS))
        version = document.get("format_version", FORMAT_VERSION)
        if str(version) != str(FORMAT_VERSION):
            raise ValueError(f"format_version {shown(version)} needs a newer puntobanco")
        section = document.get(f"{kind}s")
        if not section and not required:
            return {}
        if not isinstance(section, dict) or not section:
            raise ValueError(f"no {kind} is defined; begin each with [{kind}s.NAME]")
        made: dict[str, Defined] = {}
        for key, definition in section.items():
            name = check_name(kind, key)
            if name in made:
                raise ValueError(f"two {kind}s are named {name!r}")
            try:
                made[name] = make(name, definition)
            except TypeError as error:  # in a file, a wrong type is just a wrong value
                raise ValueError(str(error)) from None
        return made


def read_toml(path: Path) -> dict[str, Any]:
    import tomllib  # few programs read these files, and it would slow every start

    with path.open("rb") as file:
        raw = file.read(MAX_BYTES + 1)
    if len(raw) > MAX_BYTES:
        raise ValueError(f"the file is over the limit of {MAX_BYTES:,} bytes")
    encoding = likely_encoding(raw, "cp1252")  # Notepad's "ANSI"
    try:
        text = raw.decode(encoding)
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise ValueError(f"line {line} is not text in {encoding}; save the file as UTF-8") from None
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\N{NO-BREAK SPACE}", " ")
    for fault, pattern in _TOO_LONG.items():
        if found := re.search(pattern, text):
            line = text.count("\n", 0, found.start()) + 1
            raise ValueError(f"line {line} has {fault}")
    if text.count(".") + text.count(",") > MAX_PARTS:
        raise ValueError(f"the file is over the limit of {MAX_PARTS:,} dots and commas")
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except ArithmeticError:
        raise ValueError("a number has far too large an exponent") from None
    except RecursionError:
        raise ValueError("the file is nested too deeply") from None
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+), column \d+\)$", str(error))
        quoted = ": " + shown(text.split("\n")[int(place[1]) - 1].strip()) if place else ""
        raise ValueError(f"not valid TOML: {error}{quoted}") from None
