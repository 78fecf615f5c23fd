"""Which points and texts a person cannot see, because they are clipped, cropped or painted over."""

from collections.abc import Sequence
from math import dist

import numpy as np
import shapely
from msgspec import Struct
from numpy.typing import NDArray

from extractors.charts.looks import color_of
from extractors.charts.marks.hatches import HATCH
from extractors.charts.marks.markers import MAX_MARKER, has_color
from extractors.charts.marks.trace import Trace
from extractors.page import Page, Shape, Text, boxes
from storage.records.geometry import Box

OPAQUE = 0.75
"""From this opacity a fill hides what lies under it. The usual box behind a legend has 0.8."""
MIN_COVER = 9.0
"""Points. A smaller fill is a marker, which shows where a point is rather than hiding it."""
EDGE_SLACK = 0.3
"""Points. A point this near the edge of its plot is on it."""
FRAME_SLACK = 0.8
"""The same where nothing clips it. Vega shifts its frame by half a pixel, and not its marks."""
HALF_LETTER = 0.3
"""Ems."""
PEEK = 0.2
"""Points of a line's width that must show from under another line."""
MIN_BURIED_RUN = 3
"""Points in a row. Fewer are a crossing, through which the eye follows the line."""
REPAINTED = 0.8
"""The share of a series' points under a picture that must have its colour, for the picture to show the series."""
REPAINTED_COLOR = 40
"""Levels of 255 by which that colour may be off."""
AROUND = np.array([[(0, 0)], [(2, 2)], [(2, -2)], [(-2, 2)], [(-2, -2)]])
"""Pixels from a point to where its colour is looked for, since a line may cross its middle."""


class Cover(Struct, frozen=True):
    order: int
    box: Box
    shape: Shape | None
    """None for a picture."""


def find_covers(page: Page) -> list[Cover]:
    covers = [Cover(picture.order, picture.box, None) for picture in page.pictures if picture.opaque]
    filled = [
        s for s in page.shapes if s.fill and s.fill.alpha >= OPAQUE and boxes.longest_side(s.box) > MIN_COVER
    ]
    for shape in filled:
        if len(shape.points) > 2 and not _is_hatch(shape) and not _is_ring(shape, filled):
            covers.append(Cover(shape.order, boxes.intersection(shape.box, shape.clip), shape))
    return covers


def _is_hatch(shape: Shape) -> bool:
    return bool(shape.fill and shape.fill.pattern and shape.fill.pattern.startswith(HATCH))


def _is_marker(shape: Shape | None, trace: Trace) -> bool:
    """One in the series' own colour shows its point, although it was not given to the series."""
    line = trace.look.line
    return bool(shape and line and boxes.longest_side(shape.box) <= MAX_MARKER and has_color(shape, line))


def _is_ring(shape: Shape, filled: Sequence[Shape]) -> bool:
    """An outline drawn as a fill is two subpaths, one just inside the other, and hides nothing between."""
    if min(boxes.extent(shape.box, 0), boxes.extent(shape.box, 1)) <= 4 * MIN_COVER:
        return False
    return any(o.order == shape.order and o is not shape and boxes.same(o.box, shape.box, 3) for o in filled)


def _inside(box: Box, points: NDArray[np.float64], slack: float) -> NDArray[np.bool_]:
    xs, ys = points.T
    inside: NDArray[np.bool_] = (xs >= box[0] - slack) & (xs <= box[2] + slack)
    inside &= (ys >= box[1] - slack) & (ys <= box[3] + slack)
    return inside


def _under(cover: Cover, points: NDArray[np.float64]) -> NDArray[np.bool_]:
    under = _inside(cover.box, points, -EDGE_SLACK)
    if cover.shape and not cover.shape.rectangular and under.any():
        under &= shapely.contains_xy(shapely.Polygon(cover.shape.points), points[:, 0], points[:, 1])
    return under


def is_covered(text: Text, covers: Sequence[Cover]) -> bool:
    """Also if only its first or last letter is: what remains would mislead."""
    over = [cover for cover in covers if cover.order > text.order and boxes.meets(cover.box, text.box)]
    if not over:
        return False
    start, end = np.array(text.start), np.array(text.end)
    inset = min(HALF_LETTER * text.size / max(dist(text.start, text.end), text.size / 2), 0.5)
    probes = start + np.outer((inset, 0.5, 1 - inset), end - start)
    return any(_under(cover, probes).any() for cover in over)


def hidden_points(
    trace: Trace, frame: Box, covers: Sequence[Cover], traces: Sequence[Trace], page: Page
) -> tuple[int, ...]:
    points = np.array(trace.spots)
    # Some programs clip each bar to itself.
    clip = boxes.union({shape.clip for shape in trace.shapes})
    hidden = ~(_inside(frame, points, FRAME_SLACK) & _inside(clip, points, EDGE_SLACK))
    own, reach = set(trace.shapes), boxes.around(trace.spots)
    order = max(shape.order for shape in trace.shapes)
    pictured = np.zeros_like(hidden)
    for cover in covers:
        later = cover.order > order and cover.shape not in own
        if later and boxes.meets(cover.box, reach) and not _is_marker(cover.shape, trace):
            mask = hidden if cover.shape else pictured
            mask |= _under(cover, points)
    if pictured.any() and not _is_repainted(color_of(trace.look), points[pictured & ~hidden], page):
        hidden |= pictured
    if _is_graph(trace):
        for other in traces:
            if _is_graph(other) and other.shapes[0].order > trace.shapes[0].order:
                hidden |= _buried(trace, points, other)
    return tuple(np.flatnonzero(hidden).tolist())


def _is_repainted(color: str | None, points: NDArray[np.float64], page: Page) -> bool:
    """PostScript has no translucency, so a program flattens it into a picture that shows the data once more."""
    if not color or not page.raster or not len(points):
        return False
    pixels = page.raster.pixels
    size = np.array(pixels.shape[1::-1])
    xs, ys = np.clip(points / page.size * size + AROUND, 0, size - 1).astype(int).T
    apart = np.abs(pixels[ys, xs, :3] - np.array(list(bytes.fromhex(color[1:])))).max(axis=2)
    return bool((apart.min(axis=1) <= REPAINTED_COLOR).mean() >= REPAINTED)


def _is_graph(trace: Trace) -> bool:
    """A line with one height at each place."""
    return trace.mark == "line" and not trace.winding


def _buried(trace: Trace, points: NDArray[np.float64], other: Trace) -> NDArray[np.bool_]:
    """The points where a later line runs along on top of this one."""
    under, over = trace.look.line, other.look.line
    none = np.zeros(len(points), dtype=bool)
    if not under or not over or over.dash or over.paint.alpha < OPAQUE or len(points) < MIN_BURIED_RUN:
        return none
    if trace.markers and trace.look.symbol and not other.markers:
        return none
    xs, ys = np.array(other.spots).T
    apart = np.abs(np.interp(points[:, 0], xs, ys, left=np.inf, right=np.inf) - points[:, 1])
    covered = apart + under.width / 2 <= over.width / 2 + PEEK
    window = np.ones(MIN_BURIED_RUN)
    return np.convolve(np.convolve(covered, window, "valid") == MIN_BURIED_RUN, window) > 0
