"""Turns a trace on the page into a series of values."""

from collections.abc import Sequence

from msgspec.structs import replace

from extractors.charts.looks import color_of
from extractors.charts.marks.trace import Trace
from extractors.charts.scales import nearest_tick, to_position, to_values
from storage.records.reading import Axis, Position, Series

ON_TICK = 0.08
"""Of the distance between ticks. A point of a line that is farther from a category's tick belongs to none."""


def on_ticks(trace: Trace, axis: Axis) -> bool:
    """Whether each point of a line stands at a tick of its own."""
    ticks = axis.tick_positions
    slack = ON_TICK * abs(ticks[-1] - ticks[0]) / (len(ticks) - 1)
    if len(trace.spots) > len(ticks):
        return False
    nearest = [nearest_tick(axis, x) for x, _ in trace.spots]
    close = all(abs(ticks[i] - x) <= slack for i, (x, _) in zip(nearest, trace.spots, strict=True))
    return close and len(set(nearest)) == len(nearest)


def to_series(trace: Trace, x: Axis, y: Axis) -> Series | None:
    """None if the trace does not fit these axes."""
    along, across = (y, x) if trace.lying else (x, y)
    if across.scale == "category" or (
        along.scale == "category" and not trace.bars and not on_ticks(trace, along)
    ):
        return None
    places = [spot[trace.lying] for spot in trace.spots]
    positions: Sequence[Position] = (
        [along.ticks[nearest_tick(along, place)] for place in places]
        if along.scale == "category"
        else to_values(along, places)
    )
    ends = [spot[not trace.lying] for spot in trace.spots]
    values = to_values(across, ends)
    for index, start in enumerate(trace.starts):
        if start is not None:
            values[index] = _length(across, start, ends[index])
    return Series(
        name=None,
        mark=trace.mark,
        color=color_of(trace.look),
        points=tuple(zip(positions, values, strict=True)),
        boxes=trace.bars,
        markers=trace.markers,
        dashed=bool(trace.look.line and trace.look.line.dash),
        lying=trace.lying,
        stacked=trace.stacked,
    )


def _length(axis: Axis, start: float, end: float) -> float:
    if axis.scale == "linear":
        return to_values(axis, [to_position(axis, 0) + end - start])[0]
    low, high = to_values(axis, [start, end])
    return float(f"{high - low:.5g}")


def merge_colored_bars(series: Sequence[Series]) -> list[Series]:
    """Unnamed bars that each have a colour and a category to themselves are one series."""
    bars = [one for one in series if one.mark == "bar"]
    places = [position for one in bars for position, _ in one.points]
    if (
        len(bars) < 2
        or len(set(places)) < len(places)
        or any(one.name or one.axis != bars[0].axis for one in bars)
    ):
        return list(series)
    members = [(one.boxes[i], point, i in one.hidden) for one in bars for i, point in enumerate(one.points)]
    members.sort(key=lambda member: -member[0][1] if bars[0].lying else member[0][0])
    whole = replace(
        bars[0],
        color=None,
        points=tuple(point for _, point, _ in members),
        boxes=tuple(box for box, _, _ in members),
        hidden=tuple(index for index, (_, _, hidden) in enumerate(members) if hidden),
    )
    return [whole, *(one for one in series if one.mark != "bar")]
