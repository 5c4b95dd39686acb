"""Messages name an option as their reader gives it: as a flag, or in Python as an argument."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_IN_COMMAND = ContextVar("in_command", default=False)


@contextmanager
def in_command() -> Iterator[None]:
    """Within the block, `option` gives flags."""
    token = _IN_COMMAND.set(True)
    try:
        yield
    finally:
        _IN_COMMAND.reset(token)


def option(flag: str, in_python: str = "") -> str:
    """The flag, with any value; or outside the command, the argument that does the same.

    >>> option("--mapping"), option("--decks 6"), option("--column winner=NAME")
    ('mapping=', 'decks=6', 'columns={"winner": NAME}')
    """
    if _IN_COMMAND.get():
        return flag
    name, _, value = flag.removeprefix("--").partition(" ")
    if name == "column":
        role, _, column = value.partition("=")
        return f'columns={{"{role}": {column}}}' if value else "columns="
    quoted = value if not value or value.isdigit() else f'"{value}"'
    return in_python or f"{name.replace('-', '_')}={quoted}"
