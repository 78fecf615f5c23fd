"""A reading as a flat table, with the place of each row in the graphic's image."""

import csv
import io
import math
from collections.abc import Callable, Iterator

import msgspec
from msgspec import Struct, structs
from PIL import Image

from qa_generation.computed.view.rulers import Frame, ruler_of
from qa_generation.computed.view.scene import within
from storage.files import Blobs
from storage.records.geometry import Box
from storage.records.reading import Axis, Graph, Panel, Position, Reading, Series
from storage.versions import TableRow

# Pixels from a point of a curve, or from an arrow, to the edges of its box.
_MARGIN = 5


class _Line(Struct, frozen=True):
    cells: tuple[object, ...]
    box: Box | None


def _padded(box: Box) -> Box:
    left, top, right, bottom = box
    return left - _MARGIN, top - _MARGIN, right + _MARGIN, bottom + _MARGIN


def _scale(axis: Axis, panel: Panel, frame: Frame, *, vertical: bool) -> Callable[[Position], float]:
    """From a value or a category to its pixel, or to NaN."""
    places = dict(zip(axis.ticks, axis.tick_positions, strict=False))
    ruler = ruler_of(axis, frame, frame.pixels(panel.bbox), vertical=vertical)
    return lambda at: (
        ruler.pixel(at)
        if ruler and not isinstance(at, str)
        else frame.pixel(places.get(at, math.nan), vertical=vertical)
    )


def _boxes(panel: Panel, series: Series, frame: Frame) -> Iterator[Box | None]:
    """A stacked area has none, since its value is a thickness and no place."""
    if series.boxes:
        yield from map(frame.pixels, series.boxes)
        return
    across = _scale(panel.x, panel, frame, vertical=False)
    up = _scale(panel.y_of(series), panel, frame, vertical=True)
    for position, value in series.points:
        x, y = (across(value), up(position)) if series.lying else (across(position), up(value))
        placed = math.isfinite(x + y) and not series.stacked
        yield _padded((x, y, x, y)) if placed else None


def _points(reading: Reading, frame: Frame) -> Iterator[_Line]:
    """Points that a person cannot see are left out. A panel or a series with no name has its number."""
    for place, panel in enumerate(reading.panels, 1):
        for number, series in enumerate(panel.series, 1):
            hidden = set(series.hidden)
            for index, (point, box) in enumerate(
                zip(series.points, _boxes(panel, series, frame), strict=True)
            ):
                if index not in hidden:
                    yield _Line((panel.title or place, series.name or number, *point), box)


def _edges(graph: Graph, frame: Frame) -> Iterator[_Line]:
    names = {node.id: node.text for node in graph.nodes} | {group.id: group.text for group in graph.groups}
    for edge in graph.edges:
        xs, ys = [x for x, _ in edge.path], [y for _, y in edge.path]
        box = _padded(frame.pixels((min(xs), min(ys), max(xs), max(ys)))) if edge.path else None
        source, target = (names.get(end) or end for end in (edge.source, edge.target))
        yield _Line((source, target, edge.label, edge.directed), box)


def with_table(row: TableRow, blobs: Blobs) -> TableRow:
    reading = msgspec.json.decode(row.reading or "", type=Reading)
    assert row.image and reading.size
    with blobs.location.open(row.image.in_lake) as file, Image.open(file) as image:
        frame = Frame((0, 0, *image.size), reading.size)
    if reading.graph and reading.graph.edges:
        header, lines = ("from", "to", "label", "directed"), list(_edges(reading.graph, frame))
        complete = reading.graph.complete
    else:
        header, lines = ("panel", "series", "position", "value"), list(_points(reading, frame))
        complete = all(panel.complete for panel in reading.panels)
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *(line.cells for line in lines)])
    return structs.replace(
        row,
        table=text.getvalue(),
        boxes=msgspec.json.encode([line.box and within(line.box, frame) for line in lines]).decode(),
        complete=row.complete and complete and reading.status == "read",
    )
