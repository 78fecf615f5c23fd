"""The charts without axes: the pie, the map and the treemap."""

from collections.abc import Sequence

import shapely
from matplotlib.axes import Axes
from matplotlib.patches import Patch, Polygon, Rectangle
from matplotlib.transforms import Bbox

from chartmine.literacy.drawing.frame import COLOURS, box_of, place
from chartmine.literacy.outlines import states
from chartmine.literacy.records import Chart

# From light to dark, and apart in hue too.
_CLASS_COLOURS = ("#fff7c2", "#a8dba8", "#3fb0c4", "#2563ad", "#131a52")
_DARK_FROM = 3
# The states that are too small for their codes, and how many km east and north of them the code is written.
_CALLOUTS = {
    "VT": (-110, 270), "NH": (290, 20), "MA": (340, 20), "RI": (260, -70),
    "CT": (240, -170), "NJ": (240, -70), "DE": (250, -70), "MD": (370, -220),
}  # fmt: skip
_TILE_COLOURS = ("#9ecae9", "#f7c873", "#8fd6b4", "#e5b3d1")


def pie(axes: Axes, chart: Chart) -> list[Bbox]:
    place(axes, 130, 10, 540, 540)
    drawn = axes.pie(
        [mark.y for mark in chart.marks],
        labels=[str(mark.x) for mark in chart.marks],
        colors=COLOURS,
        startangle=90,
        counterclock=False,
        labeldistance=1.07,
        wedgeprops={"edgecolor": "white", "linewidth": 1.5},
        textprops={"size": 13},
    )
    return [wedge.get_window_extent() for wedge in drawn[0]]


def choropleth(axes: Axes, chart: Chart) -> list[Bbox]:
    west, south, east, north = shapely.total_bounds([state.outline for state in states()])
    east += 230
    place(axes, 10, 70, 780, round(780 * (north - south) / (east - west)))
    axes.set(xlim=(west, east), ylim=(south, north))
    axes.set_axis_off()
    edges, boxes = chart.y_ticks, []
    for state in states():
        level = sum(chart.at(state.label).y >= edge for edge in edges[1:])
        parts = list(shapely.get_parts(state.outline))
        for part in parts:
            axes.add_patch(
                Polygon(part.exterior.coords, clip_on=False, fc=_CLASS_COLOURS[level], ec="#777777", lw=0.7)
            )
        main = max(parts, key=lambda part: part.area)
        inside = main.centroid
        if inside.distance(main.exterior) < 50 or not main.contains(inside):
            inside = shapely.Point(shapely.maximum_inscribed_circle(main).coords[0])
        x, y = inside.x, inside.y
        if state.code in _CALLOUTS:
            across, up = _CALLOUTS[state.code]
            axes.plot((x, x + across), (y, y + up), color="#555555", linewidth=0.7)
            blank = {"facecolor": "white", "linewidth": 0, "pad": 1}
            axes.text(x + across, y + up, state.code, ha="center", va="center", size=9, bbox=blank)
        else:
            ink = "white" if level >= _DARK_FROM else "black"
            axes.text(x, y, state.code, ha="center", va="center", size=9, color=ink)
        boxes.append(box_of(axes, *state.outline.bounds))
    keys = [
        Patch(facecolor=colour, edgecolor="#777777", label=f"{low}% to {high}%")
        for colour, low, high in zip(_CLASS_COLOURS, edges, edges[1:], strict=False)
    ]
    axes.figure.legend(
        handles=keys,
        title=chart.y_label,
        loc="lower center",
        ncols=len(keys),
        columnspacing=1,
        handletextpad=0.4,
    )
    return boxes


def _halves(whole: Bbox, share: float, *, upright: bool) -> tuple[Bbox, Bbox]:
    """The left or upper part, which has `share` of the area, and the rest."""
    first, second = whole.splitx(share) if upright else whole.splity(1 - share)[::-1]
    return first, second


def _tiles(whole: Bbox, sizes: Sequence[float]) -> list[Bbox]:
    """Cuts across the longer side, where the two parts come out most alike."""
    if len(sizes) == 1:
        return [whole]
    cut = min(range(1, len(sizes)), key=lambda at: abs(sum(sizes[:at]) - sum(sizes[at:])))
    first, second = _halves(whole, sum(sizes[:cut]) / sum(sizes), upright=whole.width > 1.3 * whole.height)
    return _tiles(first, sizes[:cut]) + _tiles(second, sizes[cut:])


def treemap(axes: Axes, chart: Chart) -> list[Bbox]:
    """Two rows of two categories. Their names stand outside, so that areas stay in proportion."""
    whole = Bbox.from_bounds(0, 0, 760, 480)
    place(axes, 20, 40, 760, 480)
    axes.set(xlim=whole.intervalx, ylim=whole.intervaly)
    axes.set_axis_off()
    totals = [sum(mark.y for mark in chart.of(series)) for series in chart.series]
    upper, lower = _halves(whole, sum(totals[:2]) / sum(totals), upright=False)
    frames = [
        *_halves(upper, totals[0] / sum(totals[:2]), upright=True),
        *_halves(lower, totals[2] / sum(totals[2:]), upright=True),
    ]
    boxes = []
    for at, (series, frame, colour) in enumerate(zip(chart.series, frames, _TILE_COLOURS, strict=True)):
        marks = chart.of(series)
        for mark, tile in zip(marks, _tiles(frame, [mark.y for mark in marks]), strict=True):
            axes.add_patch(
                Rectangle((tile.x0, tile.y0), *tile.size, facecolor=colour, edgecolor="white", lw=1.5)
            )
            axes.text(
                tile.x0 + tile.width / 2, tile.y0 + tile.height / 2, str(mark.x), ha="center", va="center"
            )
            boxes.append(box_of(axes, *tile.extents))
        axes.add_patch(
            Rectangle((frame.x0, frame.y0), *frame.size, fill=False, lw=2, zorder=3, clip_on=False)
        )
        height = frame.y1 + 14 if at < 2 else frame.y0 - 16
        axes.text(
            frame.x0 + frame.width / 2, height, str(series), ha="center", va="center", weight="bold", size=13
        )
    return boxes
