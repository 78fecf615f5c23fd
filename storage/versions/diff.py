"""What differs between two versions."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import pyarrow as pa
from msgspec import Struct

from storage.versions.manifest import Erratum, VersionError
from storage.versions.reader import Version
from storage.versions.rows import ROWS, arrow_schema, column_names

_MEMORY = "500MB"
_KEY_COLUMNS = (
    *("question_id", "replaces", "figure_id", "variant_id", "needs"),
    *("question", "options", "answer", "tolerance", "split"),
)


class Correction(Struct, frozen=True):
    erratum: Erratum
    in_test: bool
    """Whether either version has the question in its test split."""


class Difference(Struct, frozen=True):
    """Rows are given by their ids."""

    added: list[str]
    removed: list[str]
    corrected: list[Erratum]
    changed: dict[str, list[str]]
    """By column, of the rows that both versions have."""
    settings: dict[str, tuple[Any, Any]]

    def __bool__(self) -> bool:
        return any((self.added, self.removed, self.corrected, self.changed, self.settings))


@contextmanager
def _database() -> Iterator[duckdb.DuckDBPyConnection]:
    with (
        TemporaryDirectory(prefix="chartmine-") as scratch,
        duckdb.connect(config={"memory_limit": _MEMORY, "temp_directory": scratch, "threads": 1}) as database,
    ):
        database.execute("SET enable_progress_bar = false")
        yield database


def _load(
    database: duckdb.DuckDBPyConnection, table: str, version: Version, selected: dict[str, str]
) -> None:
    """`selected` has the SQL for each column."""
    whole = arrow_schema(ROWS[version.manifest.content])
    schema = pa.schema([whole.field(name) for name in selected])
    batches = (batch.select(schema.names) for batch in version.batches(schema.names))
    expressions = ", ".join(f'{sql} AS "{name}"' for name, sql in selected.items())
    database.from_arrow(pa.RecordBatchReader.from_batches(schema, batches)).project(expressions).create(table)


def corrections(old: Version, new: Version) -> list[Correction]:
    """The questions of `old` that `new` has with another key, after an edit or a better reading."""
    if not old.manifest.content == new.manifest.content == "questions":
        return []
    with _database() as database:
        for table, version in (("old", old), ("new", new)):
            _load(database, table, version, {name: f'"{name}"' for name in _KEY_COLUMNS})
        rows = database.sql(
            Path(__file__).with_name("corrections.sql").read_text(encoding="utf-8")
        ).fetchall()
    return [Correction(Erratum(old.manifest.name, *fields), in_test) for *fields, in_test in rows]


def difference(old: Version, new: Version) -> Difference:
    before, after = old.manifest, new.manifest
    if before.content != after.content:
        raise VersionError(f"{before.name} holds {before.content} and {after.name} holds {after.content}")
    record = ROWS[after.content]
    compared = [name for name in column_names(record) if name not in ("image", record.ID)]
    corrected = [found.erratum for found in corrections(old, new)]
    with _database() as database:

        def ids(source: str) -> list[str]:
            return [one for (one,) in database.sql(f"SELECT {record.ID} FROM {source} ORDER BY 1").fetchall()]

        hashed = {record.ID: record.ID} | {name: f'hash("{name}")' for name in compared}
        _load(database, "old", old, hashed)
        _load(database, "new", new, hashed)
        added, removed = (
            ids(f"{a} ANTI JOIN {b} USING ({record.ID})") for a, b in (("new", "old"), ("old", "new"))
        )
        changed = {
            name: ids(f'old JOIN new USING ({record.ID}) WHERE old."{name}" <> new."{name}"')
            for name in compared
        }
    told = {one for erratum in corrected for one in (erratum.old_id, erratum.new_id)}
    settings = {
        name: (before.settings.get(name), after.settings.get(name))
        for name in before.settings | after.settings
    }
    return Difference(
        added=[one for one in added if one not in told],
        removed=[one for one in removed if one not in told],
        corrected=corrected,
        changed={name: found for name, found in changed.items() if found},
        settings={name: pair for name, pair in settings.items() if pair[0] != pair[1]},
    )
