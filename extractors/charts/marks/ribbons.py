"""Filled shapes that lie between two curves: what areas and bands have in common."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from extractors.charts.marks.markers import MAX_MARKER
from extractors.charts.marks.steps import LEVEL
from extractors.page import Point, Shape, boxes
from extractors.page.model import WHITE

ON_EDGE = 0.25
"""Points by which a line or another ribbon may miss a ribbon's edge."""
MAX_RIBBONS = 200
"""In one plot. More are a map or filled contours."""


class Ribbon(Struct, frozen=True, eq=False):
    layers: tuple[Shape, ...]
    """Its fill, and then its hatch and outline."""
    top: tuple[Point, ...]
    bottom: tuple[Point, ...]
    """Both from left to right."""


def heights(edge: Sequence[Point], xs: Sequence[float]) -> NDArray[np.float64]:
    places, levels = np.array(edge).T
    return np.asarray(np.interp(xs, places, levels), dtype=np.float64)


def coincide(a: Sequence[Point], b: Sequence[Point]) -> bool:
    """Whether two curves that run from left to right are the same."""
    if abs(a[0][0] - b[0][0]) > ON_EDGE or abs(a[-1][0] - b[-1][0]) > ON_EDGE:
        return False
    xs = [(p[0] + q[0]) / 2 for p, q in pairwise(a if len(a) > len(b) else b) if q[0] > p[0]]
    return bool(xs) and bool(np.abs(heights(a, xs) - heights(b, xs)).max() <= ON_EDGE)


def find_ribbons(shapes: Sequence[Shape]) -> list[Ribbon]:
    wide = [
        s for s in shapes if s.box[2] - s.box[0] > MAX_MARKER and (s.fill or s.closed) and not s.rectangular
    ]
    if len(wide) > MAX_RIBBONS:
        return []
    ribbons, taken = [], set()
    for shape in wide:
        if (
            shape.fill
            and shape.fill.color != WHITE
            and shape not in taken
            and (edges := _edges(shape.points))
        ):
            layers = [
                other
                for other in wide
                if 0 < other.order - shape.order <= 2
                and (not other.fill or other.fill.pattern)
                and boxes.same(other.box, shape.box, ON_EDGE)
            ]
            taken.update(layers)
            ribbons.append(Ribbon((shape, *layers), *edges))
    return ribbons


def _edges(points: Sequence[Point]) -> tuple[tuple[Point, ...], tuple[Point, ...]] | None:
    """None if the outline turns more than twice along the horizontal axis."""
    first = points.index(min(points))
    ring = [*points[first:], *points[: first + 1]]
    turn = ring.index(max(ring))
    sides = [ring[: turn + 1], ring[turn:][::-1]]
    if any(b[0] < a[0] - LEVEL for side in sides for a, b in pairwise(side)):
        return None
    one, other = map(_without_walls, sides)
    if len(one) < 2 or len(other) < 2:
        return None
    xs = np.linspace(one[0][0], one[-1][0]).tolist()
    return (one, other) if heights(one, xs).sum() <= heights(other, xs).sum() else (other, one)


def _without_walls(side: Sequence[Point]) -> tuple[Point, ...]:
    moves = [i for i, (a, b) in enumerate(pairwise(side)) if b[0] - a[0] > LEVEL]
    kept = side[moves[0] : moves[-1] + 2] if moves else []
    return (*kept[:1], *(b for a, b in pairwise(kept) if a != b))
