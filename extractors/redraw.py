"""Places a reading's values back on the page, through its axes, so that a wrong value shows as a miss."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike, NDArray

from extractors.charts import to_position
from storage.records.reading import Axis, Panel, Position, Series

Points = NDArray[np.float64]
"""Rows of page x and y."""

FAR = 20_000.0
"""Points. A clipped value can lie arbitrarily far off, and is brought this near."""


class Drawn(Struct, frozen=True):
    series: Series
    spots: Points
    """One for each point: a marker, the middle of a bar's tip, a median, the middle of a slice or a cell."""
    line: Points | None = None
    regions: tuple[Points, ...] = ()
    """The outlines of bars, bins, boxes, cells, areas and bands."""
    struts: tuple[Points, ...] = ()
    """Error bars, whiskers and medians."""
    outliers: Points | None = None


def _places(axis: Axis, values: Sequence[Position] | Points) -> Points:
    if axis.scale == "category":
        return np.array([to_position(axis, value) for value in values])
    numbers = np.asarray(values, float)
    if axis.scale == "log":
        one = to_position(axis, 1)
        places = one + np.log10(np.maximum(numbers, 1e-300)) * (to_position(axis, 10) - one)
    else:
        low, high = float(axis.ticks[0]), float(axis.ticks[-1])
        start = to_position(axis, low)
        places = start + (numbers - low) / (high - low) * (to_position(axis, high) - start)
    return np.asarray(np.clip(places, -FAR, FAR))


class _Plane(Struct, frozen=True):
    """A series' two axes."""

    along: Axis
    across: Axis
    lying: bool

    def at(self, places: ArrayLike, values: Sequence[float] | Points) -> Points:
        """`places` are on the page already."""
        columns = np.broadcast_arrays(np.asarray(places, float), _places(self.across, values))
        return np.column_stack(columns[::-1] if self.lying else columns)

    def block(self, low: float, high: float, start: float, end: float) -> Points:
        return self.at([low, high, high, low], [start, start, end, end])


def redraw(panel: Panel) -> list[Drawn]:
    """One for each series."""
    drawn = []
    areas: list[tuple[Points, Points]] = []
    planes = [_plane(panel, series) for series in panel.series]
    for series, plane, starts in zip(panel.series, planes, _stack_starts(panel.series, planes), strict=True):
        if series.mark in ("pie", "heatmap"):
            drawn.append(_cells(series))
        elif series.mark in ("bar", "histogram"):
            drawn.append(_bars(series, plane, starts))
        elif series.mark == "box":
            drawn.append(_boxes(series, plane))
        elif series.mark == "area":
            drawn.append(_area(series, plane, areas))
        else:
            drawn.append(_curve(series, plane))
    return drawn


def _plane(panel: Panel, series: Series) -> _Plane:
    y = panel.y_of(series)
    return _Plane(y, panel.x, True) if series.lying else _Plane(panel.x, y, False)


def _columns(series: Series, plane: _Plane) -> tuple[Points, Points]:
    positions, values = zip(*series.points, strict=True)
    return _places(plane.along, positions), np.array(values, float)


def _slots(series: Series, plane: _Plane) -> Points:
    """The two edges of each bar or box. One in a group stands beside its tick, by as much as its box says."""
    if series.bins:
        return _places(plane.along, np.ravel(series.bins)).reshape(-1, 2)
    places = _columns(series, plane)[0][:, None]
    if not series.boxes:
        return np.hstack([places, places])
    edges = np.array(series.boxes)[:, int(series.lying) :: 2]
    return edges if plane.along.scale == "category" else edges - edges.mean(axis=1, keepdims=True) + places


def _error_bars(series: Series, plane: _Plane, places: Points, values: Points) -> tuple[Points, ...]:
    struts: list[Points] = []
    if barred := [index for index, span in enumerate(series.errors) if span]:
        ends = np.ravel([span for span in series.errors if span])
        struts.extend(plane.at(places[barred].repeat(2), ends).reshape(-1, 2, 2))
    if barred := [index for index, span in enumerate(series.position_errors) if span]:
        ends = np.ravel([span for span in series.position_errors if span])
        struts.extend(plane.at(_places(plane.along, ends), values[barred].repeat(2)).reshape(-1, 2, 2))
    return tuple(struts)


def _cells(series: Series) -> Drawn:
    edges = np.array(series.boxes).reshape(-1, 4)
    outlines = edges[:, [0, 1, 2, 1, 2, 3, 0, 3]].reshape(-1, 4, 2)
    return Drawn(series, outlines.mean(axis=1), regions=tuple(outlines))


def _stack_starts(series: Sequence[Series], planes: Sequence[_Plane]) -> list[Points]:
    """The value at which each point starts: the sum of the stacked bars that lie between it and zero."""
    starts = [np.zeros(len(one.points)) for one in series]
    segments = []
    for number, (one, plane) in enumerate(zip(series, planes, strict=True)):
        if one.stacked and one.boxes and one.mark in ("bar", "histogram"):
            middles = np.array(one.boxes)[:, int(not one.lying) :: 2].mean(axis=1)
            heights = np.abs(middles - _places(plane.across, [0])).tolist()
            places = _slots(one, plane).mean(axis=1).tolist()
            segments += [(heights[i], round(place), number, i) for i, place in enumerate(places)]
    sums: dict[tuple[str, int, bool], float] = {}
    for _, place, number, index in sorted(segments):
        value = series[number].points[index][1]
        near = [(series[number].axis, place + off, value < 0) for off in (0, -1, 1)]
        key = next((key for key in near if key in sums), near[0])
        starts[number][index] = sums.get(key, 0)
        sums[key] = sums.get(key, 0) + value
    return starts


def _bars(series: Series, plane: _Plane, starts: Points) -> Drawn:
    slots, values = _slots(series, plane), _columns(series, plane)[1]
    places = slots.mean(axis=1)
    ends = starts + values
    corners = plane.at(slots[:, [0, 1, 1, 0]].ravel(), np.column_stack([starts, starts, ends, ends]).ravel())
    struts = _error_bars(series, plane, places, ends)
    return Drawn(series, plane.at(places, ends), regions=tuple(corners.reshape(-1, 4, 2)), struts=struts)


def _boxes(series: Series, plane: _Plane) -> Drawn:
    slots, medians = _slots(series, plane), _columns(series, plane)[1]
    places = slots.mean(axis=1)
    regions, struts, outliers = [], [], [np.empty((0, 2))]
    for (low, high), place, median, box in zip(slots, places, medians, series.box_plots, strict=False):
        regions.append(plane.block(low, high, *box.quartiles))
        struts.append(plane.at([low, high], [median]))
        struts += [plane.at(place, pair) for pair in zip(box.quartiles, box.whiskers, strict=True)]
        outliers.append(plane.at(place, box.outliers))
    return Drawn(series, plane.at(places, medians), None, tuple(regions), tuple(struts), np.vstack(outliers))


def _area(series: Series, plane: _Plane, below: list[tuple[Points, Points]]) -> Drawn:
    places, values = _columns(series, plane)
    floor = np.zeros(len(values))
    if series.stacked:
        floor += sum(np.interp(places, *layer) for layer in below)
        order = np.argsort(places)
        below.append((places[order], values[order]))
    top = plane.at(places, floor + values)
    return Drawn(series, top, top, (np.vstack([top, plane.at(places, floor)[::-1]]),))


def _curve(series: Series, plane: _Plane) -> Drawn:
    places, values = _columns(series, plane)
    spots = plane.at(places, values)
    line = None if series.mark == "scatter" else spots
    if series.mark == "step":
        line = plane.at(np.repeat(places, 2)[1:], np.repeat(values, 2)[:-1])
    regions = []
    if series.band:
        positions, lows, highs = np.array(series.band).T
        at = _places(plane.along, positions)
        regions.append(np.vstack([plane.at(at, highs), plane.at(at, lows)[::-1]]))
    return Drawn(series, spots, line, tuple(regions), _error_bars(series, plane, places, values))
