"""How far each judge agrees with people, on the responses that both graded by one rubric."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean

from msgspec import Struct

from chartmine.evaluation.scoring.rules import PASS_MARK
from storage.records.judgements import Judgement

_DISPUTES_KEPT = 5


class Dispute(Struct, frozen=True):
    question_id: str
    answer: str
    response: str
    judge_points: float
    people_points: float


class Agreement(Struct, frozen=True, kw_only=True):
    judge: str
    person: bool
    """A person is held against the other people, which shows how much agreement can be had."""
    rubric: str
    n: int
    bias: float
    """The judge's mean points, less the people's."""
    mean_gap: float
    exact: int
    within_one: int
    same_verdict: int
    """Both count the response as right, or both as wrong."""
    alpha: float | None
    """Krippendorff's, for interval data. None if every grade is the same."""
    disputes: list[Dispute]
    """The widest gaps of over a point."""


def _alpha(pairs: Sequence[Dispute]) -> float | None:
    from nltk.metrics import AnnotationTask, interval_distance

    rows = [
        (coder, item, points)
        for item, one in enumerate(pairs)
        for coder, points in enumerate((one.judge_points, one.people_points))
    ]
    if len(pairs) < 2 or len({points for *_, points in rows}) < 2:
        return None
    return float(AnnotationTask(rows, distance=interval_distance).alpha())


def _gap(pair: Dispute) -> float:
    return abs(pair.judge_points - pair.people_points)


def _agreement(person: bool, judge: str, rubric: str, pairs: Sequence[Dispute]) -> Agreement:
    return Agreement(
        judge=judge,
        person=person,
        rubric=rubric,
        n=len(pairs),
        bias=fmean(one.judge_points - one.people_points for one in pairs),
        mean_gap=fmean(map(_gap, pairs)),
        exact=sum(_gap(one) == 0 for one in pairs),
        within_one=sum(_gap(one) <= 1 for one in pairs),
        same_verdict=sum(
            (one.judge_points >= PASS_MARK) == (one.people_points >= PASS_MARK) for one in pairs
        ),
        alpha=_alpha(pairs),
        disputes=sorted((one for one in pairs if _gap(one) > 1), key=_gap, reverse=True)[:_DISPUTES_KEPT],
    )


def compare(judgements: Iterable[Judgement]) -> list[Agreement]:
    """The judgements come oldest first. Models are listed before people."""
    grades: dict[tuple[str, str], dict[tuple[bool, str], float]] = defaultdict(dict)
    cases = {}
    for one in judgements:
        if one.points is not None:
            grades[one.case_id, one.rubric][one.person, one.judge] = one.points
            cases[one.case_id] = one
    pairs: dict[tuple[bool, str, str], list[Dispute]] = defaultdict(list)
    for (case_id, rubric), given in grades.items():
        case = cases[case_id]
        for grader, points in given.items():
            if people := [theirs for other, theirs in given.items() if other[0] and other != grader]:
                pair = Dispute(case.question_id, case.answer, case.response, points, fmean(people))
                pairs[*grader, rubric].append(pair)
    return [_agreement(*who, pairs[who]) for who in sorted(pairs)]
