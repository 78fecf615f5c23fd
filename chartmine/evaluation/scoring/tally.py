"""Scores as rows, and their totals."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean, median
from typing import get_args

from msgspec import Struct, structs

from chartmine.evaluation.scoring.grades import Case
from chartmine.evaluation.scoring.metrics import OVERLAPS
from chartmine.evaluation.scoring.mistakes import ErrorClass
from chartmine.evaluation.scoring.rules import Score
from qa_generation.answers import Choice, Key, Number, Parsed, Range, Text, Truth, Undetermined
from storage.records.questions import UNDETERMINED, Format

Scored = tuple[Case, Score]
_WHERE_THEY_APPLY = ("error", "points", "judge", "relative_error", *OVERLAPS)


class Count(Struct, frozen=True, kw_only=True):
    n: int
    correct: int
    accuracy: float | None
    """From 0 to 1, of those that are scored."""
    unparsed: int
    """They count as wrong."""
    unscored: int
    """They wait for a judge."""


class Mean(Struct, frozen=True):
    value: float | None
    n: int


class Tally(Count, frozen=True, kw_only=True):
    accuracy_bounds: tuple[float, float]
    """Of all rows, if every unscored one is wrong, and if every one is right."""
    abstained: int
    formats: dict[Format, Count]
    open_points: Mean
    """Of 5. Undefined while any is unscored."""
    judges: dict[str, int]
    errors: dict[ErrorClass, int]
    relative_error: Mean
    median_relative_error: float | None
    ranges: dict[str, Mean]
    repeated: int
    """Rows whose question an earlier row has too."""
    missing: int | None
    """Questions of the version or exam with no row. They are not counted in `n`."""


def reading(parsed: Parsed | None, key: Key) -> str | float | tuple[float, float] | None:
    """An answer as the `answer` column would spell it, but for numbers."""
    match parsed:
        case Choice(index):
            return key.options[index]
        case Truth(value):
            return str(value)
        case Number(amount):
            return amount
        case Range(low, high):
            return low, high
        case Text(text):
            return text
        case Undetermined():
            return UNDETERMINED
    return None


def as_row(case: Case, found: Score) -> dict[str, object]:
    return {
        "question_id": case.given_id or case.question_id,
        "format": case.key.format,
        "answer": case.key.answer,
        "parsed": reading(found.parsed, case.key),
        "correct": found.correct,
        **{name: value for name in _WHERE_THEY_APPLY if (value := getattr(found, name)) is not None},
    }


def _count(scores: Sequence[Score]) -> Count:
    verdicts = Counter(one.correct for one in scores)
    scored = len(scores) - verdicts[None]
    return Count(
        n=len(scores),
        correct=verdicts[True],
        accuracy=verdicts[True] / scored if scored else None,
        unparsed=sum(one.unparsed for one in scores),
        unscored=verdicts[None],
    )


def _values(scores: Sequence[Score], name: str) -> list[float]:
    return [value for one in scores if (value := getattr(one, name)) is not None]


def _mean(values: Sequence[float]) -> Mean:
    # Dividing first keeps a sum of huge errors finite.
    return Mean(sum(value / len(values) for value in values) if values else None, len(values))


def tally(scored: Sequence[Scored], questions: int | None = None) -> Tally:
    """Of one row or more. `questions` is how many the version or exam has."""
    scores = [found for _, found in scored]
    whole, distinct = _count(scores), len({case.question_id for case, _ in scored})
    by_format = {
        form: [found for case, found in scored if case.key.format == form] for form in get_args(Format)
    }
    points, errors = _values(scores, "points"), _values(scores, "relative_error")
    classes = Counter(one.error for one in scores)
    return Tally(
        **structs.asdict(whole),
        accuracy_bounds=(whole.correct / whole.n, (whole.correct + whole.unscored) / whole.n),
        abstained=sum(one.abstained for one in scores),
        formats={form: _count(some) for form, some in by_format.items() if some},
        open_points=Mean(fmean(points) if points and not whole.unscored else None, len(by_format["open"])),
        judges=dict(Counter(one.judge for one in scores if one.judge)),
        errors={name: classes[name] for name in get_args(ErrorClass)},
        relative_error=_mean(errors),
        median_relative_error=median(errors) if errors else None,
        ranges={name: _mean(_values(scores, name)) for name in OVERLAPS},
        repeated=whole.n - distinct,
        missing=None if questions is None else questions - distinct,
    )
