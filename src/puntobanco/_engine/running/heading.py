"""The lines over the tables of every long run."""

from collections.abc import Iterator

from ..._support.documents import Paragraph
from .provenance import Provenance


def heading(result: Provenance, size: str) -> Iterator[Paragraph]:
    if result.partial:
        yield Paragraph("PARTIAL RESULT: the run was interrupted.", "caution")
    yield Paragraph(f"{size}: {result.procedure}", "strong")
    start = f", from index {result.start}" if result.start else ""
    yield Paragraph(f"Seed {result.seed}{start}; kernel {result.kernel}. ± is one standard error.")
