"""The line of text that travels with an export, and says how to make it again."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any

from .._game.catalogue import NEWER_BETS
from .._game.procedure import Procedure, pack_procedure
from .._game.stream import STREAM
from .._support.checks import shown

# Version 2 adds `remove`, `shuffle` and `continuous`, which a reader of version 1 would pass over
# in silence. An export that has none of them is still written as version 1.
FORMAT_VERSIONS = (1, 2)
MARK = "puntobanco format_version="


@dataclass(frozen=True)
class Origin:
    """Where an export's rounds come from. `export` takes each attribute by the same name.

    Attributes:
        seed: The seed given, or the one that was drawn.
        start: The index of the first shoe.
        procedure: How the shoes were dealt.
        shoes: The shoes asked for; None if rounds were.
        rounds: The rounds asked for; None if shoes were.
    """

    seed: int
    start: int
    procedure: Procedure
    shoes: int | None
    rounds: int | None


def write_origin(origin: Origin, changed: Iterable[str], unchanged: Iterable[str]) -> str:
    """Words of the form `key=value`, without quotes. A list has commas: `remove=9c,9d,Kh`.

    `changed` names the catalogue's bets that the export has on other terms, and `unchanged`
    names its other bets. Those of them that are in NEWER_BETS are written as `catalogue=`.
    """
    procedure = pack_procedure(origin.procedure)
    settings = {
        "format_version": 1 if procedure.keys() <= pack_procedure(Procedure()).keys() else 2,
        "stream": STREAM,
        **vars(origin),
        **{name: _as_word(value) for name, value in procedure.items()},
        "procedure": None,
        "catalogue": "+".join(name for name in unchanged if name in NEWER_BETS) or None,
        "changed": "+".join(changed) or None,
    }
    return "puntobanco " + " ".join(f"{k}={v}" for k, v in settings.items() if v is not None)


def _as_word(value: object) -> object:
    if isinstance(value, str):
        return value.replace(" ", ",")
    return "true" if value is True else value


def _from_word(key: str, word: str) -> object:
    if key in ("remove", "shuffle"):  # `remove=9` is a card, and no number
        return word.replace(",", " ")
    if word == "true":
        return True
    return int(word) if word.isdigit() else word


def read_origin(text: str) -> Origin | None:
    if not text.startswith(MARK):
        return None
    try:
        pairs = (word.split("=") for word in text.split()[1:])
        found: dict[str, Any] = {key: _from_word(key, word) for key, word in pairs}
        if found["format_version"] in FORMAT_VERSIONS and found["stream"] == STREAM:
            procedure = Procedure(
                **{f.name: found[f.name] for f in fields(Procedure) if f.name in found}
            )
            return Origin(
                int(found["seed"]),
                int(found["start"]),
                procedure,
                found.get("shoes"),
                found.get("rounds"),
            )
    except (KeyError, TypeError, ValueError):
        raise ValueError(f"the export's origin is damaged: {shown(text)}") from None
    raise ValueError(f"this export needs a newer puntobanco: {shown(text)}")


def changed_bets(text: str) -> list[str]:
    """The catalogue's names that this export may use on other terms; none if it is no export."""
    if not text.startswith(MARK):
        return []
    settings, _, changed = text.partition(" changed=")
    vouched_for = settings.partition(" catalogue=")[2].split("+")
    return [*changed.split("+"), *(name for name in NEWER_BETS if name not in vouched_for)]
