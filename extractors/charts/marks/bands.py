"""Gives each line the shaded band around it."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from extractors.charts.looks import same_color
from extractors.charts.marks.ribbons import ON_EDGE, Ribbon, coincide, find_ribbons, heights
from extractors.charts.marks.steps import is_flight
from extractors.charts.marks.trace import Scene, Trace
from extractors.page import boxes

SAME_REACH = 1.2
"""Points by which a band and its line may differ at their ends."""
BAND_SHARE = 0.9
"""Of a line's points, that its band must enclose."""


def with_bands(traces: Sequence[Trace], scene: Scene) -> list[Trace]:
    found = list(traces)
    lines = [i for i, t in enumerate(traces) if t.mark in ("line", "step") and t.spots and not t.winding]
    for ribbon in find_ribbons(scene.shapes) if lines else ():
        inside = [i for i in lines if _encloses(ribbon, found[i], scene)]
        own = [i for i in inside if _same_ink(ribbon, found[i])]
        # A band in the colour of a line that it does not enclose is not another line's.
        owners = own if any(_same_ink(ribbon, found[i]) for i in lines) else inside
        if len(owners) == 1 and not found[owners[0]].band:
            found[owners[0]] = _banded(found[owners[0]], ribbon)
    return found


def _same_ink(ribbon: Ribbon, trace: Trace) -> bool:
    fill, line = ribbon.layers[0].fill, trace.look.line
    return bool(fill and line and same_color(fill.color, line.paint.color))


def _encloses(ribbon: Ribbon, trace: Trace, scene: Scene) -> bool:
    band, reach = (boxes.intersection(b, scene.frame) for b in (ribbon.layers[0].box, trace.shapes[0].box))
    line = boxes.intersection(boxes.union([reach, boxes.around(trace.spots)]), scene.frame)
    if not boxes.same_span(band, line, 0, SAME_REACH):
        return False
    xs, ys = zip(*trace.spots, strict=True)
    inside = (heights(ribbon.top, xs) - ON_EDGE <= ys) & (heights(ribbon.bottom, xs) + ON_EDGE >= ys)
    return bool(inside.mean() >= BAND_SHARE)


def _banded(trace: Trace, ribbon: Ribbon) -> Trace:
    explained = replace(trace, shapes=(*trace.shapes, *ribbon.layers))
    for edge, other in ((ribbon.top, ribbon.bottom), (ribbon.bottom, ribbon.top)):
        if coincide(edge, trace.spots):
            # Shading from a line to a level says nothing more. Shading to another curve does.
            return explained if np.ptp([y for _, y in other]) <= ON_EDGE else trace
    if is_flight(ribbon.top):
        return trace
    xs = sorted({round(x, 3) for x, _ in (*ribbon.top, *ribbon.bottom)})
    tops, bottoms = (heights(edge, xs).tolist() for edge in (ribbon.top, ribbon.bottom))
    return replace(explained, band=tuple(zip(xs, tops, bottoms, strict=True)))
