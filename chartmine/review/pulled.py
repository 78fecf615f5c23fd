"""Batches that are out as files. They are recorded in the lake, so any machine can take them back."""

from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from chartmine.review.due import bodies
from chartmine.review.records import Batch
from storage.lake import Lake
from storage.records.reviews import Lease, Review


def hold(lake: Lake, batch: Batch) -> None:
    lease = Lease(
        batch_id=batch.batch_id,
        reviewer=batch.reviewer,
        desk=None,
        subjects=tuple(task.subject for task in batch.tasks),
        purposes=tuple(task.purpose for task in batch.tasks),
        expires_at=batch.expires_at,
        logged_at=datetime.now(UTC),
    )
    lake.append([lease])


def pulled(lake: Lake, batch_id: str) -> Batch | None:
    """The batch as it was pulled, also once it has expired. Tasks that the lake no longer has are left out."""
    with lake.snapshot() as snapshot:
        snapshot.database.execute("SET VARIABLE batch_id = ?", [batch_id])
        source = (
            "stored.leases WHERE batch_id = getvariable('batch_id') AND desk IS NULL AND len(subjects) > 0 "
            "ORDER BY logged_at DESC"
        )
        if (lease := next(iter(snapshot.rows(Lease, source)), None)) is None:
            return None
        found = bodies(snapshot, lease.subjects)
    tasks = filter(None, map(found.task, lease.subjects, lease.purposes))
    return Batch(batch_id, lease.reviewer, lease.expires_at, tuple(tasks))


def release(lake: Lake, batch_id: str) -> bool:
    """Give back what is undecided of a batch. False if it was not out."""
    with lake.snapshot(Review) as snapshot:
        snapshot.database.execute("SET VARIABLE batch_id = ?", [batch_id])
        out = snapshot.rows(Lease, "leases WHERE batch_id = getvariable('batch_id')")
    if out:
        # The clock of the machine that pulled it may be ahead.
        now = max(datetime.now(UTC), out[0].logged_at + timedelta(microseconds=1))
        lake.append([replace(out[0], subjects=(), purposes=(), logged_at=now)])
    return bool(out)
