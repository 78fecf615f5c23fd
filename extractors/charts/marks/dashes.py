"""Turns a dashed line that is painted as one path of small fills, as Chromium prints it, into a stroke."""

from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise
from math import dist
from statistics import median

from msgspec import Struct
from msgspec.structs import replace

from extractors.charts.marks.markers import MAX_MARKER
from extractors.charts.marks.steps import is_flight
from extractors.charts.marks.symbols import anchor
from extractors.page import Page, Point, Shape, Stroke, boxes

MIN_DASHES = 6
"""In a line. Fewer could be the parts of a symbol."""
MAX_WIDTH = 5.0
"""Points. Thicker fills are bars or cells."""
MAX_DASH_POINTS = 80
"""In the outline of one dash. Its edges are compared in pairs."""
MAX_SWATCH = 40.0
"""Points. A longer level line is a grid line or a reference."""
EXACT = 0.02
"""Points by which a dash may miss the line's width or its course."""
PARALLEL = 0.004
"""The sine of the angle up to which two edges are parallel."""
SAME_LENGTH = 0.15
"""Points by which gaps or dashes may differ. One that does hides more than a corner of the line."""

_Segment = tuple[Point, Point]


class _Line(Struct, frozen=True):
    shape: Shape
    slack: float
    """How much farther the line may run, where it ends in a gap."""


def with_dashed_lines(page: Page) -> Page:
    fills = (s for s in page.shapes if s.fill and not s.stroke and not s.curved and len(s.points) > 2)
    paths = {order: list(path) for order, path in groupby(fills, lambda shape: shape.order)}
    lines = [line for path in paths.values() if len(path) >= MIN_DASHES and (line := _line(path))]
    rules = {
        order: rule for order, path in paths.items() if len(path) >= MIN_DASHES and (rule := _rule(path))
    }
    if not lines and not rules:
        return page
    ends = [line.shape.points[-1][0] for line in lines if not line.slack]
    ends += [s.points[-1][0] for s in page.shapes if len(s.points) > 2 and not s.fill and not s.closed]
    strokes = {line.shape.order: whole for line in lines if (whole := _ended(line, page.shapes, ends))}
    pens = [shape.stroke for shape in strokes.values() if shape.stroke]
    strokes |= {order: swatch for order, path in paths.items() if (swatch := _swatch(path, pens))}
    strokes |= rules
    shapes = (strokes.get(shape.order, shape) for shape in page.shapes)
    return replace(page, shapes=tuple(dict.fromkeys(shapes)))


def _heading(segment: _Segment) -> Point:
    (ax, ay), (bx, by) = segment
    length = dist(*segment)
    return (bx - ax) / length, (by - ay) / length


def _cross(a: Point, b: Point) -> float:
    return a[0] * b[1] - a[1] * b[0]


def _from(segment: _Segment, point: Point) -> Point:
    """How far a point lies past the segment's end, and to its side."""
    (ux, uy), (x, y) = _heading(segment), (point[0] - segment[1][0], point[1] - segment[1][1])
    return ux * x + uy * y, _cross((ux, uy), (x, y))


def _past(segment: _Segment, length: float) -> Point:
    (ux, uy), (x, y) = _heading(segment), segment[1]
    return x + ux * length, y + uy * length


def _ring(dash: Shape) -> tuple[Point, ...]:
    """Without the return to its first point."""
    return dash.points[:-1] if dash.points[0] == dash.points[-1] else dash.points


def _width(dash: Shape) -> float:
    """The length of the edge that closes it."""
    return dist(dash.points[0], _ring(dash)[-1])


def _course(dash: Shape, width: float) -> list[_Segment]:
    """Its outline runs forward along one side and back along the other. The line lies between the two."""
    points = _ring(dash)
    if not 4 <= len(points) <= MAX_DASH_POINTS or abs(_width(dash) - width) > EXACT:
        return []
    edges = [edge for edge in pairwise(points) if dist(*edge) > EXACT]
    # Inside a corner the outline goes to the line's middle and back, by two edges that are no sides.
    spokes = [pair for pair in pairwise(edges) if all(abs(dist(*e) - width / 2) <= EXACT / 10 for e in pair)]
    edges = [edge for edge in edges if not any(edge in pair for pair in spokes)]
    course = []
    for index, edge in enumerate(edges):
        ux, uy = _heading(edge)
        for back in edges[index + 1 :]:
            (behind, aside), (vx, vy) = _from(edge, back[1]), _heading(back)
            opposite = abs(_cross((ux, uy), (vx, vy))) <= PARALLEL and ux * vx + uy * vy < 0
            if opposite and behind < 0 and abs(abs(aside) - width) <= EXACT:
                start, end = ((x - uy * aside / 2, y + ux * aside / 2) for x, y in edge)
                course.append((start, end))
                break
    return course


def _joint(a: _Segment, b: _Segment) -> list[Point]:
    """The vertices between two stretches of a line: none if it runs straight on."""
    if all(abs(_from(a, point)[1]) <= EXACT / 4 for point in b):
        return []
    turn = _cross(_heading(a), _heading(b))
    if abs(turn) <= PARALLEL:
        return [a[1], b[0]]
    reach = _cross((b[0][0] - a[1][0], b[0][1] - a[1][1]), _heading(b)) / turn
    corner = _past(a, reach)
    between = reach >= -dist(*a) and _from(b, corner)[0] <= 0
    return [corner] if between else [a[1], b[0]]


def _length(points: Sequence[Point]) -> float:
    return sum(dist(*pair) for pair in pairwise(points))


def _through(course: Sequence[_Segment]) -> list[Point]:
    return [course[0][0], *(point for pair in pairwise(course) for point in _joint(*pair)), course[-1][1]]


def _plumb(points: Sequence[Point]) -> tuple[Point, ...]:
    """Rounding must not make the riser of a step lean back."""
    return tuple(accumulate(points, lambda a, b: (a[0], b[1]) if abs(a[0] - b[0]) <= EXACT else b))


def _pattern(lengths: Sequence[float], gap: float) -> tuple[float, ...]:
    """The last dash may be cut short."""
    alternating = len(lengths) > 2 and abs(lengths[0] - lengths[1]) > SAME_LENGTH
    return tuple(round(part, 1) for length in lengths[: 1 + alternating] for part in (length, gap))


def _line(path: Sequence[Shape]) -> _Line | None:
    first, width = path[0], _width(path[0])
    if not first.fill or not 0 < width <= MAX_WIDTH or not _course(first, width):
        return None
    courses = [_course(dash, width) for dash in path]
    if not all(courses):
        return None
    gaps = [_length([a[-1][1], *_joint(a[-1], b[0]), b[0][0]]) for a, b in pairwise(courses)]
    gap, lengths = median(gaps), [_length(_through(course)) for course in courses]
    points = _plumb(_through([segment for course in courses for segment in course]))
    misfits = [other - gap for other in gaps] + [a - b for a, b in zip(lengths, lengths[2:-1], strict=False)]
    if len(points) == 2 or max(map(abs, misfits)) > SAME_LENGTH:
        return None
    stroke = Stroke(first.fill, width, _pattern(lengths, gap))
    cut = lengths[-1] < lengths[-3] - SAME_LENGTH
    return _Line(
        Shape(first.order, points, boxes.around(points), first.clip, stroke, None), 0 if cut else gap
    )


def _ended(line: _Line, shapes: Sequence[Shape], ends: Sequence[float]) -> Shape | None:
    """A line that ends in a gap runs on to its marker, or to where the other lines end. Else its end is unknown."""
    shape = line.shape
    if not line.slack:
        return shape
    last = shape.points[-2], shape.points[-1]
    markers = (
        anchor(s)
        for s in shapes
        if s.order > shape.order
        and boxes.holds(s.box, last[1], line.slack)
        and boxes.longest_side(s.box) <= MAX_MARKER
        and shape.stroke
        and s.fill == shape.stroke.paint
    )
    offsets = [_from(last, spot) for spot in markers if spot]
    reaches = [reach for reach, aside in offsets if abs(aside) <= SAME_LENGTH]
    # The gap may hide the last riser of a flight of steps.
    if (rightward := _heading(last)[0]) > PARALLEL and not is_flight(shape.points):
        reaches += [(end - last[1][0]) / rightward for end in ends]
    reach = next((reach for reach in reaches if -SAME_LENGTH <= reach <= line.slack + SAME_LENGTH), None)
    if reach is None:
        return None
    points = _plumb([*shape.points[:-1], _past(last, reach)])
    return replace(shape, points=points, box=boxes.around(points))


def _rule(path: Sequence[Shape]) -> Shape | None:
    """A level or upright line of even dashes, with the gap after the last."""
    first, second = path[0].box, path[1].box
    d = int(boxes.same_span(first, second, 0, EXACT))
    width, length = boxes.extent(first, 1 - d), boxes.extent(first, d)
    if not path[0].fill or width > MAX_WIDTH or not all(s.rectangular for s in path):
        return None
    step = second[d] - first[d]
    even = all(
        boxes.same_span(s.box, first, 1 - d, EXACT)
        and abs(s.box[d] - first[d] - index * step) <= SAME_LENGTH
        and abs(boxes.extent(s.box, d) - length) <= SAME_LENGTH
        for index, s in enumerate(path[:-1])
    )
    if not even or not width <= length < abs(step) or len(path) * abs(step) <= MAX_SWATCH:
        return None
    start, middle = first[d if step > 0 else d + 2], boxes.centre(first)[1 - d]
    points = tuple((middle, at) if d else (at, middle) for at in (start, start + len(path) * step))
    stroke = Stroke(path[0].fill, width, _pattern([length], abs(step) - length))
    return Shape(path[0].order, points, boxes.around(points), path[0].clip, stroke, None)


def _swatch(path: Sequence[Shape], pens: Sequence[Stroke]) -> Shape | None:
    """A legend shows a few level dashes in the pen of one of the lines."""
    first = path[0]
    if len(path) < 2 or not all(s.rectangular and boxes.same_span(s.box, first.box, 1, EXACT) for s in path):
        return None
    width, level = boxes.extent(first.box, 1), boxes.centre(first.box)[1]
    points = (first.box[0], level), (path[-1].box[2], level)
    pen = next((p for p in pens if p.paint == first.fill and abs(p.width - width) <= EXACT), None)
    if not pen or dist(*points) > MAX_SWATCH:
        return None
    dash = _pattern([boxes.extent(s.box, 0) for s in path], path[1].box[0] - first.box[2])
    return Shape(first.order, points, boxes.around(points), first.clip, replace(pen, dash=dash), None)
