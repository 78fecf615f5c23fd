"""Grades of open answers that no rule can score. The table is a log, and a grader's newest row holds."""

from datetime import datetime

from msgspec import Struct

from storage.records.ids import content_id


class Judgement(Struct, frozen=True, kw_only=True):
    case_id: str
    question_id: str
    answer: str
    """The key that the response was held against."""
    response: str
    judge: str
    """A model's name, or a person's."""
    person: bool = False
    rubric: str
    """The hash of the rubric, whose text is `rubrics/HASH.txt` in the lake."""
    points: float | None
    """0 to 5. None: the judge's verdict could not be read."""
    reason: str | None = None
    """The judge's whole reply, or the person's note."""
    judged_at: datetime


def case_id_of(question_id: str, question: str, answer: str, response: str) -> str:
    """Ids from other harnesses repeat from file to file, so the wording and the key go in too."""
    return content_id(question_id, question, answer, response.strip())
