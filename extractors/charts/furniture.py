"""Ink in a plot area that is no series: background, spines, grid, reference lines, and what adorns a series."""

from collections.abc import Sequence

import numpy as np
import shapely

from extractors.charts.looks import same_color
from extractors.charts.marks.trace import Trace
from extractors.charts.rules import MAX_RULE_POINTS, rules_of
from extractors.page import Shape, boxes
from extractors.page.model import WHITE
from extractors.page.paths import is_upright
from storage.records.geometry import Box

EDGE = 1.2
"""Points by which a spine, a grid line or a background may miss the frame."""
ON_POINT = 0.35
"""Points by which an error bar may miss its point, or a cap its bar."""
MAX_CAP = 40.0
MAX_ARROWHEAD = 8.0
"""Points across: the cap of an error bar, and the arrowhead at the end of an axis."""
BREAK_LENGTH = (2.0, 20.0)
"""Points. The size of the slashes that mark a break in an axis."""
DIAGONAL_MARGIN = 0.05
"""Of the frame, between its corners and the ends of a diagonal."""
BAND_SHARE = 0.9
"""Of a line's points, that its error band must enclose."""


def without_furniture(shapes: Sequence[Shape], frame: Box) -> list[Shape]:
    rest = [shape for shape in shapes if not _is_furniture(shape, frame)]
    kept = set(rest)
    grid = {shape.stroke for shape in shapes if shape not in kept and len(shape.points) == 2}
    # A grid line that a legend cuts short still starts at the frame, in the stroke of the others.
    return [
        shape
        for shape in rest
        if not (
            len(shape.points) == 2
            and shape.stroke in grid
            and is_upright(*shape.points)
            and not boxes.contains(frame, shape.box, -ON_POINT)
        )
    ]


def _is_furniture(shape: Shape, frame: Box) -> bool:
    seen = boxes.intersection(shape.box, shape.clip)
    if len(shape.points) == 2 and boxes.same(seen, frame, DIAGONAL_MARGIN * boxes.longest_side(frame)):
        # The diagonal, as in an ROC or calibration plot.
        return True
    if boxes.contains(shape.box, frame, EDGE) and len(shape.points) <= MAX_RULE_POINTS and shape.rectangular:
        return True
    if shape.stroke is None and shape.fill and shape.fill.color == WHITE and not shape.fill.pattern:
        return True
    if not boxes.longest_side(shape.box) and not boxes.contains(frame, shape.box, -2 * EDGE):
        # MATLAB ends each grid line with a stroke of no length.
        return True
    tips = ((frame[0], frame[1]), (frame[2], frame[3]))
    if (
        shape.fill
        and not shape.curved
        and len(shape.points) <= MAX_RULE_POINTS
        and boxes.longest_side(shape.box) <= MAX_ARROWHEAD
        and any(boxes.holds(shape.box, tip, EDGE) for tip in tips)
    ):
        return True
    rules = rules_of(shape)
    return bool(rules) and all(
        (rule.low <= frame[rule.along] + EDGE and rule.high >= frame[rule.along + 2] - EDGE)
        or min(abs(rule.at - frame[1 - rule.along]), abs(rule.at - frame[3 - rule.along])) <= ON_POINT
        for rule in rules
    )


def is_broken(frame: Box, shapes: Sequence[Shape]) -> bool:
    """Whether a pair of parallel slashes cuts the frame's edge."""
    slashes = [
        shape
        for shape in shapes
        if len(shape.points) == 2
        and BREAK_LENGTH[0] <= boxes.longest_side(shape.box) <= BREAK_LENGTH[1]
        and not is_upright(*shape.points)
        and boxes.holds(frame, boxes.centre(shape.box), ON_POINT)
        and not boxes.holds(frame, boxes.centre(shape.box), -ON_POINT)
    ]
    # A cross-shaped marker on the edge is two slashes about one point.
    lone = [s for s in slashes if not any(o is not s and boxes.same(o.box, s.box, ON_POINT) for o in slashes)]
    return len(lone) >= 2


def adornments(trace: Trace, shapes: Sequence[Shape]) -> set[Shape]:
    """The error bars and error bands of a series."""
    spots = np.array(trace.spots)
    strokes = [s for s in shapes if len(s.points) == 2 and is_upright(*s.points)]
    found = {shape for shape in shapes if _is_band(shape, trace)}
    if strokes and (trace.bars or len(spots) <= len(strokes) * 4):
        tree = shapely.STRtree(shapely.linestrings([stroke.points for stroke in strokes]))
        bars = [strokes[i] for i in np.unique(tree.query(shapely.points(spots), "dwithin", ON_POINT)[1])]
        if bars:
            ends = shapely.points([end for bar in bars for end in bar.points])
            caps = [strokes[i] for i in np.unique(tree.query(ends, "dwithin", ON_POINT)[1])]
            found.update(bars, (cap for cap in caps if boxes.longest_side(cap.box) <= MAX_CAP))
    return found


def _is_band(shape: Shape, trace: Trace) -> bool:
    line, fill = trace.look.line, shape.fill
    if (
        not line
        or not fill
        or fill.alpha == 1
        or len(shape.points) < 4
        or not same_color(fill.color, line.paint.color)
    ):
        return False
    band, reach = (boxes.intersection(box, shape.clip) for box in (shape.box, boxes.around(trace.spots)))
    if not boxes.same_span(band, reach, 0, EDGE):
        return False
    xs, ys = np.array(trace.spots[1:-1] or trace.spots).T
    return bool(shapely.intersects_xy(shapely.Polygon(shape.points), xs, ys).mean() >= BAND_SHARE)
