"""Which responses need a grade, and what a grader sees of them."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from chartmine.evaluation.running import load
from chartmine.evaluation.scoring import Case, score
from qa_generation.answers.markup import spoken
from storage.lake import Lake
from storage.records.judgements import Judgement


def cases_of(lake: Lake, evaluation: str, against: str | None = None) -> Iterator[Case]:
    for one in load(lake, evaluation, against).answers:
        yield Case(one.question.question_id, one.answer.response, one.key)


def beyond_rules(cases: Iterable[Case]) -> list[Case]:
    """Each once, in the order of their hashes, which says nothing of who gave them."""
    found = {case.id: case for case in cases if case.key.format == "open"}
    return [case for _, case in sorted(found.items()) if score(case.response, case.key).correct is None]


def shown(case: Case) -> str:
    """Hidden reasoning is no part of the answer."""
    return spoken(case.response or "")


def judgement(
    case: Case, judge: str, rubric_id: str, points: float | None, reason: str | None, *, person: bool = False
) -> Judgement:
    return Judgement(
        case_id=case.id,
        question_id=case.question_id,
        answer=case.key.answer,
        response=case.response or "",
        judge=judge,
        person=person,
        rubric=rubric_id,
        points=points,
        reason=reason,
        judged_at=datetime.now(UTC),
    )
