"""Reads each plot of a page into a panel, and says what was left out."""

from collections.abc import Sequence

from msgspec.structs import replace

from extractors.charts.axes import Ruler
from extractors.charts.frames import Evidence
from extractors.charts.furniture import EDGE, is_shadow, without_furniture
from extractors.charts.layout import Layout
from extractors.charts.legends import Legend
from extractors.charts.marks import find_traces
from extractors.charts.marks.markers import MAX_MARKER
from extractors.charts.marks.pointers import find_pointers
from extractors.charts.marks.trace import Scene, Trace
from extractors.charts.naming import Key, has_unread_entry, key_for, name_series
from extractors.charts.numbers import tick_values
from extractors.charts.plots import Plot
from extractors.charts.reasons import REASONS
from extractors.charts.scales import as_categories
from extractors.charts.series import merge_colored, on_ticks, to_series
from extractors.charts.twins import assign_axes
from extractors.charts.visibility import hidden_points
from extractors.charts.zoom import as_shown
from extractors.page import Shape, Text, boxes
from storage.records.geometry import Box
from storage.records.reading import Panel, Reading, Series

INSET_SIDE = (0.12, 0.9)
"""The share of a plot's width and height that an inset takes."""
MAX_COMPARED = 60
"""Only so many of the topmost series are asked whether they hide another, since that is done in pairs."""


def read_chart(layout: Layout, foreign: Sequence[Legend] = ()) -> Reading:
    """`foreign` are the legends in the figure's other graphics."""
    tried = [
        _panel(plot, plot.x, plot.y, layout, key_for(plot, layout.plots, layout.legends, foreign))
        for plot in layout.plots
        if plot.x and plot.y and not plot.fault
    ]
    # Any row of texts passes for categories. Only marks that stand at them show that they are.
    panels = [as_shown(p, layout.zoom) for p in tried if p.series or "category" not in (p.x.scale, p.y.scale)]
    faults = [plot.fault for plot in layout.plots if plot.fault]
    size = round(layout.page.size[0] / layout.zoom, 2), round(layout.page.size[1] / layout.zoom, 2)
    if not any(panel.series for panel in panels):
        reason = _why_no_series(tried, layout) if tried else faults[0] if faults else _why_no_plots(layout)
        return Reading("abstained", reason, detail=REASONS[reason], size=size)
    unread = len(panels) < len(layout.plots)
    if unread or not all(panel.complete for panel in panels):
        reason = "unread_panel" if unread else "unexplained_ink"
        return Reading("partial", reason, tuple(panels), detail=REASONS[reason], size=size)
    return Reading("read", None, tuple(panels), size=size)


def _why_no_series(panels: Sequence[Panel], layout: Layout) -> str:
    if any(panel.y2 for panel in panels):
        return "second_axis"
    if all(panel.y.scale == "category" and tick_values(panel.y.tick_labels) for panel in panels):
        return "uneven_ticks"
    return (
        "raster_marks" if any(_shows_picture(panel.bbox, layout) for panel in panels) else "unsupported_marks"
    )


def _why_no_plots(layout: Layout) -> str:
    if not layout.page.shapes:
        return "no_shapes"
    return "no_axes" if layout.page.texts else "no_text"


def _panel(plot: Plot, across: Ruler, up: Ruler, layout: Layout, key: Key) -> Panel:
    own, in_insets = _ink(plot, layout)
    x, y, y2 = across.axis, up.axis, plot.y2.axis if plot.y2 else None
    scene = Scene(plot.box, x, y, y2, tuple(own), tuple(key.looks()), _notes(plot.box, layout))
    pointers = find_pointers(scene)
    found = find_traces(replace(scene, shapes=tuple(shape for shape in own if shape not in pointers)))
    traces = [trace for trace in found if trace.spots]
    if any(trace.by_category for trace in traces):
        if any(trace.lying for trace in traces):
            y = as_categories(y)
        elif all(trace.bars or on_ticks(trace, x) for trace in traces):
            x = as_categories(x)
        else:
            traces = [trace for trace in traces if not trace.by_category]
    if x.dates and traces and all(on_ticks(trace, x) for trace in traces):
        x = as_categories(x)
    names = name_series(traces, key)
    sides = assign_axes(traces, names, up, plot.y2, scene)

    series: list[Series] = []
    for trace, side, name in zip(traces, sides, names, strict=True):
        one = to_series(trace, x, y2 if y2 and side == "y2" else y)
        if one is None or side is None:
            continue
        hidden = hidden_points(trace, plot.box, layout.covers, traces[-MAX_COMPARED:])
        series.append(replace(one, name=name, hidden=tuple(sorted({*hidden, *trace.cut})), axis=side))
    explained = layout.tick_marks.union(pointers, *(trace.shapes for trace in traces))
    left_over = without_furniture([shape for shape in own if shape not in explained], scene, traces)

    unread_entry = has_unread_entry(traces, key)
    complete = bool(series) and len(series) == len(found)
    complete = complete and not (
        left_over or in_insets or unread_entry or _shows_picture(plot.box, layout, traces)
    )
    return Panel(plot.title, plot.box, x, y, tuple(merge_colored(series)), y2, complete)


def _notes(frame: Box, layout: Layout) -> tuple[Text, ...]:
    keyed = {text for legend in layout.legends for entry in legend.entries for text in entry.texts}
    return tuple(text for text in layout.page.texts if boxes.meets(text.box, frame) and text not in keyed)


def _ink(plot: Plot, layout: Layout) -> tuple[list[Shape], list[Shape]]:
    """The shapes in a plot area: its own, and those that may belong to an inset or to the plot around it."""
    frame = plot.box
    nested = [
        other.box for other in layout.plots if other is not plot and boxes.meets(other.box, frame, -EDGE)
    ]
    insets = [box for box in nested if boxes.area(box) < boxes.area(frame)]
    hosts = [box for box in nested if box not in insets]
    suspects = [
        f.box for f in layout.frames if f.evidence >= Evidence.SPINES and _could_be_inset(f.box, frame)
    ]
    own, doubtful = [], []
    for shape in layout.shapes:
        seen = boxes.intersection(shape.box, shape.clip)
        if not _reaches_into(seen, frame) or any(boxes.contains(inset, seen, EDGE) for inset in insets):
            continue
        if not boxes.meets(shape.clip, frame, -EDGE):
            continue
        if hosts and not boxes.contains(frame, seen, MAX_MARKER / 2):
            continue
        is_line = len(shape.points) > 2 and not shape.fill and not shape.closed
        if any(boxes.same(shape.clip, host, EDGE) for host in hosts) or (
            is_line and any(boxes.contains(box, seen, EDGE) for box in suspects)
        ):
            doubtful.append(shape)
        else:
            own.append(shape)
    return own, doubtful


def _reaches_into(box: Box, frame: Box) -> bool:
    """Markers and flat lines may lie on the frame's edge. Larger ink that only touches it is a neighbour's."""
    return boxes.meets(box, frame, EDGE / 10) and (
        boxes.meets(box, frame, -EDGE)
        or boxes.contains(frame, box, EDGE)
        or boxes.longest_side(box) <= MAX_MARKER
    )


def _could_be_inset(box: Box, frame: Box) -> bool:
    shares = [boxes.extent(box, d) / boxes.extent(frame, d) for d in (0, 1)]
    clear = box[0] > frame[0] + EDGE and box[3] < frame[3] - EDGE
    return (
        clear and boxes.meets(box, frame) and all(INSET_SIDE[0] <= share <= INSET_SIDE[1] for share in shares)
    )


def _shows_picture(frame: Box, layout: Layout, traces: Sequence[Trace] = ()) -> bool:
    return any(
        boxes.meets(picture.box, frame, -EDGE) and not any(is_shadow(picture, trace) for trace in traces)
        for picture in layout.page.pictures
    )
