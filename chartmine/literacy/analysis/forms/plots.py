"""Where the marks of the paper's plots go, in per cent of their width and height. `plots.html` draws them."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
from msgspec import Struct

from chartmine.evaluation.report.forms.cells import Who
from chartmine.evaluation.report.forms.plots import round_step
from chartmine.literacy.analysis.forms import words
from chartmine.literacy.analysis.records import Effect, Regression, Report, Term


class Axis(Struct, frozen=True):
    low: float
    high: float
    step: float

    def at(self, value: float) -> float:
        return round(100 * (value - self.low) / (self.high - self.low), 2)

    @property
    def ticks(self) -> dict[float, str]:
        steps = range(round(self.low / self.step), round(self.high / self.step) + 1)
        return {self.at(n * self.step): f"{n * self.step:g}" for n in steps}


class Mark(Struct, frozen=True):
    """A dot on a line from `low` to `high`, with a ridge or a box around it."""

    who: Who | None
    value: float
    low: float
    high: float
    title: str
    ridge: str = ""
    """The points of a polygon."""
    box: tuple[float, float] | None = None


class Rows(Struct, frozen=True):
    """Rows of marks over one axis."""

    title: str
    axis: Axis
    rows: list[tuple[str | Who, list[Mark]]]


class Timeline(Struct, frozen=True):
    who: Who
    answers: int
    axis: Axis
    points: str


def _axis(values: Iterable[float]) -> Axis:
    """Round, and with 0 on it."""
    low, high = min(ends := [0, *values]), max(ends)
    step = round_step(high - low or 1)
    return Axis(step * float(np.floor(low / step)), step * max(1, float(np.ceil(high / step))), step)


def _ridge(effect: Effect, axis: Axis) -> str:
    if not (density := effect.density):
        return ""
    xs = np.linspace(density.start, density.stop, len(density.heights))
    points = ((xs[0], 0), *zip(xs, density.heights, strict=True), (xs[-1], 0))
    return " ".join(f"{axis.at(x):.1f},{100 * (1 - height):.0f}" for x, height in points)


def _ridges(report: Report, title: str, effects: Sequence[Effect], label: Callable[[Term], str]) -> Rows:
    ends = [end for one in effects for end in (one.estimate.low, one.estimate.high)]
    axis = _axis(
        ends + [end for one in effects if one.density for end in (one.density.start, one.density.stop)]
    )
    rows: dict[str, list[Mark]] = {}
    for one in effects:
        found, who = one.estimate, words.who(report, one.term.model) if one.term.model else None
        said = f"{words.variable(one.term)}: {words.estimate(found)}, {words.verdict(found)}"
        mark = Mark(
            who, axis.at(found.value), axis.at(found.low), axis.at(found.high), said, _ridge(one, axis)
        )
        rows.setdefault(label(one.term), []).append(mark)
    return Rows(title, axis, list(rows.items()))


def ridges(report: Report, fitted: Regression) -> Iterator[Rows]:
    """The paper's Figures 2, 5 and 3. The long plot of pairs is cut in two, on one axis."""

    def naming(chart_type: bool, task: bool) -> list[Effect]:
        return [
            one
            for one in fitted.effects
            if (bool(one.term.chart_type), bool(one.term.task)) == (chart_type, task)
        ]

    for title, effects in (("Chart types", naming(True, False)), ("Tasks", naming(False, True))):
        if effects:
            yield _ridges(report, title, effects, words.subject)
    if pairs := naming(True, True):
        whole = _ridges(report, "Pairs, beyond their chart type and task", pairs, words.subject)
        half = (len(whole.rows) + 1) // 2
        yield Rows(whole.title, whole.axis, whole.rows[:half])
        yield Rows("Pairs, continued", whole.axis, whole.rows[half:])
    if fitted.general:
        yield _ridges(report, "General coefficients", fitted.general, words.variable)


def relative_errors(report: Report) -> Iterator[Rows]:
    """Its Figure 4."""
    known = [
        (words.who(report, one.model, one.label), error)
        for one in report.free_answers
        if (error := one.relative_error)
    ]
    axis = _axis(max(error.mean, error.high or 0) for _, error in known)
    rows: list[tuple[str | Who, list[Mark]]] = []
    for who, error in known:
        mean, low, high = (
            axis.at(error.mean if end is None else end) for end in (error.mean, error.low, error.high)
        )
        rows.append((who, [Mark(who, mean, low, high, f"{who}: {words.size(error.mean)}")]))
    if rows:
        yield Rows("Mean relative error", axis, rows)


def boxes(report: Report) -> Iterator[Rows]:
    """Its Figure 7."""
    axis = Axis(0, 100, 25)
    for metric, title in words.METRICS.items():
        rows: dict[str, list[Mark]] = {}
        for one in report.free_answers:
            who = words.who(report, one.model, one.label)
            for box in (box for box in one.boxes if box.metric == metric):
                least, lower, median, upper, most = (axis.at(100 * value) for value in box.quartiles)
                said = f"{who}: median {median:.0f}%, n = {box.ranges:,}"
                rows.setdefault(words.name(box.chart_type), []).append(
                    Mark(who, median, least, most, said, box=(lower, upper))
                )
        if rows:
            yield Rows(f"{title[0].upper()}{title[1:]}, %", axis, list(rows.items()))


def timelines(report: Report) -> Iterator[Timeline]:
    """Its Figure 6, with one axis for each model."""
    for model in report.models:
        timed = [one for one in report.spending if one.model == model and len(one.timeline) > 1]
        axis = _axis(max(one.timeline) for one in timed)
        for one in timed:
            xs = np.linspace(0, 100, len(one.timeline))
            points = " ".join(
                f"{x:.1f},{100 - axis.at(y):.1f}" for x, y in zip(xs, one.timeline, strict=True)
            )
            yield Timeline(words.who(report, model, one.label), one.usage.timed - one.outliers, axis, points)
