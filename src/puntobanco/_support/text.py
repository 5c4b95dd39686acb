"""Decoding the text files that people bring."""

import codecs
import math
import re
from collections.abc import Iterable

_UNICODE = ["utf_8", "utf_16", "utf_32", "utf_16_le", "utf_16_be"]
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")


def decode(
    samples: Iterable[bytes], code_pages: Iterable[str], telling: Iterable[str] = ()
) -> tuple[str, str] | None:
    """The text and encoding of the reading with the most `telling` words. None if not text.

    Of readings as good as each other, Unicode comes first, then `code_pages` in order.
    """
    from charset_normalizer import CharsetMatch, from_bytes  # few programs read files

    encodings = [*_UNICODE, *code_pages]
    words = [*"\r\n\t ,;", *telling]

    def sense(match: CharsetMatch) -> tuple[int, int, int]:
        text = str(match)
        return (
            sum(map(text.count, words)) - len(_CONTROL.findall(text)),
            len(text.encode("ascii", "ignore")),
            -encodings.index(match.encoding),
        )

    # No threshold: it measures likeness to prose, and a table of symbols has none.
    matches = (
        match
        for sample in samples
        for match in from_bytes(
            sample, threshold=math.inf, cp_isolation=encodings, preemptive_behaviour=False
        )
    )
    best = max(matches, key=sense, default=None)
    if best is None or len(_CONTROL.findall(str(best))) > len(best.raw) // 100:
        return None
    signed = best.bom and best.encoding == "utf_8"
    return str(best), "utf-8-sig" if signed else codecs.lookup(best.encoding).name
