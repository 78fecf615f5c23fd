"""Finding the damage in one table, and mending it from the shards that are left."""

from collections import deque
from collections.abc import Sequence

import duckdb
import pyarrow as pa
from deltalake import DeltaTable
from deltalake.exceptions import DeltaError
from msgspec import Struct

from storage.files import Damaged, Location, lake_error
from storage.lake import delta
from storage.lake.checksums import intact
from storage.lake.schema import ATTEMPT, empty_query
from storage.lake.snapshot import connect, scan

# It bounds the memory that a check takes.
_ROWS_AT_ONCE = 2048
# DuckDB's errors come through Arrow as OSError, and a changed date can be one that Python has no room for.
_UNDECODABLE = (duckdb.Error, pa.ArrowException, OSError, ValueError, OverflowError)
# A shard may hold the same row twice, and both copies count.
_NUMBERED = """
    SELECT * EXCLUDE (shard), row_number() OVER (PARTITION BY shards) AS nth FROM shards WHERE {}
"""
_SPARE = "shard IN (SELECT unnest($spare::VARCHAR[]))"
_SALVAGED = f"""
    SELECT * EXCLUDE (nth) FROM (
        {_NUMBERED.format(_SPARE)} EXCEPT
        {_NUMBERED.format(f"NOT {_SPARE} AND {ATTEMPT} IN (SELECT {ATTEMPT} FROM shards WHERE {_SPARE})")}
    )
"""


class Damage(Struct, frozen=True):
    """Paths are from the lake's root."""

    record: type[Struct]
    bad: list[str]
    """Shards that are missing, cannot be read, or hold a changed row."""
    rows: int | None
    """In those. None: only the log knew."""
    current: list[str] | None
    """The whole shards that the log names. None: the log is damaged."""
    spare: list[str]
    """Shards whose intact rows may be the lost ones: bad ones, those that were compacted, or without a log all."""


class _Rows(Struct, frozen=True):
    """What a shard gave when it was read."""

    intact: int = 0
    whole: bool = False


def _read(location: Location, shard: str) -> _Rows:
    try:
        # A file that this user or this network cannot get is not damaged, and its error is passed on.
        location.read(shard)
    except FileNotFoundError:
        return _Rows()
    found = kept = 0
    with connect(location)[0] as database:
        try:
            for batch in database.sql(f"FROM {scan([location.join(shard)])}").to_arrow_reader(_ROWS_AT_ONCE):
                found, kept = found + len(batch), kept + len(intact(batch))
        except _UNDECODABLE:
            return _Rows()
    return _Rows(kept, 0 < kept == found)


def _compactable(table: DeltaTable) -> bool:
    """Delta also reads bytes that DuckDB passes over, such as a shard's Arrow schema and its size in the log."""
    try:
        deque(pa.RecordBatchReader.from_stream(table.scan()), maxlen=0)
    except (DeltaError, pa.ArrowException, OSError) as error:
        if not isinstance(fault := lake_error(str(error)), Damaged):
            raise fault from error
        return False
    return True


def _without_log(location: Location, record: type[Struct]) -> Damage:
    for path in location.files(delta.log_folder(record)):
        location.read(path)
    found = {shard: _read(location, shard) for shard in delta.shard_files(location, record)}
    bad = [shard for shard, rows in found.items() if not rows.whole]
    return Damage(record, bad, None if bad else 0, None, [shard for shard in found if found[shard].intact])


def examine(location: Location, record: type[Struct]) -> Damage | None:
    """Reads every row."""
    try:
        if not (table := delta.open_table(location, record)):
            return None
        with delta.explained(location, record):
            delta.check_log(location, record, table)
            added = pa.table(table.get_add_actions()).select(["path", "num_records"]).to_pylist()
    except Damaged:
        return _without_log(location, record)
    sizes = {f"{delta.folder(record)}/{one['path']}": one["num_records"] for one in added}
    bad = [shard for shard in sorted(sizes) if _read(location, shard) != _Rows(sizes[shard], whole=True)]
    if not bad:
        return None if _compactable(table) else _without_log(location, record)
    with delta.explained(location, record):
        names = table.vacuum(retention_hours=0, enforce_retention_duration=False, dry_run=True, full=False)
    replaced = (f"{delta.folder(record)}/{name}" for name in names)
    spare = [shard for shard in (*replaced, *bad) if _read(location, shard).intact]
    return Damage(record, bad, sum(sizes[shard] for shard in bad), sorted(sizes.keys() - bad), spare)


class Salvage:
    """The rows that the spare shards can give back. Nothing is changed until `mend`."""

    def __init__(self, location: Location, damage: Damage) -> None:
        self._location, self._damage = location, damage
        self._database = connect(location)[0]
        shards = empty_query(damage.record) + " UNION ALL BY NAME SELECT '' AS shard WHERE false"
        if readable := [location.join(shard) for shard in (*(damage.current or ()), *damage.spare)]:
            shards += f" UNION ALL BY NAME SELECT *, parse_filename(filename) AS shard FROM {scan(readable)}"
        self._database.execute(f"CREATE VIEW shards AS {shards}")
        self._spare = {"spare": [shard.rpartition("/")[2] for shard in damage.spare]}
        found = self._database.sql(_SALVAGED, params=self._spare).to_arrow_reader(_ROWS_AT_ONCE)
        self._salvaged = pa.Table.from_batches(map(intact, found), found.schema)
        self.rows = len(self._salvaged)

    def close(self) -> None:
        self._database.close()

    def lacks(self, column: str, values: Sequence[str]) -> int:
        """How many of the values the mended table would not have."""
        kept = self._database.execute(f"SELECT {column} FROM shards WHERE NOT {_SPARE}", self._spare)
        return len(set(values).difference(self._salvaged[column].to_pylist(), *kept.fetchall()))

    def mend(self, aside: str) -> None:
        """No file is deleted: each moves under `aside`. After a kill halfway, the damage is found again."""
        location, damage, record = self._location, self._damage, self._damage.record
        if damage.current is None:
            location.move(delta.log_folder(record), f"{aside}/{delta.log_folder(record)}")
        table = None if damage.current is None else delta.open_table(location, record)
        if self.rows:
            delta.write(location, record, table, self._salvaged)
        for shard in damage.bad if table else (*damage.bad, *damage.spare):
            location.move(shard, f"{aside}/{shard}")
        if table:
            with delta.explained(location, record):
                table.repair()
