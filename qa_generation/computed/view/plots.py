"""A panel's series that share a value axis and a mark, and so can be compared with each other."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property, wraps
from typing import Concatenate, ParamSpec, TypeVar, cast

from msgspec import Struct, field

from qa_generation.computed.numbers import Gauge
from qa_generation.computed.view.labels import axis_name, is_numeral, quoted
from qa_generation.computed.view.profiles import Profile, profile_of
from qa_generation.computed.view.rulers import Frame, Ruler, ruler_of
from qa_generation.computed.view.scene import Shown, Unaskable
from qa_generation.computed.view.spots import Spot, Station, spot_at, spot_between, spot_of_point, stations_of
from qa_generation.computed.view.traces import Trace, position_axis, traces_of, value_axis
from storage.records.geometry import Box
from storage.records.reading import Panel

# Pixels: on a plot with a shorter side, ticks and marks run together.
_SMALLEST_PLOT = 80.0
# More series than this cannot be matched to a legend by eye.
_MOST_SERIES = 12
# Two marks are plainly apart at these pixels, or this share of the value axis, whichever is more.
_MARGIN_PIXELS = 6.0
_MARGIN_OF_AXIS = 0.03
# How many times the error and the margin grow when a length is judged from both its ends.
TWO_ENDS = 1.5
# How far past the outermost tick, in reading errors, a value can still be read.
_PAST_TICKS = 3.0

P = ParamSpec("P")
T = TypeVar("T")


def remembered(look: Callable[Concatenate["Plot", P], T]) -> Callable[Concatenate["Plot", P], T]:
    """Random attempts look at the same few things again and again. What is kept goes when the plot does."""

    @wraps(look)
    def recall(plot: "Plot", /, *args: P.args, **kwargs: P.kwargs) -> T:
        key = (look, args, *kwargs.items())
        if key not in plot.memory:
            plot.memory[key] = look(plot, *args, **kwargs)
        return cast(T, plot.memory[key])

    return recall


class Plot(Struct, frozen=True, eq=False, dict=True):
    quantity: str
    """What the value axis measures, as a question says it."""
    ruler: Ruler
    area: Box
    traces: tuple[Trace, ...]
    """Those that a question can refer to."""
    neighbours: tuple[Trace, ...]
    """Everything placed in the panel."""
    stations: tuple[Station, ...]
    spots: dict[tuple[Trace, Station], Spot]
    complete: bool
    """Whether the reader left nothing in the panel out."""
    exhaustive: bool
    """Whether, beyond that, `traces` is every series that the panel shows."""
    position: str | None
    """The label of the axis that the marks run along."""
    track: Ruler | None
    """That axis, where a curve's position can be read off it as a number."""
    profiles: dict[Trace, Profile]
    """For every trace if there is a track, else for none."""
    memory: dict[object, object] = field(default_factory=dict)

    @property
    def stacked(self) -> bool:
        return self.traces[0].series.stacked

    @property
    def bars(self) -> bool:
        return self.traces[0].series.mark == "bar"

    @cached_property
    def margin(self) -> float:
        """In pixels."""
        margin = max(_MARGIN_PIXELS, _MARGIN_OF_AXIS * self.ruler.length)
        # Segments have no common baseline, so their lengths are compared by reading each off the axis.
        return max(2 * margin, TWO_ENDS * self.ruler.error) if self.stacked else margin

    @cached_property
    def gauge(self) -> Gauge:
        values = [*self.ruler.ticks, *(spot.value for spot in self.spots.values())]
        return self.ruler.gauge(min(values), max(values), errors=TWO_ENDS if self.stacked else 1)

    def above(self, upper: Spot, lower: Spot) -> bool:
        """Whether the first has plainly the greater value."""
        return upper.low - lower.high >= self.margin

    def apart(self, one: Spot, other: Spot) -> bool:
        return self.above(one, other) or self.above(other, one)

    def readable(self, spot: Spot) -> bool:
        """Whether its value can be read off the axis to within the tolerance."""
        error, (lowest, highest) = self.ruler.error, self.ruler.ticked
        ticked = lowest - _PAST_TICKS * error <= spot.level <= highest + _PAST_TICKS * error
        return spot.clear and ticked and spot.high - spot.low <= error

    @remembered
    def point(self, trace: Trace, index: int) -> Spot | None:
        return spot_of_point(trace, index, _besides(trace, self.neighbours), self.area)

    @remembered
    def between(self, trace: Trace, column: float, *, meeting: Trace | None = None) -> Spot | None:
        """At a column of its profile. The curve that it is `meeting` there does not make it unclear."""
        if self.track is None:
            return None
        pixel = self.area[0] + column
        others = [other for other in _besides(trace, self.neighbours) if other is not meeting]
        return spot_between(trace, self.track.value(pixel), pixel, others, self.area)

    def column(self, station: Station) -> int:
        return round(min(max(station.pixel, self.area[0]), self.area[2]) - self.area[0])

    def subject(self, trace: Trace, preposition: str = "of") -> str:
        """Such as `Loss of “Adam”`."""
        if trace.name is None:
            link = preposition if self.bars else "on"
            return f"{self.quantity} {link} {trace.mention}" if trace.look else self.quantity
        name = quoted(trace.name)
        if self.stacked or is_numeral(trace.name):
            name = f"the {name} {'segment' if self.stacked else 'series'}"
        return f"{self.quantity} {preposition} {name}"

    def superlative(self, *, top: bool) -> str:
        if self.stacked:
            return "largest" if top else "smallest"
        word = "highest" if top else "lowest"
        upside_down = not self.traces[0].series.lying and self.ruler.slope > 0
        return f"numerically {word}" if upside_down else word


def plots_of(shown: Shown) -> list[Plot]:
    """Raises `Unaskable` rather than return none."""
    panel, frame = shown.panel, shown.frame
    left, top, right, bottom = shown.area
    if min(right - left, bottom - top) < _SMALLEST_PLOT or not math.isfinite(right - left + bottom - top):
        raise Unaskable("too_small")
    if sum(series.mark != "bar" or series.name is not None for series in panel.series) > _MOST_SERIES:
        raise Unaskable("too_many_series")
    traces = traces_of(shown)
    placed = [trace for trace in traces if trace]
    if not placed:
        raise Unaskable("no_usable_series")
    named = [trace for trace in placed if trace.label or _needs_no_name(trace, traces, panel)]
    if not named:
        raise Unaskable("series_not_named")
    groups: dict[object, list[Trace]] = {}
    for trace in named:
        if trace.followable and not _stray_bars(trace, panel):
            series = trace.series
            groups.setdefault((series.axis, series.mark, series.lying, series.stacked), []).append(trace)
    if not groups:
        raise Unaskable("series_not_clear")
    return [_plot(panel, frame, group, placed, len(traces)) for group in groups.values()]


def _needs_no_name(trace: Trace, traces: Sequence[Trace | None], panel: Panel) -> bool:
    # With twin axes, only a name or a colour would say which unnamed series is on which.
    return panel.complete and len(traces) == 1 and not trace.series.stacked and panel.y2 is None


def _stray_bars(trace: Trace, panel: Panel) -> bool:
    """A few rectangles among marks that were not read are more likely parts of a box plot than bars."""
    axis = position_axis(panel, trace.series)
    return trace.series.mark == "bar" and not panel.complete and len(trace.series.points) < len(axis.ticks)


def _besides(trace: Trace, traces: Sequence[Trace]) -> list[Trace]:
    return [other for other in traces if other is not trace]


def _plot(panel: Panel, frame: Frame, group: Sequence[Trace], placed: Sequence[Trace], count: int) -> Plot:
    series, area = group[0].series, frame.pixels(panel.bbox)
    axis, values = position_axis(panel, series), value_axis(panel, series)
    ruler = ruler_of(axis, frame, area, vertical=series.lying)
    stations = stations_of(axis, ruler, frame, vertical=series.lying)
    quantity = axis_name(values.label if values else None) or "value"
    if panel.y2:
        quantity += " (right axis)" if series.axis == "y2" else " (left axis)"
    spots = {
        (trace, station): spot
        for trace in group
        for station in stations
        if (spot := spot_at(trace, station, _besides(trace, placed), area))
    }
    track = ruler if series.mark == "line" and not axis.dates else None
    return Plot(
        quantity=quantity,
        ruler=group[0].ruler,
        area=area,
        traces=tuple(group),
        neighbours=tuple(placed),
        stations=stations,
        spots=spots,
        complete=panel.complete,
        exhaustive=panel.complete and len(group) == count,
        position=axis_name(axis.label),
        track=track,
        profiles={trace: profile_of(trace, area) for trace in group if track},
    )
