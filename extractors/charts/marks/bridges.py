"""Lengthens the segments of a line that stop short of its markers, as R's type "b" draws them."""

from collections.abc import Sequence
from itertools import pairwise
from math import dist

import numpy as np
from msgspec.structs import replace

from extractors.charts.marks.markers import MAX_MARKER
from extractors.page import Point, Shape, boxes

CLEARANCE = (2.0, 12.0)
"""Points from the end of a segment to the middle of its marker."""
IN_LINE = 0.2
"""Points by which a marker may lie off the segment's line, or the two clearances differ."""
MAX_PAIRS = 100_000
"""Of segments and markers. More are a scatter plot with error bars."""


def _middle(marker: Shape) -> Point:
    corners = list(dict.fromkeys(marker.points))
    if marker.curved:
        return boxes.centre(marker.box)
    return sum(x for x, _ in corners) / len(corners), sum(y for _, y in corners) / len(corners)


def _cross(a: Shape, b: Shape) -> bool:
    """As the two strokes of a plus sign do."""
    strokes = len(a.points) == len(b.points) == 2 and a.points != b.points
    return strokes and dist(boxes.centre(a.box), boxes.centre(b.box)) <= IN_LINE


def bridge(strokes: Sequence[Shape], shapes: Sequence[Shape]) -> dict[Shape, Shape]:
    """Each segment that points at a marker of its own colour at both ends, and that segment made to reach them."""
    segments = [s for s in strokes if len(s.points) == 2 and boxes.extent(s.box, 0) > IN_LINE]
    small = [s for s in shapes if boxes.longest_side(s.box) <= MAX_MARKER]
    markers = [s for s in small if len(s.points) > 2] + [a for a, b in pairwise(small) if _cross(a, b)]
    if not 0 < len(segments) * len(markers) <= MAX_PAIRS:
        return {}
    middles = [_middle(marker) for marker in markers]
    table = np.array(middles)
    longer = {}
    for segment in segments:
        start, end = np.array(segment.points)
        length = float(np.hypot(*(end - start)))
        ux, uy = (end - start) / length
        along, aside = (table - start) @ (ux, uy), np.abs((table - start) @ (uy, -ux))
        if ((aside <= IN_LINE) & (np.abs(along - length / 2) <= IN_LINE)).any():
            continue  # It is an arm of a marker, pointing at that marker's neighbours.
        ends = []
        for clearance in (-along, along - length):
            fits = np.flatnonzero(
                (aside <= IN_LINE) & (clearance >= CLEARANCE[0]) & (clearance <= CLEARANCE[1])
            )
            ends += sorted((clearance[i], i) for i in fits if _same_ink(markers[i], segment))[:1]
        if len(ends) == 2 and abs(ends[0][0] - ends[1][0]) <= IN_LINE:
            points = tuple(middles[i] for _, i in ends)
            longer[segment] = replace(segment, points=points, box=boxes.around(points))
    return longer


def _same_ink(marker: Shape, segment: Shape) -> bool:
    paints = (marker.fill, marker.stroke.paint if marker.stroke else None)
    return segment.stroke is not None and segment.stroke.paint in paints
