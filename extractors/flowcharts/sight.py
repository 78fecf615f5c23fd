"""Takes from a page what a person does not see as a thing of its own: paper, shadows, and what is painted over."""

from collections import Counter

import numpy as np
from msgspec.structs import replace

from extractors.page import Page, Paint, Shape, boxes
from storage.records.geometry import Box

PALE = 250
"""A colour whose channels all reach this cannot be told from the paper."""
FAINT = 0.05
"""Opacity below which paint is not seen."""
BACKDROP = 0.97
"""The share of the page that a background covers."""
TINY_TEXT = 0.15
"""Ems. Smaller text is a speck."""
BLUR = 2.0
"""Ems that a soft shadow reaches beyond its shape."""
SHADOW_LEAD = 3
"""Painting operations from a shadow to its shape, unless that is opaque and lies within it."""
TILE, MIN_TILES = 0.6, 16
"""The pieces of a flattened shadow are at most this many ems long, and at least this many."""


def is_opaque(shape: Shape) -> bool:
    return shape.fill is not None and shape.fill.alpha == 1 and not shape.fill.pattern


def _is_pale(paint: Paint) -> bool:
    return not paint.pattern and min(bytes.fromhex(paint.color[1:])) >= PALE


def _shows(paint: Paint | None, box: Box, grounds: list[Box]) -> bool:
    if paint is None or paint.alpha < FAINT:
        return False
    return not _is_pale(paint) or any(boxes.contains(ground, box) for ground in grounds)


def without_shadows(page: Page, em: float) -> Page:
    """A soft shadow is a see-through picture under its shape, or very many small ones if it was flattened."""
    clear = [picture for picture in page.pictures if not picture.opaque]
    if not clear:
        return page
    spans, orders = np.array([p.box for p in clear]), np.array([p.order for p in clear])
    tiny = (spans[:, 2:] - spans[:, :2]).max(axis=1) <= TILE * em
    shadows = np.zeros(len(clear), dtype=bool)
    for shape in page.shapes:
        lead, beyond = shape.order - orders, (spans - shape.box) * (-1, -1, 1, 1)
        fitting = (lead > 0) & (np.abs(beyond).max(axis=1) <= BLUR * em)
        around = (beyond.min(axis=1) >= -TILE * em) & is_opaque(shape)
        shadows |= fitting & ((lead <= SHADOW_LEAD) | around)
        tiles = tiny & (lead > 0) & (beyond.max(axis=1) <= TILE * em)
        if is_opaque(shape) and tiles.sum() >= MIN_TILES:
            shadows |= tiles
    gone = {picture for picture, shadow in zip(clear, shadows.tolist(), strict=True) if shadow}
    return replace(page, pictures=tuple(picture for picture in page.pictures if picture not in gone))


def as_seen(page: Page, em: float) -> Page:
    subpaths = Counter(shape.order for shape in page.shapes)
    # A path of several parts may have a hole.
    covers = [
        (shape.order, boxes.intersection(shape.box, shape.clip))
        for shape in page.shapes
        if shape.rectangular and is_opaque(shape) and subpaths[shape.order] == 1
        if boxes.longest_side(shape.box) > em
    ]

    def is_open(order: int, box: Box) -> bool:
        return not any(later > order and boxes.contains(cover, box) for later, cover in covers)

    whole = BACKDROP * page.size[0] * page.size[1]
    grounds: list[Box] = []
    shapes = []
    for shape in page.shapes:
        stroked = shape.stroke is not None and _shows(shape.stroke.paint, shape.box, grounds)
        filled = (
            _shows(shape.fill, shape.box, grounds)
            and boxes.area(boxes.intersection(shape.box, shape.clip)) < whole
        )
        # A fill hides only the inner half of a stroke of its own size.
        rim = shape.stroke.width / 2 if shape.stroke else 0
        left, top, right, bottom = shape.box
        if (stroked or filled) and is_open(shape.order, (left - rim, top - rim, right + rim, bottom + rim)):
            shapes.append(shape)
        if shape.fill and not _is_pale(shape.fill) and boxes.longest_side(shape.box) > em:
            grounds.append(shape.box)
    pictures = [p for p in page.pictures if boxes.area(p.box) < whole]
    texts = [text for text in page.texts if text.size >= TINY_TEXT * em and is_open(text.order, text.box)]
    return replace(page, shapes=tuple(shapes), pictures=tuple(pictures), texts=tuple(texts))
