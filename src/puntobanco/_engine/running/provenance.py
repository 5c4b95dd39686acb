"""What every study's result says about how it was made."""

from dataclasses import dataclass, field
from typing import Any

from ..._game.procedure import Procedure
from ..._game.stream import STREAM
from ..kernels import chosen_kernel
from .job import State


@dataclass(frozen=True, repr=False)
class Provenance:
    seed: int
    start: int
    procedure: Procedure
    stream: int
    kernel: str = field(compare=False)  # this machine's; every kernel gives the same result
    partial: bool  # whether the run was cut short


def provenance(seed: int, procedure: Procedure, state: State, partial: bool) -> dict[str, Any]:
    """The fields, for a result that extends Provenance."""
    return vars(Provenance(seed, state.start, procedure, STREAM, chosen_kernel(), partial))
