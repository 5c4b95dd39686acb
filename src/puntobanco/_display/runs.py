"""What the displays of all long runs share: their heading, and their estimates."""

from collections.abc import Iterator

from .._engine.running.estimate import Estimate
from .._engine.running.provenance import Provenance
from .._game.procedure import pack_procedure
from .._support.display import blocks_of
from .._support.documents import Paragraph
from .._support.packing import Json


def run_heading(result: Provenance, size: str) -> Iterator[Paragraph]:
    if result.partial:
        yield Paragraph("PARTIAL RESULT: the run was interrupted.", "caution")
    yield Paragraph(f"{size}: {result.procedure}", "strong")
    start = f", from index {result.start}" if result.start else ""
    yield Paragraph(f"Seed {result.seed}{start}; kernel {result.kernel}. ± is one standard error.")


def run_json(result: Provenance) -> Json:
    return {
        "seed": str(result.seed),
        "start": str(result.start),
        "stream": result.stream,
        "kernel": result.kernel,
        "procedure": pack_procedure(result.procedure),
        "partial": result.partial,
    }


def estimates_json(**named: Estimate) -> Json:
    """Each estimate as `name` and `name_standard_error`."""
    flat: Json = {}
    for name, estimate in named.items():
        flat |= {name: estimate.value, f"{name}_standard_error": estimate.standard_error}
    return flat


@blocks_of.register
def _estimate_blocks(estimate: Estimate, *, command: bool = False) -> Iterator[Paragraph]:
    yield Paragraph(str(estimate))
