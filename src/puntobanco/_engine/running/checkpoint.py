"""The checkpoint file: a run's settings and its tally so far, as JSON with a checksum."""

import json
import os
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..._game.stream import STREAM, check_range, check_seed
from ..._support.atomic import PathLike, writing
from ..._support.checks import about, shown
from ..._support.migration import migrated
from ..._support.packing import break_seal, damage, sealed
from .job import Job, RunState, find_job

FORMAT = "puntobanco checkpoint"
_SEARCHED = 2**26  # bytes. FORMAT is written first, but a JSON tool may have moved it.


@dataclass(frozen=True)
class Saved:
    """What a checkpoint holds."""

    path: str
    seed: int
    job: Job[Any]
    state: RunState
    finished: bool
    last_rounds: int  # played after the whole shoes of `state`, to reach an exact number of rounds

    def check_same(self, job: Job[Any], other: str) -> None:
        """Refuse unless `job`, which is `other`, has these settings."""
        if self.job.study != job.study:
            raise ValueError(
                f"{self.path} is from `{self.job.study}`, but {other} is `{job.study}`"
            )
        self._refuse(self.job.difference(job), other)

    def check_resumable(self, job: Job[Any]) -> None:
        """Refuse unless `job` has these settings, and plays the tally's witnesses as they were."""
        self.check_same(job, "this one")
        if self.state.done:
            self._refuse(job.difference_on_replay(self.state), "this one")

    def _refuse(self, difference: str | None, other: str) -> None:
        if difference:
            raise ValueError(
                f"{self.path} is from another run than {other}, with different {difference}"
            )


def _damage(path: str) -> AbstractContextManager[None]:
    return damage(f"{path} is damaged, and was left as it is")


def write_checkpoint(
    path: PathLike,
    job: Job[Any],
    state: RunState,
    *,
    finished: bool,
    last_rounds: int = 0,
    overwrite: bool = True,
) -> None:
    content = {
        "format": FORMAT,
        "format_version": job.version,
        "stream": STREAM,
        "study": job.study,
        "start": str(state.start),
        "done": str(state.done),
        "finished": finished,
        "last_rounds": last_rounds,
        "settings": job.settings(),
        "tally": job.pack_tally(state.tally) if state.done else {},
    }
    with writing(path, overwrite=overwrite) as file:
        file.write(sealed(content).encode() + b"\n")


def read_checkpoint(path: PathLike) -> Saved:
    name = os.fspath(path)
    with Path(path).open("rb") as file:
        if FORMAT.encode() not in file.read(_SEARCHED):
            raise ValueError(
                f"{name} is not a checkpoint (--checkpoint or checkpoint= writes those), "
                "and was left as it is"
            )
        file.seek(0)
        with _damage(name):
            content = json.load(file)
            study, version, stream = (content[key] for key in ("study", "format_version", "stream"))
            if not (isinstance(version, int) and isinstance(stream, int)):
                raise ValueError(f"its format and stream are {shown((version, stream))}")
    with about(name):
        kind = find_job(str(study))
    if version not in range(1, kind.version + 1) or stream != STREAM:
        raise ValueError(
            f"{name} has format and stream {shown((version, stream))}, and needs a newer puntobanco"
        )
    with _damage(name):
        break_seal(content)
        done = check_range(int(content["start"]), int(content["done"]))
        job, tally = kind.from_settings(migrated(kind, "settings", content["settings"])), {}
        if done:
            tally = migrated(kind, "tally", job.unpack_tally(content["tally"]), job, version)
            job.check_tally(tally)
        return Saved(
            path=name,
            seed=check_seed(int(content["settings"]["seed"])),
            job=job,
            state=RunState(done.start, len(done), tally),
            finished=bool(content["finished"]),
            last_rounds=int(content["last_rounds"]),
        )
