"""Arrowheads. Filled, open, stealth or curved, each has a hull that is nearly a triangle with two equal sides."""

from collections.abc import Sequence
from itertools import combinations
from math import dist

from msgspec import Struct
from shapely import MultiPoint, Polygon

from extractors.flowcharts.plane import dot, heading, middle, offset
from extractors.page import Point

TRIANGULAR = 0.68
"""The share of its hull that the triangle covers. In a diamond or a square it is a half."""
EQUAL_SIDES = 0.8
"""The shorter side of a head over its longer one."""
ALIGNED = 0.72
"""The cosine between a head and its line, which may curve into it."""
OFF_AXIS = 0.3
"""How far a line may end to the side of a head's axis, in widths of the head."""
BEHIND = 0.45
"""How far a line may end behind a head's base or past its tip, in lengths of the head."""


class Head(Struct, frozen=True):
    tip: Point
    base: Point
    width: float

    @property
    def direction(self) -> Point:
        return heading(self.base, self.tip)


def ways_to_point(points: Sequence[Point]) -> list[Head]:
    """An equilateral triangle points three ways, and only its line tells which is meant."""
    hull = MultiPoint(points).convex_hull
    if not isinstance(hull, Polygon):
        return []
    corners = [(x, y) for x, y in hull.exterior.coords[:-1]]
    a, b = max(combinations(corners, 2), key=lambda pair: dist(*pair))
    c = _farthest(corners, a, b)
    a = _farthest(corners, b, c)
    b = _farthest(corners, a, c)
    if abs(offset(a, heading(a, b), c)[1]) * dist(a, b) / 2 < TRIANGULAR * hull.area:
        return []
    return [
        Head(tip, middle(left, right), dist(left, right))
        for tip, left, right in ((a, b, c), (b, c, a), (c, a, b))
        if EQUAL_SIDES <= dist(tip, left) / dist(tip, right) <= 1 / EQUAL_SIDES
    ]


def _farthest(corners: list[Point], a: Point, b: Point) -> Point:
    direction = heading(a, b)
    return max(corners, key=lambda corner: abs(offset(a, direction, corner)[1]))


def misfit(head: Head, end: Point, direction: Point, width: float) -> float | None:
    """How badly the head suits a line that runs out to `end`, from 0 up. None if it is not this line's."""
    length, agreement = dist(head.base, head.tip), dot(head.direction, direction)
    along, aside = offset(head.base, head.direction, end)
    slack = BEHIND * length + width
    if agreement < ALIGNED or abs(aside) > OFF_AXIS * head.width or not -slack <= along <= length + slack:
        return None
    return 1 - agreement + abs(aside) / head.width + max(-along, along - length, 0) / length
