"""The temporary tables that an export's steps share.

| table | a row is |
|---|---|
| `x_papers`, `x_figures` | a row of the lake's view, which is worked out once |
| `candidates` | a question, figure or graphic that the selection and the filters let through |
| `left_out` | a candidate's `id`, and a `reason` |
| `kept` | a candidate that no step has left out so far |
| `placed` | a paper and its split |
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyarrow as pa

from storage.lake import Snapshot

# DuckDB spills to disk beyond this. With Python, Arrow and the row group in hand, an export stays under 2 GB.
_MEMORY = "900MB"
# Each thread of a sort or a join needs memory of its own.
_MOST_THREADS = 2


def script(name: str) -> str:
    return Path(__file__).with_name("sql").joinpath(f"{name}.sql").read_text(encoding="utf-8")


class Workspace:
    def __init__(self, snapshot: Snapshot, scratch: Path) -> None:
        self.snapshot, self.database = snapshot, snapshot.database
        self.database.execute(f"SET memory_limit = '{_MEMORY}'; SET threads = {_MOST_THREADS}")
        self.database.execute("SET temp_directory = ?", [str(scratch / "spill")])
        self.database.execute(script("workspace"))

    def fetch(self, query: str, *values: object) -> list[Any]:
        return self.database.execute(query, list(values)).fetchall()

    def load(self, table: str, **columns: Iterable[str]) -> None:
        self.database.register(
            table, pa.table({name: pa.array(list(of), pa.string()) for name, of in columns.items()})
        )

    def leave_out(self, reason: str, condition: str, *values: object, among: str = "candidates") -> None:
        self.database.execute(
            f"INSERT INTO left_out SELECT id, ? FROM {among} WHERE {condition}", [reason, *values]
        )

    def left_out(self) -> dict[str, int]:
        return dict(self.fetch("SELECT reason, count(DISTINCT id) FROM left_out GROUP BY ALL ORDER BY ALL"))
