"""Telling the encoding of a text file."""

import codecs
import re

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# A word with a byte beyond ASCII, and the byte after it. In GBK and Big5, a character's second byte
# may be an ASCII letter or sign.
_WORD = re.compile(rb"(?<![A-Za-z])[A-Za-z]*+[\x80-\xff][\x40-\xff]*.?", re.DOTALL)


def likely_encoding(sample: bytes, *code_pages: str) -> str:
    """Unicode or one of `code_pages`, as chardet judges. The last is for bytes that fit none."""
    import chardet  # few programs read files

    # chardet expects prose, and a column that repeats three words misleads it, so it is given each
    # word once. A sample with zero bytes may be UTF-16, which must be left whole.
    if b"\0" not in sample:
        sample = b"".join(dict.fromkeys(_WORD.findall(sample)))
    name = chardet.detect(
        sample,
        max_bytes=len(sample) + 1,
        include_encodings=(*_UNICODE, *code_pages),
        no_match_encoding=code_pages[-1],
        compat_names=False,
    )["encoding"]
    # ASCII is UTF-8. chardet names nothing for a sample with, say, a terminal's colour codes.
    return "utf-8" if name is None or name == "ascii" else codecs.lookup(name).name
