"""Gives each point the error bars that pass through it."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from extractors.charts.looks import color_of, same_color
from extractors.charts.marks.struts import ON_POINT, Struts
from extractors.charts.marks.trace import Scene, Trace
from extractors.page import Point, Shape, Stroke, boxes
from storage.records.geometry import Box
from storage.records.reading import Span

MAX_CAP = 60.0
"""Points across."""
EXACT = 0.03
"""Points. Tells a point's own bar from those of close neighbours."""
MIN_SHARE = 0.5
"""Of a series' points, that have an error bar. Fewer are lines that happen to pass through them."""
MAX_PAIRS = 25_000_000
"""Of points and strokes."""


def with_error_bars(traces: Sequence[Trace], scene: Scene) -> list[Trace]:
    inner = [shape for shape in scene.shapes if not _spans(shape.box, scene.frame)]
    struts = Struts(inner, 0), Struts(inner, 1)
    colors = {color for trace in traces if (color := _color(trace))}
    found = []
    for trace in traces:
        for d in (1, 0):
            size = len(trace.spots)
            if trace.mark != "box" and 0 < MIN_SHARE * size <= len(struts[d]) <= MAX_PAIRS / size:
                trace = _with_bars(trace, struts[d], struts[1 - d], colors, scene.frame)
        found.append(trace)
    return found


def _spans(box: Box, frame: Box) -> bool:
    return any(box[d] <= frame[d] + ON_POINT and box[d + 2] >= frame[d + 2] - ON_POINT for d in (0, 1))


def _color(trace: Trace) -> str | None:
    return color_of(trace.look) or trace.look.ink


def _with_bars(trace: Trace, struts: Struts, across: Struts, colors: set[str], frame: Box) -> Trace:
    d = struts.along
    if trace.bars and d == trace.lying:
        return trace
    bars = [_own(spot, near, d) for spot, near in zip(trace.spots, _near(trace, struts, colors), strict=True)]
    spans = [(min(s.box[d] for s in bar), max(s.box[d + 2] for s in bar)) if bar else None for bar in bars]
    drawn = [span for span in spans if span]
    if len(drawn) < MIN_SHARE * len(spans):
        return trace
    caps = [
        cap
        for spot, span in zip(trace.spots, spans, strict=True)
        for end in span or ()
        for cap in across.centred(spot[1 - d], end, end)
        if boxes.longest_side(cap.box) <= MAX_CAP
    ]
    shapes = (*trace.shapes, *(shape for bar in bars for shape in bar), *caps)
    if not caps and _are_stems(drawn):
        return replace(trace, shapes=shapes)
    # A program may cut a bar at the frame, and nobody sees where it ends beyond it.
    shown = tuple(s if s and frame[d] + EXACT < s[0] and s[1] < frame[d + 2] - EXACT else None for s in spans)
    return replace(trace, shapes=shapes, errors=(trace.errors[0], shown) if d else (shown, trace.errors[1]))


def _near(trace: Trace, struts: Struts, colors: set[str]) -> list[list[Shape]]:
    """For each spot, the strokes through it that are drawn like the error bars of this series."""
    d, color = struts.along, _color(trace)
    near = [
        [
            s
            for s in struts.between(p[1 - d], p[1 - d])
            if s.box[d] - ON_POINT <= p[d] <= s.box[d + 2] + ON_POINT
        ]
        for p in trace.spots
    ]
    if color is None:
        return near
    reached: dict[Stroke, set[int]] = defaultdict(set)
    for index, shapes in enumerate(near):
        for shape in shapes:
            if shape.stroke:
                reached[shape.stroke].add(index)
    own = [stroke for stroke in reached if same_color(stroke.paint.color, color)]
    # Black bars may serve every series, also where one of them is black.
    free = [s for s in reached if s.paint.color == "#000000" or s.paint.color not in colors]
    stroke = max(own or free, key=lambda stroke: len(reached[stroke]), default=None)
    return [[shape for shape in shapes if shape.stroke == stroke] for shapes in near]


def _own(spot: Point, near: Sequence[Shape], d: int) -> list[Shape]:
    """One stroke through the spot, or two that meet there. Empty if it is not plain which."""
    near = [s for s in near if abs(s.box[1 - d] - spot[1 - d]) <= EXACT] or near
    halves = [s for s in near if min(abs(s.box[d] - spot[d]), abs(s.box[d + 2] - spot[d])) <= EXACT]
    even = [s for s in near if abs(boxes.centre(s.box)[d] - spot[d]) <= EXACT]
    if len(near) == 2 and not boxes.meets(near[0].box, near[1].box, -ON_POINT):
        overlap = boxes.extent(boxes.intersection(near[0].box, near[1].box), d)
        halves = list(near) if overlap <= ON_POINT else halves
    if len(halves) == 2 and boxes.extent(boxes.intersection(halves[0].box, halves[1].box), d) <= ON_POINT:
        return halves
    return next((list(bar) for bar in (near, even) if len({shape.box for shape in bar}) == 1), [])


def _are_stems(spans: Sequence[Span]) -> bool:
    """Stems all start from one level."""
    return len(spans) > 1 and any(
        all(min(abs(level - end) for end in span) <= EXACT for span in spans) for level in spans[0]
    )
