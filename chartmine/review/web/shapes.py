"""Readings and evidence as shapes in the pixels of a figure's image, for the page to draw."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from extractors.redraw import Drawn, redraw
from storage.records.geometry import Box, PixelBox
from storage.records.questions import Evidence
from storage.records.reading import Edge, Graph, Reading

Point = tuple[float, float]

MAX_DOTS = 80
"""A line with more points is drawn without a dot on each."""


class Shape(Struct, frozen=True):
    kind: Literal["dots", "line", "arrow", "outline"]
    points: tuple[Point, ...]
    series: int = 0
    """Its place in its panel, which picks its colour."""


class Placed(Struct, frozen=True):
    """A reading, and the part of the figure's image that its graphic fills."""

    graphic_id: str
    reading: Reading
    box: PixelBox
    size: tuple[float, float]

    def pixels(self, points: Iterable[Sequence[float]]) -> tuple[Point, ...]:
        left, top, right, bottom = self.box
        across, down = (right - left) / self.size[0], (bottom - top) / self.size[1]
        return tuple((round(left + x * across, 1), round(top + y * down, 1)) for x, y in points)


def _corners(box: Box) -> list[Point]:
    left, top, right, bottom = box
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def _arrow(placed: Placed, edge: Edge) -> Shape:
    return Shape("arrow" if edge.directed else "line", placed.pixels(edge.path))


def _graph_shapes(placed: Placed, graph: Graph) -> Iterator[Shape]:
    yield from (Shape("outline", placed.pixels(_corners(node.bbox)), 1) for node in graph.nodes if node.bbox)
    yield from (Shape("outline", placed.pixels(_corners(group.bbox)), 2) for group in graph.groups)
    yield from (_arrow(placed, edge) for edge in graph.edges if edge.path)


def _series_shapes(placed: Placed, drawn: Drawn, frame: Box, number: int) -> Iterator[Shape]:
    series, hidden = drawn.series, set(drawn.series.hidden)
    # A bar is drawn from zero and a line may be clipped, so either can reach far outside the plot.
    low, high = frame[:2], frame[2:]
    for region in drawn.regions if series.mark != "pie" else ():
        yield Shape("outline", placed.pixels(region.clip(low, high).tolist()), number)
    for strut in drawn.struts:
        yield Shape("line", placed.pixels(strut.clip(low, high).tolist()), number)
    if drawn.line is not None:
        corners_per_point = 2 if series.mark == "step" else 1
        cuts = [0, *((index + 1) * corners_per_point for index in series.breaks), len(drawn.line)]
        for start, end in pairwise(cuts):
            yield Shape("line", placed.pixels(drawn.line[start:end].clip(low, high).tolist()), number)
    if drawn.line is None or len(drawn.spots) <= MAX_DOTS:
        seen = (spot for index, spot in enumerate(drawn.spots.tolist()) if index not in hidden)
        yield Shape("dots", placed.pixels(seen), number)


def reading_shapes(placed: Placed) -> Iterator[Shape]:
    """Marks are placed from their values through the axes as read, so a wrong value shows as a miss."""
    if placed.reading.graph:
        yield from _graph_shapes(placed, placed.reading.graph)
    for panel in placed.reading.panels:
        for number, drawn in enumerate(redraw(panel)):
            yield from _series_shapes(placed, drawn, panel.bbox, number)


def panel_boxes(placed: Placed) -> list[tuple[Point, ...]]:
    """Two corners of each plot area, or of the whole graphic if it has none."""
    boxes = [panel.bbox for panel in placed.reading.panels] or [(0, 0, *placed.size)]
    return [placed.pixels((box[:2], box[2:])) for box in boxes]


def cited_arrows(evidence: Evidence, graphics: Sequence[Placed]) -> list[Shape]:
    """An edge does not name its graphic. It is in that of the cited nodes, else in the one that has it."""
    named = {node.graphic_id for node in evidence.nodes}
    for placed in graphics:
        graph = placed.reading.graph
        if placed.graphic_id in named if named else graph and set(evidence.edges) <= set(graph.edges):
            return [_arrow(placed, edge) for edge in evidence.edges if edge.path]
    return []
