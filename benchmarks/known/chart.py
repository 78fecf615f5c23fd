"""A plain description of a chart: all that a program needs to draw it, and the truth to grade against."""

from datetime import date, timedelta
from typing import Literal

from msgspec import Struct

from storage.records.reading import BoxPlot, Mark, Span

Dash = Literal["solid", "dashed", "dotted", "dashdot"]
Marker = Literal["circle", "square", "triangle", "diamond", "cross", "plus"]
Notation = Literal["plain", "percent", "thousands", "si"]
LegendPlace = Literal["none", "inside", "right", "top"]


class Scale(Struct, frozen=True):
    label: str
    limits: Span
    """At the left and right, or bottom and top: a reversed axis has the greater first."""
    kind: Literal["linear", "log", "category", "date"] = "linear"
    """Categories stand at 0, 1, 2 and so on. A date is a year with a fraction."""
    notation: Notation = "plain"
    ticks: tuple[float, ...] = ()
    """If empty, the program chooses them."""
    labels: tuple[str, ...] = ()
    gap: Span | None = None
    """The values that a broken axis leaves out. All that is above it is described as drawn: lower by its size."""


class Data(Struct, frozen=True):
    name: str
    """Empty if no legend names it."""
    xs: tuple[float, ...]
    ys: tuple[float, ...]
    color: str
    dash: Dash = "solid"
    marker: Marker | None = None
    hatch: int = 0
    """Counts the program's patterns from 1."""
    errors: tuple[float, ...] = ()
    """How far each error bar reaches to either side."""
    band: tuple[float, ...] = ()
    boxes: tuple[BoxPlot, ...] = ()
    second: bool = False
    """Measured on the right axis."""


class Plot(Struct, frozen=True):
    mark: Mark
    x: Scale
    """Of the positions, so the vertical axis of lying bars."""
    y: Scale
    series: tuple[Data, ...]
    y2: Scale | None = None
    title: str = ""
    stacked: bool = False
    lying: bool = False
    reference: float | None = None
    """The value of a grey dashed line across the plot."""
    note: tuple[float, float] | None = None
    """Where `NOTE` is written. An arrow leads from it to the middle point of the first series."""


class Chart(Struct, frozen=True):
    plots: tuple[Plot, ...]
    columns: int
    size: Span
    """Width and height in inches."""
    font: int
    """In points."""
    legend: LegendPlace
    """One legend serves all plots. Inside, it is at the top right of the first."""
    grid: bool
    style: int
    """Chooses among the program's own themes and habits."""
    palette: tuple[str, ...]
    features: tuple[str, ...]


NOTE = "best run"


def day(year: float) -> date:
    start = date(int(year), 1, 1)
    return start + timedelta(round(year % 1 * (date(start.year + 1, 1, 1) - start).days))


def floors(plot: Plot, index: int) -> list[float]:
    """Where each bar, or each point of an area, of one series starts."""
    below = plot.series[:index] if plot.stacked else ()
    return [sum(data.ys[i] for data in below) for i in range(len(plot.series[index].ys))]


def shift(plot: Plot, index: int) -> tuple[float, float]:
    """How far from its category a series' bars or boxes stand, and how wide they are."""
    count = 1 if plot.stacked else len(plot.series)
    width = 0.8 / count
    return (0 if plot.stacked else (index - (count - 1) / 2) * width), width


def observations(median: float, box: BoxPlot) -> list[float]:
    """A sample that has this box under every usual definition of a quartile."""
    (low, high), (least, most) = box.quartiles, box.whiskers
    return [least, *[low] * 4, median, *[high] * 3, most, *(box.outliers or [most])]
