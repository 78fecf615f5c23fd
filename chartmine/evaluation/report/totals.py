"""SCI-CQA's two headline numbers."""

from collections import Counter
from typing import get_args

from chartmine.evaluation.exams import POINTS
from chartmine.evaluation.report.estimates import Observation, Rate, rate
from chartmine.evaluation.report.marking import Sitting
from chartmine.evaluation.report.records import Totals
from chartmine.evaluation.scoring import FULL_MARKS
from storage.records.questions import Format


def composite(choice: float, true_false: float, open_points: float) -> float:
    """From two percentages, and the mean of the open answers' points of 5."""
    return (choice + true_false + open_points * 100 / FULL_MARKS) / 3


def _weighted(sitting: Sitting, weights: dict[Format, float]) -> Rate:
    weighted = [(one, weights[one.row.format]) for one in sitting.questions]
    chance = sum(one.chance * weight for one, weight in weighted) / sum(weight for _, weight in weighted)
    return rate((Observation(one.row.paper_id, one.credit or 0, weight) for one, weight in weighted), chance)


def _why_undefined(sitting: Sitting) -> str | None:
    if sitting.unanswered:
        return f"{sitting.unanswered:,} of {sitting.unanswered + len(sitting.marks):,} answers are missing"
    if unscored := sum(mark.credit is None for mark in sitting.marks):
        return f"{unscored:,} open {'answer is' if unscored == 1 else 'answers are'} unscored"
    return None if sitting.questions else "there are no questions"


def totals(sitting: Sitting, formats: dict[Format, Rate]) -> Totals:
    why = _why_undefined(sitting)
    counts = Counter(one.row.format for one in sitting.questions)
    total = out_of = whole = None
    total_rate = composite_rate = Rate()
    if sitting.evaluation.exam and not why:
        out_of = sum(POINTS[name] * count for name, count in counts.items())
        total = sum(POINTS[one.row.format] * (one.credit or 0) for one in sitting.questions)
        total_rate = _weighted(sitting, dict(POINTS))
    if lacking := [name for name in get_args(Format) if not counts[name]]:
        why = why or f"there are no {' or '.join(lacking).replace('_', '/')} questions"
    if not why:
        choice, true_false, open_share = (formats[name].value or 0 for name in get_args(Format))
        whole = composite(100 * choice, 100 * true_false, FULL_MARKS * open_share)
        composite_rate = _weighted(sitting, {name: 1 / count for name, count in counts.items()})
    return Totals(
        composite=whole,
        composite_rate=composite_rate,
        total=total,
        total_rate=total_rate,
        out_of=out_of,
        undefined=why,
    )
