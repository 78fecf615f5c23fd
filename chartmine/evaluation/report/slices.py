"""The score on parts of the questions."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from typing import get_args

from msgspec import Struct

from chartmine.evaluation.report.marking import Marked, mean_credit
from chartmine.evaluation.report.records import Slice
from storage.records.figures import ASKED_KINDS
from storage.records.questions import Category, Format, Skill

BEFORE, AFTER, UNDATED = "up to the cut-off", "after the cut-off", "no date"


class _Dimension(Struct, frozen=True):
    names_of: Callable[[Marked], Sequence[str]]
    always: Sequence[str] = ()
    """The slices that are listed even when they are empty."""


def _answerability(one: Marked) -> list[str]:
    if one.row.answerable is False:
        return ["unanswerable"]
    return ["text withheld" if one.text_withheld else "answerable"]


def _year(one: Marked) -> list[str]:
    year = one.row.submitted.year if one.row.submitted else None
    return [str(year or UNDATED)]


_DIMENSIONS = {
    "year": _Dimension(_year),
    "format": _Dimension(lambda one: [one.row.format], get_args(Format)),
    "kind": _Dimension(lambda one: [one.row.kind or "unknown"], ASKED_KINDS),
    "chart_type": _Dimension(lambda one: one.row.chart_types),
    "category": _Dimension(lambda one: [one.row.category], get_args(Category)),
    "skill": _Dimension(lambda one: [one.row.skill], get_args(Skill)),
    "answerability": _Dimension(_answerability, ("answerable", "unanswerable")),
    "origin": _Dimension(lambda one: [one.row.origin]),
    "review": _Dimension(lambda one: [one.row.review_state]),
}


def _against(cutoff: date) -> _Dimension:
    def side(one: Marked) -> list[str]:
        return [UNDATED if not one.row.submitted else AFTER if one.row.submitted > cutoff else BEFORE]

    return _Dimension(side, (BEFORE, AFTER))


def slices(questions: Sequence[Marked], cutoff: date | None) -> Iterator[Slice]:
    """A figure of two chart types is in the slices of both."""
    for by, dimension in (({"date": _against(cutoff)} if cutoff else {}) | _DIMENSIONS).items():
        groups = defaultdict(list)
        for one in questions:
            for name in set(dimension.names_of(one)):
                groups[name].append(one)
        for name in (*dimension.always, *sorted(groups.keys() - set(dimension.always))):
            yield Slice(by, name, mean_credit(groups[name]))
