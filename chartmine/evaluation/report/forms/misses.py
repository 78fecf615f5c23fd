"""The misses of all evaluations, question by question."""

from collections import defaultdict

from msgspec import Struct

from chartmine.evaluation.report.records import Miss, Report
from storage.records.ids import content_id


class Shared(Struct, frozen=True):
    question_id: str
    misses: dict[str, Miss]
    """By evaluation id."""


def missed(report: Report) -> list[Shared]:
    """Those that most evaluations missed with the image come first. Ties go by lot, so that a cut is a fair sample."""
    by_question: dict[str, dict[str, Miss]] = defaultdict(dict)
    for result in report.results:
        for miss in result.misses:
            by_question[miss.question_id][result.evaluation.evaluation_id] = miss
    sighted = {one.evaluation.evaluation_id for one in report.results if one.evaluation.condition.image}
    order = sorted(by_question, key=lambda one: (-len(by_question[one].keys() & sighted), content_id(one)))
    return [Shared(one, by_question[one]) for one in order]
