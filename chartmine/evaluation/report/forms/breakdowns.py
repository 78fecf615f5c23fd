"""The tables that have a column for each evaluation, and a row for each part of the questions."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from msgspec import Struct

from chartmine.evaluation.report.estimates import Rate
from chartmine.evaluation.report.forms.cells import (
    NOT_KNOWN,
    UNDEFINED,
    Cell,
    Points,
    Section,
    Table,
    Who,
    number,
    spaced,
)
from chartmine.evaluation.report.records import OfKind, Report, Result
from chartmine.evaluation.report.slices import UNDATED
from chartmine.evaluation.scoring import FULL_MARKS

_COLUMNS = 4
"""How many evaluations fit side by side."""
_LABELS = ("", "Questions", "Papers", "Chance")


class _Line(Struct, frozen=True):
    """One evaluation's cell, and where it goes."""

    heading: str
    name: str
    rate: Rate
    out_of: int = 100
    counted: bool = True
    """False for a total that is undefined for another reason than having no questions."""

    @property
    def labels(self) -> tuple[str, ...]:
        rate = self.rate
        if not self.counted:
            return self.name, NOT_KNOWN, NOT_KNOWN, NOT_KNOWN
        chance = NOT_KNOWN if rate.chance is None else number(rate.chance, self.out_of)
        return self.name, f"{rate.questions:,}", f"{rate.papers:,}", chance


def _table(columns: Sequence[tuple[Who, list[_Line]]]) -> Table:
    rows: list[tuple[Cell, ...]] = []
    across = zip(*(lines for _, lines in columns), strict=True)
    for heading, group in groupby(across, lambda same: same[0].heading):
        rows.append((heading,))
        rows += [(*same[0].labels, *(Points(one.rate, one.out_of) for one in same)) for same in group]
    return Table((*_LABELS, *(who for who, _ in columns)), rows, denominators=False, labels=len(_LABELS))


def _tables(
    report: Report, who: dict[str, Who], lines_of: Callable[[Result], Iterator[_Line]]
) -> list[Table]:
    """Evaluations share a table only if they share its denominators."""
    alike = defaultdict(list)
    for result in (one for one in report.results if one.answers):
        lines = list(lines_of(result))
        shape = tuple((line.heading, line.labels) for line in lines)
        alike[result.evaluation.questions_id, shape].append((who[result.evaluation.evaluation_id], lines))
    return [
        _table(columns[start : start + _COLUMNS])
        for columns in alike.values()
        for start in range(0, len(columns), _COLUMNS)
    ]


def _kind_lines(one: OfKind) -> Iterator[_Line]:
    heading = f"{spaced(one.kind)}s"
    yield _Line(heading, "composite", one.composite_rate, counted=one.composite is not None)
    for name, overall in one.formats.items():
        unit, out_of = (f"of {FULL_MARKS}", FULL_MARKS) if name == "open" else ("%", 100)
        yield _Line(heading, f"{spaced(name)}, {unit}", overall, out_of)
        for skill, formats in one.skills.items():
            if 0 < formats[name].questions < overall.questions:
                yield _Line(heading, f"– {skill}", formats[name], out_of)


def _part_lines(result: Result) -> Iterator[_Line]:
    for name, earned in result.totals.parts.items():
        if earned.out_of:
            known = earned.points is not None
            rate = result.formats[name] if known else Rate()
            yield _Line("exam points", f"{spaced(name)}, of {earned.out_of}", rate, earned.out_of, known)
    for one in result.kinds:
        if any(rate.questions for rate in one.formats.values()):
            yield from _kind_lines(one)


def parts(report: Report, who: dict[str, Who]) -> Section:
    lead = "What the totals are made of. Each kind of figure has a composite of its own, as in SCI-CQA."
    return Section("parts", "Parts", lead, _tables(report, who, _part_lines))


def _slice_lines(result: Result) -> Iterator[_Line]:
    for by, group in groupby(result.slices, lambda one: one.by):
        listed = [one for one in group if one.score.questions or by != "category"]
        if (by, [one.name for one in listed]) == ("year", [UNDATED]):
            continue
        heading = f"date, against the cut-off of {result.cutoff}" if by == "date" else spaced(by)
        for one in listed:
            yield _Line(heading, one.name if by == "origin" else spaced(one.name), one.score)


def slices(report: Report, who: dict[str, Who]) -> Section:
    categories = [one for result in report.results for one in result.slices if one.by == "category"]
    asked = {one.name for one in categories if one.score.questions}
    notes = []
    if empty := dict.fromkeys(spaced(one.name) for one in categories if one.name not in asked):
        notes.append(f"Categories with no questions, and so {UNDEFINED}: {', '.join(empty)}.")
    if not any(result.cutoff for result in report.results):
        notes.append("No training cut-off is known. --cutoff DATE splits the papers by one.")
    lead = "The score in per cent, beside what guessing gives."
    return Section("slices", "Slices", lead, _tables(report, who, _slice_lines), tuple(notes))
