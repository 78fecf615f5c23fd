"""Finds free-standing markers, and the point that each of them marks."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import dist

from msgspec import Struct

from extractors.charts.marks.markers import CENTRED, MAX_MARKER, PLUS_ARMS
from extractors.page import Point, Shape, boxes

MAX_ASPECT = 1.75
"""Of a marker's longer side to its shorter, as in a thin diamond."""
ROUND_ASPECT = 1.12
"""The same for a circle or a square."""
TALL_TRIANGLE = 0.9
"""Of height to base. A triangle that fills a square marks that square's middle, a flatter one its own."""
MAX_CORNERS = 12
"""A polygon with more stands for a circle."""
MAX_DASH = 3.5
"""Points across: a dot of a dotted line."""
SYMMETRIC = 0.13
"""Of a marker's size, by which the mean of its corners may miss the middle of its box, as a star's does."""


class Dot(Struct, frozen=True, eq=False):
    spot: Point
    parts: tuple[Shape, ...]
    """In paint order."""


def is_round(shape: Shape) -> bool:
    return shape.curved or len(shape.points) > MAX_CORNERS + 1


def anchor(shape: Shape) -> Point | None:
    """The point that it marks. None if no marker has this form."""
    left, top, right, bottom = shape.box
    middle = (left + right) / 2, (top + bottom) / 2
    # A tiny circle of two curves is flattened to its diameter.
    if len(shape.points) == 2 or (len(shape.points) == 3 and shape.curved and shape.closed):
        return middle
    short, long = sorted((right - left, bottom - top))
    if not (shape.closed or shape.fill) or not short:
        return None
    if shape.rectangular or is_round(shape):
        even = long <= ROUND_ASPECT * short + CENTRED
        return middle if even and (shape.rectangular or _is_circle(shape, middle, long / 2)) else None
    corners = [p for p in shape.points[1:] if dist(p, shape.points[0]) > long / 20] + [shape.points[0]]
    mean = sum(x for x, _ in corners) / len(corners), sum(y for _, y in corners) / len(corners)
    offsets = sorted((abs(mean[0] - middle[0]), abs(mean[1] - middle[1])))
    if long > MAX_ASPECT * short or offsets[0] > long / 20:
        return None
    if len(corners) == 3:
        return middle if short >= TALL_TRIANGLE * long else mean
    return mean if offsets[1] <= SYMMETRIC * long else None


def _is_circle(shape: Shape, middle: Point, radius: float) -> bool:
    return all(dist(point, middle) >= 0.8 * radius - CENTRED for point in shape.points[1::3])


def find_dots(shapes: Sequence[Shape], largest: float) -> list[Dot]:
    """Only circles may be larger than `MAX_MARKER`, up to `largest`."""
    groups: list[tuple[Point, list[Shape]]] = []
    small = [s for s in shapes if 0 < boxes.longest_side(s.box) <= (largest if is_round(s) else MAX_MARKER)]
    spots = list(map(anchor, small))
    letters = [i for i, shape in enumerate(small) if not spots[i] and _could_be_letter(shape)]
    spelled = {
        j
        for i in letters
        for j in range(i - 2, i + 3)
        if 0 <= j < len(small) and _in_word(small[j], small[i])
    }
    dashed = _dashed_paths(small, spots) | _contour_paths(small)
    for index, (shape, spot) in enumerate(zip(small, spots, strict=True)):
        if not spot or index in spelled or shape.order in dashed:
            continue
        if groups and dist(spot, groups[-1][0]) <= CENTRED and _adds_to(groups[-1][1], shape):
            groups[-1][1].append(shape)
        else:
            groups.append((spot, [shape]))
    return [Dot(spot, tuple(parts)) for spot, parts in groups if _is_whole(parts)]


def _dashed_paths(shapes: Sequence[Shape], spots: Sequence[Point | None]) -> set[int]:
    """The orders of the paths in which a dashed line is drawn as many small fills, some of them square."""
    pieces = [(s, spot) for s, spot in zip(shapes, spots, strict=True) if not s.stroke]
    counts = Counter(shape.order for shape, _ in pieces)
    return {
        shape.order
        for shape, spot in pieces
        if counts[shape.order] > 1
        and (not spot or (not shape.curved and boxes.longest_side(shape.box) <= MAX_DASH))
    }


def _contour_paths(shapes: Sequence[Shape]) -> set[int]:
    """The orders of all round polygons, if one path fills the ring between two, as contours do near a peak."""
    rounds = [s for s in shapes if is_round(s) and not s.curved and not s.stroke]
    ringed = any(
        a.order == b.order and len(a.points) != len(b.points) and boxes.contains(a.box, b.box)
        for a, b in pairwise(rounds)
    )
    return {shape.order for shape in rounds} if ringed else set()


def _could_be_letter(shape: Shape) -> bool:
    return not shape.stroke and len(shape.points) > MAX_CORNERS // 2


def _in_word(shape: Shape, letter: Shape) -> bool:
    """In text that is drawn as outlines, a full stop or an o looks like a marker."""
    return shape.fill == letter.fill and boxes.meets(shape.box, letter.box, boxes.longest_side(letter.box))


def _adds_to(parts: Sequence[Shape], shape: Shape) -> bool:
    """A marker may be painted as fill and outline, or stroke by stroke. A repeat is another point."""
    sizes = boxes.longest_side(parts[0].box), boxes.longest_side(shape.box)
    if shape.order > parts[-1].order + 1 or max(sizes) > MAX_ASPECT * min(sizes):
        return False
    if len(shape.points) == 2:
        return all(len(part.points) > 2 or dist(_run(part), _run(shape)) > CENTRED for part in parts)
    solid = [part for part in parts if len(part.points) > 2]
    return not any((part.stroke and shape.stroke) or (part.fill and shape.fill) for part in solid)


def _run(stroke: Shape) -> Point:
    (ax, ay), (bx, by) = stroke.points
    return bx - ax, by - ay


def _is_whole(parts: Sequence[Shape]) -> bool:
    if any(len(part.points) > 2 for part in parts):
        return True
    lengths = [dist(*part.points) for part in parts]
    return len(parts) > 1 and max(lengths) <= (PLUS_ARMS if len(parts) == 2 else MAX_ASPECT) * min(lengths)
