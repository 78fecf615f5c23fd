"""Finds the markers that sit on a line's vertices."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import sqrt
from statistics import median_low

import numpy as np
import shapely
from msgspec import Struct

from extractors.charts.looks import same_color
from extractors.page import Point, Shape, Stroke, boxes

MAX_MARKER = 18.0
"""Points across."""
OFF_CENTRE = 0.2
"""Of a marker's size. A triangle or a star is not centred in its box."""
CENTRED = 0.15
"""Points by which the parts of other markers may miss their vertex."""
ON_LINE = 0.2
"""Points from a line to a marker whose vertex was dropped for being nearly in line."""
ROUNDING = 0.02
"""Points by which the sizes of equal markers may differ."""
PLUS_ARMS = 1.3
"""The ratio by which the two strokes of a plus sign may differ in length."""
MOST = 0.7
"""The share of a line's vertices that have a marker, or of a kind of marker that lies on the line."""


class Markers(Struct, frozen=True):
    shapes: tuple[Shape, ...] = ()
    vertices: frozenset[int] = frozenset()
    """Indexes of the vertices that have one."""
    between: tuple[Point, ...] = ()
    """Markers on the line but on no vertex."""
    sample: tuple[Shape, ...] = ()
    """The parts of one marker, in paint order."""


class _Hits(Struct, frozen=True):
    """The shapes of one kind on one line."""

    kind: int
    sample: Shape
    vertices: frozenset[int]
    shapes: tuple[Shape, ...]


def _colors(shape: Shape) -> tuple[str | None, str | None]:
    return shape.fill.color if shape.fill else None, shape.stroke.paint.color if shape.stroke else None


def has_color(shape: Shape, stroke: Stroke) -> bool:
    return any(color and same_color(color, stroke.paint.color) for color in _colors(shape))


def _sizes(shapes: Sequence[Shape]) -> list[int]:
    """Numbers the sizes in whole points, with the rounding boundary where the fewest of them lie on it."""
    table = np.array([shape.box for shape in shapes]).reshape(-1, 4)
    extents = table[:, 2:] - table[:, :2]
    offset = min((0.13, 0.19), key=lambda by: np.count_nonzero(abs((extents + by) % 1 - 0.5) < ROUNDING))
    sizes: list[int] = (np.round(extents + offset).astype(int) @ (1, 2 * int(MAX_MARKER))).tolist()
    return sizes


def _kind(shape: Shape, size: int) -> object:
    points = shape.points
    rises = (points[1][0] - points[0][0]) * (points[1][1] - points[0][1]) > 0 if len(points) == 2 else None
    return _colors(shape), rises, shape.curved or len(points), size


def _is_cap(shape: Shape) -> bool:
    """R ends an error bar with an arrowhead that is opened flat."""
    return len(shape.points) == 3 and not shape.curved and not boxes.area(shape.box)


def _is_marker_sized(shape: Shape) -> bool:
    """A diamond is a square on its tip, and so much wider."""
    side = boxes.longest_side(shape.box)
    diamond = len(shape.points) in (4, 5) and shape.closed and not shape.rectangular
    return 0 < side <= MAX_MARKER * (sqrt(2) if diamond else 1)


def _reach(shape: Shape) -> float:
    lopsided = len(shape.points) > 2 and not shape.curved and not shape.rectangular
    return CENTRED + OFF_CENTRE * boxes.longest_side(shape.box) * lopsided


class MarkerIndex:
    def __init__(self, shapes: Sequence[Shape]) -> None:
        self._shapes = [shape for shape in shapes if _is_marker_sized(shape) and not _is_cap(shape)]
        kinds: dict[object, int] = {}
        self._kinds = [
            kinds.setdefault(kind, len(kinds)) for kind in map(_kind, self._shapes, _sizes(self._shapes))
        ]
        self._members: dict[int, list[Shape]] = defaultdict(list)
        for kind, shape in zip(self._kinds, self._shapes, strict=True):
            self._members[kind].append(shape)
        xs, ys, reach = np.array([(*boxes.centre(s.box), _reach(s)) for s in self._shapes]).reshape(-1, 3).T
        self._tree = shapely.STRtree(shapely.box(xs - reach, ys - reach, xs + reach, ys + reach))

    def on(self, line: Shape, vertices: Sequence[Point], shown: int) -> Markers:
        """`shown` counts the vertices inside the plot area."""
        if not self._shapes or not line.stroke:
            return Markers()
        own, other = [], []
        for hits in self._hits(line, vertices):
            if has_color(hits.sample, line.stroke):
                # A line may have a marker on only every few vertices.
                if len(hits.vertices) >= max(2, MOST * min(shown, len(self._members[hits.kind]))):
                    own.append(hits)
            elif len(hits.vertices) >= max(2, MOST * shown):
                other.append(hits)
        parts = _one_marker(line, own, other)
        if not parts:
            return Markers()
        shapes = [shape for part in parts for shape in part.shapes]
        loose = [self._between(part, vertices) for part in parts]
        offset = _offset(parts[0], vertices)
        between = [(x - offset[0], y - offset[1]) for x, y in (boxes.centre(shape.box) for shape in loose[0])]
        return Markers(
            (*shapes, *(shape for found in loose for shape in found)),
            frozenset(vertex for part in parts for vertex in part.vertices),
            tuple(between),
            tuple(sorted((part.sample for part in parts), key=lambda shape: shape.order)),
        )

    def _hits(self, line: Shape, vertices: Sequence[Point]) -> list[_Hits]:
        pairs: dict[int, list[tuple[int, Shape]]] = defaultdict(list)
        for vertex, index in self._tree.query(shapely.points(vertices)).T.tolist():
            pairs[self._kinds[index]].append((vertex, self._shapes[index]))
        found = []
        for kind, hits in sorted(pairs.items()):
            shapes = _without_error_bars(hits)
            sample = min(shapes, key=lambda shape: abs(shape.order - line.order))
            found.append(_Hits(kind, sample, frozenset(vertex for vertex, _ in hits), shapes))
        return found

    def _between(self, hits: _Hits, vertices: Sequence[Point]) -> list[Shape]:
        """Only a marker that was painted among the line's own can be one of them."""
        placed, orders = set(hits.shapes), [shape.order for shape in hits.shapes]
        first, last = min(orders), max(orders)
        loose = [s for s in self._members[hits.kind] if s not in placed and first < s.order < last]
        if not loose:
            return []
        centres = np.array([boxes.centre(shape.box) for shape in loose]) - _offset(hits, vertices)
        near = shapely.dwithin(shapely.LineString(vertices), shapely.points(centres), ON_LINE)
        return [shape for shape, on_line in zip(loose, near, strict=True) if on_line]


def _without_error_bars(hits: Sequence[tuple[int, Shape]]) -> tuple[Shape, ...]:
    """An error bar may be about as long as the arm of the plus sign that it lies on."""
    counts = Counter(vertex for vertex, _ in hits)
    if len(hits[0][1].points) == 2 and 1 < len(counts) < len(hits):
        arm = median_low(boxes.longest_side(shape.box) for _, shape in hits)
        hits = [(v, s) for v, s in hits if counts[v] == 1 or abs(boxes.longest_side(s.box) - arm) <= ROUNDING]
    return tuple(dict.fromkeys(shape for _, shape in hits))


def _offset(hits: _Hits, vertices: Sequence[Point]) -> Point:
    """From a vertex to the middle of its marker's box."""
    x, y = boxes.centre(hits.sample.box)
    vx, vy = min((vertices[index] for index in hits.vertices), key=lambda v: abs(v[0] - x) + abs(v[1] - y))
    return x - vx, y - vy


def _one_marker(line: Shape, own: list[_Hits], other: list[_Hits]) -> list[_Hits]:
    """The kinds of shape that make up the line's marker, without error bars and other lines' markers."""
    for candidates in (own, other):
        solid = [hits for hits in candidates if len(hits.sample.points) > 2]
        if solid:
            main = min(solid, key=lambda hits: abs(hits.sample.order - line.order)).sample
            # Fill and outline may be painted in turn.
            return [
                hits
                for hits in own + other
                if any(
                    abs(s.order - main.order) <= 1 and boxes.same(s.box, main.box, CENTRED)
                    for s in hits.shapes
                )
            ]
        # Strokes are a marker if they slant or make a plus sign. Otherwise they are error bars.
        # A few error bars of one length are no part of a marker that every point has.
        most = max((len(hits.vertices) for hits in candidates), default=0)
        arms = [hits for hits in candidates if len(hits.vertices) >= MOST * most]
        lengths = [boxes.longest_side(hits.sample.box) for hits in arms]
        slants = {tuple(round(boxes.extent(hits.sample.box, d)) > 0 for d in (0, 1)) for hits in arms}
        plus = len(slants) > 1 and max(lengths) <= PLUS_ARMS * min(lengths)
        if len(arms) > 1 and (plus or (True, True) in slants):
            return arms
    return []
