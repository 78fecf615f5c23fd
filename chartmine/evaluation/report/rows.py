"""Every answer with its score, for analyses that the report does not make."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from chartmine.evaluation.report.marking import Sitting
from chartmine.evaluation.report.records import Outcome
from storage.records.questions import Format


class ScoredAnswer(Struct, frozen=True, kw_only=True):
    evaluation: str
    examinee: str
    condition: str
    question_id: str
    """The lake's, also on an exam."""
    figure_id: str
    paper_id: str
    format: Format
    template: str | None
    rotation: int
    repeat: int
    response: str
    read_as: str | None
    key: str
    """What it was held against: not the question's own key where text was withheld."""
    outcome: Outcome
    credit: float | None
    """None where the report's rates leave the question out, as it may need a judge."""


def scored_answers(sat: Sequence[Sitting]) -> Iterator[ScoredAnswer]:
    for sitting in sat:
        evaluation = sitting.evaluation
        for one in sitting.questions:
            for mark in one.marks:
                yield ScoredAnswer(
                    evaluation=evaluation.name,
                    examinee=evaluation.examinee,
                    condition="+".join(evaluation.condition.labels) or "standard",
                    question_id=one.row.question_id,
                    figure_id=one.row.figure_id,
                    paper_id=one.row.paper_id,
                    format=one.row.format,
                    template=one.row.template,
                    rotation=mark.answer.rotation,
                    repeat=mark.answer.repeat,
                    response=mark.answer.response,
                    read_as=mark.read_as,
                    key=mark.key.answer,
                    outcome=mark.outcome,
                    credit=None if one.credit is None else mark.credit,
                )
