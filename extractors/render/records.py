"""What rendering gives back, and the tile that passes between its steps."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from storage.records.failures import Problem
from storage.records.geometry import Box, PageView, PixelBox

Pixels = NDArray[np.uint8]
"""Rows by columns by red, green and blue."""


class Encoded(Struct, frozen=True):
    data: bytes
    suffix: str
    """`.png` or `.jpg`."""


class RenderedGraphic(Struct, frozen=True):
    image: Encoded
    box: PixelBox
    """Its place in the figure's image."""
    pdf: bytes | None
    view: PageView | None
    """The part of `pdf` that fills `box`, and `image` too."""
    overlaid: bool
    """Whether the paper prints something on it that `image` lacks."""
    phash: str


class RenderedFigure(Struct, frozen=True):
    image: Encoded | None
    graphics: tuple[RenderedGraphic | None, ...]
    """One for each of the figure's graphics. None where it was skipped or failed."""
    problems: tuple[Problem, ...]
    missing_programs: tuple[str, ...]
    """Executables whose absence caused one of the problems."""


class Extent(Struct, frozen=True):
    """A graphic's geometry before any option sizes or turns it, in points from the top left of its file."""

    frame: Box
    """The room that TeX gives it."""
    shown: Box
    """What its pixels cover: less than the frame if margins were cut, more if it spills out."""


class Tile(Struct, frozen=True):
    """One graphic's pixels, with its margins cut."""

    pixels: Pixels
    extent: Extent
    legible_at: float = 1
    """The least scale of `pixels` that keeps its detail: its small text, or every pixel of a raster."""
    vector: bool = False
    pdf: bytes | None = None
    view: PageView | None = None
    overlaid: bool = False
    lossy: bool = False
    """It came from a JPEG, so PNG would only make it larger."""
    original: Encoded | None = None
    """The file itself, while it still shows exactly `pixels`."""
