"""Reads areas: ribbons that lie on the baseline or on each other."""

from collections.abc import Sequence
from itertools import combinations

from msgspec.structs import replace

from extractors.charts.looks import patch_look
from extractors.charts.marks.histograms import outlined_histogram
from extractors.charts.marks.markers import MAX_MARKER, MarkerIndex
from extractors.charts.marks.patches import Baseline, baselines
from extractors.charts.marks.ribbons import ON_EDGE, Ribbon, coincide, find_ribbons, heights
from extractors.charts.marks.steps import is_flight
from extractors.charts.marks.trace import Scene, Trace, withheld
from extractors.page import Point, Shape, boxes

MIN_SPAN = 0.15
"""The share of the plot's width that an area must cross."""


def read_areas(scene: Scene) -> list[Trace]:
    bases = baselines(scene, 0)
    ribbons = [r for r in find_ribbons(scene.shapes) if _is_wide(r, scene)]
    if not bases or not ribbons or _are_contours(ribbons, scene):
        return []
    piles = [
        _pile(ribbon, edge, base, ribbons) for ribbon in ribbons for edge, base in _footing(ribbon, bases)
    ]
    piles = [pile for pile in piles if pile]
    strokes = [s for s in scene.shapes if s.stroke and not s.fill and not s.closed and len(s.points) > 2]
    traces = []
    for pile in piles:
        edged = [replace(t, shapes=(*t.shapes, *_edging(t, strokes))) for t in pile]
        if len(pile) > 1 or edged == pile or not _is_shaded_line(edged[0], strokes, scene):
            traces += edged
    drawn = [trace.shapes[0] for trace in traces]
    if len(set(drawn)) < len(drawn) or any(_encloses(a, b) for a, b in combinations(traces, 2)):
        return [withheld("area", tuple(shape for trace in traces for shape in trace.shapes))]
    return traces


def _is_wide(ribbon: Ribbon, scene: Scene) -> bool:
    return boxes.extent(ribbon.layers[0].box, 0) >= MIN_SPAN * boxes.extent(scene.frame, 0)


def _are_contours(ribbons: Sequence[Ribbon], scene: Scene) -> bool:
    """Filled contours and maps have large fills of other forms, or several to a path."""
    known = {layer for ribbon in ribbons for layer in ribbon.layers}
    least = MIN_SPAN * boxes.extent(scene.frame, 1)
    odd = [s for s in scene.shapes if s.fill and not s.rectangular and boxes.extent(s.box, 1) >= least]
    return sum(shape not in known and not shape.curved for shape in odd) > 1


def _footing(ribbon: Ribbon, bases: Sequence[Baseline]) -> list[tuple[tuple[Point, ...], Baseline]]:
    """Its free edge, if the other lies on a baseline."""
    return [
        (edge, base)
        for edge, foot in ((ribbon.top, ribbon.bottom), (ribbon.bottom, ribbon.top))
        for base in bases
        if all(base.holds(y) and abs(y - foot[0][1]) <= ON_EDGE for _, y in foot)
    ][:1]


def _pile(lowest: Ribbon, edge: tuple[Point, ...], base: Baseline, ribbons: Sequence[Ribbon]) -> list[Trace]:
    look = patch_look(lowest.layers)
    rest = [ribbon for ribbon in ribbons if ribbon is not lowest]
    if is_flight(edge):
        alone = not any(coincide(ribbon.bottom, edge) for ribbon in rest)
        histogram = outlined_histogram(edge, base, look, lowest.layers)
        return [histogram] if histogram and alone else []
    pile = [Trace("area", look, edge, lowest.layers)]
    while above := next((ribbon for ribbon in rest if coincide(ribbon.bottom, edge)), None):
        rest.remove(above)
        spots = _with_corners(above.top, edge)
        starts = tuple(heights(edge, [x for x, _ in spots]).tolist())
        edge = above.top
        pile.append(Trace("area", patch_look(above.layers), spots, above.layers, starts=starts))
    return [replace(trace, stacked=len(pile) > 1) for trace in pile]


def _with_corners(top: tuple[Point, ...], under: Sequence[Point]) -> tuple[Point, ...]:
    """Programs drop the vertices at which an edge runs straight on, but the area's height may turn there."""
    places = {round(x, 2) for x, _ in top}
    xs = [x for x, _ in under if round(x, 2) not in places and top[0][0] < x < top[-1][0]]
    more = zip(xs, heights(top, xs).tolist(), strict=True)
    return tuple(sorted([*top, *more], key=lambda point: point[0]))


def _edging(area: Trace, strokes: Sequence[Shape]) -> list[Shape]:
    if area.mark == "area":
        return [s for s in strokes if coincide(sorted(s.points), area.spots)]
    xs, ys = zip(*area.spots, strict=True)
    flights = (s for s in strokes if boxes.same_span(s.box, area.shapes[0].box, 0, ON_EDGE))
    return [s for s in flights if is_flight(s.points) and abs(heights(s.points, xs) - ys).max() <= ON_EDGE]


def _is_shaded_line(area: Trace, strokes: Sequence[Shape], scene: Scene) -> bool:
    """Whether the stroke along it is the series: one of several lines, in the legend, or with markers."""
    if area.mark != "area" or scene.names(area.look):
        return False
    edge = area.shapes[-1]
    return (
        any(
            s not in area.shapes and boxes.extent(s.box, 0) > MAX_MARKER and not is_flight(s.points)
            for s in strokes
        )
        or any(swatch.line for swatch in scene.swatches)
        or bool(MarkerIndex(scene.shapes).on(edge, edge.points, len(edge.points)).vertices)
    )


def _encloses(under: Trace, over: Trace) -> bool:
    """An opaque area that is nowhere higher than the one behind it looks like the foot of a stack."""
    if under.stacked or over.stacked or over.look.fills[0].alpha < 1:
        return False
    xs, ys = zip(*over.spots, strict=True)
    inside = under.spots[0][0] - ON_EDGE <= xs[0] and xs[-1] <= under.spots[-1][0] + ON_EDGE
    return inside and bool((heights(under.spots, xs) - ON_EDGE <= ys).all())
