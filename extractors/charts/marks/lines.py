"""Reads lines: stroked paths that run one way along the horizontal axis."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import shapely
from msgspec.structs import replace

from extractors.charts.looks import Look, alike, symbol_of
from extractors.charts.marks.bridges import bridge
from extractors.charts.marks.markers import MAX_MARKER, MarkerIndex, Markers, has_color
from extractors.charts.marks.trace import Scene, Trace
from extractors.page import Point, Shape, boxes
from extractors.page.model import WHITE
from extractors.page.paths import is_upright

JOINED = 0.05
"""Points between the end of one piece of a line and the start of the next."""
BACKTRACK = 0.8
"""Points by which a line may run backwards, where a program has merged vertices that were nearly in line."""
OVERHANG = 3.0
"""Points by which a line may show outside its plot area."""
MIN_SPAN = 0.15
MIN_SPAN_OF_FEW = 0.45
"""The share of the plot's width that a line without markers or a legend entry must cross, so that arrows
and brackets are not taken for data. The second is for lines of three points, and for smooth curves."""
MAX_LINES = 150
"""In one plot. More are a cloud of samples, in which nobody can follow one."""
STEP_SHARE = 0.9
"""Of its length in upright segments, with several risers: a step plot or the outline of a histogram."""


def read_lines(scene: Scene) -> list[Trace]:
    strokes = [
        s for s in scene.shapes if s.stroke and not s.fill and not s.closed and s.stroke.paint.color != WHITE
    ]
    longer = bridge(strokes, scene.shapes)
    chains = _chains([longer.get(stroke, stroke) for stroke in strokes])
    candidates = [pieces for pieces in chains if _could_be_line(pieces, scene)]
    if not candidates or sum(len(pieces[0].points) > 2 for pieces in candidates) > MAX_LINES:
        return []
    index, drawn = MarkerIndex(scene.shapes), {new: old for old, new in longer.items()}
    traces = [trace for pieces in candidates if (trace := _trace(pieces, scene, index))]
    return _rejoined(
        [replace(t, shapes=tuple(drawn.get(shape, shape) for shape in t.shapes)) for t in traces]
    )


def _rejoined(traces: Sequence[Trace]) -> list[Trace]:
    """Stretches of one look that follow each other are one line with gaps."""
    whole: list[Trace] = []
    for trace in traces:
        last = whole[-1] if whole else None
        if last and last.look == trace.look and last.spots[-1][0] < trace.spots[0][0]:
            whole[-1] = replace(
                last,
                spots=last.spots + trace.spots,
                shapes=last.shapes + trace.shapes,
                markers=last.markers and trace.markers,
                gaps=True,
            )
        else:
            whole.append(trace)
    return whole


def _chains(strokes: Sequence[Shape]) -> Iterator[list[Shape]]:
    """A line may be painted a piece at a time, even from its last piece back, or as one path with gaps in it."""
    chain: list[Shape] = []
    for shape in strokes:
        if not chain or _continues(chain[-1], shape):
            chain.append(shape)
        elif (
            shape.order <= chain[0].order + 1
            and _touch(shape.points[-1], chain[0].points[0])
            and _continues(shape, chain[0])
        ):
            chain.insert(0, shape)
        else:
            yield chain
            chain = [shape]
    if chain:
        yield chain


def _touch(a: Point, b: Point) -> bool:
    return abs(a[0] - b[0]) <= JOINED and abs(a[1] - b[1]) <= JOINED


def _continues(last: Shape, shape: Shape) -> bool:
    if shape.stroke != last.stroke or shape.order > last.order + 1:
        return False
    heading, onward = last.points[-1][0] - last.points[0][0], shape.points[-1][0] - shape.points[0][0]
    if _touch(last.points[-1], shape.points[0]):
        return heading * onward > 0 or len(last.points) + len(shape.points) > 4
    ruled = all(len(s.points) == 2 and is_upright(*s.points) for s in (last, shape))
    return (
        shape.order == last.order
        and not ruled
        and heading > 0 < onward
        and shape.points[0][0] >= last.points[-1][0]
    )


def _could_be_line(pieces: Sequence[Shape], scene: Scene) -> bool:
    seen = boxes.intersection(boxes.union(piece.box for piece in pieces), pieces[0].clip)
    return boxes.extent(seen, 0) > MAX_MARKER / 2 and boxes.contains(scene.frame, seen, OVERHANG)


def _vertices(pieces: Sequence[Shape]) -> list[Point] | None:
    """From left to right. None if the path turns back or is a flight of steps."""
    points = [point for piece in pieces for point in piece.points]
    points = points[:1] + [b for a, b in pairwise(points) if a != b]
    if points[0][0] > points[-1][0]:
        points.reverse()
    xs = [x for x, _ in points]
    if any(x < farthest - BACKTRACK for x, farthest in zip(xs, accumulate(xs, max), strict=True)):
        return None
    points.sort(key=lambda point: point[0])
    risers = sum(a[0] == b[0] for a, b in pairwise(points))
    treads = sum(a[1] == b[1] for a, b in pairwise(points))
    return None if risers and risers + treads >= STEP_SHARE * (len(points) - 1) else points


def _trace(pieces: Sequence[Shape], scene: Scene, index: MarkerIndex) -> Trace | None:
    points = _vertices(pieces)
    if not points:
        return None
    line, frame = pieces[0], scene.frame
    inner = {i for i, point in enumerate(points) if boxes.holds(frame, point, -JOINED * 2)}
    curved = any(piece.curved for piece in pieces)
    markers = index.on(line, points, len(inner))
    look = Look(line=line.stroke, symbol=symbol_of(markers.sample) if markers.sample else None)
    if not _is_data(points, look, markers, curved, scene):
        return None
    marked = bool(markers.vertices) and (curved or inner <= markers.vertices)
    if marked:
        # What has no marker is where the program cut the line at an edge, or a point on a smoothed curve.
        points = [
            p for i, p in enumerate(points) if i in markers.vertices or not boxes.holds(frame, p, JOINED * 2)
        ]
        points = sorted([*points, *markers.between], key=lambda point: point[0])
    ends = [(a.points[-1], b.points[0]) for a, b in pairwise(pieces)]
    gaps = any(not _touch(a, b) and boxes.holds(frame, a, -JOINED * 2) for a, b in ends)
    return Trace("line", look, tuple(points), (*pieces, *markers.shapes), markers=marked, gaps=gaps)


def _is_data(points: Sequence[Point], look: Look, markers: Markers, curved: bool, scene: Scene) -> bool:
    frame, box = scene.frame, boxes.around(points)
    span = boxes.extent(boxes.intersection(box, frame), 0) / boxes.extent(frame, 0)
    level = boxes.extent(box, 1) <= JOINED
    named = any(alike(look, swatch) for swatch in scene.swatches)
    on_edge = min(abs(box[1] - frame[1]), abs(box[1] - frame[3])) <= OVERHANG
    if level and on_edge and not markers.vertices:
        return False
    if len(points) == 2 and level:
        # Markers of other lines may happen to sit on both ends of a grid line.
        marked = any(look.line and has_color(part, look.line) for part in markers.sample)
        return marked or (named and span >= MIN_SPAN_OF_FEW and box[0] > frame[0] + OVERHANG)
    if markers.vertices:
        return True
    if named:
        return span >= MIN_SPAN or len(points) > 3
    if level and boxes.same_span(boxes.intersection(box, frame), frame, 0, OVERHANG):
        return False
    if look.line and look.line.dash and len(shapely.LineString(points).simplify(JOINED).coords) == 2:
        # Dashed, straight and in no legend: a guide for the eye.
        return False
    return len(points) > 2 and span >= (MIN_SPAN_OF_FEW if len(points) == 3 or curved else MIN_SPAN)
