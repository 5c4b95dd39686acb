"""The checkpoint file: a run's settings and its tally so far, as JSON with a checksum."""

import hashlib
import json
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from ..._game.stream import STREAM, check_range, check_seed
from ..._support.atomic import PathLike, writing
from ..._support.checks import shown
from ..._support.packing import Json, pack_array, unpack_array
from .job import RESULT_FORMAT, Job, State

FORMAT = "puntobanco checkpoint"

AnyJob = TypeVar("AnyJob", bound=Job[Any])


@dataclass(frozen=True)
class Saved:
    """What a checkpoint holds."""

    path: str
    study: str
    seed: int
    settings: Json
    state: State
    finished: bool
    last_rounds: int  # that a run of so many rounds played after the whole shoes of `state`

    def job(self, kind: type[AnyJob]) -> AnyJob:
        """The job that the settings describe, once the tally is seen to fit it."""
        with _damage(self.path):
            job = kind.from_settings(self.settings)
            if self.state.done and _form(self.state.tally) != _form(
                job.run(range(1), bytearray(1))
            ):
                raise ValueError("the tally does not fit the settings")
        return job

    def check_same(self, job: Job[Any], other: str) -> None:
        """Refuse unless `job`, which is `other`, has these settings."""
        if self.study != job.study:
            raise ValueError(f"{self.path} is from `{self.study}`, but {other} is `{job.study}`")
        # Through the job and back, since two versions of zlib may pack one table differently.
        mine, theirs = self.job(type(job)).settings(), job.settings()
        for name in mine:
            if mine[name] != theirs[name]:
                values = f": {shown(mine[name], 120)}, not {shown(theirs[name], 120)}"
                detail = "" if name in ("bet", "bets", "systems") else values
                raise ValueError(
                    f"{self.path} is from another run than {other}, with different {name}{detail}"
                )


def _form(tally: dict[str, Any]) -> dict[str, tuple[int, ...]]:
    """The shapes of the arrays, but for the lengths of histograms."""
    return {name: array.shape if array.ndim > 1 else () for name, array in tally.items()}


@contextmanager
def _damage(path: str) -> Iterator[None]:
    try:
        yield
    except (
        ArithmeticError,
        AttributeError,
        LookupError,
        RecursionError,
        TypeError,
        ValueError,
        zlib.error,
    ) as error:
        raise ValueError(f"{path} is damaged, and was left as it is: {error}") from None


def _checksum(content: Json) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def write_checkpoint(
    path: PathLike,
    job: Job[Any],
    state: State,
    *,
    finished: bool,
    last_rounds: int = 0,
    overwrite: bool = True,
) -> None:
    content = {
        "format": FORMAT,
        "format_version": RESULT_FORMAT,
        "stream": STREAM,
        "study": job.study,
        "start": str(state.start),
        "done": str(state.done),
        "finished": finished,
        "last_rounds": last_rounds,
        "settings": job.settings(),
        "tally": {name: pack_array(array, "<i8") for name, array in state.tally.items()},
    }
    with writing(path, overwrite=overwrite) as file:
        file.write(json.dumps({**content, "sha256": _checksum(content)}).encode() + b"\n")


def read_checkpoint(path: PathLike) -> Saved:
    name = os.fspath(path)
    with Path(path).open("rb") as file:
        if FORMAT.encode() not in file.read(4096):
            raise ValueError(
                f"{name} is not a checkpoint (--checkpoint writes those), and was left as it is"
            )
        file.seek(0)
        with _damage(name):
            content = json.load(file)
            versions = content["format_version"], content["stream"]
    if versions != (RESULT_FORMAT, STREAM):
        raise ValueError(
            f"{name} has format and stream {shown(versions)}, and needs a newer puntobanco"
        )
    with _damage(name):
        if content.pop("sha256") != _checksum(content):
            raise ValueError("its checksum is wrong")
        done = check_range(int(content["start"]), int(content["done"]))
        tally = {key: unpack_array(array, "<i8") for key, array in content["tally"].items()}
        return Saved(
            path=name,
            study=content["study"],
            seed=check_seed(int(content["settings"]["seed"])),
            settings=content["settings"],
            state=State(done.start, len(done), tally),
            finished=bool(content["finished"]),
            last_rounds=int(content["last_rounds"]),
        )
