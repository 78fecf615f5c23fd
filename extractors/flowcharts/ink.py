"""Sorts a page's shapes into lines, closed outlines and the small marks that may be arrowheads."""

from collections.abc import Sequence
from itertools import groupby
from math import dist

import shapely
from msgspec import Struct
from shapely import Polygon

from extractors.flowcharts import ribbons
from extractors.flowcharts.heads import EQUAL_SIDES, Head, ways_to_point
from extractors.flowcharts.plane import distinct, dot, heading, offset
from extractors.flowcharts.sight import as_seen, is_opaque
from extractors.page import Page, Point, Shape, Text, boxes
from storage.records.geometry import Box

HEAD_SIZE, HEAD_WIDTHS = 2.6, 7.0
"""An arrowhead is at most this many ems long, or this many widths of its own stroke."""
MAX_CORNERS = 200
"""An outline with more is artwork, and only its hull is kept."""
SOLID = 0.55
"""The share of its hull that artwork must fill for the hull to stand for it."""
LINE_WIDTH = 0.5
"""Ems. A filled ribbon that is wider is a bar or a box, unless it has a head."""
NEARLY_CLOSED = 0.5
"""Points between the ends of a stroke that still makes a box."""
DASH_GAP = 0.6
"""Ems between two strokes of one path that are dashes of one line."""
IN_LINE = 0.9
"""The cosine between two dashes of one line."""
MIN_DASHES = 4
RIPPLE, BULGE = 0.02, 0.05
"""Ems of unevenness that are smoothed from an outline, and from the curved sides of an arrow's head."""


class Line(Struct, frozen=True, eq=False):
    order: int
    points: list[Point]
    width: float


class Outline(Struct, frozen=True, eq=False):
    order: int
    area: Polygon
    stroked: bool = False
    opaque: bool = False
    picture: bool = False


class Mark(Struct, frozen=True, eq=False):
    """It points if it has `heads`. Until a line claims it, it may yet be the line or outline in `otherwise`."""

    order: int
    box: Box
    heads: Sequence[Head]
    otherwise: Sequence[Line | Outline] = ()


class Ink(Struct):
    em: float
    """Points. The usual size of text, which sets the scale of everything else."""
    texts: list[Text]
    lines: list[Line]
    outlines: list[Outline]
    marks: list[Mark]


def sort_ink(page: Page, em: float) -> Ink:
    page = as_seen(page, em)
    pictures = [Outline(picture.order, shapely.box(*picture.box), picture=True) for picture in page.pictures]
    ink = Ink(em, list(page.texts), [], pictures, [])
    for _, path in groupby(page.shapes, lambda shape: shape.order):
        for shape in _without_dashes(list(path), ink):
            _add(shape, ink)
    ink.lines = _joined_dashes(_without_barbs(ink), ink.em)
    return ink


def _without_dashes(path: list[Shape], ink: Ink) -> list[Shape]:
    """Takes out the pieces of a dashed line that was saved as a filled outline."""
    if len(path) < MIN_DASHES or path[0].stroke:
        return path
    pieces = [shape for shape in path if len(shape.points) > 3 and not ways_to_point(shape.points)]
    if len(pieces) < MIN_DASHES or len(path) - len(pieces) > 2:
        return path
    if any(len(shape.points) > 2 * MIN_DASHES and not shape.rectangular for shape in pieces):
        return path
    ribbon = ribbons.dashes([shape.points for shape in pieces], LINE_WIDTH * ink.em)
    if ribbon is None:
        return path
    _add_ribbon(ribbon, path[0], ink)
    return [shape for shape in path if shape not in pieces]


def _outline_of(shape: Shape, width: float, em: float) -> list[Point]:
    points = distinct(shape.points)
    if len(points) > MAX_CORNERS:
        return ribbons.smoothed(points, RIPPLE * em)
    if width and shape.closed and len(points) > 2:
        # An outline that is thinner than its own stroke shows as a line.
        start = max(points, key=lambda point: dist(point, points[0]))
        end = max(points, key=lambda point: dist(point, start))
        if all(abs(offset(start, heading(start, end), point)[1]) <= width / 2 for point in points):
            return [start, end]
    return points


def _add(shape: Shape, ink: Ink) -> None:
    width = shape.stroke.width if shape.stroke else 0
    points = _outline_of(shape, width, ink.em)
    if len(points) < 2:
        return
    closed = shape.closed or shape.fill is not None or dist(points[0], points[-1]) <= NEARLY_CLOSED
    closed = closed and len(points) > 2
    area = _area(points) if closed else None
    near = [text for text in ink.texts if boxes.meets(shape.box, text.box)] if area else []
    worded = area is not None and bool(near) and _holds_text(area, near)
    plain: Line | Outline = Line(shape.order, points, width)
    if area is not None:
        plain = Outline(shape.order, area, shape.stroke is not None, is_opaque(shape))
    simple = 2 < len(points) <= MAX_CORNERS and not shape.rectangular
    small = boxes.longest_side(shape.box) <= max(HEAD_SIZE * ink.em, HEAD_WIDTHS * width)
    if simple and small and not worded and (heads := ways_to_point(points)):
        ink.marks.append(Mark(shape.order, shape.box, heads, [plain]))
    elif simple and closed and _add_arrows(shape, ink):
        return
    elif isinstance(plain, Line):
        ink.lines.append(plain)
    elif ribbon := not worded and _as_line(shape, ink.em):
        _add_ribbon(ribbon, shape, ink)
    else:
        ink.outlines.append(plain)


def _as_line(shape: Shape, em: float) -> ribbons.Ribbon | None:
    if shape.fill is None or len(shape.points) > MAX_CORNERS:
        return None
    if shape.stroke and shape.stroke.paint.color != shape.fill.color:
        return None
    return ribbons.line(ribbons.corners_of(shape.points), LINE_WIDTH * em)


def _holds_text(area: Polygon, texts: Sequence[Text]) -> bool:
    return bool(shapely.contains_xy(area, [boxes.centre(text.box) for text in texts]).any())


def _area(points: Sequence[Point]) -> Polygon | None:
    area = Polygon(points)
    if len(points) > MAX_CORNERS:
        hull = area.convex_hull
        return hull if isinstance(hull, Polygon) and area.area >= SOLID * hull.area else None
    if not area.is_valid:
        parts = [part for part in shapely.get_parts(area.buffer(0)) if not part.is_empty]
        return Polygon(max(parts, key=lambda part: part.area).exterior) if parts else None
    return area


def _add_arrows(shape: Shape, ink: Ink) -> bool:
    for ripple in (RIPPLE, BULGE):
        ring = ribbons.corners_of(ribbons.smoothed(shape.points, ripple * ink.em))
        if ribbon := ribbons.arrow(ring):
            _add_ribbon(ribbon, shape, ink)
            return True
    rest, arrows = ribbons.callout(ring)
    area = _area(rest) if arrows and len(rest) > 3 else None
    if area is None or not _holds_text(area, ink.texts):
        return False
    ink.outlines.append(Outline(shape.order, area, shape.stroke is not None, is_opaque(shape)))
    for ribbon in arrows:
        _add_ribbon(ribbon, shape, ink)
    return True


def _add_ribbon(ribbon: ribbons.Ribbon, shape: Shape, ink: Ink) -> None:
    border = shape.stroke.width if shape.stroke else 0
    ink.lines.append(Line(shape.order, ribbon.spine, ribbon.width + border))
    ink.marks += [
        Mark(shape.order, boxes.around([head.tip, head.base]), [head])
        for head in ribbon.heads
        # A narrower head is lost in the stroke around it.
        if head.width > border
    ]


def _without_barbs(ink: Ink) -> list[Line]:
    """Two short strokes that are painted in turn and meet in a V may be an open head."""
    kept: list[Line] = []
    for line in ink.lines:
        if kept and (mark := _vee(kept[-1], line, ink.em)):
            ink.marks.append(mark)
            kept.pop()
        else:
            kept.append(line)
    return kept


def _vee(a: Line, b: Line, em: float) -> Mark | None:
    if len(a.points) != 2 or len(b.points) != 2 or dist(*a.points) > em:
        return None
    if not EQUAL_SIDES <= dist(*a.points) / dist(*b.points) <= 1 / EQUAL_SIDES:
        return None
    for tip, barb in (a.points, a.points[::-1]):
        for other_tip, other_barb in (b.points, b.points[::-1]):
            if (
                dist(tip, other_tip) <= a.width / 2
                and dot(heading(tip, barb), heading(tip, other_barb)) > -0.5
            ):
                heads = [head for head in ways_to_point([barb, tip, other_barb]) if head.tip == tip]
                return Mark(b.order, boxes.around([barb, tip, other_barb]), heads, [a, b]) if heads else None
    return None


def _joined_dashes(lines: list[Line], em: float) -> list[Line]:
    joined: list[Line] = []
    for line in lines:
        last = joined[-1] if joined else None
        if last and last.order == line.order and _continues(last.points, line.points, em):
            last.points[:] = distinct([*last.points, *line.points])
        else:
            joined.append(line)
    return joined


def _continues(before: list[Point], after: list[Point], em: float) -> bool:
    onward, gap = heading(before[-2], before[-1]), heading(before[-1], after[0])
    return (
        dist(before[-1], after[0]) <= DASH_GAP * em
        and dist(after[0], after[-1]) <= em
        and min(dot(onward, gap), dot(gap, heading(after[0], after[1]))) >= IN_LINE
    )
