"""The sections on right answers."""

from collections.abc import Iterator

from chartmine.evaluation.report.forms.cells import Cell, Section, Table
from chartmine.literacy.analysis.forms import words
from chartmine.literacy.analysis.published import EXAMINEES
from chartmine.literacy.analysis.records import Accuracy, Report, Slice

_GAINS = {
    "chart": "The chart (1 less 2)",
    "chart_without_options": "The chart, without options (3 less 4)",
    "chart_without_names": "The chart, without names (5)",
    "options": "The options (1 less 3)",
    "names": "The names (1 less 5)",
    "names_without_chart": "The names, without the chart (2 less 5)",
}
_HEADINGS = {"chart_type": "chart type", "task": "task"}


def title(one: Accuracy) -> str:
    return f"Experiment {one.experiment}: {one.label}"


def was_run(one: Accuracy) -> bool:
    return any(rate.questions for rate in one.slices[0].models.values())


def _table(report: Report, groups: dict[str, list[Slice]]) -> Table:
    every = [one for slices in groups.values() for one in slices]
    others = [name for name in EXAMINEES if any(name in one.published for one in every)]
    rows: list[tuple[Cell, ...]] = []
    for heading, slices in groups.items():
        rows.append((heading,))
        for one in slices:
            beside = (*(one.published.get(name) for name in others), one.chance)
            rows.append(
                (words.name(one.name), *one.models.values(), *map(words.percent, beside), str(one.items))
            )
    return Table(("Right, %", *words.everyone(report), *others, "Chance", "Items"), rows, denominators=False)


def overview(report: Report) -> Section:
    groups = {
        title(one): [part for part in one.slices if part.by == "items"][: None if was_run(one) else 1]
        for one in report.accuracy
    }
    lead = "The mean over the items, beside the paper's figures. A dash is a figure that it does not give."
    return Section("accuracy", "Accuracy", lead, [_table(report, groups)], (report.credit,))


def breakdown(report: Report, one: Accuracy) -> Table:
    groups = {
        f"By {heading}": [part for part in one.slices if part.by == by] for by, heading in _HEADINGS.items()
    }
    return _table(report, groups)


def comparisons(report: Report) -> Iterator[Section]:
    if was_run(first := report.accuracy[0]):
        yield Section("slices", "Chart types and tasks", f"{title(first)}.", [breakdown(report, first)])
    rows: list[tuple[Cell, ...]] = [(_GAINS[one.name], *one.models.values()) for one in report.gains]
    head: tuple[Cell, ...] = ("Gain, % points", *words.everyone(report))
    lead = "One experiment less another, paired by item. A model that reads the chart gains from it."
    yield Section("gains", "Chart, options and names", lead, [Table(head, rows, denominators=False)])
