"""Vectors, and sets of things that are linked to each other."""

from collections.abc import Iterable, Sequence
from math import atan2, degrees, dist, hypot

from extractors.page import Point

SAME_POINT = 0.02
"""Points. Vertices nearer than this are one."""


def heading(start: Point, end: Point) -> Point:
    length = hypot(end[0] - start[0], end[1] - start[1]) or 1
    return (end[0] - start[0]) / length, (end[1] - start[1]) / length


def dot(a: Point, b: Point) -> float:
    return a[0] * b[0] + a[1] * b[1]


def middle(a: Point, b: Point) -> Point:
    return (a[0] + b[0]) / 2, (a[1] + b[1]) / 2


def moved(point: Point, direction: Point, length: float) -> Point:
    return point[0] + direction[0] * length, point[1] + direction[1] * length


def offset(origin: Point, direction: Point, point: Point) -> Point:
    """How far `point` lies along `direction`, and how far to its side."""
    dx, dy = point[0] - origin[0], point[1] - origin[1]
    return dx * direction[0] + dy * direction[1], dy * direction[0] - dx * direction[1]


def turn(before: Point, corner: Point, after: Point) -> float:
    """Degrees, positive for clockwise on the page."""
    along, aside = offset(corner, heading(before, corner), after)
    return degrees(atan2(aside, along))


def distinct(points: Sequence[Point], slack: float = SAME_POINT) -> list[Point]:
    kept = list(points[:1])
    for point in points[1:]:
        if dist(point, kept[-1]) > slack:
            kept.append(point)
    return kept


def clusters(count: int, links: Iterable[tuple[int, int]]) -> list[list[int]]:
    """The indexes below `count` that the links join, each list in rising order."""
    parents = list(range(count))

    def root(index: int) -> int:
        while parents[index] != index:
            parents[index] = parents[parents[index]]
            index = parents[index]
        return index

    for a, b in links:
        parents[root(a)] = root(b)
    found: dict[int, list[int]] = {}
    for index in range(count):
        found.setdefault(root(index), []).append(index)
    return list(found.values())
