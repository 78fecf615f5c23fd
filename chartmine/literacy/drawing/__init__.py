"""A chart's picture. No mark is labelled with its value."""

from collections.abc import Callable
from io import BytesIO

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from msgspec import Struct

from chartmine.literacy.drawing import areas, plots
from chartmine.literacy.drawing.frame import DPI, SIZE, STYLE
from chartmine.literacy.records import Chart, Mark
from storage.records.figures import ChartType
from storage.records.geometry import PixelBox

_PAINTERS: dict[ChartType, Callable[[Axes, Chart], list[Bbox]]] = {
    "line": plots.line,
    "bar": plots.bars,
    "stacked_bar": plots.bars,
    "percent_stacked_bar": plots.bars,
    "pie": areas.pie,
    "histogram": plots.histogram,
    "scatter": plots.scatter,
    "area": plots.area,
    "stacked_area": plots.area,
    "bubble": plots.bubble,
    "choropleth": areas.choropleth,
    "treemap": areas.treemap,
}
"""Each gives the box of every mark in turn, in display coordinates."""


class Drawn(Struct, frozen=True):
    png: bytes
    plot: PixelBox
    boxes: dict[Mark, PixelBox]
    figure: Figure


def _from_top(box: Bbox) -> PixelBox:
    return round(box.xmin), round(SIZE[1] - box.ymax), round(box.xmax), round(SIZE[1] - box.ymin)


def draw(chart: Chart) -> Drawn:
    """The user's own matplotlib settings have no say."""
    with matplotlib.style.context(["default", STYLE]):
        figure = Figure((SIZE[0] / DPI, SIZE[1] / DPI), DPI)
        FigureCanvasAgg(figure)
        figure.suptitle(chart.title, y=0.97)
        axes = figure.add_axes((0, 0, 1, 1))
        boxes = _PAINTERS[chart.chart_type](axes, chart)
        file = BytesIO()
        figure.savefig(file, format="png", metadata={"Software": None})
    placed = dict(zip(chart.marks, map(_from_top, boxes), strict=True))
    return Drawn(file.getvalue(), _from_top(axes.bbox), placed, figure)
