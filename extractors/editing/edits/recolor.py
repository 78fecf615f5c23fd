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
    # A colour looks the same only in its own components, since CMYK is shown as it would print.
    palette = dict(color for sheet in sheets for color in sheet.tracer.colors.values())
    colors = {old: palette.get(new) or _rgb(new) for old, new in edit.colors}
    yield [_recolor(sheet, colors, own) for sheet in sheets]


def _recolor(sheet: Sheet, colors: dict[str, tuple[float, ...]], of_series: set[str | None]) -> Changes:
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
    for site, (color, _) in sheet.tracer.colors.items():
        if color in colors:
            changes.colors[site] = colors[color]
    for color in colors:
        if places := [box for paint, box in painted if paint.color == color]:
            changes.tinted.append(boxes.union(places))
    return changes


def _rgb(color: str) -> tuple[float, ...]:
    return tuple(part / 255 for part in bytes.fromhex(color[1:]))


def _same_hue(one: str, other: str) -> bool:
    (hue, saturation, _), (to, _, _) = (colorsys.rgb_to_hsv(*_rgb(c)) for c in (one, other))
    return saturation > GREYISH and min(abs(hue - to), 1 - abs(hue - to)) <= SAME_HUE
