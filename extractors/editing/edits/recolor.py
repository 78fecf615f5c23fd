"""Gives each series another's colour, in its marks, its swatch and any text."""

import colorsys
from collections.abc import Iterator, Sequence

from extractors.editing.changes import Changes, padded
from extractors.editing.results import UnfitError
from extractors.editing.sheet import Sheet
from extractors.page import Paint, boxes
from storage.records.reading import Reading
from storage.records.variants import Edit

SAME_HUE = 0.02
"""Of the colour wheel. A tint or a shade keeps its hue this closely."""
GREYISH = 0.05
"""Colours of less saturation have no hue to speak of."""
MITER = 5.0
"""Line widths by which a sharp corner may stand out of its path."""


def plans(edit: Edit, sheets: Sequence[Sheet], readings: Sequence[Reading]) -> Iterator[list[Changes]]:
    own = {series.color for reading in readings for panel in reading.panels for series in panel.series}
    yield [_recolor(sheet, dict(edit.colors), own) for sheet in sheets]


def _recolor(sheet: Sheet, colors: dict[str, str], of_series: set[str | None]) -> Changes:
    page, changes = sheet.page, Changes()
    painted = [(shape.fill, shape.box) for shape in page.shapes if shape.fill]
    painted += [(s.stroke.paint, padded(s.box, MITER * s.stroke.width)) for s in page.shapes if s.stroke]
    painted += [(Paint(g.color), padded(text.box, text.size)) for text in page.texts for g in text.glyphs]
    others = {paint.color for paint, _ in painted} - of_series
    if (
        any(paint.pattern for paint, _ in painted)
        or any(not picture.stencil for picture in page.pictures)
        or any(_same_hue(other, color) for other in others for color in colors)
    ):
        raise UnfitError("related_colors")
    for site, (color, components) in sheet.tracer.colors.items():
        if color in colors:
            changes.colors[site] = _components(colors[color], components)
    for color in colors:
        if places := [box for paint, box in painted if paint.color == color]:
            changes.tinted.append(boxes.union(places))
    return changes


def _components(color: str, count: int) -> tuple[float, ...]:
    """As RGB or CMYK, whichever the instruction takes."""
    parts = tuple(part / 255 for part in bytes.fromhex(color[1:]))
    light = max(parts) or 1
    return parts if count == len(parts) else (*(1 - part / light for part in parts), 1 - max(parts))


def _same_hue(one: str, other: str) -> bool:
    (hue, saturation, _), (to, _, _) = (colorsys.rgb_to_hsv(*_components(c, 3)) for c in (one, other))
    return saturation > GREYISH and min(abs(hue - to), 1 - abs(hue - to)) <= SAME_HUE
