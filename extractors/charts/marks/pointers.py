"""Finds the arrows that lead from a note to what it speaks of."""

from collections.abc import Sequence
from itertools import pairwise
from math import dist

from extractors.charts.marks.trace import Scene
from extractors.page import Point, Shape, Text, boxes

MAX_HEAD = 14.0
"""Points across."""
MAX_HEAD_POINTS = 6
MAX_SHAFT_POINTS = 9
"""As in two flattened curves."""
MAX_SHAFT_WIDTH = 2.0
"""Points. A wider fill is a bar."""
NOTE_REACH = 1.5
"""Ems from a note to the tail of its arrow."""


def find_pointers(scene: Scene) -> set[Shape]:
    found: set[Shape] = set()
    shapes = scene.shapes
    for index, shaft in enumerate(shapes) if scene.texts else ():
        if not (points := _course(shaft)):
            continue
        near = [
            s for s in shapes[max(index - 2, 0) : index + 3] if s is not shaft and _could_be_head(s, shaft)
        ]
        for tail, before, tip in ((points[0], points[-2], points[-1]), (points[-1], points[1], points[0])):
            heads = [head for head in near if _points_along(head, before, tip)]
            if heads and _at_note(tail, scene.texts):
                found.update((shaft, *heads))
    return found


def _course(shaft: Shape) -> tuple[Point, ...]:
    """Empty if it is no shaft. Chromium prints a straight one as a thin fill."""
    points = shaft.points
    if shaft.stroke:
        return () if shaft.closed or len(points) > (MAX_SHAFT_POINTS if shaft.curved else 3) else points
    if len(points) not in (4, 5) or shaft.curved:
        return ()
    ends = [(a, b) for a, b in pairwise((*points[:4], points[0])) if dist(a, b) <= MAX_SHAFT_WIDTH]
    return tuple(((a[0] + b[0]) / 2, (a[1] + b[1]) / 2) for a, b in ends) if len(ends) == 2 else ()


def _could_be_head(shape: Shape, shaft: Shape) -> bool:
    return (
        2 < len(shape.points) <= MAX_HEAD_POINTS
        and not shape.rectangular
        and boxes.longest_side(shape.box) <= min(MAX_HEAD, boxes.longest_side(shaft.box))
    )


def _points_along(head: Shape, before: Point, tip: Point) -> bool:
    """Whether it lies at the tip, with one corner ahead on the shaft's line and the others even about it."""
    length, size = dist(before, tip), boxes.longest_side(head.box)
    if not length or not boxes.holds(head.box, tip, size / 4):
        return False
    ux, uy = (tip[0] - before[0]) / length, (tip[1] - before[1]) / length
    corners = [
        ((x - tip[0]) * ux + (y - tip[1]) * uy, (x - tip[0]) * uy - (y - tip[1]) * ux) for x, y in head.points
    ]
    asides = [aside for _, aside in corners]
    return abs(max(corners)[1]) <= size / 8 < max(asides) and abs(max(asides) + min(asides)) <= size / 4


def _at_note(tail: Point, texts: Sequence[Text]) -> bool:
    return any(boxes.holds(text.box, tail, NOTE_REACH * text.size) for text in texts)
