"""A batch as a Parquet shard with its images, for a notebook or a tool of the reviewer's own."""

import json
from collections.abc import Sequence
from pathlib import Path

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from chartmine.review.files.rows import READ, TO_FILL, Entry, Row, keyword
from chartmine.review.files.tables import MOST_ROWS, MOST_TEXT_BYTES
from chartmine.review.records import Refused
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
    """The images are not read."""
    try:
        with pq.ParquetFile(path) as file:
            names = [name for name in file.schema_arrow.names if keyword(name) in READ]
            if not {"item", "verdict"} <= set(map(keyword, names)):
                raise Refused("it lacks the column `item` or `verdict`")
            chunks = [
                group.column(column)
                for group in map(file.metadata.row_group, range(file.num_row_groups))
                for column in range(group.num_columns)
            ]
            size = sum(c.total_uncompressed_size for c in chunks if c.path_in_schema.split(".")[0] in names)
            if file.metadata.num_rows > MOST_ROWS or size > MOST_TEXT_BYTES:
                raise Refused(f"it has over {MOST_ROWS:,} rows or {MOST_TEXT_BYTES // 2**20} MiB of text")
            records = file.read(names).to_pylist()
    except (pa.ArrowException, OSError) as error:
        raise Refused(f"it is not a whole Parquet file: {error}") from error
    # pandas writes NaN for a cell left empty, and only NaN differs from itself.
    return [
        Entry(f"row {n}", {keyword(name): cell for name, cell in record.items() if cell == cell})
        for n, record in enumerate(records, 1)
    ]
