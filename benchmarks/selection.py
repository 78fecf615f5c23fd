"""How long a selection takes on a million made-up questions: python -m benchmarks.selection DIR"""

import resource
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import duckdb
from deltalake import write_deltalake

from chartmine.selection import Filters, Selection, chosen, select
from storage.lake import Lake
from storage.lake.schema import TABLES, empty_query

# 20,000 papers with five figures each, and ten questions a figure. One question in ten has a decision.
_QUESTION = "md5('q' || n)[:24] AS question_id, md5('f' || n // 10)[:24] AS figure_id"
_ROWS = {
    "units": "SELECT 'p' || n AS paper_id, 'a' || n AS attempt_id, 'extract' AS stage, 1 AS generation "
    "FROM range(20000) t(n)",
    "papers": """SELECT 'p' || n AS paper_id, 'a' || n AS attempt_id, [if(n % 2 = 0, 'cs.LG', 'cs.CV')] AS categories,
        if(n % 3 = 0, 'http://creativecommons.org/licenses/by/4.0/', NULL) AS license FROM range(20000) t(n)""",
    "figures": "SELECT 'p' || n // 5 AS paper_id, 'a' || n // 5 AS attempt_id, md5('f' || n)[:24] AS figure_id "
    "FROM range(100000) t(n)",
    "questions": f"""SELECT 'p' || n // 50 AS paper_id, 'a' || n // 50 AS attempt_id, {_QUESTION},
        question_id AS family_id, ['choice', 'true_false', 'open'][n % 3 + 1] AS format, 'computed' AS origin,
        repeat(md5(n::VARCHAR), 3) AS question FROM range(1000000) t(n)""",
    "reviews": f"""SELECT n::VARCHAR AS review_id, {_QUESTION}, 'a' AS reviewer, 'review' AS purpose,
        if(n % 70 = 0, 'reject', 'accept') AS verdict, now() AS decided_at FROM range(0, 1000000, 10) t(n)""",
}


def _build(folder: Path) -> None:
    Lake(str(folder), create=True)
    with duckdb.connect() as database:
        database.execute("SET TimeZone = 'UTC'")
        for record, name in TABLES.items():
            if name in _ROWS:
                rows = database.sql(f"{empty_query(record)} UNION ALL BY NAME {_ROWS[name]}")
                write_deltalake(folder / "tables" / name, rows.to_arrow_table())


@contextmanager
def _timed(what: str) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    print(f"{what}: {time.perf_counter() - wall:.1f} s, {time.process_time() - cpu:.1f} s of CPU", flush=True)


def main(folder: Path) -> None:
    if not folder.exists():
        _build(folder)
    lake, filters = Lake(str(folder)), Filters(licenses=("open",), categories=("cs.LG",))
    wanted = Selection(
        name="s", filters=filters, size=2000, per_paper=5, mix=(5, 4, 1), made_at=datetime.now(UTC)
    )
    with _timed("select 2,000"):
        select(lake, wanted)
    for name, what in (("s", "read the selection"), (None, "read every question")):
        with _timed(what), lake.snapshot() as snapshot:
            chosen(snapshot, name)
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f} GiB")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
