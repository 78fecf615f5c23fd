"""Makes a line of markers that are joined by dashes which are each painted alone, as Stata paints them."""

from collections.abc import Sequence

import numpy as np
import shapely
from msgspec.structs import replace

from extractors.charts.looks import Look, same_color
from extractors.charts.marks.markers import MAX_MARKER
from extractors.charts.marks.trace import Scene, Trace
from extractors.page import Shape, boxes

ON_COURSE = 0.3
"""Points by which a dash may miss the straight way from one marker to the next."""
MIN_COVER = 0.3
"""The share of that way which the dashes must cover."""
MAX_BEADS = 500
"""Markers. More are so dense that any stroke lies on the way between two."""


def with_loose_dashes(traces: Sequence[Trace], scene: Scene) -> list[Trace]:
    strokes = [s for s in scene.shapes if len(s.points) == 2 and 0 < boxes.longest_side(s.box) <= MAX_MARKER]
    return [
        _strung(t, strokes) if t.mark == "scatter" and 2 < len(t.spots) <= MAX_BEADS else t for t in traces
    ]


def _strung(dots: Trace, strokes: Sequence[Shape]) -> Trace:
    ink = dots.look.ink
    own = [s for s in strokes if ink and s.stroke and same_color(s.stroke.paint.color, ink)]
    if dots.lying or len(own) < len(dots.spots) - 1 or np.diff(dots.spots, axis=0)[:, 0].min() <= ON_COURSE:
        return dots
    way, ends = shapely.LineString(dots.spots), np.array([shape.points for shape in own])
    along = np.asarray(shapely.dwithin(way, shapely.points(ends), ON_COURSE)).all(axis=1)
    dashes = [own[index] for index in np.flatnonzero(along).tolist()]
    # Short error bars also lie near the way, but they run across it.
    covered = sum(
        boxes.extent(dash.box, 0) for dash in dashes if all(boxes.extent(dash.box, d) for d in (0, 1))
    )
    if covered < MIN_COVER * (dots.spots[-1][0] - dots.spots[0][0]):
        return dots
    look = Look(line=dashes[0].stroke, symbol=dots.look.symbol)
    return replace(dots, mark="line", look=look, shapes=(*dashes, *dots.shapes), markers=True, dashed=True)
