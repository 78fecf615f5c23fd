"""Reads stroked paths: lines, flights of steps and the outlines of histograms."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from msgspec.structs import replace

from extractors.charts.looks import Look, symbol_of
from extractors.charts.marks.bridges import bridge
from extractors.charts.marks.chains import JOINED, chains, overlaps, touch
from extractors.charts.marks.guides import OVERHANG, is_data, without_guides
from extractors.charts.marks.histograms import outlined_histogram
from extractors.charts.marks.markers import MAX_MARKER, MarkerIndex, Markers
from extractors.charts.marks.patches import baselines
from extractors.charts.marks.steps import LEVEL, is_flight, level_starts
from extractors.charts.marks.trace import Scene, Trace
from extractors.page import Point, Shape, boxes
from extractors.page.model import WHITE

BACKTRACK = 0.8
"""Points by which a line may run backwards, where a program has merged vertices that were nearly in line."""
MAX_LINES = 1000
"""In one plot. More are a texture."""
MIN_STEPS = 5
"""Vertices of a flight without markers or a legend entry. Fewer are a bracket or a pointer."""


def read_lines(scene: Scene) -> list[Trace]:
    strokes = [s for s in scene.shapes if _is_open(s) and s.stroke and s.stroke.paint.color != WHITE]
    longer = bridge(strokes, scene.shapes)
    found = chains([longer.get(stroke, stroke) for stroke in strokes])
    candidates = [pieces for pieces in found if _could_be_line(pieces, scene)]
    if not candidates or sum(len(pieces[0].points) > 2 for pieces in candidates) > MAX_LINES:
        return []
    index, drawn = MarkerIndex(scene.shapes), {new: old for old, new in longer.items()}
    traces = [trace for pieces in candidates if (trace := _trace(pieces, scene, index))]
    traces = [replace(t, shapes=tuple(drawn.get(shape, shape) for shape in t.shapes)) for t in traces]
    return without_guides([_with_cuts(trace, scene) for trace in _rejoined(traces)], scene)


def _with_cuts(trace: Trace, scene: Scene) -> Trace:
    """A program that sets no clip ends a line where it leaves the plot, at a point that is no datum."""
    ends = {end for index in trace.breaks for end in (index, index + 1)} if not trace.markers else set()
    cut = [i for i in sorted(ends) if min(abs(trace.spots[i][1] - y) for y in scene.frame[1::2]) <= JOINED]
    return replace(trace, cut=tuple(cut)) if cut and trace.mark == "line" else trace


def _is_open(shape: Shape) -> bool:
    return not shape.fill and not shape.closed


def _rejoined(traces: Sequence[Trace]) -> list[Trace]:
    """Stretches of one look that follow each other are one line with gaps."""
    whole: list[Trace] = []
    for trace in traces:
        last = whole[-1] if whole else None
        if (
            last
            and (last.look, last.mark, last.winding, trace.winding) == (trace.look, trace.mark, False, False)
            and last.spots[-1][0] < trace.spots[0][0]
        ):
            size = len(last.spots)
            whole[-1] = replace(
                last,
                spots=last.spots + trace.spots,
                shapes=last.shapes + trace.shapes,
                markers=last.markers and trace.markers,
                bars=last.bars + trace.bars,
                breaks=(*last.breaks, size - 1, *(size + index for index in trace.breaks)),
            )
        else:
            whole.append(trace)
    return whole


def _could_be_line(pieces: Sequence[Shape], scene: Scene) -> bool:
    seen = boxes.intersection(boxes.union(piece.box for piece in pieces), pieces[0].clip)
    return boxes.extent(seen, 0) > MAX_MARKER / 2 and boxes.contains(scene.frame, seen, OVERHANG)


def _rightward(points: Sequence[Point]) -> list[Point] | None:
    """None if the path turns back."""
    points = points[::-1] if points[0][0] > points[-1][0] else points
    xs = [x for x, _ in points]
    if any(x < farthest - BACKTRACK for x, farthest in zip(xs, accumulate(xs, max), strict=True)):
        return None
    return sorted(points, key=lambda point: point[0])


def _trace(pieces: Sequence[Shape], scene: Scene, index: MarkerIndex) -> Trace | None:
    lapped = {b for a, b in pairwise(pieces) if overlaps(a, b)}
    drawn = [point for piece in pieces for point in piece.points[piece in lapped :]]
    drawn = drawn[:1] + [b for a, b in pairwise(drawn) if a != b]
    rightward = _rightward(drawn)
    points, line, frame = rightward or drawn, pieces[0], scene.frame
    inner = {i for i, point in enumerate(points) if boxes.holds(frame, point, -JOINED * 2)}
    flight = rightward is not None and is_flight(points)
    markers = index.on(line, points, len(inner) // 2 if flight else len(inner))
    look = Look(line=line.stroke, symbol=symbol_of(markers.sample) if markers.sample else None)
    curved = any(piece.curved for piece in pieces)
    marked = bool(markers.vertices) and (curved or inner <= markers.vertices)
    if not is_data(points, look, markers, curved, scene):
        return None
    shapes = (*pieces, *markers.shapes)
    if rightward is None:
        # Contours and the outlines of regions wind too, but have neither markers nor a legend entry.
        plain = len(pieces) == 1 and len(points) > 3 and (marked or scene.names(look))
        spots = _marked(points, markers, scene) if marked else points
        return Trace("line", look, tuple(spots), shapes, markers=marked, winding=True) if plain else None
    if flight and not marked:
        return _flight(points, look, shapes, scene)
    if marked:
        points = sorted([*_marked(points, markers, scene), *markers.between], key=lambda point: point[0])
    gaps = [
        b.points[0][0] for a, b in pairwise(pieces) if not (b in lapped or touch(a.points[-1], b.points[0]))
    ]
    breaks = {sum(x < start for x, _ in points) - 1 for start in gaps} - {-1, len(points) - 1}
    return Trace("line", look, tuple(points), shapes, markers=marked, breaks=tuple(sorted(breaks)))


def _marked(points: Sequence[Point], markers: Markers, scene: Scene) -> list[Point]:
    """What has no marker is where the program cut the line at an edge, or a point on a smoothed curve."""
    return [
        p
        for i, p in enumerate(points)
        if i in markers.vertices or not boxes.holds(scene.frame, p, JOINED * 2)
    ]


def _flight(points: Sequence[Point], look: Look, shapes: tuple[Shape, ...], scene: Scene) -> Trace | None:
    spines = not any(boxes.holds(scene.frame, point, -OVERHANG) for point in points)
    if len(points) < MIN_STEPS and (spines or not scene.names(look)):
        return None
    walled = all(abs(a[0] - b[0]) <= LEVEL for a, b in (points[:2], points[-2:]))
    for base in baselines(scene, 0) if walled and scene.x.scale != "category" else ():
        if base.holds(points[0][1]) and base.holds(points[-1][1]):
            return outlined_histogram(points, base, look, shapes)
    return Trace("step", look, tuple(level_starts(points)), shapes)
