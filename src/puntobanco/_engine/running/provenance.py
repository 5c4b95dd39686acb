"""What every study's result says about how it was made."""

from dataclasses import dataclass, field, fields
from typing import Any

from ..._game.procedure import Procedure
from ..._support.display import Displayed, WithRows
from ..._support.migration import check_version, migrated
from ..._support.packing import Json
from ..dealing.source import ShoeSource
from ..kernels import chosen_kernel
from .job import RunState

PICKLE_VERSION = 2


@dataclass(frozen=True, repr=False)
class Provenance(Displayed, WithRows):
    seed: int
    start: int
    procedure: Procedure
    stream: int
    kernel: str = field(compare=False)  # this machine's; every kernel gives the same result
    partial: bool  # whether the run was cut short

    @property
    def _source(self) -> ShoeSource:
        return ShoeSource(self.procedure, self.seed)

    def _title(self) -> str:
        """How a `repr` begins."""
        return type(self).__name__ + (" (partial)" if self.partial else "")


@dataclass(frozen=True, repr=False)
class WithSettings(Provenance):
    """A result that answers further questions, from its job's settings as a checkpoint has them.

    A pickle holds only the fields, and none of the cached answers.
    """

    _settings: Json = field(compare=False)

    def __getstate__(self) -> dict[str, Any]:
        return {"version": PICKLE_VERSION} | {f.name: getattr(self, f.name) for f in fields(self)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = migrated(type(self), "pickle", state)
        check_version("a result", state.pop("version"), PICKLE_VERSION)
        vars(self).update(state)


def provenance(source: ShoeSource, state: RunState, partial: bool) -> dict[str, Any]:
    """The fields, for a result that extends Provenance."""
    return vars(
        Provenance(
            source.seed, state.start, source.procedure, source.stream, chosen_kernel(), partial
        )
    )
