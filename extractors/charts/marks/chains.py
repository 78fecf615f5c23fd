"""Joins the pieces in which a line was painted."""

from collections.abc import Iterator, Sequence

import shapely

from extractors.page import Point, Shape
from extractors.page.paths import is_upright

JOINED = 0.05
"""Points between the end of one piece of a line and the start of the next."""


def chains(strokes: Sequence[Shape]) -> Iterator[list[Shape]]:
    """A line may be painted a piece at a time, even from its last piece back, or as one path with gaps in it."""
    chain: list[Shape] = []
    for shape in strokes:
        if not chain or _continues(chain[-1], shape):
            chain.append(shape)
        elif (
            shape.order <= chain[0].order + 1
            and touch(shape.points[-1], chain[0].points[0])
            and _continues(shape, chain[0])
        ):
            chain.insert(0, shape)
        else:
            yield chain
            chain = [shape]
    if chain:
        yield chain


def touch(a: Point, b: Point) -> bool:
    return abs(a[0] - b[0]) <= JOINED and abs(a[1] - b[1]) <= JOINED


def overlaps(last: Shape, shape: Shape) -> bool:
    """MATLAB cuts a long line into paths, and begins each with the last segment of the one before."""
    end, start = last.points[-2:], shape.points[:2]
    return (
        len(last.points) > 2
        and end[0][0] - JOINED <= start[0][0] < end[1][0] - JOINED < shape.points[-1][0] - 2 * JOINED
        and shapely.LineString(end).distance(shapely.Point(start[0])) <= JOINED
        and shapely.LineString(start).distance(shapely.Point(end[1])) <= JOINED
    )


def _continues(last: Shape, shape: Shape) -> bool:
    if shape.stroke != last.stroke or shape.order > last.order + 1:
        return False
    heading, onward = last.points[-1][0] - last.points[0][0], shape.points[-1][0] - shape.points[0][0]
    if touch(last.points[-1], shape.points[0]):
        return heading * onward > 0 or len(last.points) + len(shape.points) > 4
    if overlaps(last, shape):
        return True
    ruled = all(len(s.points) == 2 and is_upright(*s.points) for s in (last, shape))
    return (
        (shape.order == last.order or _cut_at_one_level(last, shape))
        and not ruled
        and heading > 0 < onward
        and shape.points[0][0] >= last.points[-1][0]
    )


def _cut_at_one_level(last: Shape, shape: Shape) -> bool:
    """As where a line leaves the plot at its top or bottom and comes back."""
    level = last.points[-1][1]
    slanted = not is_upright(*last.points[-2:]) and not is_upright(*shape.points[:2])
    ends = ((shape.points[0][1], last.box[side], shape.box[side]) for side in (1, 3))
    return slanted and any(all(abs(y - level) <= JOINED for y in ys) for ys in ends)
