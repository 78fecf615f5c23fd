"""Horizontal and vertical strokes: the stuff of frames, tick marks and grids."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from msgspec import Struct

from extractors.page import Shape, boxes
from extractors.page.paths import UPRIGHT, is_upright

MAX_RULE_POINTS = 6
"""A path with more vertices is data, not a frame."""
THIN = 1.3
"""Points. A filled rectangle no thicker than this is a drawn line."""
MAX_MARK_LENGTH = 12.0
"""Points. Separates tick marks from other strokes."""
MIN_MARKS = 3
"""Separates an axis from an error bar with its caps."""
MAX_AXIS_LINES = 100
"""No more are looked for, since they are tried in pairs."""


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


class AxisLine(Struct, frozen=True):
    rule: Rule
    marks: tuple[Rule, ...]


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


def axis_lines(rules: Sequence[Rule]) -> list[AxisLine]:
    """The lines that have a row of tick marks in their own colour."""
    strokes = [
        (rule, rule.shape.stroke.paint) for rule in rules if rule.shape.stroke and len(rule.shape.points) == 2
    ]
    marks = defaultdict(list)
    for rule, paint in strokes:
        if rule.length <= MAX_MARK_LENGTH:
            for place in (rule.low, rule.high, (rule.low + rule.high) / 2):
                marks[1 - rule.along, round(place, 1), paint].append(rule)
    lines: list[AxisLine] = []
    for rule, paint in strokes:
        if rule.length > MAX_MARK_LENGTH and len(lines) < MAX_AXIS_LINES:
            touching = marks.get((rule.along, round(rule.at, 1), paint), ())
            own = tuple(mark for mark in touching if rule.low - THIN <= mark.at <= rule.high + THIN)
            places = {round(mark.at) for mark in own}
            if len(places) >= MIN_MARKS and max(places) - min(places) >= rule.length / 2:
                lines.append(AxisLine(rule, own))
    return lines
