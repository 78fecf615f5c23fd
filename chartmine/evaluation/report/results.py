"""One evaluation's part of a report."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from typing import get_args

import numpy as np

from chartmine.evaluation.report import habits
from chartmine.evaluation.report.estimates import FEW_PAPERS, Rate
from chartmine.evaluation.report.marking import Mark, Marked, Sitting, mean_credit, mean_of
from chartmine.evaluation.report.records import Miss, Outcome, Response, Result, Usage
from chartmine.evaluation.report.slices import slices
from chartmine.evaluation.report.totals import by_format, kinds, totals
from storage.records.evaluations import Answer


def _sum(parts: Sequence[float | None]) -> float | None:
    known = [part for part in parts if part is not None]
    return math.fsum(known) if known and len(known) == len(parts) else None


def usage(answers: Sequence[Answer]) -> Usage:
    cost = _sum([one.cost for one in answers])
    read, written = _sum([one.input_tokens for one in answers]), _sum([one.output_tokens for one in answers])
    seconds = [one.seconds for one in answers if one.seconds is not None]
    return Usage(
        cost=cost,
        cost_per_1000=None if cost is None else 1000 * cost / len(answers),
        input_tokens=None if read is None else int(read),
        output_tokens=None if written is None else int(written),
        timed=len(seconds),
        median_seconds=float(np.median(seconds)) if seconds else None,
        p95_seconds=float(np.percentile(seconds, 95)) if seconds else None,
    )


def _response(mark: Mark) -> Response:
    return Response(
        response=mark.answer.response,
        outcome=mark.outcome,
        read_as=mark.read_as,
        key=mark.key.answer,
        options=mark.key.options,
        rotation=mark.answer.rotation,
        repeat=mark.answer.repeat,
        points=mark.score.points,
        judge=mark.score.judge,
        error=mark.score.error,
    )


def _misses(questions: Sequence[Marked]) -> Iterator[Miss]:
    for one in questions:
        if wrong := tuple(_response(mark) for mark in one.marks if mark.score.correct is False):
            yield Miss(question_id=one.row.question_id, answers=len(one.marks), responses=wrong)


def _warnings(sitting: Sitting, score: Rate) -> Iterator[str]:
    loaded, answers = sitting.loaded, len(sitting.loaded.answers)
    if sitting.unanswered:
        yield (
            f"{sitting.unanswered:,} of {sitting.unanswered + answers:,} answers are missing, and the rates "
            "are of those given."
        )
    if cut := sum(one.answer.finish == "truncated" for one in loaded.answers):
        yield f"{cut:,} of {answers:,} answers reached the token limit. A higher max_tokens may raise the score."
    if waiting := sum(one.credit is None for one in sitting.questions):
        yield f"Open answers wait for a judge, so no rate has the questions that may need one: {waiting:,}."
    if 0 < score.papers < FEW_PAPERS:
        yield f"The questions are from too few papers ({score.papers}) for the intervals to say much."
    if loaded.corrected or loaded.dropped:
        yield f"Keys that are corrected: {loaded.corrected:,}. Questions that are left out: {loaded.dropped:,}."


def result(sitting: Sitting, board: int, cutoff: date | None) -> Result:
    questions, marks = sitting.questions, sitting.marks
    cutoff = cutoff or sitting.evaluation.cutoff
    formats = by_format(questions)
    outcomes, score = Counter(mark.outcome for mark in marks), mean_credit(questions)
    return Result(
        evaluation=sitting.evaluation,
        board=board,
        cutoff=cutoff,
        answers=len(marks),
        unanswered=sitting.unanswered,
        outcomes={outcome: outcomes[outcome] for outcome in get_args(Outcome)},
        judges=tuple(sorted({mark.full.judge for mark in marks if mark.full.judge})),
        totals=totals(sitting, formats),
        score=score,
        formats=formats,
        kinds=tuple(kinds(sitting)),
        unparsed=mean_of(questions, lambda mark: mark.outcome == "unparsed"),
        cut_off=mean_of(questions, lambda mark: mark.answer.finish == "truncated"),
        slices=tuple(slices(questions, cutoff)),
        withheld_text=habits.withheld_text(questions),
        positions=tuple(habits.positions(questions)),
        consistency=tuple(habits.consistency(questions)),
        free_answers=habits.free_answers(questions),
        usage=usage([mark.answer for mark in marks]),
        misses=tuple(_misses(questions)),
        warnings=tuple(_warnings(sitting, score)),
    )
