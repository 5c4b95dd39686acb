"""Keys and values as TOML, which the standard library can read but not write."""

import re
from decimal import Decimal

_MANY_DOTS = 16  # `read_toml` takes a long run of dotted words for a key, even inside quotes


def toml_key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else toml_value(key)


def toml_value(value: object) -> str:
    """A dict, a list, text, a truth value or a number, on one line."""
    if isinstance(value, dict):
        pairs = ", ".join(f"{toml_key(key)} = {toml_value(item)}" for key, item in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(toml_value, value))}]"
    if isinstance(value, Decimal):
        return f"{value:f}"
    if not isinstance(value, str):
        return str(value).lower()
    text = value.replace("\\", "\\\\").replace('"', '\\"').replace("\t", "\\t")
    if text.count(".") >= _MANY_DOTS:
        text = text.replace(".", "\\u002e")
    return '"' + "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in text) + '"'
