"""Batches of columns to CSV, JSON Lines and Parquet, with no Python loop over rows."""

import json
from collections.abc import Iterable, Iterator
from typing import BinaryIO, TypeAlias

import numpy as np

from .._engine.dealing.columns import LabelledColumn
from .._support.extras import require

Batch: TypeAlias = dict[str, LabelledColumn]


def _join(parts: Iterable[LabelledColumn | str], rows: int) -> bytes:
    """Each row's parts, run together. Labels are padded with NULs, which are then dropped."""
    blocks = []
    for part in parts:
        if isinstance(part, str):
            blocks.append(
                np.broadcast_to(np.frombuffer(part.encode(), np.uint8), (rows, len(part.encode())))
            )
        else:
            labels = (
                part.labels
                if part.labels.dtype.kind == "S"
                else np.array([b"%d" % n for n in part.labels.tolist()])
            )
            blocks.append(labels[part.codes].view(np.uint8).reshape(rows, -1))
    text = np.concatenate(blocks, axis=1).ravel()
    return bytes(text[text != 0].data)


def _length(batch: Batch) -> int:
    return len(next(iter(batch.values())).codes)


def write_csv(file: BinaryIO, batches: Iterator[Batch], origin: str) -> None:
    """The origin names a last, empty column: a comment line would trip most readers of CSV."""
    last_name = f'"{origin}"' if "," in origin else origin
    for number, batch in enumerate(batches):
        if number == 0:
            file.write(",".join([*batch, last_name]).encode() + b"\n")
        file.write(
            _join(
                [*(part for column in batch.values() for part in (column, ",")), "\n"],
                _length(batch),
            )
        )


def write_json_lines(file: BinaryIO, batches: Iterator[Batch], origin: str) -> None:
    """The first record has the origin too. A shoe index is text, which JavaScript cannot round."""
    for number, batch in enumerate(batches):
        parts: list[LabelledColumn | str] = []
        for name, column in batch.items():
            quote = '"' if column.labels.dtype.kind == "S" or name == "shoe" else ""
            parts += [f"{',' if parts else '{'}{json.dumps(name)}:{quote}", column, quote]
        text = _join([*parts, "}\n"], _length(batch))
        file.write(
            text if number else text.replace(b"}\n", f',"origin":"{origin}"}}\n'.encode(), 1)
        )


def write_parquet(file: BinaryIO, batches: Iterator[Batch], origin: str) -> None:
    """The origin is in the file's metadata, under the key "origin"."""
    arrow, parquet = require("pyarrow"), require("pyarrow.parquet")
    tables = (
        arrow.table(
            {name: column.to_arrow() for name, column in batch.items()}, metadata={"origin": origin}
        )
        for batch in batches
    )
    first = next(tables)
    repetitive = [name for name in first.column_names if not name.endswith("_cards")]
    with parquet.ParquetWriter(file, first.schema, use_dictionary=repetitive) as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)


WRITERS = {".csv": write_csv, ".jsonl": write_json_lines, ".parquet": write_parquet}
