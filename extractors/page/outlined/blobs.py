"""Finds the small filled shapes that could be glyphs or parts of glyphs."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Literal

import numpy as np
import shapely
from msgspec import Struct
from numpy.typing import NDArray

from extractors.page import boxes
from extractors.page.model import Point, Shape
from extractors.page.paths import Bend, smoothed
from storage.records.geometry import Box

MAX_GLYPH_SHARE = 0.25
"""Of the page's longer side."""
MAX_GLYPH_POINTS = 1200
"""R draws curves as polygons, and takes over 500 corners for an S."""
MAX_OUTLINES = 5000
"""A page with more different small shapes is a map or a mesh, and is not searched for text."""
SOLID = 0.8
"""Of its convex hull. A shape without holes that fills more is a dot, a dash, a marker or an arrowhead."""
THIN = 0.36
"""Width over length, that separates a dash or a sans-serif l from a dot or a marker."""
REGULAR = 0.06
"""How far the spread of a marker's ink may differ by direction. Crosses, stars and rings have none."""
HAIRLINE = 0.1
"""Of a glyph's size. Some programs embolden a glyph with a stroke up to this wide."""

Form = Literal["letter", "bar", "dot"]
Outline = tuple[int, ...]
"""The same for the same glyph at the same size and angle."""


class Blob(Struct, frozen=True, eq=False):
    """A filled contour with its holes."""

    shapes: tuple[Shape, ...]
    points: Sequence[Point]
    """Of the contour. A letter's curves are drawn out, since a chord may cut off half of a small s."""
    box: Box
    color: str
    form: Form
    outline: Outline


def contours(blob_shapes: Sequence[Shape], bends: Mapping[Shape, list[Bend]]) -> list[NDArray[np.float64]]:
    return [np.array(smoothed(shape.points, bends.get(shape, ()))) for shape in blob_shapes]


def find_blobs(shapes: Sequence[Shape], bends: Mapping[Shape, list[Bend]], page_side: float) -> list[Blob]:
    """In paint order."""
    forms: dict[Outline, Form] = {}
    blobs = []
    small = (shape for shape in shapes if _could_be_glyph(shape, MAX_GLYPH_SHARE * page_side))
    for _, path in groupby(small, lambda shape: shape.order):
        for nest in _nests(list(path)):
            outer = nest[0]
            outline = _outline(nest)
            if outline not in forms:
                if len(forms) == MAX_OUTLINES:
                    return []
                forms[outline] = _form(nest, bends)
            form, color = forms[outline], outer.fill.color if outer.fill else ""
            if form == "letter" or len(nest) > 1:
                points = smoothed(outer.points, bends.get(outer, ()))
                blobs.append(Blob(tuple(nest), points, boxes.around(points), color, form, outline))
            else:
                blobs.append(Blob(tuple(nest), outer.points, outer.box, color, form, outline))
    return blobs


def _could_be_glyph(shape: Shape, largest: float) -> bool:
    fill, stroke = shape.fill, shape.stroke
    if not fill or fill.pattern or len(shape.points) > MAX_GLYPH_POINTS:
        return False
    side = boxes.longest_side(shape.box)
    return 0 < side <= largest and (not stroke or (stroke.paint == fill and stroke.width <= HAIRLINE * side))


def _nests(path: list[Shape]) -> list[list[Shape]]:
    """Each outer contour, then its holes. They follow or precede it in the path."""
    nests: list[list[Shape]] = []
    for shape in path:
        if host := next((nest for nest in nests[:-5:-1] if _is_hole(shape, nest[0])), None):
            host.append(shape)
            continue
        holes = [nest for nest in nests[-4:] if _is_hole(nest[0], shape)]
        nests[-4:] = [nest for nest in nests[-4:] if nest not in holes]
        nests.append([shape, *(hole for nest in holes for hole in nest)])
    return nests


def _is_hole(inner: Shape, outer: Shape) -> bool:
    return boxes.contains(outer.box, inner.box, -0.02 * boxes.longest_side(inner.box))


def _outline(nest: list[Shape]) -> Outline:
    (left, top, right, bottom), points = nest[0].box, nest[0].points
    unit = max(right - left, bottom - top) / 12
    probes = (points[len(points) * part // 5] for part in range(5))
    places = (round(at / unit) for x, y in probes for at in (x - left, y - top))
    return round(4 * (right - left)), round(4 * (bottom - top)), *(len(s.points) for s in nest), *places


def _form(nest: list[Shape], bends: Mapping[Shape, list[Bend]]) -> Form:
    outer = nest[0]
    if outer.rectangular and len(nest) == 1:
        short, long = sorted((boxes.extent(outer.box, 0), boxes.extent(outer.box, 1)))
        return "bar" if short < THIN * long else "dot"
    if outer.rectangular or len(outer.points) < 4:
        return "dot"
    (ring,) = contours(nest[:1], bends)
    polygon = shapely.Polygon(ring)
    hull = polygon.convex_hull
    # The spread along the contour, with each piece weighted by its length.
    ends = np.roll(ring, -1, axis=0)
    lengths, middles = np.hypot(*(ends - ring).T), (ring + ends) / 2
    middles -= lengths @ middles / lengths.sum()
    spread = (middles.T * lengths) @ middles + ((ends - ring).T * lengths) @ (ends - ring) / 12
    least, most = np.linalg.eigvalsh(spread)
    if (
        least > (1 - REGULAR) * most
        and abs(1 - boxes.extent(outer.box, 0) / boxes.extent(outer.box, 1)) < REGULAR
    ):
        return "dot"
    if len(nest) > 1 or (polygon.area < SOLID * hull.area and len(outer.points) > 5):
        return "letter"
    return "bar" if least < THIN**2 * 1.5 * most else "dot"
