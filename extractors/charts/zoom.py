"""Brings a page that was drawn very large or small to the size that thresholds in points are meant for."""

from statistics import median

from msgspec.structs import replace

from extractors.page import Page, Point, Shape, Stroke
from storage.records.geometry import Box
from storage.records.reading import Axis, Panel

USUAL_TEXT = (4.0, 22.0)
"""Points. A page whose median text size is outside this range is zoomed."""
TEXT_SIZE = 10.0


def zoom_for(page: Page) -> float:
    size = median([text.size for text in page.texts] or [TEXT_SIZE])
    return 1.0 if USUAL_TEXT[0] <= size <= USUAL_TEXT[1] else TEXT_SIZE / size


def _point(point: Point, zoom: float) -> Point:
    return point[0] * zoom, point[1] * zoom


def _box(box: Box, zoom: float) -> Box:
    return box[0] * zoom, box[1] * zoom, box[2] * zoom, box[3] * zoom


def _shape(shape: Shape, zoom: float) -> Shape:
    line = shape.stroke
    return replace(
        shape,
        points=tuple(_point(point, zoom) for point in shape.points),
        box=_box(shape.box, zoom),
        clip=_box(shape.clip, zoom),
        stroke=Stroke(line.paint, line.width * zoom, tuple(part * zoom for part in line.dash))
        if line
        else None,
    )


def zoomed(page: Page, zoom: float) -> Page:
    if zoom == 1:
        return page
    return Page(
        _point(page.size, zoom),
        tuple(_shape(shape, zoom) for shape in page.shapes),
        tuple(replace(picture, box=_box(picture.box, zoom)) for picture in page.pictures),
        tuple(
            replace(
                t,
                box=_box(t.box, zoom),
                size=t.size * zoom,
                start=_point(t.start, zoom),
                end=_point(t.end, zoom),
            )
            for t in page.texts
        ),
        page.raster,
    )


def as_shown(panel: Panel, zoom: float) -> Panel:
    """A panel that was read from the zoomed page, with its places on the real one, rounded."""

    def box(found: Box) -> Box:
        left, top, right, bottom = (round(edge / zoom, 2) for edge in found)
        return left, top, right, bottom

    def axis(found: Axis) -> Axis:
        return replace(found, tick_positions=tuple(round(place / zoom, 3) for place in found.tick_positions))

    return replace(
        panel,
        bbox=box(panel.bbox),
        legends=tuple(map(box, panel.legends)),
        x=axis(panel.x),
        y=axis(panel.y),
        y2=axis(panel.y2) if panel.y2 else None,
        series=tuple(replace(one, boxes=tuple(map(box, one.boxes))) for one in panel.series),
    )
