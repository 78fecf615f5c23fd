"""Reads each plot of a page into a panel, and says what was left out."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from extractors.charts.axes import Ruler
from extractors.charts.echoes import without_echoes
from extractors.charts.entries import centres_triangles
from extractors.charts.furniture import EDGE, has_named_level, is_shadow, without_furniture
from extractors.charts.groups import without_group_names
from extractors.charts.ink import ink_of
from extractors.charts.layout import Layout
from extractors.charts.legends import Legend
from extractors.charts.looks import color_of, is_grey
from extractors.charts.marks import find_traces
from extractors.charts.marks.highlights import find_highlights
from extractors.charts.marks.markers import MAX_MARKER
from extractors.charts.marks.pointers import find_pointers
from extractors.charts.marks.trace import Scene, Trace
from extractors.charts.naming import Key, has_unread_entry, key_for, name_series
from extractors.charts.numbers import tick_values
from extractors.charts.plots import Plot
from extractors.charts.reasons import REASONS
from extractors.charts.scales import as_categories, evenly_spaced
from extractors.charts.scraps import has_lettered_marks, is_part_of_line, is_scrap, without_doubtful
from extractors.charts.series import merge_colored, on_ticks, to_series, with_categories
from extractors.charts.twins import assign_axes
from extractors.charts.visibility import hidden_points
from extractors.charts.zoom import as_shown
from extractors.page import Shape, Text, boxes
from storage.records.geometry import Box
from storage.records.reading import Axis, Panel, Reading, Series

LEAP = 1.005
"""The ratio by which equal numbers of days differ as shares of a year, at most."""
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
    unread = len(panels) < len(layout.plots) or layout.stray_panel
    if unread or not all(panel.complete for panel in panels):
        reason = "unread_panel" if unread else "unexplained_ink"
        return Reading("partial", reason, tuple(panels), detail=REASONS[reason], size=size)
    if _has_spare_name(layout, panels):
        return Reading("partial", "unused_name", tuple(panels), detail=REASONS["unused_name"], size=size)
    return Reading("read", None, tuple(panels), size=size)


def _has_spare_name(layout: Layout, panels: Sequence[Panel]) -> bool:
    """Whether a legend that the panels share names what none of them has. It may lie under other marks."""
    series = [one for panel in panels for one in panel.series]
    taken = "".join(f", {one.name}, " for one in series if one.name)
    entries = [entry for legend in layout.legends for entry in legend.entries if entry.name]
    if any(one.band for one in series):
        # A band has no name of its own.
        entries = [entry for entry in entries if entry.look.line or entry.look.symbol]
    return len(panels) > 1 and bool(taken) and any(f", {entry.name}, " not in taken for entry in entries)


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
    own, in_insets = ink_of(plot, layout)
    x, y, y2 = across.axis, up.axis, plot.y2.axis if plot.y2 else None
    centred = centres_triangles((*key.own, *key.shared))
    scene = Scene(plot.box, x, y, y2, tuple(own), tuple(key.looks()), _notes(plot.box, layout), centred)
    pointers = find_pointers(scene)
    found = find_traces(replace(scene, shapes=tuple(shape for shape in own if shape not in pointers)))
    highlights = find_highlights(found, scene)
    found = [trace for trace in found if not any(trace is other for other in highlights)]
    placed = [trace for trace in found if trace.spots]
    sifted = without_echoes(placed, name_series(placed, key), twinned=y2 is not None)
    traces, x, y = with_categories(sifted.kept, x, y)
    if x.dates and traces and _are_names(x, traces):
        x = as_categories(x)
    bound = name_series(traces, key)
    sides = assign_axes(traces, bound, up, plot.y2, scene)
    explained = layout.tick_marks.union(pointers, *(trace.shapes for trace in (*traces, *highlights)))
    unread = [shape for shape in own if shape not in explained]
    names = without_group_names(traces, bound, (*key.own, *key.shared), unread)
    left_over = without_furniture(unread, scene, traces)

    series: list[Series] = []
    for trace, side, name in zip(traces, sides, names, strict=True):
        one = to_series(trace, x, y2 if y2 and side == "y2" else y)
        if one is None or side is None or (not name and is_scrap(trace, traces, left_over)):
            continue
        if is_part_of_line(trace, left_over):
            continue
        hidden = hidden_points(trace, plot.box, layout.covers, traces[-MAX_COMPARED:], layout.page)
        series.append(replace(one, name=name, hidden=tuple(sorted({*hidden, *trace.cut})), axis=side))

    unread_entry = has_unread_entry(traces, key) or _drawn_outside(plot, layout, traces, key)
    left_over += _markers_outside(layout, traces, plot.box)
    all_read = len(placed) == len(found) and len(series) == len(sifted.kept) and sifted.sure
    lacking = any(trace.lacking for trace in traces) or has_lettered_marks(traces, scene.texts)
    given = "".join(f", {name}, " for name in bound if name)
    spare = [entry.look for entry in (*key.own, *key.shared) if f", {entry.name}, " not in given]
    lacking = lacking or has_named_level(unread, scene, spare)
    complete = bool(series) and all_read and not lacking and names == bound
    complete = complete and not (
        left_over or in_insets or unread_entry or _shows_picture(plot.box, layout, traces)
    )
    series = series if complete else without_doubtful(series)
    legends = tuple(legend.box for legend in layout.legends if boxes.meets(legend.box, plot.box))
    return Panel(plot.title, plot.box, x, y, tuple(merge_colored(series)), y2, complete, legends)


def _drawn_outside(plot: Plot, layout: Layout, traces: Sequence[Trace], key: Key) -> bool:
    """Whether a series of the legend shows just beyond the frame, as it does when it is off scale and unclipped."""
    unread = {color_of(look) for look in key.looks()} - {color_of(trace.look) for trace in traces}
    colors = {color for color in unread if color and not is_grey(color)}
    return bool(colors) and any(
        not any(boxes.meets(shape.box, other.box) for other in layout.plots)
        for shape in layout.shapes
        if (
            (shape.stroke and shape.stroke.paint.color in colors)
            or (shape.fill and shape.fill.color in colors)
        )
        and boxes.meets(shape.box, plot.box, MAX_MARKER)
    )


def _markers_outside(layout: Layout, traces: Sequence[Trace], frame: Box) -> list[Shape]:
    """Those of a scatter that show just beyond a frame which was found from its grid alone."""
    clouds = [trace.shapes for trace in traces if trace.mark == "scatter"]
    beyond = [
        shape
        for shape in (layout.shapes if clouds else ())
        if not boxes.meets(shape.box, frame, EDGE / 10)
        and boxes.meets(shape.box, frame, MAX_MARKER)
        and boxes.holds(shape.clip, boxes.centre(shape.box))
        and not any(boxes.meets(shape.box, plot.box) for plot in layout.plots)
    ]
    return [
        shape
        for shape in beyond
        for first, last in ((cloud[0], cloud[-1]) for cloud in clouds)
        if first.order - 2 <= shape.order <= last.order + 2
        and (shape.fill, shape.stroke, len(shape.points)) == (first.fill, first.stroke, len(first.points))
    ]


def _are_names(dates: Axis, traces: Sequence[Trace]) -> bool:
    """Dates are names where each has its bars, or where they are set out evenly though time passes unevenly."""
    steps = [float(b) - float(a) for a, b in pairwise(dates.ticks)]
    forced = max(steps) > LEAP * min(steps) and evenly_spaced(dates.tick_positions)
    return (forced or any(trace.mark in ("bar", "box") for trace in traces)) and all(
        on_ticks(t, dates) for t in traces
    )


def _notes(frame: Box, layout: Layout) -> tuple[Text, ...]:
    keyed = {text for legend in layout.legends for entry in legend.entries for text in entry.texts}
    return tuple(text for text in layout.page.texts if boxes.meets(text.box, frame) and text not in keyed)


def _shows_picture(frame: Box, layout: Layout, traces: Sequence[Trace] = ()) -> bool:
    return any(
        boxes.meets(picture.box, frame, -EDGE) and not any(is_shadow(picture, trace) for trace in traces)
        for picture in layout.page.pictures
    )
