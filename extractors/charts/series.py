"""Turns a trace on the page into a series of values."""

from collections.abc import Sequence

from msgspec.structs import replace

from extractors.charts.looks import color_of
from extractors.charts.marks.trace import Trace
from extractors.charts.scales import as_categories, nearest_tick, to_position, to_values
from storage.records.reading import Axis, BoxPlot, Position, Series, Span

ON_TICK = 0.08
"""Of the distance between ticks. A point of a line that is farther from a category's tick belongs to none."""
MAX_SHIFT = 0.35
"""The same, for a series whose points all miss their ticks alike."""
MAX_STREWN = 0.45
"""The same, for the samples of a box."""
SAME_SHIFT = 0.3
"""Points."""


def on_ticks(trace: Trace, axis: Axis) -> bool:
    """Whether each point stands at a tick, and each point of a line at one of its own."""
    ticks, places = axis.tick_positions, [spot[trace.lying] for spot in trace.spots]
    scattered = trace.mark == "scatter"
    if len(places) > len(ticks) and not scattered:
        return False
    nearest = [nearest_tick(axis, place) for place in places]
    offsets = [place - ticks[i] for i, place in zip(nearest, places, strict=True)]
    # Series may be set side by side, each shifted as a whole.
    shifted = len(set(nearest)) > 1 and max(offsets) - min(offsets) <= SAME_SHIFT
    close = max(map(abs, offsets)) <= (MAX_SHIFT if shifted else ON_TICK) * _step(axis)
    return close and (scattered or len(set(nearest)) == len(nearest))


def with_categories(traces: Sequence[Trace], x: Axis, y: Axis) -> tuple[list[Trace], Axis, Axis]:
    """Bars and boxes that stand around the ticks make names of them, if the other marks agree."""
    grouped = [trace for trace in traces if trace.by_category]
    if not grouped:
        return list(traces), x, y
    lying = grouped[0].lying
    along = y if lying else x
    if grouped[0].mark == "box":
        # Samples are strewn over their box.
        traces = [_strewn(trace, grouped[0], along) if trace.mark == "scatter" else trace for trace in traces]
    if lying or along.scale == "category" or all(t.by_category or on_ticks(t, along) for t in traces):
        return (list(traces), x, as_categories(y)) if lying else (list(traces), as_categories(x), y)
    # On an axis that stays numeric, a bar beside its tick would get a position that it does not stand for.
    return [t for t in traces if not t.by_category or _centred(t, along)], x, y


def _centred(trace: Trace, axis: Axis) -> bool:
    return all(abs(axis.tick_positions[nearest_tick(axis, x)] - x) <= SAME_SHIFT for x, _ in trace.spots)


def _strewn(trace: Trace, box: Trace, along: Axis) -> Trace:
    places = (spot[box.lying] for spot in trace.spots)
    reach = MAX_STREWN * _step(along)
    near = all(abs(along.tick_positions[nearest_tick(along, place)] - place) <= reach for place in places)
    return replace(trace, by_category=near, lying=box.lying) if near else trace


def _step(axis: Axis) -> float:
    ticks = axis.tick_positions
    return abs(ticks[-1] - ticks[0]) / max(len(ticks) - 1, 1)


def to_series(trace: Trace, x: Axis, y: Axis) -> Series | None:
    """None if the trace does not fit these axes."""
    d = int(trace.lying)
    along, across = (y, x) if d else (x, y)
    named = along.scale == "category"
    if across.scale == "category" or (named and not trace.by_category and not on_ticks(trace, along)):
        return None
    places = [spot[d] for spot in trace.spots]
    positions = _positions(along, places)
    ends = [spot[1 - d] for spot in trace.spots]
    values = to_values(across, ends)
    for index, start in enumerate(trace.starts):
        if start is not None:
            values[index] = _length(across, start, ends[index])
    binned = trace.mark == "histogram"
    return Series(
        name=None,
        mark=trace.mark,
        color=color_of(trace.look),
        points=tuple(zip(positions, values, strict=True)),
        boxes=trace.bars,
        markers=trace.markers,
        dashed=trace.dashed or bool(trace.look.line and trace.look.line.dash),
        lying=trace.lying,
        stacked=trace.stacked,
        errors=_some_spans(across, trace.errors[1 - d]),
        position_errors=() if named else _some_spans(along, trace.errors[d]),
        band=_band(trace, along, across),
        bins=_spans(along, [(box[d], box[d + 2]) for box in trace.bars]) if binned else (),
        box_plots=_box_plots(trace, across),
        breaks=() if binned else trace.breaks,
        winding=trace.winding,
    )


def _positions(axis: Axis, places: Sequence[float]) -> Sequence[Position]:
    if axis.scale == "category":
        return [axis.ticks[nearest_tick(axis, place)] for place in places]
    return to_values(axis, places)


def _spans(axis: Axis, places: Sequence[Span]) -> tuple[Span, ...]:
    values = to_values(axis, [place for span in places for place in span]) if places else []
    return tuple((min(pair), max(pair)) for pair in zip(values[::2], values[1::2], strict=True))


def _some_spans(axis: Axis, places: Sequence[Span | None]) -> tuple[Span | None, ...]:
    spans = iter(_spans(axis, [span for span in places if span]))
    return tuple(next(spans) if span else None for span in places)


def _band(trace: Trace, along: Axis, across: Axis) -> tuple[tuple[Position, float, float], ...]:
    positions = _positions(along, [place for place, _, _ in trace.band]) if trace.band else []
    spans = _spans(across, [(top, bottom) for _, top, bottom in trace.band])
    return tuple((position, *span) for position, span in zip(positions, spans, strict=True))


def _box_plots(trace: Trace, axis: Axis) -> tuple[BoxPlot, ...]:
    d = int(not trace.lying)
    found = []
    for box, whiskers in zip(trace.bars, trace.whiskers, strict=False):
        quartiles, ends = _spans(axis, [(box[d], box[d + 2]), whiskers.ends])
        found.append(BoxPlot(quartiles, ends, tuple(sorted(to_values(axis, whiskers.outliers)))))
    return tuple(found)


def _length(axis: Axis, start: float, end: float) -> float:
    if axis.scale == "linear":
        return to_values(axis, [to_position(axis, 0) + end - start])[0]
    low, high = to_values(axis, [start, end])
    return float(f"{high - low:.5g}")


def merge_colored(series: Sequence[Series]) -> list[Series]:
    """Unnamed bars or boxes that each have a colour and a category to themselves are one series."""
    bars = [one for one in series if one.mark in ("bar", "box")]
    places = [position for one in bars for position, _ in one.points]
    if (
        len(bars) < 2
        or len(set(places)) < len(places)
        or any(one.name or (one.axis, one.mark) != (bars[0].axis, bars[0].mark) for one in bars)
    ):
        return list(series)
    members = [(one, index) for one in bars for index in range(len(one.points))]
    members.sort(key=lambda m: -m[0].boxes[m[1]][1] if bars[0].lying else m[0].boxes[m[1]][0])
    errors = tuple(one.errors[i] if one.errors else None for one, i in members)
    whole = replace(
        bars[0],
        color=None,
        points=tuple(one.points[i] for one, i in members),
        boxes=tuple(one.boxes[i] for one, i in members),
        hidden=tuple(index for index, (one, i) in enumerate(members) if i in one.hidden),
        errors=errors if any(errors) else (),
        box_plots=tuple(one.box_plots[i] for one, i in members if one.box_plots),
    )
    return [whole, *(one for one in series if one.mark != whole.mark)]
