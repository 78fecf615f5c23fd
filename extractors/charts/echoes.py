"""Drops the nameless traces that only show another's points once more: as markers, an outline, a ring or a copy."""

from collections.abc import Sequence

import numpy as np
import shapely
from msgspec import Struct
from msgspec.structs import replace

from extractors.charts.looks import CLEARLY_WIDER, color_of, same_color
from extractors.charts.marks.markers import MAX_MARKER, OFF_CENTRE
from extractors.charts.marks.scatter import ON_VERTEX
from extractors.charts.marks.trace import Trace
from extractors.page import Point, boxes

SAME_POINT = 0.3
"""Points between two drawings of one datum."""
MAX_TRACES = 60
"""In a plot with more, they are not compared, since that is done in pairs."""
MOSTLY = 0.9
"""The share of a trace's points that lie on those of others, from which it has none of its own."""


class Sifted(Struct, frozen=True):
    kept: tuple[Trace, ...]
    sure: bool
    """False if something was dropped that may be a series after all."""


def without_echoes(traces: Sequence[Trace], names: Sequence[str | None], *, twinned: bool) -> Sifted:
    """A trace that is surely another's echo leaves that one its shapes and its error bars."""
    kept, sure = dict(enumerate(traces)), True
    drawn = [i for i, trace in kept.items() if trace.mark in ("scatter", "line", "step")]
    if len(traces) < 2 or len(drawn) > MAX_TRACES:
        return Sifted(tuple(traces), sure)
    trees = {i: shapely.STRtree(shapely.points(traces[i].spots)) for i in drawn}
    # A line says more than its markers, and the first drawing more than what is painted over it.
    for index in sorted((i for i in drawn if not names[i]), key=lambda i: (traces[i].mark != "scatter", -i)):
        trace = kept[index]
        others = [i for i in drawn if i != index and i in kept]
        owner = next((i for i in others if _is_band_edge(trace, kept[i])), None)
        if owner is not None:
            kept[owner] = replace(kept[owner], shapes=kept[owner].shapes + kept.pop(index).shapes)
            continue
        owner = next((i for i in kept if _tops_bars(trace, kept[i], trees[index])), None)
        if owner is not None:
            kept[owner] = _joined(kept[owner], kept.pop(index))
            continue
        # On two value axes, lines that coincide may stand for different values.
        others = [i for i in others if not (twinned and trace.mark == kept[i].mark != "scatter")]
        hits = {i: _hits(trace, kept[i], trees[index], trees[i]) for i in others if _may_echo(trace, kept[i])}
        whole = [i for i, found in hits.items() if len(found) == len(trace.spots) == len(kept[i].spots)]
        if whole:
            owner = max(whole, key=lambda i: _same_ink(trace, kept[i]))
            sure &= (
                _same_ink(trace, kept[owner])
                if trace.mark == kept[owner].mark
                else _is_exact(trace, trees[owner])
            )
            kept[owner] = _joined(kept[owner], kept.pop(index))
        elif trace.mark == "scatter" and _lies_on(trace, [(kept[i], found) for i, found in hits.items()]):
            del kept[index]
            sure = False
    return Sifted(tuple(kept.values()), sure)


def _tops_bars(trace: Trace, other: Trace, own: shapely.STRtree) -> bool:
    """Error bars may have a marker in their middle, at the end of each bar."""
    if trace.mark != "scatter" or other.mark != "bar" or not 1 < len(trace.spots) == len(other.spots):
        return False
    hits = own.query_nearest(shapely.points(other.spots), SAME_POINT, all_matches=False)
    return len(set(hits[1].tolist())) == len(trace.spots)


def _may_echo(trace: Trace, other: Trace) -> bool:
    """Two lines with the same values are two series if a person can see both."""
    if trace.mark == "scatter" or other.mark == "scatter" or _is_buried(trace, other):
        return True
    mine, theirs = trace.look, other.look
    if mine.symbol and theirs.symbol and mine.symbol != theirs.symbol:
        return False
    return _same_ink(trace, other) or not any(look.line and look.line.dash for look in (mine, theirs))


def _is_buried(trace: Trace, other: Trace) -> bool:
    """A line that a much wider one paints over finds that one's markers on its own vertices."""
    under, over = trace.look.line, other.look.line
    return (
        under is not None
        and over is not None
        and over.width >= CLEARLY_WIDER * under.width
        and not over.dash
        and over.paint.alpha == 1
        and all(shape.order > other.shapes[0].order for shape in trace.shapes[1:] if shape.closed)
        and trace.shapes[0].order < other.shapes[0].order
    )


def _is_exact(trace: Trace, others: shapely.STRtree) -> bool:
    """A line that only passes near some markers may be a fit to them."""
    if trace.mark == "scatter":
        return True
    hits = others.query_nearest(shapely.points(trace.spots), ON_VERTEX, all_matches=False)
    return len(hits[0]) == len(trace.spots)


def _same_ink(trace: Trace, other: Trace) -> bool:
    mine, theirs = color_of(trace.look), color_of(other.look)
    return not mine or not theirs or same_color(mine, theirs)


def _hits(trace: Trace, other: Trace, own: shapely.STRtree, theirs: shapely.STRtree) -> set[int]:
    """Indexes of the trace's points that the other has too."""
    if trace.mark != "scatter" and len(trace.spots) != len(other.spots):
        return set()
    return set(theirs.query_nearest(own.geometries, _reach(trace, other), all_matches=False)[0].tolist())


def _reach(trace: Trace, other: Trace) -> float:
    dots, line = (trace, other) if trace.mark == "scatter" else (other, trace)
    # Markers that only come near the many vertices of a fitted curve are measurements.
    if dots.mark != "scatter" or line.mark == "scatter" or len(line.spots) > 2 * len(dots.spots):
        return SAME_POINT
    marker = dots.shapes[0]
    size = min(boxes.longest_side(marker.box), MAX_MARKER)
    if trace is line and _same_ink(dots, line):
        # Spreadsheets snap markers to whole points, and not the line under them.
        return ON_VERTEX + size / 2
    centred = (marker.curved or marker.rectangular) and not _same_ink(dots, line)
    return max(ON_VERTEX, 0 if centred else OFF_CENTRE * size)


def _lies_on(trace: Trace, hosts: Sequence[tuple[Trace, set[int]]]) -> bool:
    """A smaller scatter is no host, since it may be the one that points some out."""
    found = {
        index
        for host, hits in hosts
        if host.mark != "scatter" or len(host.spots) >= len(trace.spots)
        for index in hits
    }
    return len(found) >= MOSTLY * len(trace.spots)


def _joined(host: Trace, echo: Trace) -> Trace:
    errors = host.errors
    if any(echo.errors) and not any(errors):
        tree = shapely.STRtree(shapely.points(echo.spots))
        order = tree.nearest(shapely.points(host.spots)).tolist()
        across, up = (tuple(spans[i] for i in order) if spans else () for spans in echo.errors)
        errors = across, up
    return replace(
        host,
        shapes=host.shapes + echo.shapes,
        errors=errors,
        band=host.band or (echo.band if host.mark != "scatter" else ()),
        markers=host.mark == "line" and (host.markers or echo.markers or echo.mark == "scatter"),
        lacking=host.lacking or echo.lacking or bool(echo.band and host.mark == "scatter"),
    )


def _is_band_edge(trace: Trace, other: Trace) -> bool:
    if trace.mark != "line" or trace.markers or trace.band or not other.band:
        return False
    xs, *edges = np.array(other.band).T
    return any(_runs_along(trace.spots, xs, edge) for edge in edges)


def _runs_along(spots: Sequence[Point], xs: Sequence[float], heights: Sequence[float]) -> bool:
    places, ys = np.array(spots).T
    return bool((np.abs(np.interp(places, xs, heights) - ys) <= SAME_POINT).all())
