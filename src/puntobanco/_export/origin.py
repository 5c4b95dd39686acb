"""The line of text that travels with an export, and says how to make it again."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields
from typing import Any

from .._game.procedure import Procedure, pack_procedure
from .._game.stream import STREAM
from .._support.checks import shown

FORMAT_VERSION = 1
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


def write_origin(origin: Origin, changed: Iterable[str]) -> str:
    """Without commas or quotes, so that it needs no escaping anywhere.

    `changed` names the catalogue's bets that the export has on other terms.
    """
    settings = {
        "stream": STREAM,
        **asdict(origin),
        **pack_procedure(origin.procedure),
        "procedure": None,
    }
    settings["changed"] = "+".join(changed) or None
    return f"{MARK}{FORMAT_VERSION} " + " ".join(
        f"{k}={v}" for k, v in settings.items() if v is not None
    )


def read_origin(text: str) -> Origin | None:
    if not text.startswith(MARK):
        return None
    try:
        pairs = (word.split("=") for word in text.split()[1:])
        found: dict[str, Any] = {
            key: int(value) if value.isdigit() else value for key, value in pairs
        }
        if found["format_version"] == FORMAT_VERSION and found["stream"] == STREAM:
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
    return text.partition(" changed=")[2].split("+")
