"""What every study's result says about how it was made."""

from dataclasses import dataclass, field, fields
from typing import Any

from ..._game.procedure import Procedure
from ..._game.stream import STREAM
from ..._support.packing import Json
from ..kernels import chosen_kernel
from .job import RunState

PICKLE_VERSION = 2  # release 1.0.0 wrote no version, and a whole job


@dataclass(frozen=True, repr=False)
class Provenance:
    seed: int
    start: int
    procedure: Procedure
    stream: int
    kernel: str = field(compare=False)  # this machine's; every kernel gives the same result
    partial: bool  # whether the run was cut short

    def _title(self) -> str:
        """How a `repr` begins."""
        return type(self).__name__ + " (partial)" * self.partial


@dataclass(frozen=True, repr=False)
class WithSettings(Provenance):
    """A result that answers further questions, from its job's settings as a checkpoint has them.

    Whatever it works out from its fields and caches is left out of a pickle.
    """

    _settings: Json = field(compare=False)

    @staticmethod
    def _from_version_1(state: dict[str, Any]) -> dict[str, Any]:
        return state

    def __getstate__(self) -> dict[str, Any]:
        return {"version": PICKLE_VERSION} | {f.name: getattr(self, f.name) for f in fields(self)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        version = state.pop("version", 1)
        if version > PICKLE_VERSION:
            raise ValueError(f"a result of version {version} needs a newer puntobanco")
        vars(self).update(self._from_version_1(state) if version == 1 else state)


def provenance(seed: int, procedure: Procedure, state: RunState, partial: bool) -> dict[str, Any]:
    """The fields, for a result that extends Provenance."""
    return vars(Provenance(seed, state.start, procedure, STREAM, chosen_kernel(), partial))
