"""Draws a graph over its graphic. Each edge says in words what it joins, so that a wrong end shows."""

from itertools import cycle
from typing import Protocol

from PIL.ImageDraw import ImageDraw
from shapely import LineString

from extractors.flowcharts.plane import heading, moved
from extractors.page import Point
from storage.records.geometry import Box
from storage.records.reading import Edge, Graph

NODE_COLOR, GROUP_COLOR = "#0050e6", "#8a00c2"
EDGE_COLORS = ("#e6002e", "#008a2e", "#e67300", "#7a4a00")
HEAD_LENGTH, HEAD_WIDTH = 20, 16
"""Pixels."""


class Canvas(Protocol):
    draw: ImageDraw

    def pixel(self, point: Point) -> Point: ...

    def write(self, pixel: Point, text: str, color: str, anchor: str = ...) -> None: ...


def draw_graph(canvas: Canvas, graph: Graph) -> None:
    for edge, color in zip(graph.edges, cycle(EDGE_COLORS), strict=False):
        _draw_edge(canvas, edge, color)
    for group in graph.groups:
        _draw_box(canvas, group.bbox, f"{group.id} {group.text or ''}", GROUP_COLOR)
    for node in graph.nodes:
        if node.bbox:
            within = f" ({node.group})" if node.group else ""
            _draw_box(canvas, node.bbox, f"{node.id}{within} {node.text}", NODE_COLOR)


def _draw_box(canvas: Canvas, box: Box, text: str, color: str) -> None:
    corner = canvas.pixel(box[:2])
    canvas.draw.rectangle((corner, canvas.pixel(box[2:])), outline=color, width=2)
    canvas.write(corner, text, color, "lm")


def _draw_edge(canvas: Canvas, edge: Edge, color: str) -> None:
    pixels = [canvas.pixel(point) for point in edge.path]
    if len(pixels) < 2:
        return
    canvas.draw.line(pixels, color, 3)
    if edge.directed:
        dx, dy = heading(pixels[-2], pixels[-1])
        base = moved(pixels[-1], (dx, dy), -HEAD_LENGTH)
        barbs = [moved(base, (-dy, dx), side * HEAD_WIDTH / 2) for side in (-1, 1)]
        canvas.draw.polygon([pixels[-1], *barbs], color)
    # Short of the middle, so that the two edges of a two-headed arrow stay apart.
    spot = LineString(pixels).interpolate(0.4, normalized=True)
    joins = f"{edge.source}{'>' if edge.directed else '-'}{edge.target}"
    canvas.write((spot.x, spot.y), f"{joins} {edge.label or ''}".strip(), color, "mm")
