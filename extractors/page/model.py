"""What a page paints. Lengths are points on the page as shown, from its top left.

`order` counts painting operations: what has a higher one lies on top. Shapes, pictures and texts compare
by identity, so that readers can keep sets of the ink that they have explained.
"""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from storage.records.geometry import Box

Point = tuple[float, float]
GlyphId = tuple[int, int]
"""The number of a font on the page, and a code in it."""

UNKNOWN = "\ufffd"
"""Stands for a glyph whose font does not say which character it is."""
WHITE = "#ffffff"


class Paint(Struct, frozen=True, gc=False):
    color: str = "#000000"
    alpha: float = 1.0
    pattern: str | None = None
    """Identifies a hatch, gradient or spot colour. `color` then says little of how it looks."""


class Stroke(Struct, frozen=True, gc=False):
    paint: Paint
    width: float
    dash: tuple[float, ...] = ()


class Shape(Struct, frozen=True, gc=False, eq=False):
    """One subpath, with its curves flattened. The subpaths of one path share their `order`."""

    order: int
    points: tuple[Point, ...]
    box: Box
    clip: Box
    """The bounds of the clipping path, within the page."""
    stroke: Stroke | None
    fill: Paint | None
    closed: bool = False
    curved: bool = False
    rectangular: bool = False
    """An upright rectangle, perhaps of no height or width."""


class Picture(Struct, frozen=True, eq=False):
    """A raster image or a shading."""

    order: int
    box: Box
    """Its visible part."""
    opaque: bool
    stencil: str | None = None
    """The colour of an image that is only a mask."""


class Glyph(Struct, frozen=True, gc=False):
    order: int
    char: str
    origin: Point
    angle: int
    """Degrees counter-clockwise from left-to-right."""
    size: float
    advance: float
    color: str
    clip: Box
    block: int
    """Counts the page's text objects. Most programs put each label in its own."""
    id: GlyphId | None = None


class Text(Struct, frozen=True, eq=False):
    """A run of glyphs on one baseline. Raised and lowered parts are written `10^-3` and `x_i`."""

    order: int
    text: str
    box: Box
    """From the baseline to the height of a digit."""
    angle: int
    size: float
    color: str
    start: Point
    end: Point
    """`start` and `end` are at half the height of a digit."""
    cut: bool = False
    """Whether an end of it is out of sight. Its text then has an `UNKNOWN`."""
    words: tuple[tuple[float, float], ...] = ()
    """Where each word begins and ends, as shares of its length. Only for a run of several plain words."""
    glyphs: tuple[Glyph, ...] = ()
    """Those that it was joined from. Zooming leaves them as they are."""


class Raster(Struct, frozen=True, eq=False):
    pixels: NDArray[np.uint8]
    """Rows of RGB."""
    contrast: NDArray[np.uint8]
    """How much a colour channel varies around each pixel."""
    scale: tuple[float, float]
    """Pixels to the point, across and down."""


class Page(Struct, frozen=True):
    size: tuple[float, float]
    shapes: tuple[Shape, ...]
    pictures: tuple[Picture, ...]
    texts: tuple[Text, ...]
    raster: Raster | None = None
    """How PDFium paints the page as shown. Zooming leaves it as it is."""
