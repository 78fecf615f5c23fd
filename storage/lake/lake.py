"""Opening a lake, and committing work to it."""

from __future__ import annotations

import uuid
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct

from storage.files import MARKER, Blobs, Journal, LakeError, Location
from storage.lake import delta
from storage.lake.schema import ROW_COUNT, TABLES, to_row
from storage.lake.snapshot import Snapshot
from storage.records.work import Call, Run, Unit

FORMAT_VERSION = 1


class _Marker(Struct):
    format_version: int


class Attempt(Struct, frozen=True):
    """A finished unit of work with the records that it made."""

    unit: Unit
    records: tuple[Struct, ...]


class Lake:
    def __init__(self, url: str, *, create: bool = False) -> None:
        self.location = Location.parse(url)
        self.url = self.location.url
        self.blobs = Blobs(self.location)
        try:
            if not self.location.exists(MARKER):
                if not create:
                    raise LakeError(f"no lake at {self.url}: make one with `chartmine run`, or pass --lake")
                self.location.write(MARKER, msgspec.json.encode(_Marker(FORMAT_VERSION)))
                self.location.sync(MARKER)
            version = msgspec.json.decode(self.location.read(MARKER), type=_Marker).format_version
        except OSError as error:
            raise LakeError(f"cannot open the lake at {self.url}: {error}") from error
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            whole = msgspec.json.encode(_Marker(FORMAT_VERSION)).decode()
            raise LakeError(f"{self.location.join(MARKER)} is damaged: write {whole} into it") from error
        if version > FORMAT_VERSION:
            raise LakeError(
                f"the lake at {self.url} has format {version}, and this chartmine reads up to "
                f"{FORMAT_VERSION}: upgrade chartmine"
            )

    def snapshot(self, *records: type[Struct]) -> Snapshot:
        """The named tables, or with none named the views that `chartmine sql` shows."""
        return Snapshot(self.location, records or None)

    def commit(self, attempts: Sequence[Attempt]) -> None:
        """Append the attempts' rows and then their units. Rows whose unit never lands stay invisible."""
        rows: dict[type[Struct], list[dict[str, Any]]] = defaultdict(list)
        for attempt in attempts:
            attempt_id = uuid.uuid4().hex
            for record in attempt.records:
                rows[type(record)].append(to_row(record, attempt_id))
            rows[Unit].append(to_row(attempt.unit, attempt_id) | {ROW_COUNT: len(attempt.records)})
        for table in sorted(rows, key=lambda table: table is Unit):
            delta.append(self.location, table, rows[table])

    def append(self, records: Sequence[Struct]) -> None:
        """Add records of one type that belong to no unit of work, in one commit."""
        attempt_id = uuid.uuid4().hex
        delta.append(self.location, type(records[0]), [to_row(record, attempt_id) for record in records])

    def log_run(self, run: Run) -> None:
        delta.append(self.location, Run, [to_row(run, run.run_id)])

    def file_calls(self) -> None:
        """Move the journal into its table. A call that gets there twice is shown once."""
        journal = Journal(self.location)
        if calls := journal.read():
            delta.append(self.location, Call, [to_row(call, call.run_id) for call in calls])
        for call in calls:
            journal.remove(call)

    def compact(self, *tables: type[Struct]) -> None:
        """With none named, all of them."""
        if not tables:
            self.file_calls()
        for table in tables or TABLES:
            delta.compact(self.location, table)
