"""System files."""

from ..._game.systems import System
from ..._support.atomic import PathLike
from ..._support.checks import about, checked_table
from ..._support.definitions import load


def load_systems(path: PathLike) -> dict[str, System]:
    """The betting systems of a TOML file, by name."""
    return load(path, "system", _system)


def _system(name: str, definition: object) -> System:
    with about(f"system {name!r}"):
        keys = checked_table(definition, ("states", "start"), required=("states",))
    return System(name, keys["states"], start=keys.get("start"))
