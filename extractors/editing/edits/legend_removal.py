"""Takes away every legend, with its frame and heading."""

from collections.abc import Iterator, Sequence

from extractors.charts.legends import is_part_of
from extractors.editing.changes import Changes, Label, padded
from extractors.editing.mentions import refuse_mentions
from extractors.editing.results import UnfitError
from extractors.editing.sheet import Sheet
from extractors.page import boxes
from storage.records.reading import Reading
from storage.records.variants import Edit

REACH = 0.5
"""Ems by which a legend's shadow or the ends of its swatches stand out of its box."""


def plans(_: Edit, sheets: Sequence[Sheet], readings: Sequence[Reading]) -> Iterator[list[Changes]]:
    series = (one for reading in readings for panel in reading.panels for one in panel.series)
    names = {one.name for one in series if one.name and one.mark != "heatmap"}
    legends = (legend for sheet in sheets if sheet.layout for legend in sheet.layout.legends)
    names |= {entry.name for legend in legends for entry in legend.entries if entry.name}
    yield [_remove(sheet, sorted(names)) for sheet in sheets]


def _remove(sheet: Sheet, names: Sequence[str]) -> Changes:
    changes, gone = Changes(), []
    if not (layout := sheet.layout):
        raise UnfitError("unread_graphic")
    on_axes = sheet.runs(text for plot in layout.plots for ruler in plot.rulers() for text in ruler.texts)
    for legend in layout.legends:
        parts = sheet.runs(text for text in layout.page.texts if is_part_of(text, legend))
        runs = [run for run in parts if run not in on_axes]
        words = sheet.label(runs)
        box = boxes.union([sheet.shown(legend.box), words.box])
        reach = padded(box, REACH * words.size)
        inks = sheet.with_neighbours([*words.inks, *sheet.inks_of(legend.shapes, reach)], reach)
        changes.erased.append(Label(inks, box, words.size))
        gone += runs
    refuse_mentions(sheet, names, gone)
    return changes
