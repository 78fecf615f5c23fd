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


def counts(work: Workspace) -> dict[Split, Count]:
    rows = work.fetch(
        "SELECT split, count(*), count(DISTINCT figure_id), count(DISTINCT paper_id) "
        "FROM kept JOIN placed USING (paper_id) GROUP BY split"
    )
    found = {split: Count(*numbers) for split, *numbers in rows}
    return {split: found[split] for split in get_args(Split) if split in found}


def kept_rows(work: Workspace, plan: Plan, blobs: Blobs) -> Iterator[Row]:
    """With every key, and without image bytes."""
    database, record = work.database, ROWS[plan.content]
    database.execute("SET VARIABLE canary = ?", [plan.canary])
    database.execute("SET VARIABLE hide = ?", [plan.hide_test_keys])
    database.execute(script("rows"))
    if plan.content == "questions":
        database.execute(script("question_ids"))
    decoder = msgspec.json.Decoder(record)
    texts = database.sql(script(plan.content)).project("to_json(struct_pack(*COLUMNS(*)))").iter_rows()
    # Of two questions with one id, the computed one comes first.
    for _, same in groupby((decoder.decode(text) for (text,) in texts), key=attrgetter(record.ID)):
        row = next(same)
        yield with_table(row, blobs) if isinstance(row, TableRow) else row
