"""Finds the slices of pies and donuts. Angles are in degrees, clockwise on the page from three o'clock."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from math import atan2, cos, degrees, dist, radians, sin

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from extractors.page import Point, Shape, boxes

MIN_RADIUS = 12.0
"""Points. A smaller disc is a marker or an icon."""
MAX_POINTS = 1500
SEEDS = 24
"""The largest shapes, which are tried as slices. Thin ones are then found from their circle."""
ON_CIRCLE = 0.006
"""Of the radius: rounding in the file, and the error of Bézier arcs."""
MAX_STEP = 31.0
"""Degrees between two points of an arc. A longer step is the side of a polygon."""
CORNER = 45.0
"""Degrees by which an outline turns where an arc meets a radius, at least."""
MAX_CORNERS = 8
"""A donut's slice has four, and rounding can add some."""
EXPLODED = 0.45
"""Of the radius. The farthest that a slice is pulled out."""
JOINT = 0.6
"""Degrees by which a slice may miss or overlap the next."""


class Wedge(Struct, frozen=True):
    shape: Shape
    centre: Point
    radius: float
    hole: float
    """The inner radius of a donut."""
    start: float
    sweep: float

    def on_bisector(self, radius: float) -> Point:
        turn = radians(self.start + self.sweep / 2)
        return self.centre[0] + radius * cos(turn), self.centre[1] + radius * sin(turn)

    def faces(self, point: Point) -> bool:
        angle = degrees(atan2(point[1] - self.centre[1], point[0] - self.centre[0]))
        return (angle - self.start) % 360 <= self.sweep


def find_discs(shapes: Sequence[Shape]) -> list[list[Wedge]]:
    """The slices of each whole pie, clockwise from the top. Rings around each other are left out."""
    filled = [s for s in shapes if s.fill and not s.rectangular and 3 <= len(s.points) <= MAX_POINTS]
    large = [s for s in filled if len(s.points) > 5 and boxes.longest_side(s.box) >= MIN_RADIUS]
    large.sort(key=lambda shape: -boxes.area(shape.box))
    rings: list[list[Wedge]] = []
    taken: set[Shape] = set()
    for shape in large[:SEEDS]:
        if shape not in taken and (seed := _fitted(shape)):
            rings.append(_ring(seed, filled))
            taken.update(wedge.shape for wedge in rings[-1])
    alone = [a for a in rings if a and not any(b and b is not a and _same_disc(a[0], b[0]) for b in rings)]
    return [ring for ring in map(_on_top, alone) if _is_whole(ring)]


def _same_disc(a: Wedge, b: Wedge) -> bool:
    return dist(a.centre, b.centre) <= EXPLODED * a.radius


def _ring(seed: Wedge, filled: Sequence[Shape]) -> list[Wedge]:
    x, y = seed.centre
    ring: list[Wedge] = []
    for shape in filled:
        if (
            boxes.contains((x, y, x, y), shape.box, (1 + 2 * EXPLODED) * seed.radius)
            and boxes.longest_side(shape.box) >= (seed.radius - seed.hole) / 2
        ):
            tried = (_wedge(shape, centre) for centre in chain([seed.centre], _centres(shape)))
            ring += islice((wedge for wedge in tried if wedge and _same_ring(wedge, seed)), 1)
    return ring


def _same_ring(a: Wedge, b: Wedge) -> bool:
    differences = abs(a.radius - b.radius), abs(a.hole - b.hole)
    return (
        max(differences) <= 3 * ON_CIRCLE * b.radius and dist(a.centre, b.centre) <= 2 * EXPLODED * b.radius
    )


def _on_top(ring: Sequence[Wedge]) -> list[Wedge]:
    """Leaves out shadows, and the fills under hatching."""
    top = [
        a
        for i, a in enumerate(ring)
        if not any(_apart(a.start, b.start) + abs(a.sweep - b.sweep) < JOINT / 3 for b in ring[i + 1 :])
    ]
    return sorted(top, key=lambda wedge: (wedge.start + wedge.sweep / 2 + 90) % 360)


def _apart(a: float, b: float) -> float:
    return abs((a - b + 180) % 360 - 180)


def _is_whole(ring: Sequence[Wedge]) -> bool:
    pairs = zip(ring, [*ring[1:], ring[0]], strict=True)
    joined = all(_apart(a.start + a.sweep, b.start) <= JOINT for a, b in pairs)
    return len(ring) > 1 and joined and abs(sum(wedge.sweep for wedge in ring) - 360) <= 2 * JOINT


def _fitted(shape: Shape) -> Wedge | None:
    return next(filter(None, (_wedge(shape, centre) for centre in _centres(shape))), None)


def _centres(shape: Shape) -> Iterator[Point]:
    """Where the shape's centre would be if it were a slice: the corner between two long sides, or that of an arc."""
    points = np.array(list(dict.fromkeys(shape.points)))
    sides = np.roll(points, -1, axis=0) - points
    headings = np.degrees(np.arctan2(sides[:, 1], sides[:, 0]))
    corners = np.flatnonzero(np.abs((headings - np.roll(headings, 1) + 180) % 360 - 180) > CORNER).tolist()
    if not 2 <= len(corners) <= MAX_CORNERS:
        return
    lengths = np.hypot(*sides.T)
    apex = int(np.minimum(lengths, np.roll(lengths, 1)).argmax())
    yield points[apex, 0], points[apex, 1]
    for start, end in zip(corners, [*corners[1:], corners[0] + len(points)], strict=True):
        arc = points.take(range(start, end + 1), axis=0, mode="wrap")
        if len(arc) > 3 and (centre := _circle(arc, boxes.longest_side(shape.box))):
            yield centre


def _circle(arc: NDArray[np.float64], size: float) -> Point | None:
    offsets = arc - arc[0]
    terms = np.column_stack([2 * offsets, np.ones(len(arc))])
    middle = np.linalg.lstsq(terms, (offsets**2).sum(axis=1))[0][:2]
    radii = np.hypot(*(offsets - middle).T)
    fits = np.ptp(radii) <= ON_CIRCLE * size and radii[0] > MIN_RADIUS / 3
    return (arc[0, 0] + middle[0], arc[0, 1] + middle[1]) if fits else None


def _wedge(shape: Shape, centre: Point) -> Wedge | None:
    """None unless each side of the shape runs along a radius, or along one of two circles around `centre`."""
    offsets = np.array([*shape.points, shape.points[0]]) - centre
    radii, angles = np.hypot(*offsets.T), np.degrees(np.arctan2(offsets[:, 1], offsets[:, 0]))
    radius, hole = float(radii.max()), float(radii.min())
    slack = ON_CIRCLE * radius
    if radius < MIN_RADIUS or radius - hole < 10 * slack:
        return None
    steps = (np.diff(angles) + 180) % 360 - 180
    outer, inner = (near[1:] & near[:-1] for near in (radii >= radius - slack, radii <= hole + slack))
    radial = np.radians(np.abs(steps)) * np.minimum(radii[1:], radii[:-1]) <= 2 * slack
    sweep = float(steps[outer].sum())
    if not sweep or not (radial | ((outer | inner) & (np.abs(steps) <= MAX_STEP))).all():
        return None
    # The arc begins where an outer side follows one that is not.
    moving = np.flatnonzero(np.abs(np.diff(offsets, axis=0)).any(axis=1))
    firsts = moving[outer[moving] & ~np.roll(outer[moving], 1)]
    if len(firsts) != 1:
        return None
    start = float(angles[firsts[0]]) + min(sweep, 0)
    return Wedge(shape, (float(centre[0]), float(centre[1])), radius, hole, start % 360, abs(sweep))
