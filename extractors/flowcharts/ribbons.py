"""Lines and arrows that are drawn as one filled outline, turned back into a centre line and its heads."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import dist

import shapely
from msgspec import Struct
from shapely import LineString, Polygon

from extractors.flowcharts.heads import Head
from extractors.flowcharts.plane import distinct, heading, middle, offset, turn
from extractors.page import Point

STRAIGHT = 1.0
"""Degrees. A vertex that turns less is no corner."""
TIP_TURN, BARB_TURN = 35.0, 55.0
"""Degrees that an outline turns at least, at the tip and at the barbs of a head."""
SKEWED = 0.45
"""The shorter side of a head over its longer one. An arrow in a plot's coordinates is stretched with them."""
NECK = 0.85
"""The greatest width of a shaft, in widths of its head."""
TAIL = 1.2
"""The greatest width of a shaft that tapers, in widths of its head."""
CAP_TURN, CAP_LENGTH = 150.0, 1.8
"""At the end of a ribbon the outline turns this many degrees within this many widths."""
SLENDER = 3.0
"""The least length of a ribbon with no head, in widths."""
SWELLING = 1.6
"""How much wider than on average a ribbon is at most, as it is across an elbow."""


class Ribbon(Struct, frozen=True):
    spine: list[Point]
    width: float
    heads: tuple[Head, ...] = ()


def smoothed(points: Sequence[Point], ripple: float) -> list[Point]:
    return [
        (x, y)
        for x, y in shapely.get_coordinates(
            LineString(points).simplify(ripple, preserve_topology=False)
        ).tolist()
    ]


def corners_of(points: Sequence[Point]) -> list[Point]:
    ring = distinct([*points, points[0]])[:-1]
    return [p for i, p in enumerate(ring) if abs(turn(ring[i - 1], p, ring[(i + 1) % len(ring)])) > STRAIGHT]


def _head_at(ring: list[Point], index: int) -> Head | None:
    neck, barb, tip, other_barb, other_neck = (ring[(index + step) % len(ring)] for step in range(-2, 3))
    turns = turn(neck, barb, tip), turn(barb, tip, other_barb), turn(tip, other_barb, other_neck)
    if min(turns) * max(turns) <= 0 or abs(turns[1]) < TIP_TURN or min(map(abs, turns[::2])) < BARB_TURN:
        return None
    head = Head(tip, middle(barb, other_barb), dist(barb, other_barb))
    along, aside = offset(tip, head.direction, middle(neck, other_neck))
    even = SKEWED <= dist(tip, barb) / dist(tip, other_barb) <= 1 / SKEWED
    narrow = dist(neck, other_neck) <= NECK * head.width and abs(aside) <= (1 - NECK) * head.width
    return head if even and narrow and -along <= SWELLING * dist(tip, head.base) else None


def _heads(ring: list[Point]) -> dict[int, Head]:
    return {i: head for i in range(len(ring)) if len(ring) > 5 and (head := _head_at(ring, i))}


def _stretch(ring: list[Point], first: int, last: int) -> list[Point]:
    return [ring[(first + step) % len(ring)] for step in range((last - first) % len(ring) + 1)]


def _between(side: list[Point], other: list[Point], widest: float) -> list[Point] | None:
    """The centre line of two sides that run the same way. None if they part by more than `widest`."""
    if len(side) < 2 or len(other) < 2:
        return None
    across = shapely.shortest_line(shapely.points(side), LineString(other))
    back = shapely.distance(shapely.points(other), LineString(side))
    if max(shapely.length(across).max(), back.max()) > widest:
        return None
    inner = [(x, y) for x, y in shapely.get_coordinates(shapely.centroid(across)).tolist()[1:-1]]
    spine = distinct([middle(side[0], other[0]), *inner, middle(side[-1], other[-1])])
    return spine if len(spine) > 1 else None


def _sides(shaft: list[Point]) -> tuple[list[Point], list[Point]]:
    """Splits an outline that runs from a neck round the tail and back, where it is half way."""
    run = [0, *accumulate(dist(a, b) for a, b in pairwise(shaft))]
    half = run[-1] / 2
    vertex = min(range(len(shaft)), key=lambda i: abs(run[i] - half))
    edge = min(range(len(shaft) - 1), key=lambda i: abs((run[i] + run[i + 1]) / 2 - half))
    if abs(run[vertex] - half) < abs((run[edge] + run[edge + 1]) / 2 - half):
        return shaft[: vertex + 1], shaft[vertex:][::-1]
    return shaft[: edge + 1], shaft[edge + 1 :][::-1]


def arrow(ring: list[Point]) -> Ribbon | None:
    """An outline with one or two heads on a shaft."""
    heads = _heads(ring)
    if not 1 <= len(heads) <= 2:
        return None
    first, last = min(heads), max(heads)
    if first == last:
        side, other = _sides(_stretch(ring, first + 2, first - 2))
    else:
        side, other = _stretch(ring, first + 2, last - 2), _stretch(ring, last + 2, first - 2)[::-1]
    width = dist(side[0], other[0])
    spine = _between(side, other, max(TAIL * heads[first].width, SWELLING * width))
    return Ribbon(spine, width, tuple(heads.values())) if spine else None


def callout(ring: list[Point]) -> tuple[list[Point], list[Ribbon]]:
    """The box that is left, and the straight arrows that grow out of its outline."""
    arrows, cut = [], set()
    for index, head in _heads(ring).items():
        root, neck, other_neck, other_root = (ring[(index + step) % len(ring)] for step in (-3, -2, 2, 3))
        spine = distinct([middle(root, other_root), middle(neck, other_neck)])
        if len(spine) == 2 and dist(root, other_root) <= head.width:
            arrows.append(Ribbon(spine, dist(neck, other_neck), (head,)))
            cut |= {(index + step) % len(ring) for step in range(-2, 3)}
    return [point for index, point in enumerate(ring) if index not in cut], arrows


def line(ring: list[Point], widest: float) -> Ribbon | None:
    """The outline of a stroke, with no head."""
    if len(ring) < 4:
        return None
    outline = Polygon(ring)
    width = 2 * outline.area / outline.length
    if width > widest or outline.length < 2 * (SLENDER + 1) * width:
        return None
    caps = _caps(ring, width)
    if len(caps) != 2:
        return None
    (a, b), (c, d) = caps
    spine = _between(_stretch(ring, b, c), _stretch(ring, d, a)[::-1], SWELLING * width + width / 2)
    return Ribbon(spine, width) if spine else None


def _caps(ring: list[Point], width: float) -> list[tuple[int, int]]:
    count = len(ring)
    turns = [turn(ring[i - 1], ring[i], ring[(i + 1) % count]) for i in range(count)]
    caps: list[tuple[int, int]] = []
    for first in range(count):
        last, length, turned = first, 0.0, turns[first]
        while abs(turned) < CAP_TURN and length <= CAP_LENGTH * width:
            length += dist(ring[last], ring[(last + 1) % count])
            last = (last + 1) % count
            turned += turns[last]
        if length <= CAP_LENGTH * width and all(dist(ring[first], ring[a]) > 2 * width for a, _ in caps):
            caps.append((first, last))
    return caps


def dashes(pieces: Sequence[Sequence[Point]], widest: float) -> Ribbon | None:
    """The outlines of a dashed stroke's dashes, in their order along it."""
    outlines = [Polygon(piece) for piece in pieces]
    width = max(4 * outline.area / (outline.length or 1) for outline in outlines)
    if width > 2 * widest or any(a.distance(b) > 2 * SLENDER * width for a, b in pairwise(outlines)):
        return None
    spine = distinct([(x, y) for x, y in shapely.get_coordinates(shapely.centroid(outlines)).tolist()])
    if len(spine) < len(pieces):
        return None
    for end, inner in ((0, 1), (-1, -2)):
        direction = heading(spine[inner], spine[end])
        reach = max(offset(spine[end], direction, point)[0] for point in pieces[end])
        spine[end] = spine[end][0] + reach * direction[0], spine[end][1] + reach * direction[1]
    return Ribbon(spine, width / 2)
