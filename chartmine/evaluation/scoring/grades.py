"""The judgements in a lake, looked up by question and response."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean

from msgspec import Struct

from chartmine.errors import UsageError
from chartmine.evaluation.scoring.rules import Score, score
from qa_generation.answers import Key
from storage.lake import Lake
from storage.records.judgements import Judgement, case_id_of

PEOPLE = "people"


class Case(Struct, frozen=True):
    """A response to be scored."""

    question_id: str
    response: str | None
    key: Key
    given_id: str | None = None
    """What a file calls the question, which may be a packet's id or a hidden split's."""

    @property
    def id(self) -> str:
        return case_id_of(self.question_id, self.key.question, self.key.answer, self.response or "")


class Grade(Struct, frozen=True):
    points: float
    judge: str
    """A model's name, or `people`."""


def stored_judgements(lake: Lake) -> list[Judgement]:
    """Oldest first."""
    with lake.snapshot(Judgement) as snapshot:
        return snapshot.rows(Judgement, "stored.judgements ORDER BY judged_at, attempt_id")


class Grades:
    def __init__(self, judgements: Iterable[Judgement] = (), judge: str | None = None) -> None:
        """With a `judge` (a model, a person, or `people`) no other counts. Else people outrank the newest model."""
        self._by_case: dict[str, dict[tuple[bool, str], float]] = defaultdict(dict)
        for one in judgements:
            if one.points is not None and (judge in (None, one.judge) or (judge == PEOPLE and one.person)):
                graders = self._by_case[one.case_id]
                graders.pop((one.person, one.judge), None)
                graders[one.person, one.judge] = one.points

    @classmethod
    def load(cls, lake: Lake, judge: str | None = None) -> Grades:
        judgements = stored_judgements(lake)
        known = {name for one in judgements for name in (one.judge, PEOPLE if one.person else one.judge)}
        if judge is not None and judge not in known:
            hint = (
                f"the lake has those of {', '.join(sorted(known))}" if known else "the lake has none at all"
            )
            raise UsageError(f"no judgements by {judge!r}: {hint}")
        return cls(judgements, judge)

    def grade(self, case: Case) -> Grade | None:
        graders = self._by_case.get(case.id)
        if not graders:
            return None
        if people := [points for (person, _), points in graders.items() if person]:
            return Grade(fmean(people), PEOPLE)
        (_, name), points = next(reversed(graders.items()))
        return Grade(points, name)

    def completed(self, case: Case, by_rule: Score) -> Score:
        """A grade counts only where no rule can tell."""
        grade = self.grade(case) if by_rule.correct is None else None
        return by_rule.graded(grade.points, grade.judge) if grade else by_rule

    def score(self, question_id: str, response: str | None, key: Key) -> Score:
        return self.completed(Case(question_id, response, key), score(response, key))
