"""The rows that were kept, in their one order."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import get_args

import msgspec

from chartmine.export.plan import Plan
from chartmine.export.tables import with_table
from chartmine.export.workspace import Workspace, script
from storage.files import Blobs
from storage.records.splits import Split
from storage.versions import Row, TableRow
from storage.versions.manifest import Count
from storage.versions.rows import ROWS

# One join and sort of all rows, with their captions and evidence, would not fit in DuckDB's memory.
_PART_ROWS = 20_000


def counts(work: Workspace) -> dict[Split, Count]:
    rows = work.fetch(
        "SELECT split, count(*), count(DISTINCT figure_id), count(DISTINCT paper_id) "
        "FROM kept JOIN placed USING (paper_id) GROUP BY split"
    )
    found = {split: Count(*numbers) for split, *numbers in rows}
    return {split: found[split] for split in get_args(Split) if split in found}


def _texts(work: Workspace, plan: Plan) -> Iterator[str]:
    """Each row as JSON."""
    database = work.database
    for name, value in {
        "canary": plan.canary,
        "hide": plan.hide_test_keys,
        "part_rows": _PART_ROWS,
        "part": 0,
    }.items():
        database.execute(f"SET VARIABLE {name} = ?", [value])
    database.execute(script("rows"))
    if plan.content != "triplets":
        database.execute(script(f"{plan.content}_once"))
    for (part,) in work.fetch("SELECT DISTINCT part FROM parts ORDER BY part"):
        database.execute("SET VARIABLE part = ?", [part])
        rows = database.sql(script(plan.content)).project("to_json(struct_pack(*COLUMNS(*)))")
        yield from (text for (text,) in rows.iter_rows())


def kept_rows(work: Workspace, plan: Plan, blobs: Blobs) -> Iterator[Row]:
    """With every key, and without image bytes."""
    record = ROWS[plan.content]
    rows = map(msgspec.json.Decoder(record).decode, _texts(work, plan))
    # Of two questions with one id, the computed one comes first.
    for _, same in groupby(rows, key=attrgetter(record.ID)):
        row = next(same)
        yield with_table(row, blobs) if isinstance(row, TableRow) else row
