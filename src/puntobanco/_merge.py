"""`merge`: shards of one run, put together."""

import itertools
from collections.abc import Iterable
from typing import TypeAlias

from ._engine.running.checkpoint import read_checkpoint, write_checkpoint
from ._studies.counting.study import CountStudy
from ._studies.measuring.result import Measurement
from ._studies.simulation.result import Simulation
from ._studies.systems.result import SessionStudy
from ._support.atomic import PathLike, check_target
from ._support.checks import limited

Study: TypeAlias = Simulation | CountStudy | SessionStudy | Measurement
"""The result of any run that can have a checkpoint. `isinstance` tells which."""


def merge(
    checkpoints: PathLike | Iterable[PathLike],
    *,
    output: PathLike | None = None,
    overwrite: bool = False,
) -> Study:
    """The result of one run over all that some checkpoints cover.

    Args:
        checkpoints: One file or several, in any order.
        output: Also save the whole here, as one checkpoint that a larger run can go on from.
        overwrite: Whether a file that exists may be replaced.

    Returns:
        What the function that wrote them returns, such as a `Simulation`.

    Raises:
        ValueError: If their settings differ, or they overlap or leave a gap.
    """
    if output is not None:
        check_target(output, overwrite=overwrite)
    paths = (
        limited("checkpoints", checkpoints, "give each file once")
        if isinstance(checkpoints, Iterable) and not isinstance(checkpoints, str)
        else [checkpoints]
    )
    shards = sorted(map(read_checkpoint, paths), key=lambda shard: shard.state.start)
    if not any(shard.state.done or shard.last_rounds for shard in shards):
        raise ValueError("there is nothing to merge: no checkpoint has any work in it")
    first, last = shards[0], shards[-1]
    job, state = first.job, first.state
    for before, shard in itertools.pairwise(shards):
        shard.check_same(job, first.path)
        end, start = state.start + state.done, shard.state.start
        if start < end:
            raise ValueError(f"{before.path} and {shard.path} overlap: both have index {start}")
        if start > end:
            cause = "" if before.finished else f"; {before.path} is unfinished"
            raise ValueError(f"no checkpoint has indices {end} to {start - 1}{cause}")
        state = job.extend(state, shard.state.done, shard.state.tally)

    if output is not None:
        write_checkpoint(
            output,
            job,
            state,
            finished=last.finished,
            last_rounds=last.last_rounds,
            overwrite=overwrite,
        )
    study: Study = job.report(job.play_on(state, last.last_rounds), partial=not last.finished)
    return study
