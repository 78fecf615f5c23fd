"""One Delta table: its current shards, appends and compaction."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import duckdb
from deltalake import CommitProperties, DeltaTable, WriterProperties, write_deltalake
from deltalake.exceptions import CommitFailedError, DeltaError, TableNotFoundError
from msgspec import Struct

from storage.files import LakeError, Location
from storage.lake.schema import TABLES, empty_query

# Appends never conflict, but each loses the race for a log entry to every other writer that is ahead.
_COMMIT_TRIES = 200
# Fewer shards than this cost a query less than a compaction costs a run.
_SHARDS_WORTH_COMPACTING = 8
_WRITER = WriterProperties(compression="ZSTD")


@contextmanager
def _explained(uri: str) -> Iterator[None]:
    try:
        yield
    except (DeltaError, OSError) as error:
        raise LakeError(f"cannot use the table at {uri}: {' '.join(str(error).split())}") from error


def _uri(location: Location, record: type[Struct]) -> str:
    return location.join(f"tables/{TABLES[record]}")


def shards(location: Location, record: type[Struct]) -> list[str]:
    uri = _uri(location, record)
    if not location.exists(f"tables/{TABLES[record]}/_delta_log"):
        return []
    with _explained(uri):
        try:
            names = [shard.rpartition("/")[2] for shard in DeltaTable(uri).file_uris()]
        except TableNotFoundError:
            return []
    # Joined again because deltalake percent-encodes the folders above the shard.
    return [f"{uri}/{name}" for name in sorted(names)]


def append(location: Location, record: type[Struct], rows: list[dict[str, Any]]) -> None:
    import pyarrow as pa

    with duckdb.connect() as database:
        database.execute("SET TimeZone = 'UTC'")
        schema = database.sql(empty_query(record)).to_arrow_table().schema
    batch = pa.Table.from_pylist(rows, schema)
    uri = _uri(location, record)
    with _explained(uri):
        if not DeltaTable.is_deltatable(uri):
            # Another writer may create it first. A retry would then replace the metadata under that one's
            # append, so there is none. Any other trouble comes up again in the append.
            with suppress(DeltaError):
                once = CommitProperties(max_commit_retries=0)
                DeltaTable.create(uri, schema, mode="error", commit_properties=once)
        write_deltalake(
            uri,
            batch,
            mode="append",
            schema_mode="merge",
            writer_properties=_WRITER,
            commit_properties=CommitProperties(max_commit_retries=_COMMIT_TRIES),
        )


def compact(location: Location, record: type[Struct]) -> None:
    if len(shards(location, record)) < _SHARDS_WORTH_COMPACTING:
        return
    uri = _uri(location, record)
    # A failed commit means that another process compacted the same shards.
    with _explained(uri), suppress(CommitFailedError):
        table = DeltaTable(uri)
        table.optimize.compact(writer_properties=_WRITER)
        # Delta's default retention is a week, which leaves open snapshots their shards.
        table.vacuum(dry_run=False)
