"""Finding the damage in one table, and mending it from the shards that are left."""

from collections.abc import Sequence

import duckdb
import pyarrow as pa
from msgspec import Struct

from storage.files import Damaged, Location
from storage.lake import delta
from storage.lake.schema import ATTEMPT, empty_query
from storage.lake.snapshot import connect, scan

# A shard may hold the same row twice, and both copies count.
_NUMBERED = """
    SELECT * EXCLUDE (shard), row_number() OVER (PARTITION BY shards) AS nth FROM shards WHERE {}
"""
_SPARE = "shard IN (SELECT unnest($spare::VARCHAR[]))"
_SALVAGED = f"""
    CREATE TABLE salvaged AS SELECT * EXCLUDE (nth) FROM (
        {_NUMBERED.format(_SPARE)} EXCEPT
        {_NUMBERED.format(f"NOT {_SPARE} AND {ATTEMPT} IN (SELECT {ATTEMPT} FROM shards WHERE {_SPARE})")}
    )
"""


class Damage(Struct, frozen=True):
    """Paths are from the lake's root."""

    record: type[Struct]
    bad: list[str]
    """Shards that are missing or cannot be read."""
    rows: int | None
    """In those. None: only the log knew."""
    current: list[str] | None
    """The whole shards that the log names. None: the log is damaged."""
    spare: list[str]
    """Whole shards that may hold the lost rows: those that a compaction replaced, or without a log all."""


def _readable(location: Location, shard: str) -> bool:
    try:
        # A file that this user or this network cannot get is not damaged, and its error is passed on.
        location.read(shard)
    except FileNotFoundError:
        return False
    with connect(location)[0] as database:
        try:
            database.execute(f"SELECT max(hash(s)) FROM {scan([location.join(shard)])} s").fetchall()
        except (duckdb.Error, UnicodeDecodeError):
            return False
    return True


def _without_log(location: Location, record: type[Struct]) -> Damage:
    for path in location.files(delta.log_folder(record)):
        location.read(path)
    found = delta.shard_files(location, record)
    whole = [shard for shard in found if _readable(location, shard)]
    bad = sorted(set(found).difference(whole))
    return Damage(record, bad, None if bad else 0, None, whole)


def examine(location: Location, record: type[Struct]) -> Damage | None:
    """Reads every row."""
    try:
        if not (table := delta.open_table(location, record)):
            return None
        with delta.explained(location, record):
            added = pa.table(table.get_add_actions()).select(["path", "num_records"]).to_pylist()
    except Damaged:
        return _without_log(location, record)
    sizes = {f"{delta.folder(record)}/{one['path']}": one["num_records"] for one in added}
    bad = [shard for shard in sorted(sizes) if not _readable(location, shard)]
    if not bad:
        return None
    with delta.explained(location, record):
        names = table.vacuum(retention_hours=0, enforce_retention_duration=False, dry_run=True, full=False)
    replaced = (f"{delta.folder(record)}/{name}" for name in names)
    spare = [shard for shard in replaced if _readable(location, shard)]
    return Damage(record, bad, sum(sizes[shard] for shard in bad), sorted(sizes.keys() - bad), spare)


class Salvage:
    """The rows that the spare shards can give back. Nothing is changed until `mend`."""

    def __init__(self, location: Location, damage: Damage) -> None:
        self._location, self._damage = location, damage
        self._database = connect(location)[0]
        shards = empty_query(damage.record) + " UNION ALL BY NAME SELECT '' AS shard WHERE false"
        if whole := [location.join(shard) for shard in (*(damage.current or ()), *damage.spare)]:
            shards += f" UNION ALL BY NAME SELECT *, parse_filename(filename) AS shard FROM {scan(whole)}"
        self._database.execute(f"CREATE VIEW shards AS {shards}")
        self._database.execute(_SALVAGED, {"spare": [shard.rpartition("/")[2] for shard in damage.spare]})
        self.rows: int = self._database.sql("SELECT count(*) FROM salvaged").fetchall()[0][0]

    def close(self) -> None:
        self._database.close()

    def lacks(self, column: str, values: Sequence[str]) -> int:
        """How many of the values no whole shard has."""
        query = f"SELECT unnest(?::VARCHAR[]) EXCEPT SELECT {column} FROM shards"
        return len(self._database.execute(query, [list(values)]).fetchall())

    def mend(self, aside: str) -> None:
        """No file is deleted: each moves under `aside`. After a kill halfway, the damage is found again."""
        location, damage, record = self._location, self._damage, self._damage.record
        if damage.current is None:
            location.move(delta.log_folder(record), f"{aside}/{delta.log_folder(record)}")
        table = None if damage.current is None else delta.open_table(location, record)
        if self.rows:
            delta.write(location, record, table, self._database.table("salvaged").to_arrow_reader())
        for shard in damage.bad if table else (*damage.bad, *damage.spare):
            location.move(shard, f"{aside}/{shard}")
        if table:
            with delta.explained(location, record):
                table.repair()
