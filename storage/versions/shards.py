"""Writing rows as Parquet. Where a row group or a shard ends depends on the rows alone."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from storage.versions.rows import Row, arrow_schema

# The Hub's viewer reads whole row groups, and gives up on large ones.
_GROUP_ROWS = 100
_GROUP_BYTES = 64 * 2**20
# The lake's copy has no images and no viewer. Small groups would only swell its footer.
_PRIVATE_GROUP_ROWS = 2000
# Bytes of images in a shard, counted once for each row.
_SHARD_BYTES = 1024 * 2**20
# The writer holds each row group's description until the shard ends.
_SHARD_ROWS = 50_000


def _image_bytes(row: Row) -> int:
    return len(row.image.data or b"") if row.image else 0


def _groups(rows: Iterable[Row], most: int) -> Iterator[list[Row]]:
    group, size = [], 0
    for row in rows:
        group.append(row)
        size += _image_bytes(row)
        if len(group) == most or size >= _GROUP_BYTES:
            yield group
            group, size = [], 0
    if group:
        yield group


def _table(rows: Sequence[Row], schema: pa.Schema) -> pa.Table:
    values = {name: [getattr(row, name) for row in rows] for name in schema.names}
    values["image"] = [picture and (picture.data, picture.path) for picture in values["image"]]
    return pa.Table.from_pydict(values, schema)


def _writer(path: Path, schema: pa.Schema) -> pq.ParquetWriter:
    # With room for a dictionary of the whole group, an image is stored once for all of its questions there.
    return pq.ParquetWriter(
        path,
        schema,
        compression="zstd",
        dictionary_pagesize_limit=2 * _GROUP_BYTES,
        write_statistics=["paper_id", "split"],
    )


def write_private(rows: Iterable[Row], record: type[Row], path: Path) -> None:
    schema = arrow_schema(record, private=True)
    with _writer(path, schema) as writer:
        for group in _groups(rows, _PRIVATE_GROUP_ROWS):
            writer.write_table(_table(group, schema))


def _write_shard(groups: Iterator[list[Row]], schema: pa.Schema, path: Path) -> None:
    rows = size = 0
    with _writer(path, schema) as writer:
        for group in groups:
            writer.write_table(_table(group, schema))
            rows, size = rows + len(group), size + sum(map(_image_bytes, group))
            if rows >= _SHARD_ROWS or size >= _SHARD_BYTES:
                return


def write_shards(rows: Iterable[Row], record: type[Row], folder: Path) -> None:
    """`rows` come split by split. The shards are named as `datasets` names its own."""
    schema, data = arrow_schema(record), folder / "data"
    data.mkdir()
    for split, members in groupby(rows, key=lambda row: row.split):
        groups, drafts = _groups(members, _GROUP_ROWS), list[Path]()
        for first in groups:
            drafts.append(data / f"{split}-{len(drafts)}")
            _write_shard(chain([first], groups), schema, drafts[-1])
        for number, draft in enumerate(drafts):
            draft.rename(data / f"{split}-{number:05}-of-{len(drafts):05}.parquet")
