"""Gives each point the error bars that pass through it."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from math import dist

from msgspec import Struct
from msgspec.structs import replace

from extractors.charts.looks import color_of, same_color
from extractors.charts.marks.struts import ON_POINT, Struts
from extractors.charts.marks.trace import Scene, Trace
from extractors.page import Point, Shape, boxes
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


class _Claim(Struct, frozen=True):
    """One stroke through a spot, or two that meet there."""

    strokes: tuple[Shape, ...]
    merit: tuple[bool, bool, bool]
    """Whether the spot is its middle or its joint, whether it has the series' colour, and whether the spot shows."""


def with_error_bars(traces: Sequence[Trace], scene: Scene) -> list[Trace]:
    inner = [s for s in scene.shapes if not _spans(s.box, scene.frame) and not _is_axis_line(s.box, scene)]
    struts, found = (Struts(inner, 0), Struts(inner, 1)), list(traces)
    for d in (1, 0):
        claims = _settled([_claims(trace, struts[d]) for trace in found])
        found = [_with_bars(*pair, struts[1 - d], scene.frame) for pair in zip(found, claims, strict=True)]
    return found


def _spans(box: Box, frame: Box) -> bool:
    return any(box[d] <= frame[d] + ON_POINT and box[d + 2] >= frame[d + 2] - ON_POINT for d in (0, 1))


def _is_axis_line(box: Box, scene: Scene) -> bool:
    """R draws an axis along the frame, from its first tick to its last."""
    return any(
        all(abs(side - edge) <= ON_POINT for side in box[1 - d :: 2])
        and dist(box[d::2], (min(axis.tick_positions), max(axis.tick_positions))) <= ON_POINT
        for d, axis in enumerate((scene.x, scene.y))
        if axis.tick_positions
        for edge in scene.frame[1 - d :: 2]
    )


def _claims(trace: Trace, struts: Struts) -> list[_Claim | None]:
    d, size = struts.along, len(trace.spots)
    if trace.mark == "box" or (trace.bars and d == trace.lying):
        return []
    if not 0 < MIN_SHARE * size <= len(struts) <= MAX_PAIRS / size:
        return []
    color = color_of(trace.look)
    shown = trace.markers or not trace.look.line
    claims: list[_Claim | None] = []
    for spot in trace.spots:
        near = struts.between(spot[1 - d], spot[1 - d])
        near = [s for s in near if s.box[d] - ON_POINT <= spot[d] <= s.box[d + 2] + ON_POINT]
        own = [s for s in near if color and s.stroke and same_color(s.stroke.paint.color, color)]
        strokes, centred = _own(spot, own, d)
        if not strokes:
            strokes, centred = _own(spot, near, d)
        claims.append(_Claim(strokes, (centred, strokes[0] in own, shown)) if strokes else None)
    return claims


def _own(spot: Point, near: Sequence[Shape], d: int) -> tuple[tuple[Shape, ...], bool]:
    """The spot's strokes, none if it is not plain which, and whether they are centred on it."""
    if not near:
        return (), False
    # gnuplot puts a stroke of no length in the middle of its hollow markers.
    near = [shape for shape in near if boxes.extent(shape.box, d)] or near
    even = min(near, key=lambda shape: dist(boxes.centre(shape.box), spot))
    if dist(boxes.centre(even.box), spot) <= EXACT:
        return tuple(shape for shape in near if shape.box == even.box), True
    near = [s for s in near if abs(s.box[1 - d] - spot[1 - d]) <= EXACT] or near
    for slack in (EXACT, ON_POINT):
        before, after = ([s for s in near if abs(s.box[end] - spot[d]) <= slack] for end in (d + 2, d))
        if len(before) == len(after) == 1 and before != after:
            return (*before, *after), True
    close = [s for s in near if abs(boxes.centre(s.box)[d] - spot[d]) <= ON_POINT]
    plain = next((bar for bar in (near, close) if len({shape.box for shape in bar}) == 1), ())
    return tuple(plain), bool(plain) and plain[0] in close


def _settled(claims: Sequence[list[_Claim | None]]) -> list[list[_Claim | None]]:
    """A stroke through several spots is that of the best claim, and nobody's if the best are doubtful."""
    merits: dict[Shape, list[tuple[bool, bool, bool]]] = defaultdict(list)
    for claim in filter(None, chain.from_iterable(claims)):
        merits[claim.strokes[0]].append(claim.merit)

    def wins(claim: _Claim) -> bool:
        rivals = merits[claim.strokes[0]]
        return claim.merit == max(rivals) and (claim.merit[0] or rivals.count(claim.merit) == 1)

    return [[claim if claim and wins(claim) else None for claim in row] for row in claims]


def _with_bars(trace: Trace, claims: Sequence[_Claim | None], across: Struts, frame: Box) -> Trace:
    d = 1 - across.along
    reaches = [boxes.union(shape.box for shape in claim.strokes) if claim else None for claim in claims]
    spans = [(box[d], box[d + 2]) if box else None for box in reaches]
    drawn = [span for span in spans if span]
    if not drawn or len(drawn) < MIN_SHARE * len(spans):
        return trace
    caps = [
        cap
        for spot, span in zip(trace.spots, spans, strict=True)
        for end in span or ()
        for cap in across.centred(spot[1 - d], end, end)
        if boxes.longest_side(cap.box) <= MAX_CAP
    ]
    shapes = (*trace.shapes, *(shape for claim in claims if claim for shape in claim.strokes), *caps)
    # The pieces of a dense line pass for caps, but an error bar goes on past its point.
    hanging = all(
        min(abs(spot[d] - end) for end in span) <= ON_POINT
        for spot, span in zip(trace.spots, spans, strict=True)
        if span
    )
    if ((hanging or not caps) and _are_stems(drawn)) or all(high - low <= EXACT for low, high in drawn):
        return replace(trace, shapes=shapes)
    # A program may cut a bar at the frame, and nobody sees where it ends beyond it.
    shown = tuple(s if s and frame[d] + EXACT < s[0] and s[1] < frame[d + 2] - EXACT else None for s in spans)
    errors = (trace.errors[0], shown) if d else (shown, trace.errors[1])
    return replace(trace, shapes=shapes, errors=errors, lacking=trace.lacking or list(shown) != spans)


def _are_stems(spans: Sequence[Span]) -> bool:
    """Stems all start from one level."""
    return len(spans) > 1 and any(
        all(min(abs(level - end) for end in span) <= EXACT for span in spans) for level in spans[0]
    )
