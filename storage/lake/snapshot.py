"""The lake at one moment, as views in an in-memory DuckDB. It never blocks a writer."""

from __future__ import annotations

import glob
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb
import msgspec
from msgspec import Struct

from storage.files import Journal, LakeError, Location, lake_error
from storage.lake import delta
from storage.lake.schema import ATTEMPT, CHECKSUM, LOGS, TABLES, R, columns, empty_query, from_row
from storage.records.crawl import Description, Download, Watermark
from storage.records.evaluations import Answer, Evaluation
from storage.records.questions import Question
from storage.records.reviews import Lease, Review, Ruling, SpotCheck
from storage.records.work import Call, Unit

if TYPE_CHECKING:
    from fsspec import AbstractFileSystem


def _winners(units: str) -> str:
    newest = f"arg_max({ATTEMPT}, (generation, {ATTEMPT}))"
    return f"SELECT paper_id, stage, {newest} AS {ATTEMPT} FROM {units} GROUP BY paper_id, stage"


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _sql(name: str) -> str:
    """A view is bound when it is first used. Binding them all would cost every command a third of a second."""
    text = Path(__file__).with_name(f"{name}.sql").read_text(encoding="utf-8")
    return re.sub(r"^(CREATE VIEW \S+)", r"\1 WITH (DEFER_BINDING)", text, flags=re.MULTILINE)


def _shape(types: object) -> str:
    """What `from_json` takes as its second argument."""
    return _literal(json.dumps(types))


def connect(location: Location) -> tuple[duckdb.DuckDBPyConnection, AbstractFileSystem | None]:
    """An empty database that can read the lake's shards, and the object store through which it does."""
    database = duckdb.connect(config={"autoinstall_known_extensions": False})
    store = location.filesystem(remembering=True) if location.remote else None
    if store:
        database.register_filesystem(store)
    # DuckDB draws the progress of a slow query on stdout, in among the results.
    database.execute("SET enable_progress_bar = false; SET TimeZone = 'UTC'")
    # It would take an unknown table's name for that of a Python variable.
    database.execute("SET python_enable_replacements = false")
    return database, store


def scan(shards: Sequence[str]) -> str:
    files = ", ".join(_literal(glob.escape(shard)) for shard in shards)
    return f"read_parquet([{files}], union_by_name = true, hive_partitioning = false)"


def _stored_query(record: type[Struct], shards: Sequence[str]) -> str:
    """The empty query supplies the columns that older shards lack."""
    stored = f" UNION ALL BY NAME FROM {scan(shards)}" if shards else ""
    return f"SELECT * EXCLUDE ({CHECKSUM}) FROM ({empty_query(record)}{stored})"


def _journal_table(location: Location) -> str:
    calls = _literal(msgspec.json.encode(Journal(location).read()).decode())
    shape = _shape([columns(Call)])
    return f"CREATE TABLE stored.journal AS SELECT unnest(from_json({calls}, {shape}), recursive := true)"


def _opening(location: Location, record: type[Struct], store: AbstractFileSystem | None) -> Iterator[str]:
    name = TABLES[record]
    # The journal is read before its table, so a call that moves meanwhile is in one of them.
    if record is Call:
        yield _journal_table(location)
    shards = delta.shards(location, record)
    if store and shards:
        # DuckDB asks for a shard's size and date many times in a query. One listing answers all of those.
        store.ls(shards[0].rpartition("/")[0])
    yield f"CREATE VIEW stored.{name} AS {_stored_query(record, shards)}"
    if record is Unit:
        yield f"CREATE VIEW winners AS {_winners('stored.units')}"
    if record not in LOGS:
        yield (
            f"CREATE VIEW won.{name} WITH (DEFER_BINDING) AS SELECT * EXCLUDE ({ATTEMPT}) FROM stored.{name} "
            f"WHERE {ATTEMPT} IN (SELECT {ATTEMPT} FROM winners)"
        )


def _unreadable(location: Location, error: object) -> LakeError:
    return lake_error(f"cannot read the lake at {location.url}: {error}")


def json_rows(relation: duckdb.DuckDBPyRelation) -> Iterator[dict[str, Any]]:
    """A query's rows as plain JSON values, streamed. JSON columns come out nested."""
    for (text,) in relation.project("to_json(struct_pack(*COLUMNS(*)))").iter_rows():
        yield json.loads(text)


class Snapshot:
    def __init__(self, location: Location, records: Iterable[type[Struct]] | None = None) -> None:
        """With `records`, only those tables are opened, for `by_paper`. Without, the users' views are too."""
        wanted = set(TABLES if records is None else (Unit, *records))
        if Download in wanted:
            wanted |= {Watermark, Description}
        if Review in wanted:
            wanted |= {Ruling, Lease, SpotCheck}
        if Answer in wanted:
            wanted.add(Evaluation)
        self._location = location
        self.database, store = connect(location)
        script = ["CREATE SCHEMA stored", "CREATE SCHEMA won"]
        for record in TABLES:
            if record in wanted:
                script += _opening(location, record, store)
        if Download in wanted:
            script.append(_sql("crawl"))
        if Review in wanted:
            script.append(_sql("reviews"))
        if Answer in wanted:
            script.append(_sql("evaluations"))
        if records is None:
            script += [f"CREATE MACRO question_from(text) AS from_json(text, {_shape(columns(Question))})"]
            script += [_sql("views")]
        try:
            self.database.execute(";\n".join(script))
        except duckdb.Error as error:
            raise _unreadable(location, error) from error

    def __enter__(self) -> Snapshot:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        """Damage inside a shard shows only when a query gets there."""
        if error:
            # Closing would wait for a query that Ctrl-C has left running.
            self.database.interrupt()
        self.database.close()
        names_a_shard = isinstance(error, duckdb.Error) and self._location.join("tables/") in str(error)
        # The Parquet decoder's own errors, such as "Out of buffer", have no class and name no file.
        if names_a_shard or type(error) is duckdb.Error:
            raise _unreadable(self._location, error) from error

    def rows(self, record: type[R], source: str) -> list[R]:
        """The records that `source`, the SQL after FROM, gives."""
        selected = ", ".join(f'"{name}"' for name in columns(record))
        return [
            from_row(record, row) for row in self.database.sql(f"SELECT {selected} FROM {source}").fetchall()
        ]

    def _among(self, source: str, paper_ids: Sequence[str]) -> str:
        # As JSON, a long list binds many times faster.
        ids = msgspec.json.encode(paper_ids).decode()
        self.database.execute("SET VARIABLE paper_ids = ?::JSON::VARCHAR[]", [ids])
        return f"(FROM {source} WHERE paper_id IN (SELECT unnest(getvariable('paper_ids'))))"

    def of_papers(self, source: str, paper_ids: Sequence[str]) -> duckdb.DuckDBPyRelation:
        """The rows of those papers in `source`, the SQL after FROM. Fetch them before asking for other papers."""
        return self.database.sql(f"FROM {self._among(source, paper_ids)}")

    def by_paper(
        self, record: type[R], paper_ids: Sequence[str] | None = None, *, stage: str | None = None
    ) -> dict[str, list[R]]:
        """The records of winning attempts, for the given papers or for all, in no set order.

        With `stage`, only those that it made.
        """
        units = "stored.units" if paper_ids is None else self._among("stored.units", paper_ids)
        of_stage = f"WHERE w.stage = {_literal(stage)}" if stage else ""
        selected = ", ".join(f't."{name}"' for name in columns(record))
        rows = self.database.sql(
            f"SELECT w.paper_id, {selected} FROM stored.{TABLES[record]} t "
            f"JOIN ({_winners(units)}) w USING ({ATTEMPT}) {of_stage}"
        ).fetchall()
        found: dict[str, list[R]] = defaultdict(list)
        for paper_id, *values in rows:
            found[paper_id].append(from_row(record, values))
        return found
