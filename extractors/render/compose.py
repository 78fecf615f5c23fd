"""Paints laid-out graphics and text onto one sheet."""

import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from extractors.render import boxes, text
from extractors.render.layout import Part
from extractors.render.pixels import LONG_SIDE, MARGIN, cut, resized, turned
from extractors.render.records import Pixels, Tile
from storage.records.geometry import Box, PixelBox

MAX_SHEET_PIXELS = 10_000_000
MAX_SHEET_SIDE = 8000
"""Pixels. Enough to keep a column of graphics legible that runs over several pages."""
VECTOR_SCALE = 4
"""Pixels a printed point (288 dpi): the least for a figure with a vector graphic, whose text may be paths."""
RASTER_SCALE = 5
"""Pixels a printed point (360 dpi): a raster's finer detail would not show on paper either."""
LEGIBLE_FONT = 20
"""Pixels. The least font size of subcaptions and labels."""
WIDEST_GAP = 12
"""Points. An empty band across the whole figure is narrowed to this."""


class Sheet(Struct, frozen=True):
    pixels: Pixels
    places: dict[int, PixelBox]
    """By the graphic's index."""


def compose(parts: Sequence[Part], tiles: Mapping[int, Tile]) -> Sheet:
    parts = _closed_up(parts)
    _, _, width, height = boxes.union(part.box for part in parts)
    margin = MARGIN * max(width, height)
    width, height = width + 2 * margin, height + 2 * margin
    scale = _scale(parts, tiles, width, height)
    shape = max(1, round(height * scale)), max(1, round(width * scale)), 3
    sheet = np.full(shape, 255, np.uint8)
    places = {}
    for part in parts:
        place = _on_pixels(boxes.scaled(boxes.moved(part.box, margin, margin), scale, scale), sheet)
        if isinstance(part.content, int):
            pixels = tiles[part.content].pixels
            places[part.content] = place
        else:
            pixels = turned(text.draw(part.content, scale * part.scale), part.angle)
        cut(sheet, place)[:] = resized(pixels, place[2] - place[0], place[3] - place[1])
    return Sheet(sheet, places)


def _scale(parts: Sequence[Part], tiles: Mapping[int, Tile], width: float, height: float) -> float:
    """Pixels a point: what the most demanding part needs, within the limits of a sheet."""
    needs = []
    for part in parts:
        if not isinstance(part.content, int):
            needs.append(LEGIBLE_FONT / (text.FONT_SIZE * part.scale))
            continue
        tile = tiles[part.content]
        across, down = boxes.size(part.box)
        detail = tile.legible_at * max(tile.pixels.shape[1] / across, tile.pixels.shape[0] / down)
        if tile.vector:
            needs += [detail, VECTOR_SCALE, LONG_SIDE / max(width, height)]
        else:
            needs.append(min(detail, max(RASTER_SCALE, LONG_SIDE / max(width, height))))
    return min(
        max(needs), MAX_SHEET_SIDE / max(width, height), math.sqrt(MAX_SHEET_PIXELS / (width * height))
    )


def _on_pixels(box: Box, sheet: Pixels) -> PixelBox:
    """At least one pixel, and inside the sheet."""
    height, width, _ = sheet.shape
    left, top = min(round(box[0]), width - 1), min(round(box[1]), height - 1)
    return left, top, min(max(round(box[2]), left + 1), width), min(max(round(box[3]), top + 1), height)


def _closed_up(parts: Sequence[Part]) -> list[Part]:
    """The parts moved to the origin, without the bands that cut margins and missing graphics leave."""
    left = _shift([(part.box[0], part.box[2]) for part in parts])
    up = _shift([(part.box[1], part.box[3]) for part in parts])
    return [replace(part, box=boxes.moved(part.box, -left(part.box[0]), -up(part.box[1]))) for part in parts]


def _shift(spans: Sequence[tuple[float, float]]) -> Callable[[float], float]:
    """How far back to move the span that starts at a given place."""
    shifts = {}
    shift = reached = min(start for start, _ in spans)
    for start, end in sorted(spans):
        shift += max(0, start - reached - WIDEST_GAP)
        shifts[start] = shift
        reached = max(reached, end)
    return shifts.__getitem__
