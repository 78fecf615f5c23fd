"""Series laid out in pixels, and whether a person can tell each from the others."""

import math
from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np
import shapely
from msgspec import Struct, structs
from numpy.typing import NDArray

from qa_generation.computed.view.labels import distinct, quoted
from qa_generation.computed.view.looks import look_of
from qa_generation.computed.view.rulers import Frame, Ruler, ruler_of
from qa_generation.computed.view.scene import Shown
from storage.records.geometry import Box
from storage.records.reading import Axis, Panel, Position, Series

Pixels = NDArray[np.float64]

# A curve nearer to another than these pixels, or this share of the plot's height, may lie under it.
_BURIED_PIXELS = 4.0
_BURIED_OF_HEIGHT = 0.012
# Share of a curve that must lie in the open for the eye to follow it, and the places at which that is tried.
_OPEN_SHARE = 0.3
_OPEN_SAMPLES = 25
# Distance in RGB (0 to 255 a channel) below which two colours are taken for each other.
_LIKE_COLORS = 60.0
# Pixels by which a curve may run backwards, or a mark stick out of the plot, through rounding alone.
ROUNDING = 1.0


class Trace(Struct, frozen=True, eq=False):
    shown: Shown
    series: Series
    name: str | None
    """None if the figure gives it no name that picks it out."""
    ruler: Ruler
    """Its value axis."""
    along: Pixels
    """Each point's pixel on the position axis."""
    across: Pixels
    """Each point's pixel on the value axis."""
    boxes: tuple[Box, ...]
    shape: shapely.Geometry
    """The curve, or the bars."""
    visible: NDArray[np.bool_]
    followable: bool = True
    """Whether the eye can pick it out, and finds one value at each position."""
    look: str | None = None
    """Such as `red curve`, where no series of its kind has a name."""

    @property
    def label(self) -> str | None:
        """As an option gives it."""
        return self.name or self.look

    @property
    def mention(self) -> str:
        return quoted(self.name) if self.name else f"the {self.look or 'series'}"

    @property
    def curve(self) -> str:
        return f"the {quoted(self.name)} curve" if self.name else f"the {self.look or 'curve'}"


def position_axis(panel: Panel, series: Series) -> Axis:
    return panel.y if series.lying else panel.x


def value_axis(panel: Panel, series: Series) -> Axis | None:
    if series.axis == "y2":
        return None if series.lying else panel.y2
    return panel.x if series.lying else panel.y


def burial_distance(area: Box) -> float:
    return max(_BURIED_PIXELS, _BURIED_OF_HEIGHT * (area[3] - area[1]))


def traces_of(shown: Shown) -> list[Trace | None]:
    """One for each series, with bars that differ only in colour joined. None where it cannot be placed."""
    series = [_as_line(one) for one in _join_colored_bars(shown.panel.series)]
    names = distinct([one.name for one in series])
    traces = [_place(one, name, shown) for one, name in zip(series, names, strict=True)]
    placed = [trace for trace in traces if trace]
    reach = burial_distance(shown.area)
    return [
        trace
        and structs.replace(
            trace, followable=_followable(trace, placed, reach), look=_look(trace, series, names)
        )
        for trace in traces
    ]


def _look(trace: Trace, series: Sequence[Series], names: Sequence[str | None]) -> str | None:
    named = any(name and one.mark == trace.series.mark for one, name in zip(series, names, strict=True))
    # What the reader left out may have any colour.
    if named or len(series) == 1 or not trace.shown.panel.complete:
        return None
    return look_of(trace.series, [one for one in series if one is not trace.series])


def _as_line(series: Series) -> Series:
    """A flight of steps with both ends of each tread, or the edge of an area that stands on the axis."""
    if series.mark == "area" and not series.stacked:
        return structs.replace(series, mark="line")
    if series.mark != "step":
        return series
    treads = (((start, value), (end, value)) for (start, value), (end, _) in pairwise(series.points))
    points = (*chain.from_iterable(treads), *series.points[-1:])
    hidden = sorted({2 * i + side for i in series.hidden for side in (-1, 0, 1)} & set(range(len(points))))
    breaks = tuple(2 * index for index in series.breaks)
    return structs.replace(series, mark="line", points=points, hidden=tuple(hidden), breaks=breaks, errors=())


def _join_colored_bars(series: Sequence[Series]) -> Sequence[Series]:
    """Bars with a category each are one series to a person, even where a legend repeats the categories."""
    points = tuple(point for one in series for point in one.points)
    alike = len({(one.mark, one.lying, one.axis, one.stacked) for one in series}) == 1
    if len(series) < 2 or not alike or series[0].mark != "bar" or len(dict(points)) < len(points):
        return series
    if any(one.name is not None and [one.name] != [x for x, _ in one.points] for one in series):
        return series
    flags = [index in one.hidden for one in series for index in range(len(one.points))]
    hidden = tuple(index for index, flag in enumerate(flags) if flag)
    boxes = tuple(box for one in series for box in one.boxes)
    whole = structs.replace(series[0], name=None, color=None, errors=())
    return [structs.replace(whole, points=points, hidden=hidden, boxes=boxes)]


def _place(series: Series, name: str | None, shown: Shown) -> Trace | None:
    panel, frame = shown.panel, shown.frame
    # Other marks, and dates as values, need rules of their own for what a person can read off them.
    if series.mark not in ("line", "bar") or (panel.x if series.lying else panel.y).dates:
        return None
    area, axis, bars = frame.pixels(panel.bbox), value_axis(panel, series), series.mark == "bar"
    ruler = axis and ruler_of(axis, frame, area, vertical=not series.lying)
    if not ruler or not series.points or (bars and len(series.boxes) != len(series.points)):
        return None
    if not bars and (series.lying or len(series.points) < 2):
        return None
    positions = [position for position, _ in series.points]
    along = _position_pixels(positions, position_axis(panel, series), frame, area, vertical=series.lying)
    across = np.array([ruler.pixel(value) for _, value in series.points])
    if not np.isfinite([along, across]).all():
        return None
    boxes = tuple(frame.pixels(box) for box in series.boxes)
    visible = np.ones(len(along), dtype=bool)
    # Without its two ends, nothing is read in a gap.
    visible[[*series.hidden, *series.breaks, *(index + 1 for index in series.breaks)]] = False
    if bars:
        visible[shown.ends_at_legend(series)] = False
        shape: shapely.Geometry = shapely.MultiPolygon([shapely.box(*box) for box in boxes])
    else:
        shape = shapely.LineString(np.column_stack([along, across]))
        visible &= shapely.intersects_xy(shapely.box(*area).buffer(ROUNDING), along, across)
    return Trace(shown, series, name, ruler, along, across, boxes, shape, visible)


def _position_pixels(
    positions: Sequence[Position], axis: Axis, frame: Frame, area: Box, *, vertical: bool
) -> Pixels:
    if ruler := ruler_of(axis, frame, area, vertical=vertical):
        return np.array([math.nan if isinstance(x, str) else ruler.pixel(x) for x in positions])
    places = dict(zip(axis.ticks, axis.tick_positions, strict=False))
    return np.array([frame.pixel(places.get(x, math.nan), vertical=vertical) for x in positions])


def _followable(trace: Trace, traces: Sequence[Trace], reach: float) -> bool:
    others = [other for other in traces if other is not trace and other.series.mark == trace.series.mark]
    if any(_look_alike(trace.series, other.series) for other in others):
        return False
    if trace.series.mark == "bar":
        return not (trace.series.stacked and trace.ruler.log)
    if trace.series.winding:
        return False
    rightward = trace.along if trace.along[-1] >= trace.along[0] else -trace.along
    if trace.series.stacked or (np.maximum.accumulate(rightward) - rightward).max() > ROUNDING:
        return False
    shares = np.linspace(0, 1, _OPEN_SAMPLES)
    curve = shapely.LineString(np.column_stack([trace.along, trace.across]))
    samples = shapely.line_interpolate_point(curve, shares, normalized=True)
    # A curve that runs along the frame is taken for part of it.
    buried = shapely.dwithin(shapely.box(*trace.shown.area).boundary, samples, 2 * ROUNDING)
    for other in others:
        buried |= shapely.dwithin(other.shape, samples, reach)
    return bool(1 - buried.mean() >= _OPEN_SHARE)


def _look_alike(one: Series, other: Series) -> bool:
    if (one.dashed, one.markers) != (other.dashed, other.markers):
        return False
    if one.color is None or other.color is None or one.color == other.color:
        # Two names for one colour were told apart by their markers or hatching, which plain curves lack.
        return one.mark == "line" and not one.markers
    return math.dist(bytes.fromhex(one.color[1:]), bytes.fromhex(other.color[1:])) < _LIKE_COLORS
