"""Arithmetic on boxes. Dimension 0 is x and dimension 1 is y, so one function serves both directions.

The functions that run for every shape compare by hand, which takes half the time of calling `min` and `max`.
"""

from collections.abc import Iterable, Sequence
from math import hypot

from storage.records.geometry import Box


def around(points: Sequence[tuple[float, float]]) -> Box:
    (left, top), *_ = points
    right, bottom = left, top
    for x, y in points:
        if x < left:
            left = x
        elif x > right:
            right = x
        if y < top:
            top = y
        elif y > bottom:
            bottom = y
    return left, top, right, bottom


def union(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def intersection(a: Box, b: Box) -> Box:
    """Has a negative extent if the boxes do not meet."""
    return (
        b[0] if b[0] > a[0] else a[0],
        b[1] if b[1] > a[1] else a[1],
        b[2] if b[2] < a[2] else a[2],
        b[3] if b[3] < a[3] else a[3],
    )


def scaled(box: Box, factor: float) -> Box:
    return box[0] * factor, box[1] * factor, box[2] * factor, box[3] * factor


def extent(box: Box, dimension: int) -> float:
    return box[dimension + 2] - box[dimension]


def longest_side(box: Box) -> float:
    width, height = box[2] - box[0], box[3] - box[1]
    return height if height > width else width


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
