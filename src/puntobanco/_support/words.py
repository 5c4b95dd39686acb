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
    """The first `most` names, and a count of the others: "a, b and 3 more"."""
    text = between.join(names[:most])
    return f"{text} and {len(names) - most:,} more" if len(names) > most else text


def sentence(text: object) -> str:
    """With a full stop, unless it already ends as a sentence does."""
    return f"{text}" if str(text).endswith((".", "?")) else f"{text}."


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
