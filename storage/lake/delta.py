"""One Delta table: its current shards, appends and compaction."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import duckdb
from deltalake import CommitProperties, DeltaTable, WriterProperties, write_deltalake
from deltalake.exceptions import CommitFailedError, DeltaError, TableNotFoundError
from msgspec import Struct

from storage.files import Damaged, LakeError, Location, lake_error
from storage.lake.log import is_whole
from storage.lake.schema import LOGS, TABLES, empty_query

# An append loses the race for a log entry to every other writer that is ahead.
_COMMIT_TRIES = 200
# Fewer shards than this cost a query less than a compaction costs a run.
_SHARDS_WORTH_COMPACTING = 8
# Delta's default. It reads no entry from before its last checkpoint.
_ENTRIES_PER_CHECKPOINT = 100
_WRITER = WriterProperties(compression="ZSTD")
_RUST_BACKTRACE = re.compile(r"\n\s+0: .*|\x1b\[\d+m", re.DOTALL)


class _Conflict(LakeError):
    """Nothing was committed, because of what another writer did meanwhile."""


def folder(record: type[Struct]) -> str:
    return f"tables/{TABLES[record]}"


def log_folder(record: type[Struct]) -> str:
    return f"{folder(record)}/_delta_log"


def _entry(record: type[Struct], version: int) -> str:
    return f"{log_folder(record)}/{version:020}.json"


@contextmanager
def explained(location: Location, record: type[Struct]) -> Iterator[None]:
    try:
        yield
    except (DeltaError, OSError) as error:
        reason = " ".join(_RUST_BACKTRACE.sub("", str(error)).split())
        message = f"cannot use the table at {location.join(folder(record))}: {reason}"
        raise (_Conflict if isinstance(error, CommitFailedError) else lake_error)(message) from error


def shard_files(location: Location, record: type[Struct]) -> list[str]:
    """Also those that were replaced or never committed."""
    return [path for path in location.files(folder(record)) if path.endswith(".parquet")]


def _logged(location: Location, record: type[Struct]) -> DeltaTable | None:
    if location.exists(log_folder(record)):
        with suppress(TableNotFoundError):
            return DeltaTable(location.join(folder(record)))
    return None


def check_log(location: Location, record: type[Struct], table: DeltaTable) -> None:
    for version in range(table.version() + 1)[-_ENTRIES_PER_CHECKPOINT:]:
        # Delta deletes old entries that a checkpoint covers, and itself refuses a log that lacks any other.
        with suppress(FileNotFoundError):
            if not is_whole(location.read(_entry(record, version))):
                raise Damaged(f"{location.join(_entry(record, version))} is not whole")


def open_table(location: Location, record: type[Struct]) -> DeltaTable | None:
    """None: it has no rows yet. Raises `Damaged` also where Delta would show fewer rows and say nothing."""
    with explained(location, record):
        table = _logged(location, record)
        # The log comes before the first shard, so a table that was made just now has one at the second look.
        if not table and shard_files(location, record) and not (table := _logged(location, record)):
            raise Damaged(f"the log in {location.join(log_folder(record))} is missing")
        # A power cut leaves short files, which an object store never does.
        if table and not location.remote:
            check_log(location, record, table)
    return table


def _current(table: DeltaTable, record: type[Struct]) -> list[str]:
    # Joined again because deltalake percent-encodes the folders above the shard.
    return sorted(f"{folder(record)}/{shard.rpartition('/')[2]}" for shard in table.file_uris())


def shards(location: Location, record: type[Struct]) -> list[str]:
    table = open_table(location, record)
    with explained(location, record):
        return [location.join(path) for path in _current(table, record)] if table else []


def write(location: Location, record: type[Struct], table: DeltaTable | None, rows: Any) -> None:
    """Append Arrow rows. Those that no rerun would make again are on the disk when this returns."""
    uri = location.join(folder(record))
    with explained(location, record):
        # On a full or read-only disk deltalake 1.7 prints a panic before it raises.
        location.probe(folder(record))
        first, before = (table.version(), _current(table, record)) if table else (0, [])
        write_deltalake(
            table or uri,
            rows,
            mode="append",
            schema_mode="merge",
            writer_properties=_WRITER,
            commit_properties=CommitProperties(max_commit_retries=_COMMIT_TRIES),
        )
        if record in LOGS and not location.remote:
            table = table or DeltaTable(uri)
            entries = (_entry(record, version) for version in range(first, table.version() + 1))
            added = set(_current(table, record)).difference(before)
            location.sync(*added, folder(record), *filter(location.exists, entries), log_folder(record))


def append(location: Location, record: type[Struct], rows: list[dict[str, Any]]) -> None:
    import pyarrow as pa

    from storage.lake.checksums import sealed

    with duckdb.connect() as database:
        database.execute("SET TimeZone = 'UTC'")
        schema = database.sql(empty_query(record)).to_arrow_table().schema
    if not (table := open_table(location, record)):
        with explained(location, record):
            try:
                once = CommitProperties(max_commit_retries=0)
                table = DeltaTable.create(
                    location.join(folder(record)), schema, mode="error", commit_properties=once
                )
            except DeltaError:
                # Another writer may create it first. A retry would then replace the metadata under that
                # one's append, so there is none.
                if not (table := open_table(location, record)):
                    raise
    batch = sealed(pa.Table.from_pylist(rows, schema))
    try:
        write(location, record, table, batch)
    except _Conflict:
        # After an upgrade, the first writer adds the new columns, which fails every append that began before.
        write(location, record, open_table(location, record), batch)


def compact(location: Location, record: type[Struct]) -> None:
    table = open_table(location, record)
    # A failed commit means that another process compacted the same shards.
    with explained(location, record), suppress(CommitFailedError):
        if table and len(table.file_uris()) >= _SHARDS_WORTH_COMPACTING:
            table.optimize.compact(writer_properties=_WRITER)
            # Delta's default retention is a week, which leaves open snapshots their shards.
            # Only a full vacuum finds those of killed writers, and those that a checkpoint has forgotten.
            table.vacuum(dry_run=False, full=True)
