"""How an examinee answers, apart from how often it is right."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from statistics import fmean, median
from string import ascii_uppercase
from typing import Literal, get_args

from chartmine.evaluation.report.estimates import Observation, Rate, adjusted, difference, rate
from chartmine.evaluation.report.marking import Mark, Marked, mean_credit, mean_of
from chartmine.evaluation.report.records import Consistency, FreeAnswers, Position, WithheldText
from chartmine.evaluation.scoring import ErrorClass
from chartmine.evaluation.scoring.metrics import OVERLAPS
from qa_generation.answers import plain


def _picks(questions: Sequence[Marked], position: int) -> Iterator[tuple[Observation, float]]:
    """Each question's share of picks at the position, and how often its key stood there."""
    for one in questions:
        picks = [mark.score.position for mark in one.marks if mark.score.position is not None]
        if picks and position < len(one.key.options):
            keyed = fmean(mark.key_position == position for mark in one.marks)
            yield Observation(one.row.paper_id, picks.count(position) / len(picks)), keyed


def _score_at(questions: Sequence[Marked], position: int) -> Rate:
    return mean_of(questions, lambda mark: mark.credit if mark.key_position == position else None)


def positions(questions: Sequence[Marked]) -> list[Position]:
    """Whoever goes by the options' words picks a position as often as the key stands there, right or wrong.

    That is exact with rotated options. Without, it holds as far as the options were shuffled.
    """
    choices = [one for one in questions if one.complete and one.key.options and not one.text_withheld]
    most = max((len(one.key.options) for one in choices), default=0)
    picks = [list(_picks(choices, at)) for at in range(most)]
    if not any(picks):
        return []
    excesses = adjusted(
        [difference(Observation(one.paper_id, one.value - keyed) for one, keyed in found) for found in picks]
    )
    return [
        Position(
            letter=ascii_uppercase[at],
            picked=rate((one for one, _ in found), fmean(keyed for _, keyed in found) if found else None),
            excess=excess,
            score=_score_at(choices, at),
        )
        for at, (found, excess) in enumerate(zip(picks, excesses, strict=True))
    ]


def _consistency(
    questions: Sequence[Marked], over: Literal["rotations", "repeats"], held: Callable[[Mark], Hashable]
) -> Consistency:
    """Answers are compared only with those that have the same `held`, so one cause is measured at a time."""
    same, right = [], []
    for one in questions:
        groups = defaultdict(list)
        for mark in one.marks:
            groups[held(mark)].append(mark)
        if not (rounds := [marks for marks in groups.values() if len(marks) > 1 and one.complete]):
            continue
        readings = [
            {mark.read_as and (plain(mark.read_as) or mark.read_as) for mark in marks} for marks in rounds
        ]
        same.append(
            Observation(one.row.paper_id, fmean(len(said) == 1 and None not in said for said in readings))
        )
        if one.credit is not None:
            share = fmean(all(mark.score.correct for mark in marks) for marks in rounds)
            right.append(Observation(one.row.paper_id, share))
    return Consistency(over=over, same=rate(same), always_right=rate(right))


def consistency(questions: Sequence[Marked]) -> list[Consistency]:
    both = (
        _consistency(questions, "rotations", lambda mark: mark.answer.repeat),
        _consistency(questions, "repeats", lambda mark: mark.answer.rotation),
    )
    return [one for one in both if one.same.questions]


def withheld_text(questions: Sequence[Marked]) -> WithheldText | None:
    if not (short := [one for one in questions if one.text_withheld]):
        return None
    return WithheldText(
        mean_of(short, lambda mark: mark.score.abstained),
        mean_credit(short, full_key=True),
        mean_credit(questions, full_key=True),
    )


def _error_share(questions: Sequence[Marked], error: ErrorClass) -> Rate:
    return mean_of(questions, lambda mark: mark.score.error == error if mark.score.correct is False else None)


def _range_metric(questions: Sequence[Marked], name: str) -> Rate:
    return mean_of(questions, lambda mark: getattr(mark.score, name))


def free_answers(questions: Sequence[Marked]) -> FreeAnswers:
    free = [one for one in questions if one.key.format == "open"]
    errors = [mark.score.relative_error for one in free for mark in one.marks]
    known = [error for error in errors if error is not None]
    return FreeAnswers(
        errors={error: _error_share(free, error) for error in get_args(ErrorClass)},
        numbers=len(known),
        median_relative_error=median(known) if known else None,
        ranges={name: _range_metric(free, name) for name in OVERLAPS},
    )
