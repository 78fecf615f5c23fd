"""Shapes that are really glyphs, and glyphs that are really shapes."""

from collections.abc import Sequence

from extractors.page import boxes
from extractors.page.model import Glyph, Paint, Picture, Shape
from storage.records.geometry import Box

MINUS_WIDTH = (0.25, 0.9)
MINUS_THICKNESS = 0.14
MINUS_HEIGHT = (0.15, 0.45)
MINUS_GAP = 0.4
"""All in ems of the digit that follows: what separates a drawn minus sign from a tick mark or a swatch."""
DISC_CENTRE = (0.396, 0.347)
DISC_RADIUS = 0.36
"""Ems: the place of the disc in Zapf Dingbats."""


def drawn_minuses(shapes: Sequence[Shape], glyphs: Sequence[Glyph]) -> dict[Shape, Glyph]:
    """Some converters keep digits as text but outline the minus. Missing it would flip an axis."""
    digits = [glyph for glyph in glyphs if glyph.char in "0123456789.]" and glyph.angle in (0, 90)]
    widest = MINUS_WIDTH[1] * max((digit.size for digit in digits), default=0)
    found = {}
    for shape in shapes:
        if not shape.fill or shape.stroke:
            continue
        short, long = sorted((boxes.extent(shape.box, 0), boxes.extent(shape.box, 1)))
        if 3 * short < long <= widest and (
            minus := next(filter(None, (_minus(shape, d) for d in digits)), None)
        ):
            found[shape] = minus
    return found


def _minus(shape: Shape, digit: Glyph) -> Glyph | None:
    (x, y), (left, top, right, bottom), em = digit.origin, shape.box, digit.size
    if digit.angle == 0:
        gap, width, thickness, height = x - right, right - left, bottom - top, y - (top + bottom) / 2
        origin = (left, y)
    else:
        gap, width, thickness, height = top - y, bottom - top, right - left, x - (left + right) / 2
        origin = (x, bottom)
    if (
        -MINUS_THICKNESS <= gap / em <= MINUS_GAP
        and MINUS_WIDTH[0] <= width / em <= MINUS_WIDTH[1]
        and MINUS_HEIGHT[0] <= height / em <= MINUS_HEIGHT[1]
        and thickness / em <= MINUS_THICKNESS
        and shape.fill
        and shape.fill.color == digit.color
    ):
        return Glyph(
            digit.order, "-", origin, digit.angle, em, width + gap, digit.color, digit.clip, digit.block
        )
    return None


def stencil(picture: Picture, page: Box) -> Shape:
    """Ghostscript turns a small glyph, such as a decimal point, into a mask. This is its box as a shape."""
    left, top, right, bottom = box = picture.box
    corners = ((left, top), (right, top), (right, bottom), (left, bottom))
    return Shape(
        picture.order, corners, box, page, None, Paint(picture.stencil or ""), True, rectangular=True
    )


def disc(glyph: Glyph) -> Shape:
    """R sets its round markers as text."""
    x, y = glyph.origin[0] + DISC_CENTRE[0] * glyph.size, glyph.origin[1] - DISC_CENTRE[1] * glyph.size
    r = DISC_RADIUS * glyph.size
    points = ((x - r, y), (x, y - r), (x + r, y), (x, y + r))
    return Shape(glyph.order, points, boxes.around(points), glyph.clip, None, Paint(glyph.color), True, True)
