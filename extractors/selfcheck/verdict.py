"""Turns what the comparison finds into hidden points, incomplete panels and the reading's status."""

from collections.abc import Sequence

from msgspec.structs import replace

from extractors.charts import Layout
from extractors.charts.reasons import REASONS
from extractors.charts.wedges import find_discs
from extractors.charts.zoom import zoomed
from extractors.page import boxes
from extractors.redraw import redraw
from extractors.selfcheck.absent import absent_points
from extractors.selfcheck.axisless import absent_cells, absent_slices
from extractors.selfcheck.sheet import Sheet
from extractors.selfcheck.unexplained import has_unexplained_ink
from storage.records.geometry import Box
from storage.records.reading import Panel, Reading, Series


def self_check(reading: Reading, layout: Layout) -> Reading:
    """Only ever takes back: no value is changed, and no point becomes visible."""
    if not reading.panels or layout.page.raster is None:
        return reading
    page = zoomed(layout.page, 1 / layout.zoom)
    sheet = Sheet(page, layout.page.raster)
    legends = [boxes.scaled(legend.box, 1 / layout.zoom) for legend in layout.legends]
    panels = tuple(_checked(panel, reading.panels, sheet, legends) for panel in reading.panels)
    if reading.status != "read" or all(panel.complete for panel in panels):
        return replace(reading, panels=panels)
    reason = "picture_differs"
    return replace(reading, status="partial", reason=reason, detail=REASONS[reason], panels=panels)


def _checked(panel: Panel, panels: Sequence[Panel], sheet: Sheet, legends: Sequence[Box]) -> Panel:
    if not panel.series:
        return panel
    if panel.series[0].mark in ("pie", "heatmap"):
        return _checked_without_axes(panel, sheet)
    drawn = redraw(panel)
    absent = [absent_points(one, drawn, panel.bbox, sheet) for one in drawn]
    series = _hiding(panel.series, absent)
    # A series of which nothing shows may not be in the picture at all, so that counting it would be wrong.
    ghost = any(gone and len(one.hidden) == len(one.points) for one, gone in zip(series, absent, strict=True))
    insets = [other.bbox for other in panels if other is not panel]
    complete = (
        panel.complete and not ghost and not has_unexplained_ink(drawn, panel.bbox, sheet, legends, insets)
    )
    return replace(panel, series=series, complete=complete)


def _checked_without_axes(panel: Panel, sheet: Sheet) -> Panel:
    if panel.series[0].mark == "pie":
        wedges = [wedge for disc in find_discs(sheet.page.shapes) for wedge in disc]
        absent = [absent_slices(one, wedges, sheet) for one in panel.series]
    else:
        absent = [absent_cells(one, sheet) for one in panel.series]
    return replace(panel, series=_hiding(panel.series, absent), complete=panel.complete and not any(absent))


def _hiding(series: Sequence[Series], absent: Sequence[Sequence[int]]) -> tuple[Series, ...]:
    return tuple(
        replace(one, hidden=tuple(sorted({*one.hidden, *gone}))) if gone else one
        for one, gone in zip(series, absent, strict=True)
    )
