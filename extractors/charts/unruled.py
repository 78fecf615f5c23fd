"""Adds the panels that no ruler measures, pies and heat maps, to the reading of a page's plots."""

from msgspec.structs import replace

from extractors.charts.heatmaps import read_heatmaps
from extractors.charts.layout import Layout
from extractors.charts.pies import read_pies
from extractors.charts.reasons import REASONS
from extractors.charts.zoom import as_shown
from extractors.page import boxes
from extractors.page.model import WHITE
from storage.records.geometry import Box
from storage.records.reading import Reading

OVERLAP = 0.3
"""Of the smaller one's area. Two panels that overlap more are readings of the same thing."""
COLOR_BAR = 4.0
"""Its long side over its short one, at least."""
ROW = 30.0
"""Points. Panels whose tops are in one band of this height are listed from left to right."""
MIN_PANEL = 0.3
"""Of the smallest panel's area. Other ink of this size may be a panel that was not read."""


def with_unruled(chart: Reading, layout: Layout) -> Reading:
    found = [*read_heatmaps(layout), *read_pies(layout)]
    if not found:
        return chart
    shown = [as_shown(panel, layout.zoom) for panel in found]
    others = [p for p in chart.panels if p.series and not any(_overlap(p.bbox, new.bbox) for new in shown)]
    panels = (*others, *sorted(shown, key=lambda panel: (panel.bbox[1] // ROW, panel.bbox[0])))
    known = [panel.bbox for panel in found] + [legend.box for legend in layout.legends]
    known += [
        (a * layout.zoom, b * layout.zoom, c * layout.zoom, d * layout.zoom)
        for a, b, c, d in (p.bbox for p in others)
    ]
    ink = [plot.box for plot in layout.plots] + [picture.box for picture in layout.page.pictures]
    least = MIN_PANEL * min(boxes.area(panel.bbox) for panel in found)
    large = [box for box in ink if boxes.area(box) >= least and not _is_bar(box)]
    # Slices and cells are small, but those of one panel add up.
    fills = [boxes.intersection(s.box, s.clip) for s in layout.shapes if s.fill and s.fill.color != WHITE]
    stray = [box for box in fills if not _is_bar(box) and not any(boxes.meets(box, place) for place in known)]
    unread = sum(map(boxes.area, stray)) >= least or any(
        not any(_overlap(box, k) for k in known) for box in large
    )
    if unread or not all(panel.complete for panel in panels):
        reason = "unread_panel" if unread else "unexplained_ink"
        return Reading("partial", reason, panels, detail=REASONS[reason], size=chart.size)
    return replace(chart, status="read", reason=None, panels=panels, detail=None)


def _overlap(a: Box, b: Box) -> bool:
    return boxes.area(boxes.intersection(a, b)) > OVERLAP * min(boxes.area(a), boxes.area(b))


def _is_bar(box: Box) -> bool:
    return boxes.longest_side(box) >= COLOR_BAR * min(boxes.extent(box, 0), boxes.extent(box, 1))
