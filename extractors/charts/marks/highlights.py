"""Finds markers that only point out some points of the lines, such as the last or the best of each."""

from collections.abc import Sequence

import shapely

from extractors.charts.marks.scatter import ON_VERTEX
from extractors.charts.marks.trace import Scene, Trace

MAX_EACH = 2
"""Highlights for each line. More are measurements that the lines were drawn through."""


def find_highlights(traces: Sequence[Trace], scene: Scene) -> list[Trace]:
    """They have no entry in a legend that names the lines."""
    lines = [trace for trace in traces if trace.mark in ("line", "step") and scene.names(trace.look)]
    few = [
        trace
        for trace in traces
        if trace.mark == "scatter"
        and 0 < len(trace.spots) <= MAX_EACH * len(lines)
        and not scene.names(trace.look)
    ]
    if not few:
        return []
    vertices = shapely.multipoints([spot for line in lines for spot in line.spots])
    return [trace for trace in few if shapely.dwithin(vertices, shapely.points(trace.spots), ON_VERTEX).all()]
