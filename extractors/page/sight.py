"""Which glyphs a person cannot see: those that leave no ink, are clipped away, or are painted over."""

from collections import Counter
from collections.abc import Sequence
from math import cos, radians, sin

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from extractors.page import boxes
from extractors.page.model import UNKNOWN, Glyph, Picture, Raster, Shape
from extractors.page.raster import FAINT, any_within
from extractors.page.runs import lines_of
from storage.records.geometry import Box

GLYPH_REACH = 0.3
"""Ems from the middle of a letter, within which it has ink."""
WIDE_SPACE, SPACE_REACH = 0.45, 0.08
"""Ems. A space this wide has no ink of its neighbours within this reach of its middle."""
MAX_SCREENS = 500
"""Only so many of the largest are tried."""


class Screen(Struct, frozen=True):
    """An opaque rectangle."""

    order: int
    box: Box


def find_screens(shapes: Sequence[Shape], pictures: Sequence[Picture]) -> list[Screen]:
    """A path of several parts may have holes, so only lone rectangles count."""
    parts = Counter(shape.order for shape in shapes)
    screens = [Screen(picture.order, picture.box) for picture in pictures if picture.opaque]
    screens += [
        Screen(shape.order, boxes.intersection(shape.box, shape.clip))
        for shape in shapes
        if shape.rectangular and shape.fill and shape.fill.alpha == 1 and not shape.fill.pattern
        if parts[shape.order] == 1
    ]
    return sorted(screens, key=lambda screen: -boxes.area(screen.box))[:MAX_SCREENS]


def as_seen(glyphs: Sequence[Glyph], raster: Raster, screens: Sequence[Screen]) -> list[Glyph]:
    """Without the text that is out of sight. What is left of a label that is partly gone must not mislead."""
    letters = [glyph for glyph in glyphs if glyph.char.isalnum()]
    if not letters:
        return list(glyphs)
    middles = np.nan_to_num(np.array([_middle(glyph) for glyph in letters]))
    reach = np.array([GLYPH_REACH * glyph.size for glyph in letters])
    inked = any_within(raster.contrast >= FAINT, middles * raster.scale, reach * raster.scale[0])
    # Another text may have put the ink there.
    inked &= _within(middles, np.array([glyph.clip for glyph in letters]), 0)
    orders = np.array([glyph.order for glyph in letters])
    for screen in screens:
        if screen.order > orders.min():
            inked &= ~((orders < screen.order) & _within(middles, np.array(screen.box), reach / 2))
    gone = {id(glyph) for glyph, seen in zip(letters, inked.tolist(), strict=True) if not seen}
    gone |= _false_spaces(glyphs, raster)
    shown = {glyph.block for glyph in letters if id(glyph) not in gone}
    blank = {glyph.block for glyph in letters} - shown
    rest = [glyph for glyph in glyphs if glyph.block not in blank]
    hidden = _hidden_lines(rest, gone)
    return [replace(g, char=UNKNOWN) if id(g) in gone else g for g in rest if id(g) not in hidden]


def _hidden_lines(glyphs: Sequence[Glyph], gone: set[int]) -> set[int]:
    """One text object may hold many labels. These are the glyphs of those that show no letter."""
    blocks: dict[int, list[Glyph]] = {glyph.block: [] for glyph in glyphs if id(glyph) in gone}
    for glyph in glyphs:
        blocks.get(glyph.block, []).append(glyph)
    return {
        id(glyph)
        for block in blocks.values()
        for line in lines_of(block)
        if {id(glyph) in gone for glyph in line if glyph.char.isalnum()} == {True}
        for glyph in line
    }


def _false_spaces(glyphs: Sequence[Glyph], raster: Raster) -> set[int]:
    """Some fonts call each symbol that they cannot name a space. It has another code, and ink wherever it stands."""
    spaces = [
        glyph
        for glyph in glyphs
        if glyph.char == " "
        and glyph.id
        and glyph.id[1] != ord(" ")
        and glyph.advance >= WIDE_SPACE * glyph.size
    ]
    if not spaces:
        return set()
    middles = np.nan_to_num(np.array([_middle(glyph) for glyph in spaces])) * raster.scale
    reach = np.array([SPACE_REACH * glyph.size * raster.scale[0] for glyph in spaces])
    inked = any_within(raster.contrast >= FAINT, middles, reach).tolist()
    true = {glyph.id for glyph, seen in zip(spaces, inked, strict=True) if not seen}
    return {id(glyph) for glyph in spaces if glyph.id not in true}


def _within(
    places: NDArray[np.float64], box: NDArray[np.float64], margin: NDArray[np.float64] | float
) -> NDArray[np.bool_]:
    depth = np.minimum(places - box[..., :2], box[..., 2:] - places).min(axis=1)
    return np.asarray(depth >= margin)


def _middle(glyph: Glyph) -> tuple[float, float]:
    (x, y), turn, along, up = glyph.origin, radians(glyph.angle), glyph.advance / 2, GLYPH_REACH * glyph.size
    return x + along * cos(turn) - up * sin(turn), y - along * sin(turn) - up * cos(turn)
