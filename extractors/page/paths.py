"""The path operators of a content stream."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from msgspec import Struct

from extractors.page import boxes
from extractors.page.model import Paint, Point, Shape, Stroke
from extractors.page.state import Matrix, transform
from storage.records.geometry import Box

PATH_OPERATORS = frozenset((b"m", b"l", b"c", b"v", b"y", b"h", b"re"))

UPRIGHT = 0.03
"""Points. A segment that drifts less than this sideways is horizontal or vertical."""
TINY_CURVE = 4.0
"""Points. A curve whose control points all lie this near its start is as good as its chord."""
NEAR_CLIP = 20.0
"""Points. A fill this near its clip may be the cropped sign or first digit of a label."""
_WEIGHTS = [((1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3) for t in (0.25, 0.5, 0.75)]


Bend = tuple[int, Point, Point]
"""A tiny curve: the index of its last point, and its control points."""


class Subpath(Struct):
    points: list[Point]
    closed: bool = False
    curved: bool = False
    bends: list[Bend] = []


def extend(path: list[Subpath], operator: bytes, operands: list[Any], matrix: Matrix) -> None:
    if operator == b"l" and path and not path[-1].closed:
        # By far the commonest case, so it is spared a call.
        (x, y), (a, b, c, d, e, f) = operands, matrix
        path[-1].points.append((a * x + c * y + e, b * x + d * y + f))
    elif operator == b"m":
        path.append(Subpath([transform(matrix, *operands)]))
    elif operator == b"re":
        x, y, w, h = operands
        corners = ((x, y), (x + w, y), (x + w, y + h), (x, y + h))
        path.append(Subpath([transform(matrix, *corner) for corner in corners], closed=True))
    elif not path:
        return
    elif operator == b"h":
        path[-1].closed = True
    else:
        if path[-1].closed:
            path.append(Subpath(path[-1].points[:1]))
        if operator == b"l":
            path[-1].points.append(transform(matrix, *operands))
        else:
            _curve(path[-1], operator, operands, matrix)


def _curve(subpath: Subpath, operator: bytes, operands: list[Any], matrix: Matrix) -> None:
    x0, y0 = start = subpath.points[-1]
    a, b, c, d, e, f = matrix
    if operator == b"c":
        u1, v1, u2, v2, u3, v3 = operands
    else:
        u1, v1, u3, v3 = operands
        u2, v2 = (u1, v1) if operator == b"v" else (u3, v3)
    x1, y1 = first = start if operator == b"v" else (a * u1 + c * v1 + e, b * u1 + d * v1 + f)
    x2, y2 = second = a * u2 + c * v2 + e, b * u2 + d * v2 + f
    x3, y3 = end = a * u3 + c * v3 + e, b * u3 + d * v3 + f
    if max(abs(x3 - x0), abs(y3 - y0), abs(x1 - x0), abs(y1 - y0), abs(x2 - x0), abs(y2 - y0)) > TINY_CURVE:
        subpath.points += _within(start, first, second, end)
    else:
        subpath.bends.append((len(subpath.points), first, second))
    subpath.points.append(end)
    subpath.curved = True


def _within(*controls: Point) -> list[Point]:
    (x0, y0), (x1, y1), (x2, y2), (x3, y3) = controls
    return [(a * x0 + b * x1 + c * x2 + d * x3, a * y0 + b * y1 + c * y2 + d * y3) for a, b, c, d in _WEIGHTS]


def smoothed(points: Sequence[Point], bends: Sequence[Bend]) -> list[Point]:
    """With the tiny curves drawn out too, as the outline of a glyph needs them."""
    smooth = list(points)
    for index, first, second in reversed(bends):
        smooth[index:index] = _within(points[index - 1], first, second, points[index])
    return smooth


def is_upright(a: Point, b: Point) -> bool:
    return abs(a[0] - b[0]) <= UPRIGHT or abs(a[1] - b[1]) <= UPRIGHT


def to_shape(
    subpath: Subpath, order: int, clip: Box, stroke: Stroke | None, fill: Paint | None
) -> Shape | None:
    """None if it leaves no ink, or lies well outside the clip."""
    points = subpath.points
    if len(points) < 2 or (len(points) == 2 and stroke is None):
        return None
    box = boxes.around(points)
    if not boxes.meets(box, clip, stroke.width / 2 if stroke else NEAR_CLIP):
        return None
    if len(points) == 2:
        return Shape(order, tuple(points), box, clip, stroke, None)
    returns = abs(points[0][0] - points[-1][0]) + abs(points[0][1] - points[-1][1]) <= UPRIGHT
    closed = subpath.closed or returns
    rectangular = (closed or fill is not None) and not subpath.curved and _is_rectangle(points, box)
    return Shape(order, tuple(points), box, clip, stroke, fill, closed, subpath.curved, rectangular)


def _is_rectangle(points: list[Point], box: Box) -> bool:
    if not 4 <= len(points) <= 6 or not all(is_upright(a, b) for a, b in pairwise([*points, points[0]])):
        return False
    corners = [(x, y) for x in (box[0], box[2]) for y in (box[1], box[3])]
    return all(any(abs(x - px) + abs(y - py) <= 2 * UPRIGHT for px, py in points) for x, y in corners)
