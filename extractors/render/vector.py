"""A PDF page to a tile, and the view that shows the same part of it."""

import math

import pypdfium2 as pdfium
from msgspec import Struct

from extractors.outline import Picture
from extractors.pdf import open_page
from extractors.render import boxes
from extractors.render.pixels import LONG_SIDE, MAX_SIDE, cut, ink_box, size_of, with_margin
from extractors.render.records import Extent, Pixels, Tile
from storage.records.failures import Cause, Refusal
from storage.records.geometry import Box, PageView

DRAWN_SIDE = 1760
"""Pixels on the long side before cutting, so that usual margins leave `LONG_SIDE` with no second pass."""
LEAST_INK = 1440
"""Pixels on the ink's long side. Less would need margins too wide to reach `LONG_SIDE`."""
LEGIBLE_LETTER = 9
"""Pixels of height at which a letter or digit is still read easily."""
SMALL_LETTERS = 0.15
"""The share of letters that may be smaller than that: mostly subscripts."""
LETTERS_SAMPLED = 120


class _Drawn(Struct, frozen=True):
    pixels: Pixels
    region: Box
    """What the pixels cover, in points from the top left of the upright page."""


def vector_tile(pdf: bytes, picture: Picture) -> Tile:
    with open_page(pdf, PageView(picture.page - 1)) as page:
        width, height = page.get_size()
        visible = boxes.visible_part(picture, width, height)
        letter = _small_letter(page, _in_pdf_space(page, visible))
        legible_scale = LEGIBLE_LETTER / letter if letter else 0
        drawn = _draw_ink(page, visible, legible_scale)
        view = PageView(picture.page - 1, _in_pdf_space(page, drawn.region))
    scale = drawn.pixels.shape[1] / boxes.size(drawn.region)[0]
    extent = Extent(boxes.frame_of(picture, width, height), drawn.region)
    return Tile(drawn.pixels, extent, min(1, legible_scale / scale), vector=True, pdf=pdf, view=view)


def draw_view(pdf: bytes, view: PageView, room: tuple[int, int]) -> Pixels:
    """As large as fits in that many pixels across and down."""
    with open_page(pdf, view) as page:
        width, height = page.get_size()
        scales = room[0] / width, room[1] / height
        # The longer side gives the scale more exactly, unless the room was stretched.
        longer = scales[width < height]
        fits = all(round(side * longer) <= most for side, most in zip((width, height), room, strict=True))
        return _draw(page, (0, 0, width, height), longer if fits else min(scales))


def _draw_ink(page: pdfium.PdfPage, region: Box, legible_scale: float) -> _Drawn:
    """Draws `region` and cuts its margins. Only if they were wide is what remains drawn again, larger."""
    while True:
        side = max(boxes.size(region))
        pixels = _draw(page, region, min(max(DRAWN_SIDE / side, legible_scale), MAX_SIDE / side))
        ink = ink_box(pixels)
        if ink is None:
            raise Refusal(Cause.BAD_GRAPHIC, "the page is blank")
        enough = max(boxes.size(ink)) >= LEAST_INK or side < 1
        kept = with_margin(ink, pixels, long_side=LONG_SIDE if enough else 0)
        region = boxes.part_of(region, kept, *size_of(pixels))
        if enough:
            return _Drawn(cut(pixels, kept), region)


def _draw(page: pdfium.PdfPage, region: Box, scale: float) -> Pixels:
    """Maps `region` exactly onto whole pixels. Annotations are left out, as pdfTeX leaves them out."""
    across, down = boxes.size(region)
    width, height = max(1, round(across * scale)), max(1, round(down * scale))
    bitmap = pdfium.PdfBitmap.new_native(width, height, pdfium.raw.FPDFBitmap_BGR, rev_byteorder=True)
    bitmap.fill_rect((255, 255, 255, 255), 0, 0, width, height)
    x, y = width / across, height / down
    pdfium.raw.FPDF_RenderPageBitmapWithMatrix(
        bitmap,
        page,
        pdfium.raw.FS_MATRIX(x, 0, 0, y, -region[0] * x, -region[1] * y),
        pdfium.raw.FS_RECTF(0, 0, width, height),
        pdfium.raw.FPDF_REVERSE_BYTE_ORDER | pdfium.raw.FPDF_RENDER_LIMITEDIMAGECACHE,
    )
    pixels: Pixels = bitmap.to_numpy()
    return pixels


def _in_pdf_space(page: pdfium.PdfPage, region: Box) -> tuple[float, float, float, float]:
    """Left, bottom, right and top in the file, for a region of the page as it is shown."""
    left, _, _, top = page.get_bbox()
    rotation = page.get_rotation()
    sheet = boxes.turned((0, 0, page.get_width(), page.get_height()), rotation)
    x0, y0, x1, y1 = boxes.moved(boxes.turned(region, rotation), -sheet[0], -sheet[1])
    return left + x0, top - y1, left + x1, top - y0


def _small_letter(page: pdfium.PdfPage, crop: tuple[float, float, float, float]) -> float | None:
    """The size in points of the smaller letters inside `crop`. None if there are none."""
    text = page.get_textpage()
    count = text.count_chars()
    sizes = []
    for index in range(0, count, math.ceil(count / LETTERS_SAMPLED) or 1):
        code = pdfium.raw.FPDFText_GetUnicode(text, index)
        if code < 128 and chr(code).isalnum():
            left, bottom, right, top = text.get_charbox(index)
            if crop[0] <= left < right <= crop[2] and crop[1] <= bottom < top <= crop[3]:
                sizes.append(max(right - left, top - bottom))  # Whichever way the text runs.
    text.close()
    return sorted(sizes)[int(SMALL_LETTERS * len(sizes))] if sizes else None
