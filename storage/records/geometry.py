"""Places on a page or in an image."""

from typing import Literal

from msgspec import Struct

Box = tuple[float, float, float, float]
"""Left, top, right, bottom, with the origin at the top left and y pointing down."""

PixelBox = tuple[int, int, int, int]


class PageView(Struct, frozen=True):
    """The part of a PDF that a graphic shows, and which way up."""

    page: int = 0
    """Counted from 0."""
    crop: tuple[float, float, float, float] | None = None
    """Replaces the page's crop box: left, bottom, right, top in the PDF's own coordinates."""
    rotation: Literal[0, 90, 180, 270] = 0
    """Clockwise degrees, on top of the page's own rotation."""
