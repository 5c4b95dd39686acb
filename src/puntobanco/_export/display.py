"""What `puntobanco export` reports of the file that it wrote, in words and as JSON."""

from collections.abc import Iterator
from pathlib import Path

from .._game.procedure import pack_procedure
from .._game.stream import STREAM
from .._support.display import blocks_of, json_of
from .._support.documents import Paragraph
from .._support.packing import Json
from .._support.words import counted
from .origin import Origin


@blocks_of.register
def _export_blocks(origin: Origin, *, file: Path, command: bool = False) -> Iterator[Paragraph]:
    size = counted(origin.shoes, "shoe") if origin.shoes else counted(origin.rounds or 0, "round")
    yield Paragraph(f"Wrote {size} of seed {origin.seed} to {file}.")


@json_of.register
def _export_json(origin: Origin, *, file: Path) -> Json:
    return {
        "file": str(file),
        "shoes": origin.shoes,
        "rounds": origin.rounds,
        "seed": str(origin.seed),
        "start": str(origin.start),
        "stream": STREAM,
        "procedure": pack_procedure(origin.procedure),
    }
