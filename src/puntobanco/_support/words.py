"""Lists and counts, in words."""

from collections.abc import Sequence


def listed(names: Sequence[str], most: int = 12, between: str = ", ") -> str:
    return between.join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
