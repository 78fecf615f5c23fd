"""A figure's image with some of its vector graphics replaced, drawn by the same steps as the first time."""

import io
from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from PIL import Image

from extractors.render.encoding import encode
from extractors.render.pixels import cut, resized, turned
from extractors.render.records import Encoded, Pixels
from extractors.render.vector import draw_view
from storage.records.geometry import PageView, PixelBox

# Of 255: a pixel that differs by more between two drawings of one PDF is more than rounding.
_ROUNDING = 64
# The share of a graphic's pixels that may so differ. A glyph can land one pixel off.
_STRAY = 0.002


class Replacement(Struct, frozen=True):
    box: PixelBox
    view: PageView
    image: bytes
    """The graphic's own image, whose size says how finely it was drawn."""
    old: bytes
    new: bytes
    """Both are PDFs."""


def _drawn(pdf: bytes, one: Replacement) -> Pixels:
    width, height = Image.open(io.BytesIO(one.image)).size
    room = (height, width) if one.view.rotation % 180 else (width, height)
    tile = turned(draw_view(pdf, replace(one.view, rotation=0), room), -one.view.rotation)
    return resized(tile, one.box[2] - one.box[0], one.box[3] - one.box[1])


def repaint(image: bytes, replacements: Sequence[Replacement]) -> Encoded | None:
    """Every pixel that the replacements leave alone keeps its value.

    None if an old PDF does not give what the image shows in its box, as when something else is drawn over it.
    """
    sheet = np.array(Image.open(io.BytesIO(image)).convert("RGB"))
    for one in replacements:
        shown, old, new = cut(sheet, one.box), _drawn(one.old, one), _drawn(one.new, one)
        strays = (np.abs(shown.astype(np.int16) - old) > _ROUNDING).any(axis=2)
        edited = (old != new).any(axis=2)
        if strays.mean() > _STRAY:
            return None
        # A stray pixel of the old text would stay behind as a speck.
        if edited.any():
            shown[:] = np.where((edited | strays)[..., None], new, shown)
    return encode(sheet)
