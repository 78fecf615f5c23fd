"""The charts that have two axes."""

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox

from chartmine.literacy.charts.bubbles import NAME_GAP, PLOT, radius
from chartmine.literacy.drawing.frame import COLOURS, DPI, box_of, legend, place, rule
from chartmine.literacy.records import Chart, Side

_POINTS_PER_PIXEL = 72 / DPI
_DOT_PIXELS = 3
_ANCHORS: dict[Side | None, tuple[int, int, str, str]] = {
    "right": (1, 0, "left", "center"),
    "left": (-1, 0, "right", "center"),
    "above": (0, 1, "center", "bottom"),
    "below": (0, -1, "center", "top"),
}


def line(axes: Axes, chart: Chart) -> list[Bbox]:
    place(axes, 80, 110, 695, 435)
    rule(axes, chart, slant=40)
    axes.plot([mark.y for mark in chart.marks], color=COLOURS[0], linewidth=2.2, marker="o")
    return [box_of(axes, x, mark.y, x, mark.y, 4) for x, mark in enumerate(chart.marks)]


def bars(axes: Axes, chart: Chart) -> list[Bbox]:
    stacked, slanted = len(chart.series) > 1, len(chart.positions) > 4
    bottom = 95 if slanted else 65
    place(axes, 80, bottom, 560 if stacked else 695, 545 - bottom)
    rule(axes, chart, slant=40 * slanted, upright_grid=False)
    floors, boxes, handles = [0.0] * len(chart.positions), [], []
    for series, colour in zip(chart.series, COLOURS, strict=False):
        heights = [mark.y for mark in chart.of(series)]
        drawn = axes.bar(range(len(heights)), heights, 0.62, floors, color=colour)
        floors = [floor + height for floor, height in zip(floors, heights, strict=True)]
        boxes += [bar.get_window_extent() for bar in drawn]
        handles.append(drawn[0])
    if stacked:
        legend(axes, handles, chart.series)
    return boxes


def histogram(axes: Axes, chart: Chart) -> list[Bbox]:
    place(axes, 80, 65, 695, 480)
    rule(axes, chart, upright_grid=False)
    middles, counts = [float(mark.x) for mark in chart.marks], [mark.y for mark in chart.marks]
    drawn = axes.bar(
        middles, counts, chart.x_ticks[1] - chart.x_ticks[0], color=COLOURS[0], edgecolor="white"
    )
    return [bar.get_window_extent() for bar in drawn]


def scatter(axes: Axes, chart: Chart) -> list[Bbox]:
    place(axes, 80, 65, 690, 480)
    rule(axes, chart)
    points = [(float(mark.x), mark.y) for mark in chart.marks]
    across = 2 * _DOT_PIXELS * _POINTS_PER_PIXEL
    xs, ys = zip(*points, strict=True)
    axes.scatter(xs, ys, s=across**2, color=COLOURS[0], linewidths=0.4)
    return [box_of(axes, x, y, x, y, _DOT_PIXELS) for x, y in points]


def area(axes: Axes, chart: Chart) -> list[Bbox]:
    """The grid lies over the fill, or nothing inside it could be read."""
    stacked, places = len(chart.series) > 1, range(len(chart.positions))
    place(axes, *((90, 65, 570, 480) if stacked else (80, 150, 695, 395)))
    rule(axes, chart, slant=0 if stacked else 90)
    axes.set(xlim=(0, places[-1]), axisbelow=False)
    axes.grid(color="black", alpha=0.16)
    floors, boxes, handles = [0.0] * len(places), [], []
    for series, colour in zip(chart.series, (COLOURS[4], COLOURS[1], COLOURS[2]), strict=False):
        tops = [floor + mark.y for floor, mark in zip(floors, chart.of(series), strict=True)]
        handles.append(axes.fill_between(places, floors, tops, color=colour, linewidth=0))
        axes.plot(places, tops, color="#333333", linewidth=1)
        boxes += [box_of(axes, x, floors[x], x, tops[x]).padded(3, 0) for x in places]
        floors = tops
    if stacked:
        legend(axes, handles, chart.series)
    return boxes


def _disc(x: list[float], y: list[float], riders: float) -> Line2D:
    across = 2 * radius(riders) * _POINTS_PER_PIXEL
    return Line2D(
        x, y, marker="o", linestyle="", markersize=across, color=COLOURS[0], markerfacecolor=COLOURS[4]
    )


def bubble(axes: Axes, chart: Chart) -> list[Bbox]:
    place(axes, 75, 65, *PLOT)
    rule(axes, chart)
    boxes = []
    for mark in chart.marks:
        x, riders = float(mark.x), mark.size or 0
        axes.add_line(_disc([x], [mark.y], riders))
        axes.plot(x, mark.y, marker="o", markersize=1.5, color=COLOURS[0])
        (across, up, ha, va), reach = _ANCHORS[mark.side], radius(riders) + NAME_GAP
        offset = (across * reach * _POINTS_PER_PIXEL, up * reach * _POINTS_PER_PIXEL)
        axes.annotate(
            str(mark.series), (x, mark.y), offset, textcoords="offset points", ha=ha, va=va, size=10
        )
        boxes.append(box_of(axes, x, mark.y, x, mark.y, radius(riders)))
    sizes = (1, 2, 4)
    keys = [_disc([], [], riders) for riders in sizes]
    legend(axes, keys, sizes, title="Riders\n(billions)", labelspacing=1.7, handletextpad=1.2)
    return boxes
