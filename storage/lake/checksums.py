"""A checksum in each row. deltalake writes none in its shards, and a row's own lasts through compaction."""

import zlib
from typing import Any

import msgspec
import pyarrow as pa

from storage.lake.schema import CHECKSUM

# Stored checksums depend on these bytes, which MessagePack's specification fixes where JSON's would not.
_ENCODER = msgspec.msgpack.Encoder(order="sorted")


def _checksum(row: dict[str, Any]) -> int:
    """Nulls are left out, since a column that is added later is null in this row."""
    values = {name: value for name, value in row.items() if value is not None and name != CHECKSUM}
    return zlib.crc32(_ENCODER.encode(values))


def sealed(rows: pa.Table) -> pa.Table:
    """Arrow's values are summed, because they are what is read back: an int may have become a float."""
    checksums = pa.array(map(_checksum, rows.to_pylist()), pa.int64())
    return rows.set_column(rows.schema.get_field_index(CHECKSUM), CHECKSUM, checksums)


def intact(rows: pa.RecordBatch) -> pa.RecordBatch:
    """Those that match their checksum, or have none."""
    return rows.filter([row.get(CHECKSUM) in (None, _checksum(row)) for row in rows.to_pylist()])
