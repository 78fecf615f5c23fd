"""Finds the markers that sit on a line's vertices."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import shapely
from msgspec import Struct

from extractors.charts.looks import same_color
from extractors.page import Point, Shape, boxes

MAX_MARKER = 18.0
"""Points across."""
OFF_CENTRE = 0.2
"""Of a marker's size. A triangle or a star is not centred in its box."""
CENTRED = 0.15
"""Points by which the parts of other markers may miss their vertex."""
MOST = 0.7
"""The share of a line's vertices that have a marker, or of a kind of marker that lies on the line."""


class Markers(Struct, frozen=True):
    shapes: tuple[Shape, ...] = ()
    vertices: frozenset[int] = frozenset()
    sample: tuple[Shape, ...] = ()
    """The parts of one marker."""


def _colors(shape: Shape) -> tuple[str | None, str | None]:
    return shape.fill.color if shape.fill else None, shape.stroke.paint.color if shape.stroke else None


def _kind(shape: Shape) -> object:
    box, points = shape.box, shape.points
    slope = (points[1][0] - points[0][0]) * (points[1][1] - points[0][1]) > 0 if len(points) == 2 else None
    return (
        _colors(shape),
        slope,
        shape.curved or len(points),
        round(box[2] - box[0] + 0.013),
        round(box[3] - box[1] + 0.013),
    )


class MarkerIndex:
    def __init__(self, shapes: Sequence[Shape]) -> None:
        self._shapes = [shape for shape in shapes if 0 < boxes.longest_side(shape.box) <= MAX_MARKER]
        kinds: dict[object, int] = {}
        self._kinds = [kinds.setdefault(_kind(shape), len(kinds)) for shape in self._shapes]
        self._counts = np.bincount(self._kinds) if self._kinds else np.zeros(0)
        reach = [
            CENTRED
            + (
                OFF_CENTRE * boxes.longest_side(s.box)
                if len(s.points) > 2 and not s.curved and not s.rectangular
                else 0
            )
            for s in self._shapes
        ]
        centres = [boxes.centre(shape.box) for shape in self._shapes]
        self._tree = shapely.STRtree(
            [shapely.box(x - r, y - r, x + r, y + r) for (x, y), r in zip(centres, reach, strict=True)]
        )

    def on(self, line: Shape, vertices: Sequence[Point], shown: int) -> Markers:
        """`shown` counts the vertices inside the plot area."""
        if not self._shapes or not line.stroke:
            return Markers()
        hits: dict[int, dict[int, Shape]] = defaultdict(dict)
        for vertex, index in self._tree.query(shapely.points(vertices)).T.tolist():
            shape, kind = self._shapes[index], hits[self._kinds[index]]
            if vertex not in kind or abs(shape.order - line.order) < abs(kind[vertex].order - line.order):
                kind[vertex] = shape
        color = line.stroke.paint.color
        own, other = [], []
        for number, kind in hits.items():
            one = next(iter(kind.values()))
            if any(c and same_color(c, color) for c in _colors(one)):
                if len(kind) >= max(2, MOST * min(shown, self._counts[number])):
                    own.append(kind)
            elif len(kind) >= max(2, MOST * shown):
                other.append(kind)
        kinds = self._one_marker(line, own, other)
        if not kinds:
            return Markers()
        shapes = tuple(shape for kind in kinds for shape in kind.values())
        marked = frozenset(vertex for kind in kinds for vertex in kind)
        return Markers(
            shapes, marked, tuple(sorted((next(iter(k.values())) for k in kinds), key=lambda s: s.order))
        )

    @staticmethod
    def _one_marker(
        line: Shape, own: list[dict[int, Shape]], other: list[dict[int, Shape]]
    ) -> list[dict[int, Shape]]:
        """The kinds of shape that make up the line's marker, without error bars and other lines' markers."""
        for kinds in (own, other):
            solid = [kind for kind in kinds if len(next(iter(kind.values())).points) > 2]
            if solid:
                main = min(solid, key=lambda kind: abs(next(iter(kind.values())).order - line.order))
                vertex, shape = next(iter(main.items()))
                # Fill and outline may be painted in turn.
                return [
                    k
                    for k in own + other
                    if vertex in k
                    and abs(k[vertex].order - shape.order) <= 1
                    and boxes.same(k[vertex].box, shape.box, CENTRED)
                ]
            if len(kinds) > 1:
                return kinds
        return []
