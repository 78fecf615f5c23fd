"""The app's batches as rows of `leases`, from which other machines learn what is out here."""

from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import groupby
from sqlite3 import Row

from chartmine.review import queue
from chartmine.review.store import Store
from storage.records.reviews import Lease

_OUT = """
    SELECT b.batch_id, b.reviewer, b.expires, i.subject, i.purpose
    FROM items i INDEXED BY items_open JOIN batches b USING (batch_id) WHERE state = 'open' AND logged_until < expires
    ORDER BY b.batch_id, turn
"""
_BACK = """
    SELECT batch_id, reviewer FROM batches b WHERE logged_until > 0
        AND (? OR NOT EXISTS (SELECT 1 FROM items i WHERE i.batch_id = b.batch_id AND state = 'open'))
"""


def changed_leases(store: Store, spare_seconds: float, *, closing: bool) -> list[Lease]:
    """A lease outlasts its batch by `spare_seconds`, or each renewal would need a row."""
    with store.transaction() as database:
        queue.expire(database)
        out = [] if closing else database.execute(_OUT).fetchall()
        back = database.execute(_BACK, [closing]).fetchall()
    now = datetime.now(UTC)

    def lease(batch_id: str, reviewer: str, until: datetime, rows: Sequence[Row] = ()) -> Lease:
        return Lease(
            batch_id=batch_id,
            reviewer=reviewer,
            desk=store.desk,
            subjects=tuple(row["subject"] for row in rows),
            purposes=tuple(row["purpose"] for row in rows),
            expires_at=until,
            logged_at=now,
        )

    return [lease(batch_id, reviewer, now) for batch_id, reviewer in back] + [
        lease(batch_id, reviewer, datetime.fromtimestamp(expires + spare_seconds, UTC), list(rows))
        for (batch_id, reviewer, expires), rows in groupby(out, key=lambda row: row[:3])
    ]


def log_leases(store: Store, leases: Sequence[Lease]) -> None:
    store.lake.append(leases)
    with store.transaction() as database:
        database.executemany(
            "UPDATE batches SET logged_until = ? WHERE batch_id = ?",
            [(one.expires_at.timestamp() if one.subjects else 0, one.batch_id) for one in leases],
        )
