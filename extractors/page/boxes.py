"""Arithmetic on boxes. Dimension 0 is x and dimension 1 is y, so one function serves both directions."""

from collections.abc import Iterable, Sequence
from math import hypot

from storage.records.geometry import Box


def around(points: Sequence[tuple[float, float]]) -> Box:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def union(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def intersection(a: Box, b: Box) -> Box:
    """Has a negative extent if the boxes do not meet."""
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])


def scaled(box: Box, factor: float) -> Box:
    return box[0] * factor, box[1] * factor, box[2] * factor, box[3] * factor


def extent(box: Box, dimension: int) -> float:
    return box[dimension + 2] - box[dimension]


def longest_side(box: Box) -> float:
    return max(box[2] - box[0], box[3] - box[1])


def area(box: Box) -> float:
    return max(box[2] - box[0], 0) * max(box[3] - box[1], 0)


def centre(box: Box) -> tuple[float, float]:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def meets(a: Box, b: Box, slack: float = 0) -> bool:
    return a[0] <= b[2] + slack and b[0] <= a[2] + slack and a[1] <= b[3] + slack and b[1] <= a[3] + slack


def contains(outer: Box, inner: Box, slack: float = 0) -> bool:
    return (
        outer[0] - slack <= inner[0]
        and outer[1] - slack <= inner[1]
        and inner[2] <= outer[2] + slack
        and inner[3] <= outer[3] + slack
    )


def holds(box: Box, point: tuple[float, float], slack: float = 0) -> bool:
    return box[0] - slack <= point[0] <= box[2] + slack and box[1] - slack <= point[1] <= box[3] + slack


def same_span(a: Box, b: Box, dimension: int, slack: float) -> bool:
    return abs(a[dimension] - b[dimension]) <= slack and abs(a[dimension + 2] - b[dimension + 2]) <= slack


def same(a: Box, b: Box, slack: float) -> bool:
    return same_span(a, b, 0, slack) and same_span(a, b, 1, slack)


def distance(a: Box, b: Box) -> float:
    return hypot(max(a[0] - b[2], b[0] - a[2], 0), max(a[1] - b[3], b[1] - a[3], 0))
