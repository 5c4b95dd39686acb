"""Lists and counts in words, and users' text made safe to print."""

import unicodedata
from collections.abc import Sequence


def printable(text: str) -> str:
    """Text with its control characters spelled out, so that a file cannot steer a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or _is_spacing(c) else ascii(c)[1:-1] for c in text)


def _is_spacing(character: str) -> bool:
    """Wide and unbreakable spaces, and the joiners that some scripts are spelled with."""
    return unicodedata.category(character) == "Zs" or character in "\u200c\u200d"


def listed(names: Sequence[str], most: int = 12, between: str = ", ") -> str:
    return between.join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
