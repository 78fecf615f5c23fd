"""A batch as a Parquet shard with its images, for a notebook or a tool of the reviewer's own."""

import json
from collections.abc import Sequence
from pathlib import Path

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from chartmine.review.files.rows import READ, TO_FILL, Entry, Row
from chartmine.review.files.tables import MOST_ROWS, MOST_TEXT_BYTES, REQUIRED
from chartmine.review.records import Refused
from chartmine.tables.objects import parquet_records
from storage.files import Blobs

_TEXTS = pa.list_(pa.string())
_TYPES = {
    "image": pa.struct([("bytes", pa.binary()), ("path", pa.string())]),
    "context": _TEXTS,
    "options": _TEXTS,
    "tolerance": pa.float64(),
}
# `datasets` decodes the column as an image only if the schema says so, and infers the others.
_FEATURES = {"huggingface": json.dumps({"info": {"features": {"image": {"_type": "Image"}}}})}


def _record(row: Row, blobs: Blobs) -> dict[str, object]:
    figure, asked = row.task.figure, row.task.question
    return {
        "item": row.item,
        "question_id": asked and asked.question_id,
        "figure_id": figure.figure_id,
        "paper_id": figure.paper_id,
        "image": {"bytes": blobs.get(row.image_path), "path": Path(row.image_path).name},
        "caption": figure.caption,
        "context": figure.context,
        "format": asked and asked.format,
        "question": row.question,
        "options": row.options,
        "answer": row.answer,
        "tolerance": asked and asked.tolerance,
        "evidence": msgspec.json.encode(asked.evidence).decode() if asked and asked.evidence else None,
        **dict.fromkeys(TO_FILL),
    }


def as_parquet(rows: Sequence[Row], blobs: Blobs) -> bytes:
    records = [_record(row, blobs) for row in rows]
    schema = pa.schema([(name, _TYPES.get(name, pa.string())) for name in records[0]], _FEATURES)
    file = pa.BufferOutputStream()
    pq.write_table(pa.Table.from_pylist(records, schema), file, row_group_size=100, compression="zstd")
    return bytes(file.getvalue())


def read_parquet(path: Path) -> list[Entry]:
    records = parquet_records(path, READ, MOST_ROWS, MOST_TEXT_BYTES)
    if not records or not records[0].cells.keys() >= {*REQUIRED}:
        raise Refused("it has no rows, or lacks the column `item` or `verdict`")
    return [Entry(record.place, record.cells, fault=record.fault) for record in records]
