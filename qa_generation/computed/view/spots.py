"""Positions that a question can name, and what a person sees of a series there."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import shapely
from msgspec import Struct

from qa_generation.computed.view.labels import axis_name, distinct, is_numeral, quoted
from qa_generation.computed.view.rulers import Frame, Ruler
from qa_generation.computed.view.traces import ROUNDING, Trace, burial_distance
from storage.records.geometry import Box
from storage.records.questions import EvidencePoint
from storage.records.reading import Axis, Position

# The eye finds a position to within these pixels, or this share of the plot's width.
_AIM_PIXELS = 3.0
_AIM_OF_WIDTH = 0.01
# Between markers further apart than this share of the plot's width, a line is only a guide to the eye.
_SPARSE_MARKERS = 0.125
# Burial distances. With two other curves this near, the eye cannot tell which is which.
_TANGLE = 2.0
# Share of the plot's height. A curve that climbs more within the eye's aim of its end seems to start anywhere.
_SHEER = 0.15
# Pixels: a thinner or shorter bar shows no colour.
_SMALLEST_BAR = 3.0
# Share of a bar that another may cover before it looks like part of a stack.
_BAR_OVERLAP = 0.2
# Pixels from a point of a curve to the edges of its evidence box.
_POINT_RADIUS = 5.0
_YEAR = re.compile(r"\b\d{4}\b")


class Station(Struct, frozen=True):
    """A labelled tick or a category."""

    position: Position
    pixel: float
    name: str
    axis: str | None
    """The axis's name, where the station is a number on it."""

    @property
    def mention(self) -> str:
        return f"{self.axis} = {self.name}" if self.axis else quoted(self.name)

    @property
    def where(self) -> str:
        return f"{'at' if self.axis else 'for'} {self.mention}"


class Spot(Struct, frozen=True, dict=True):
    """A visible bar, or a visible place on a curve."""

    trace: Trace
    position: Position
    value: float
    box: Box
    low: float
    high: float
    """The least and greatest level, in pixels, that an eye aiming at it may land on."""
    clear: bool
    """Whether no other curve runs through it, and it lies in no tangle."""
    plotted: bool = True
    """Whether it is one of the series' points, and not a place between two."""

    @cached_property
    def level(self) -> float:
        return self.trace.ruler.level(self.value)

    @cached_property
    def cited(self) -> EvidencePoint:
        return self.trace.shown.cite(self.trace.series.name, self.position, self.value, self.box)


def stations_of(axis: Axis, ruler: Ruler | None, frame: Frame, *, vertical: bool) -> tuple[Station, ...]:
    names = distinct(ruler.tick_names if ruler else [str(tick) for tick in axis.ticks])
    label = axis_name(axis.label)
    if axis.dates:
        # A day or a month alone takes its meaning from the ticks around it.
        names = [name if name and _YEAR.search(name) else None for name in distinct(axis.tick_labels)]
        label = label or "date"
    elif ruler:
        # A bare "x" could be a quantity that the figure mentions.
        label = label or f"{'y' if vertical else 'x'}-axis position"
    elif not all(is_numeral(name) for name in names if name):
        label = None
    return tuple(
        Station(tick, frame.pixel(place, vertical=vertical), name, label)
        for tick, place, name in zip(axis.ticks, axis.tick_positions, names, strict=False)
        if name
    )


def spot_at(trace: Trace, station: Station, others: Sequence[Trace], area: Box) -> Spot | None:
    (near,) = np.nonzero(np.abs(trace.along - station.pixel) <= ROUNDING)
    if len(near) == 1 or (len(near) and trace.series.mark == "line"):
        nearest = near[np.argmin(np.abs(trace.along[near] - station.pixel))]
        return spot_of_point(trace, int(nearest), others, area)
    if trace.series.mark == "bar" or isinstance(station.position, str):
        return None
    (crossed,) = np.nonzero(np.diff(trace.along > station.pixel))
    if len(crossed) != 1 or is_sparse(trace, area, slice(crossed[0], crossed[0] + 2)):
        return None
    return spot_between(trace, station.position, station.pixel, others, area)


def is_sparse(trace: Trace, area: Box, points: slice = slice(None)) -> bool:
    """Whether its line is only a guide from marker to marker."""
    widest = np.abs(np.diff(trace.along[points])).max()
    return trace.series.markers and bool(widest > _SPARSE_MARKERS * (area[2] - area[0]))


def aim_in(area: Box) -> float:
    return max(_AIM_PIXELS, _AIM_OF_WIDTH * (area[2] - area[0]))


def spot_between(
    trace: Trace, position: Position, pixel: float, others: Sequence[Trace], area: Box
) -> Spot | None:
    """On the line as it is drawn."""
    (crossed,) = np.nonzero(np.diff(trace.along > pixel))
    if len(crossed) != 1 or not trace.visible[crossed[0] : crossed[0] + 2].all():
        return None
    point = (position, trace.ruler.value(_curve_at(trace, [pixel])[0]))
    return _curve_spot(trace, point, pixel, others, area, plotted=False)


def spot_of_point(trace: Trace, index: int, others: Sequence[Trace], area: Box) -> Spot | None:
    if not trace.visible[index]:
        return None
    if trace.series.mark == "bar":
        return _bar_spot(trace, index, others)
    return _curve_spot(
        trace, trace.series.points[index], float(trace.along[index]), others, area, plotted=True
    )


def _curve_at(trace: Trace, pixels: Sequence[float]) -> list[float]:
    step = 1 if trace.along[-1] >= trace.along[0] else -1
    return [float(pixel) for pixel in np.interp(pixels, trace.along[::step], trace.across[::step])]


def _curve_spot(
    trace: Trace,
    point: tuple[Position, float],
    x: float,
    others: Sequence[Trace],
    area: Box,
    *,
    plotted: bool,
) -> Spot | None:
    aim = aim_in(area)
    near = np.abs(trace.along - x) <= aim
    if not trace.visible[near].all():
        return None
    y = trace.ruler.pixel(point[1])
    seen = [y, *trace.across[near]]
    if not (plotted and trace.series.markers):
        seen += _curve_at(trace, [x - aim, x + aim])
    if not trace.series.markers and near[[0, -1]].any() and np.ptp(seen) > _SHEER * (area[3] - area[1]):
        return None
    levels = np.sign(trace.ruler.slope) * np.array(seen)
    curves = [other.shape for other in others if other.series.mark == "line"]
    gaps = shapely.distance(curves, shapely.Point(x, y)) / burial_distance(area)
    clear = bool((gaps > 1).all() and np.count_nonzero(gaps <= _TANGLE) < 2)
    box = (x - _POINT_RADIUS, y - _POINT_RADIUS, x + _POINT_RADIUS, y + _POINT_RADIUS)
    return Spot(trace, *point, box, float(levels.min()), float(levels.max()), clear, plotted)


def _bar_spot(trace: Trace, index: int, others: Sequence[Trace]) -> Spot | None:
    position, value = trace.series.points[index]
    left, top, right, bottom = box = trace.boxes[index]
    start, end = (left, right) if trace.series.lying else (top, bottom)
    if trace.series.stacked:
        misfit = abs(end - start - value * abs(trace.ruler.slope))
    else:
        misfit = min(abs(edge - trace.across[index]) for edge in (start, end))
    if min(right - left, bottom - top) < _SMALLEST_BAR or misfit > trace.ruler.slack:
        return None
    bar = shapely.box(*box)
    for other in (trace, *others):
        covered = shapely.area(shapely.intersection(bar, shapely.get_parts(other.shape)))
        if np.count_nonzero(covered > _BAR_OVERLAP * bar.area) > (other is trace):
            return None
    level = trace.ruler.level(value)
    return Spot(trace, position, value, box, level, level, clear=True)
