"""Evaluations that differ in one thing, paired by question."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import get_args

from msgspec import structs

from chartmine.evaluation.report.estimates import Observation, Rate, adjusted, difference
from chartmine.evaluation.report.marking import Marked, Sitting, mean_credit
from chartmine.evaluation.report.records import Comparison, Factor, Measure, Result, Scope
from chartmine.evaluation.report.totals import weighted_credit, weights
from storage.records.evaluations import Evaluation, Words

_MORE_WORDS: tuple[Words, ...] = ("none", "needed", "caption", "context", "both")
_SETTINGS = ("id", "max_tokens", "temperature", "reasoning_effort", "image_size")


def settings_of(evaluation: Evaluation) -> dict[str, object]:
    """The part of its profile that changes a model's answers."""
    profile = evaluation.profile or {}
    return {name: profile[name] for name in _SETTINGS if profile.get(name) is not None}


def _factor(first: Sitting, second: Sitting) -> Factor | None:
    """Rotations and repeats change no question, so they may differ too."""
    a, b = first.evaluation, second.evaluation
    differs: dict[Factor, bool] = {
        "examinee": (a.source, a.examinee, settings_of(a)) != (b.source, b.examinee, settings_of(b))
        # Two files may be imported under one name.
        or (a.questions_id, a.condition) == (b.questions_id, b.condition),
        "image": a.condition.image != b.condition.image,
        "text": a.condition.text != b.condition.text,
        "options": a.condition.options != b.condition.options,
    }
    changed = [factor for factor in differs if differs[factor]]
    return changed[0] if len(changed) == 1 else None


def _given(sitting: Sitting) -> tuple[bool, int, bool]:
    condition = sitting.evaluation.condition
    return condition.image, _MORE_WORDS.index(condition.text), condition.options


def _compare(first: Sitting, second: Sitting, factor: Factor, on: Scope) -> Iterator[Comparison]:
    # Withholding text changes a question's key, and both sides must be held to the same one.
    full_key = factor == "text"
    others = {one.row.question_id: one for one in second.questions}
    firsts, seconds, gaps = [], [], []
    for one in first.questions:
        other = others.get(one.row.question_id)
        if other is None or (on == "needs_text" and one.row.needs == "image"):
            continue
        if factor == "options" and one.row.format != "choice":
            continue
        mine, theirs = (side.full_credit if full_key else side.credit for side in (one, other))
        if mine is not None and theirs is not None:
            firsts.append(one)
            seconds.append(other)
            gaps.append(mine - theirs)
    measure: Measure = "total" if on == "total" else "composite" if on == "composite" else "score"

    def score(side: list[Marked]) -> Rate:
        return mean_credit(side, full_key=full_key) if measure == "score" else weighted_credit(side, measure)

    if gaps:
        papers = (one.row.paper_id for one in firsts)
        yield Comparison(
            factor=factor,
            on=on,
            first=first.evaluation.evaluation_id,
            second=second.evaluation.evaluation_id,
            first_score=score(firsts),
            second_score=score(seconds),
            difference=difference(map(Observation, papers, gaps, weights(firsts, measure))),
            better=sum(gap > 0 for gap in gaps),
            worse=sum(gap < 0 for gap in gaps),
        )


def _pairs(sittings: Sequence[Sitting]) -> Iterator[tuple[Sitting, Sitting, Factor]]:
    """A rotated evaluation is held against one that is not only where the two have no better match."""
    alike = defaultdict(list)
    for pair in combinations(sittings, 2):
        if factor := _factor(*pair):
            first, second = sorted(pair, key=_given, reverse=True)
            sides = frozenset(
                (one.evaluation.examinee, one.evaluation.questions_id, _given(one)) for one in pair
            )
            alike[sides, factor].append((first, second, factor))
    for found in alike.values():
        matched = [
            one for one in found if one[0].evaluation.condition.rotate == one[1].evaluation.condition.rotate
        ]
        yield from matched or found


def comparisons(sittings: Sequence[Sitting], results: Sequence[Result]) -> list[Comparison]:
    """Of two conditions the one that shows more comes first, and of two examinees the one that is listed first."""
    found: list[Comparison] = []
    places = {one.evaluation.evaluation_id: (one.board, one.ranked_by) for one in results}
    for first, second, factor in _pairs(sittings):
        # Whether a rank means anything is tested on the number that gave it.
        place = places[first.evaluation.evaluation_id]
        if place == places[second.evaluation.evaluation_id] and (by := place[1]) and by != "score":
            found += _compare(first, second, factor, by)
        found += _compare(first, second, factor, "all")
        if factor == "text":
            found += _compare(first, second, factor, "needs_text")
    corrected = []
    for factor in get_args(Factor):
        family = [one for one in found if one.factor == factor]
        differences = adjusted([one.difference for one in family])
        corrected += [structs.replace(one, difference=d) for one, d in zip(family, differences, strict=True)]
    return corrected
