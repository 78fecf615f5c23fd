"""SCI-CQA's headline numbers: an exam's points, and the composite overall and for each kind of figure."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import get_args

from chartmine.evaluation.exams import POINTS
from chartmine.evaluation.report.estimates import Observation, Rate, rate
from chartmine.evaluation.report.marking import Marked, Sitting, mean_credit
from chartmine.evaluation.report.records import Earned, Measure, OfKind, Totals
from chartmine.evaluation.scoring import FULL_MARKS
from storage.records.figures import ASKED_KINDS
from storage.records.questions import Format, Skill


def composite(choice: float, true_false: float, open_points: float) -> float:
    """From two percentages, and the mean of the open answers' points of 5."""
    return (choice + true_false + open_points * 100 / FULL_MARKS) / 3


def by_format(questions: Sequence[Marked]) -> dict[Format, Rate]:
    return {
        name: mean_credit(one for one in questions if one.row.format == name) for name in get_args(Format)
    }


def weights(questions: Sequence[Marked], measure: Measure) -> list[float]:
    """What each question counts for in the measure."""
    if measure == "composite":
        counts = Counter(one.row.format for one in questions)
        return [1 / counts[one.row.format] for one in questions]
    return [POINTS[one.row.format] if measure == "total" else 1 for one in questions]


def weighted_credit(questions: Sequence[Marked], measure: Measure) -> Rate:
    weighted = list(zip(questions, weights(questions, measure), strict=True))
    chance = sum(one.chance * weight for one, weight in weighted) / sum(weight for _, weight in weighted)
    return rate((Observation(one.row.paper_id, one.credit or 0, weight) for one, weight in weighted), chance)


def _composite(questions: Sequence[Marked], formats: dict[Format, Rate]) -> tuple[float, Rate]:
    choice, true_false, open_share = (formats[name].value or 0 for name in get_args(Format))
    return composite(100 * choice, 100 * true_false, FULL_MARKS * open_share), weighted_credit(
        questions, "composite"
    )


def _why_undefined(sitting: Sitting) -> str | None:
    if sitting.unanswered:
        return f"{sitting.unanswered:,} of {sitting.unanswered + len(sitting.marks):,} answers are missing"
    if unscored := sum(mark.credit is None for mark in sitting.marks):
        return f"{unscored:,} open {'answer is' if unscored == 1 else 'answers are'} unscored"
    return None if sitting.questions else "there are no questions"


def _earned(sitting: Sitting, name: Format) -> Earned:
    credits = [one.credit for one in sitting.questions if one.row.format == name]
    missing = {one.question.question_id for one in sitting.loaded.missing if one.question.format == name}
    asked = missing | {one.row.question_id for one in sitting.questions if one.row.format == name}
    points = None if missing or None in credits else POINTS[name] * sum(filter(None, credits), 0.0)
    return Earned(points, POINTS[name] * len(asked))


def totals(sitting: Sitting, formats: dict[Format, Rate]) -> Totals:
    why = _why_undefined(sitting)
    counts = Counter(one.row.format for one in sitting.questions)
    parts = {name: _earned(sitting, name) for name in get_args(Format) if sitting.evaluation.exam}
    total = whole = None
    total_rate = composite_rate = Rate()
    if parts and not why:
        total = sum(one.points or 0 for one in parts.values())
        total_rate = weighted_credit(sitting.questions, "total")
    if lacking := [name for name in get_args(Format) if not counts[name]]:
        why = why or f"there are no {' or '.join(lacking).replace('_', '/')} questions"
    if not why:
        whole, composite_rate = _composite(sitting.questions, formats)
    return Totals(
        composite=whole,
        composite_rate=composite_rate,
        total=total,
        total_rate=total_rate,
        out_of=sum(one.out_of for one in parts.values()) if parts else None,
        parts=parts,
        undefined=why,
    )


def kinds(sitting: Sitting) -> Iterator[OfKind]:
    """One kind's composite does not wait for the other's answers."""
    incomplete = {trial.question.kind for trial in sitting.loaded.missing}
    for kind in ASKED_KINDS:
        questions = [one for one in sitting.questions if one.row.kind == kind]
        formats = by_format(questions)
        settled = kind not in incomplete and all(one.credit is not None for one in questions)
        defined = settled and all(one.questions for one in formats.values())
        whole, composite_rate = _composite(questions, formats) if defined else (None, Rate())
        in_text = (one for one in questions if (one.row.format, one.row.needs) == ("open", "image_and_text"))
        yield OfKind(
            kind=kind,
            composite=whole,
            composite_rate=composite_rate,
            formats=formats,
            skills={
                skill: by_format([one for one in questions if one.row.skill == skill])
                for skill in get_args(Skill)
            },
            open_with_text=mean_credit(in_text, full_key=True),
        )
