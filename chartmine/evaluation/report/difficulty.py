"""Sending each question's result back to the lake."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from chartmine.evaluation.report.marking import Sitting
from storage.lake import Lake
from storage.records.difficulty import Credit

_NEWEST = """
    SELECT evaluation_id, question_id, arg_max(credit, measured_at) FROM stored.credits
    WHERE evaluation_id IN (SELECT unnest(?::VARCHAR[])) GROUP BY ALL
"""


def _credits(sitting: Sitting, now: datetime) -> Iterator[Credit]:
    """Only a model that had all that the question needs, and room to answer, says how hard it is."""
    evaluation = sitting.evaluation
    if evaluation.source == "person" or not (evaluation.condition.image and evaluation.condition.options):
        return
    for one in sitting.questions:
        hindered = one.text_withheld or any(mark.outcome in ("cut_off", "refused") for mark in one.marks)
        if one.credit is not None and one.complete and not hindered:
            yield Credit(
                evaluation.evaluation_id,
                one.row.question_id,
                evaluation.examinee,
                one.credit,
                one.chance,
                now,
            )


def store_difficulty(lake: Lake, sittings: Sequence[Sitting]) -> None:
    """Only what is new or has changed is written."""
    now = datetime.now(UTC)
    with lake.snapshot(Credit) as snapshot:
        ids = [sitting.evaluation.evaluation_id for sitting in sittings]
        stored = set(snapshot.database.execute(_NEWEST, [ids]).fetchall())
    measured = (credit for sitting in sittings for credit in _credits(sitting, now))
    if fresh := [one for one in measured if (one.evaluation_id, one.question_id, one.credit) not in stored]:
        lake.append(fresh)
