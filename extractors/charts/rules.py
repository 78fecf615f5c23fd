"""Horizontal and vertical strokes: the stuff of frames, tick marks and grids."""

from collections.abc import Iterable
from itertools import pairwise

from msgspec import Struct

from extractors.page import Shape, boxes
from extractors.page.paths import UPRIGHT, is_upright

MAX_RULE_POINTS = 6
"""A path with more vertices is data, not a frame."""
THIN = 1.3
"""Points. A filled rectangle no thicker than this is a drawn line."""


class Rule(Struct, frozen=True):
    shape: Shape
    along: int
    """0 if it is horizontal, 1 if vertical."""
    at: float
    low: float
    high: float

    @property
    def length(self) -> float:
        return self.high - self.low


def rules_of(shape: Shape) -> list[Rule]:
    points, box = shape.points, shape.box
    if shape.curved or len(points) > MAX_RULE_POINTS:
        return []
    if shape.stroke is None:
        along = int(boxes.extent(box, 1) > boxes.extent(box, 0))
        if shape.rectangular and 0 < boxes.extent(box, 1 - along) <= THIN:
            return [Rule(shape, along, boxes.centre(box)[1 - along], box[along], box[along + 2])]
        return []
    segments = list(pairwise([*points, points[0]] if shape.closed else points))
    if not all(is_upright(a, b) for a, b in segments):
        return []
    found = []
    for a, b in segments:
        along = int(abs(a[1] - b[1]) > UPRIGHT)
        low = max(min(a[along], b[along]), shape.clip[along])
        high = min(max(a[along], b[along]), shape.clip[along + 2])
        if high - low > UPRIGHT:
            found.append(Rule(shape, along, a[1 - along], low, high))
    return found


def find_rules(shapes: Iterable[Shape]) -> list[Rule]:
    return [rule for shape in shapes for rule in rules_of(shape)]
