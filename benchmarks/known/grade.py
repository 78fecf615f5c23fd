"""Compares a reading with the chart that was drawn."""

from collections.abc import Iterator, Sequence
from math import log10

import numpy as np
import shapely
from msgspec import Struct
from numpy.typing import NDArray

from benchmarks.known.chart import Chart, Data, Plot, Scale, floors
from storage.records.reading import Panel, Position, Reading, Series

TOLERANCE = 0.005
"""Of an axis's range. A value that is farther off is wrong."""
FAR = 1e6
"""In axis ranges: the place of a value that is not on the axis at all."""


class Grade(Struct, frozen=True):
    wrong: tuple[str, ...] = ()
    """What the reading says that is not true."""
    missing: tuple[str, ...] = ()
    """Data that it leaves out. A panel that claims to be complete is then wrong too."""
    unnamed: tuple[str, ...] = ()
    """Names and labels that it does not give."""

    def __add__(self, other: "Grade") -> "Grade":
        return Grade(self.wrong + other.wrong, self.missing + other.missing, self.unnamed + other.unnamed)

    def badness(self) -> tuple[int, int, int]:
        return len(self.wrong), len(self.missing), len(self.unnamed)


def grade(chart: Chart, reading: Reading) -> Grade:
    total, seen = Grade(), set()
    for panel in reading.panels:
        grades = [_panel(panel, plot, len(chart.plots) > 1) for plot in chart.plots]
        best = min(range(len(grades)), key=lambda i: (*grades[i].badness(), i in seen))
        seen.add(best)
        total += grades[best]
        if panel.complete and grades[best].missing and not grades[best].wrong:
            total += Grade(wrong=(f"complete, but without {grades[best].missing[0]}",))
    if len(seen) < len(chart.plots):
        claim = ("read, but without a panel",) if reading.status == "read" and not total.wrong else ()
        total += Grade(claim, ("a panel",))
    return total


def _panel(panel: Panel, plot: Plot, in_grid: bool) -> Grade:
    total, seen = Grade(), set()
    for series in panel.series:
        grades = [_values(series, plot, index) for index in range(len(plot.series))]
        best = min(
            range(len(grades)), key=lambda i: (*grades[i].badness(), plot.series[i].name != series.name)
        )
        if grades[best].wrong:
            best = next((i for i, data in enumerate(plot.series) if data.name == series.name), best)
        elif best in seen:
            total += Grade(wrong=(f"series {plot.series[best].name!r} is given as several",))
        seen.add(best)
        total += grades[best] + _name(series, plot, plot.series[best])
    total += Grade(missing=tuple(f"series {d.name!r}" for i, d in enumerate(plot.series) if i not in seen))
    total += _text("title", panel.title, plot.title)
    if plot.mark != "pie":
        along, across = (panel.y, panel.x) if plot.lying else (panel.x, panel.y)
        for axis, scale in ((along, plot.x), (across, plot.y), (panel.y2, plot.y2)):
            # In a grid, a label may be printed once for all.
            if axis and (axis.label or not in_grid):
                total += _text("axis label", axis.label, scale.label if scale else "")
    return total


def _text(what: str, read: str | None, true: str) -> Grade:
    if not read:
        return Grade(unnamed=(f"{what} {true!r}",) if true else ())
    return Grade(wrong=() if _same(read, true) else (f"{what} {read!r} is {true!r}",))


def _same(read: str, true: str) -> bool:
    """Programs space their texts differently, and R prints a hyphen as a minus."""
    return read.replace(" ", "").replace("−", "-") == true.replace(" ", "")


def _name(series: Series, plot: Plot, data: Data) -> Grade:
    looks = [(d.color, d.dash, d.marker, d.hatch) for d in plot.series]
    alike = plot.mark != "heatmap" and looks.count(looks[plot.series.index(data)]) > 1
    return _text("name", series.name, "" if alike else data.name)


def _share(scale: Scale, value: Position) -> float:
    """Where a value is drawn, from 0 at one end of the axis to 1 at the other."""
    low, high = scale.limits
    if scale.kind == "category":
        text = value if isinstance(value, str) else f"{value:.3g}"
        slots = [slot for slot, label in enumerate(scale.labels) if _same(text, label)]
        return (slots[0] - low) / (high - low) if slots else FAR
    try:
        number = float(value)
        if scale.gap and number > scale.gap[0]:
            number = number - (scale.gap[1] - scale.gap[0]) if number >= scale.gap[1] else FAR
        return _drawn(scale, number)
    except ValueError:
        return FAR


def _drawn(scale: Scale, value: float) -> float:
    low, high = scale.limits
    return log10(value / low) / log10(high / low) if scale.kind == "log" else (value - low) / (high - low)


def _values(series: Series, plot: Plot, index: int) -> Grade:
    data = plot.series[index]
    y, ys = plot.y2 if data.second and plot.y2 else plot.y, data.ys
    if plot.mark == "pie":
        y, ys = Scale("", (0, 100)), tuple(100 * value / sum(ys) for value in ys)
    elif plot.mark == "heatmap":
        # Printed values must be exact.
        y = Scale("", (0, 1e-3))
    true = np.array([(_drawn(plot.x, a), _drawn(y, b)) for a, b in zip(data.xs, ys, strict=True)])
    read = np.array([(_share(plot.x, a), _share(y, b)) for a, b in series.points]).reshape(-1, 2)
    if not len(read):
        return Grade(wrong=("a series without points",))
    tops = np.array([_drawn(y, a + b) for a, b in zip(floors(plot, index), ys, strict=True)])
    beyond = np.abs(tops - 0.5) - 0.5 if plot.mark != "heatmap" else np.full(len(tops), -1)
    apart = np.abs(read[:, None] - true[None]).max(axis=2)
    untrue, unread = apart.min(axis=1) > TOLERANCE, apart.min(axis=0) > TOLERANCE
    if plot.mark in ("line", "area") and not data.marker and len(read) > 1:
        # Programs drop the points of a plain curve that make no corner, and add some where it is clipped.
        untrue &= _off_curve(read, true)
        unread &= _off_curve(true, read)
    if plot.mark == "step":
        unread[1:] &= np.abs(np.diff(true[:, 1])) > TOLERANCE
    shown = [i for i in range(len(read)) if i not in series.hidden]
    what = f"{series.mark} {series.name!r}"
    if false := [i for i in shown if untrue[i]]:
        near = int(np.abs(true[:, 0] - read[false[0], 0]).argmin())
        return Grade(
            tuple(f"{what} has {series.points[i]}, where {data.name!r} has {ys[near]:g}" for i in false)
        )
    pairs = [(i, int(apart[i].argmin())) for i in shown if apart[i].min() <= TOLERANCE]
    wrong = [f"{what} does not hide {series.points[i]}" for i, j in pairs if beyond[j] > 4 * TOLERANCE]
    if (series.axis == "y2") != data.second or series.lying != plot.lying:
        wrong.append(f"{what} is on the wrong axis")
    lost = int((unread & (beyond <= 0)).sum())
    missing = [f"{lost} points of {data.name!r}"] if lost else []
    unnamed = [f"the mark {plot.mark}, read as {series.mark}"] if series.mark != plot.mark else []
    total = Grade(tuple(wrong), tuple(missing), tuple(unnamed))
    return sum(_extras(series, plot, data, y, pairs), total)


def _off_curve(points: NDArray[np.float64], curve: NDArray[np.float64]) -> NDArray[np.bool_]:
    return np.asarray(shapely.distance(shapely.points(points), shapely.LineString(curve)) > TOLERANCE)


def _extras(
    series: Series, plot: Plot, data: Data, y: Scale, pairs: Sequence[tuple[int, int]]
) -> Iterator[Grade]:
    """Grades what a series has beside its points. `pairs` match the indexes of read and true points."""

    def compare(what: str, read: Sequence[float] | None, true: Sequence[float], scale: Scale = y) -> Grade:
        if not read:
            return Grade(missing=(f"{what} of {data.name!r}",) if true else ())
        close = len(read) == len(true) and all(
            abs(_share(scale, a) - _drawn(scale, b)) <= TOLERANCE for a, b in zip(read, true, strict=True)
        )
        return Grade(wrong=() if close else (f"{what} of {data.name!r}: {tuple(read)} is {tuple(true)}",))

    for i, j in pairs:
        ends = (data.ys[j] - data.errors[j], data.ys[j] + data.errors[j]) if data.errors else ()
        yield compare("an error bar", series.errors[i] if series.errors else None, ends)
        yield compare("a position error", series.position_errors[i] if series.position_errors else None, ())
        if data.boxes and series.box_plots:
            read, true = series.box_plots[i], data.boxes[j]
            yield compare("a box", (*read.quartiles, *read.whiskers), (*true.quartiles, *true.whiskers))
            yield compare("outliers", read.outliers, true.outliers)
        if series.bins and plot.mark == "histogram":
            half = (data.xs[1] - data.xs[0]) / 2
            yield compare("a bin", series.bins[i], (data.xs[j] - half, data.xs[j] + half), plot.x)
    if (data.band and not series.band) or (data.boxes and not series.box_plots):
        yield Grade(missing=(f"the band or boxes of {data.name!r}",))
    if series.band and not data.band:
        yield Grade(wrong=(f"{data.name!r} has no band",))
    elif series.band:
        for side, sign in ((1, -1), (2, 1)):
            edge = [(_share(plot.x, point[0]), _share(y, point[side])) for point in series.band]
            points = zip(data.xs, data.ys, data.band, strict=True)
            curve = [(_drawn(plot.x, a), _drawn(y, b + sign * more)) for a, b, more in points]
            if _off_curve(np.array(edge), np.array(curve)).any():
                yield Grade(wrong=(f"the band of {data.name!r} is elsewhere",))
