"""Rows whose cells carry their names, in JSON or Parquet."""

import io
from collections.abc import Collection, Iterator
from pathlib import Path

from chartmine.errors import BadFile
from chartmine.tables.cells import from_json, keyword
from chartmine.tables.records import Record


def _record(place: str, value: object, wanted: Collection[str]) -> Record:
    if not isinstance(value, dict):
        return Record(place, {}, "it is not a JSON object")
    named = [(keyword(name), cell) for name, cell in value.items()]
    cells = [(name, cell) for name, cell in named if name in wanted]
    twice = len(dict(cells)) < len(cells)
    return Record(place, dict(cells), "two of its fields differ only in their spelling" if twice else None)


def json_records(text: str, wanted: Collection[str]) -> Iterator[Record]:
    if text.lstrip().startswith("["):
        try:
            values = from_json(text)
        except (ValueError, RecursionError) as error:
            raise BadFile(f"it is neither a JSON list nor an object on each line: {error}") from error
        assert isinstance(values, list)
        yield from (_record(f"row {number}", value, wanted) for number, value in enumerate(values, 1))
        return
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if line := line.lstrip("\ufeff").strip():
            try:
                yield _record(f"line {number}", from_json(line), wanted)
            except (ValueError, RecursionError) as error:
                yield Record(
                    f"line {number}", {}, f"it is not one JSON object ({getattr(error, 'msg', error)})"
                )


def parquet_records(path: Path, wanted: Collection[str], most_rows: int, most_bytes: int) -> list[Record]:
    """Other columns, such as images, are not read."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(path) as file:
            names = [name for name in file.schema_arrow.names if keyword(name) in wanted]
            chunks = [
                group.column(column)
                for group in map(file.metadata.row_group, range(file.num_row_groups))
                for column in range(group.num_columns)
            ]
            size = sum(c.total_uncompressed_size for c in chunks if c.path_in_schema.split(".")[0] in names)
            if file.metadata.num_rows > most_rows or size > most_bytes:
                raise BadFile(f"it has over {most_rows:,} rows or {most_bytes // 2**20} MiB of text")
            rows = file.read(names).to_pylist()
    except (pa.ArrowException, OSError) as error:
        raise BadFile(f"it is not a whole Parquet file: {error}") from error
    # pandas writes NaN for a cell left empty, and only NaN differs from itself.
    return [
        _record(f"row {number}", {name: cell if cell == cell else None for name, cell in row.items()}, wanted)
        for number, row in enumerate(rows, 1)
    ]
