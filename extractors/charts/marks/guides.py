"""Tells lines of data from grid lines, guides for the eye, pointers and contours."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import shapely

from extractors.charts.looks import Look
from extractors.charts.marks.chains import JOINED
from extractors.charts.marks.markers import MAX_MARKER, Markers, has_color
from extractors.charts.marks.trace import Scene, Trace
from extractors.page import Point, Shape, Stroke, boxes

OVERHANG = 3.0
"""Points by which a line may show outside its plot area."""
MIN_SPAN = 0.15
MIN_SPAN_OF_FEW = 0.45
"""The share of the plot's width that a line without markers or a legend entry must cross, so that arrows
and brackets are not taken for data. The second is for lines of three points, and for smooth curves."""
GREY = 24
"""Levels of 255 by which the channels of a grey may differ."""
MIN_CONTOUR_POINTS = 12
MAX_CONTOUR_POINTS = 2000
"""A line with more is a signal."""
MIN_CONTOURS = 3
ON_MESH = 0.6
"""The share of contours' vertices that have either their column or their row in common with another contour."""
EACH_WAY = 0.08
"""The share that have only their column in common, and only their row. Lines of data have just one of the two."""


def is_grey(color: str) -> bool:
    channels = bytes.fromhex(color[1:])
    return max(channels) - min(channels) <= GREY


def is_data(points: Sequence[Point], look: Look, markers: Markers, curved: bool, scene: Scene) -> bool:
    frame, box = scene.frame, boxes.around(points)
    span = boxes.extent(boxes.intersection(box, frame), 0) / boxes.extent(frame, 0)
    level = boxes.extent(box, 1) <= JOINED
    named = scene.names(look)
    on_edge = min(abs(box[1] - frame[1]), abs(box[1] - frame[3])) <= OVERHANG
    if level and on_edge and not markers.vertices:
        return False
    if len(points) == 2 and level:
        # Markers of other lines may happen to sit on both ends of a grid line.
        marked = any(look.line and has_color(part, look.line) for part in markers.sample)
        return marked or (named and span >= MIN_SPAN_OF_FEW and not _has_siblings(look.line, scene))
    if markers.vertices:
        return True
    if named:
        return span >= MIN_SPAN or len(points) > 3
    if level and boxes.same_span(boxes.intersection(box, frame), frame, 0, OVERHANG):
        return False
    return len(points) > 2 and span >= (MIN_SPAN_OF_FEW if len(points) == 3 or curved else MIN_SPAN)


def _has_siblings(stroke: Stroke | None, scene: Scene) -> bool:
    """As a grid line has."""
    return sum(shape.stroke == stroke and len(shape.points) == 2 for shape in scene.shapes) > 1


def without_guides(traces: Sequence[Trace], scene: Scene) -> list[Trace]:
    traces = _without_named_contours(traces)
    plain = [t for t in traces if t.mark == "line" and not t.look.symbol and not scene.names(t.look)]
    if not plain:
        return list(traces)
    taken = {shape for trace in traces for shape in trace.shapes}
    loops = [s.stroke for s in scene.shapes if s not in taken and _is_loop(s)]
    keyed = any(scene.names(trace.look) for trace in traces)
    guides = {id(t) for t in plain if t.look.line and _is_guide(t, t.look.line, loops, keyed=keyed)}
    # Curves in the grey dashes of a straight guide are more of its family.
    pens = {t.look.line for t in plain if id(t) in guides and _is_faint(t.look.line)}
    guides.update(id(trace) for trace in plain if trace.look.line in pens)
    if _follow_a_mesh(plain):
        guides.update(map(id, plain))
    return [trace for trace in traces if id(trace) not in guides]


def _without_named_contours(traces: Sequence[Trace]) -> list[Trace]:
    """A legend may name the levels. Each level comes in several pieces, and some of them turn back."""
    bare = [t for t in traces if t.mark == "line" and not t.markers and t.look.line]
    pens = Counter(trace.look.line for trace in bare)
    widths = {
        t.look.line.width for t in bare if t.look.line and t.winding and pens[t.look.line] >= MIN_CONTOURS
    }
    gone = {id(t) for t in bare if t.look.line and t.look.line.width in widths}
    return [trace for trace in traces if id(trace) not in gone]


def _is_faint(stroke: Stroke | None) -> bool:
    return stroke is not None and bool(stroke.dash) and is_grey(stroke.paint.color)


def _follow_a_mesh(traces: Sequence[Trace]) -> bool:
    """A contour has a vertex wherever it crosses a column or a row of the mesh, and so have its neighbours."""
    if len(traces) < MIN_CONTOURS or not all(len(trace.spots) <= MAX_CONTOUR_POINTS for trace in traces):
        return False
    lines = [np.round(trace.spots, 2) for trace in traces]
    shared = []
    for d in (0, 1):
        places, counts = np.unique(
            np.concatenate([np.unique(line[:, d]) for line in lines]), return_counts=True
        )
        shared.append(np.isin(np.concatenate(lines)[:, d], places[counts > 1]))
    columns, rows = (shared[0] & ~shared[1]).mean(), (shared[1] & ~shared[0]).mean()
    return bool(
        min(columns, rows) >= EACH_WAY
        and columns + rows >= ON_MESH
        and shapely.MultiLineString([trace.spots for trace in traces]).is_simple
    )


def _is_loop(shape: Shape) -> bool:
    points = shape.points
    if shape.fill or len(points) < MIN_CONTOUR_POINTS or boxes.longest_side(shape.box) <= MAX_MARKER:
        return False
    return boxes.extent(shape.box, 0) > abs(points[-1][0] - points[0][0]) + OVERHANG


def _is_guide(trace: Trace, stroke: Stroke, loops: Sequence[Stroke | None], *, keyed: bool) -> bool:
    # The contours of one plot share their width, and some of them turn back.
    if stroke in loops or sum(loop is not None and loop.width == stroke.width for loop in loops) > 1:
        return True
    suspect = keyed or bool(stroke.dash) or is_grey(stroke.paint.color)
    return suspect and len(shapely.LineString(trace.spots).simplify(JOINED).coords) == 2
