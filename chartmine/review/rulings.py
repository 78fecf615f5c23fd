"""A lead's rulings on reviewers and templates."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Literal

from chartmine.review.records import Refused
from storage.lake import Lake
from storage.records.reviews import Review, Ruling


def _in_force(lake: Lake, ruling: str) -> set[str]:
    with lake.snapshot(Review) as snapshot:
        rows = snapshot.database.execute("SELECT subject FROM rulings WHERE ruling = ?", [ruling]).fetchall()
    return {subject for (subject,) in rows}


def void(lake: Lake, reviewer: str, note: str | None = None) -> int:
    """Gives how many decisions stop counting. They stay in `reviews`, and their questions return to the queue."""
    with lake.snapshot(Review) as snapshot:
        counts = dict(
            snapshot.database.execute(
                "SELECT reviewer, count(s.review_id) FROM (SELECT reviewer "
                "FROM reviews UNION SELECT reviewer FROM leases) "
                "LEFT JOIN review.standing s USING (reviewer) GROUP BY reviewer ORDER BY reviewer"
            ).fetchall()
        )
    if reviewer not in counts:
        raise Refused(f"the lake knows no reviewer {reviewer!r}. It has: {', '.join(counts) or 'none'}")
    lake.append([Ruling("void_reviewer", reviewer, True, note, datetime.now(UTC))])
    return int(counts[reviewer])


def take_back(
    lake: Lake,
    ruling: Literal["void_reviewer", "accept_template"],
    subjects: Sequence[str],
    note: str | None = None,
) -> None:
    if missing := sorted(set(subjects) - _in_force(lake, ruling)):
        raise Refused(f"{missing[0]!r} is not {'voided' if ruling == 'void_reviewer' else 'accepted'}")
    lake.append([Ruling(ruling, subject, False, note, datetime.now(UTC)) for subject in subjects])
