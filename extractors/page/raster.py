"""The page as PDFium paints it: the evidence of what a person sees, which owes nothing to our interpreter."""

from collections.abc import Sequence
from statistics import median

import cv2
import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray

from extractors.page.model import Glyph, Raster

TEXT_PIXELS = 13.0
"""The size that the page's usual text is rendered at."""
LONGEST_SIDE = (500, 1400)
"""Pixels."""
FAINT = 7
"""Levels of 255. Neighbouring pixels that differ by less look the same."""

cv2.setNumThreads(0)


def render(page: pdfium.PdfPage, glyphs: Sequence[Glyph]) -> Raster:
    size = page.get_size()
    side = max(size) * TEXT_PIXELS / median([glyph.size for glyph in glyphs] or [TEXT_PIXELS])
    scale = min(max(side, LONGEST_SIDE[0]), LONGEST_SIDE[1]) / max(size)
    pixels = (
        page.render(scale=scale, rev_byteorder=True, may_draw_forms=False, draw_annots=False)
        .to_numpy()
        .copy()
    )
    red, green, blue = cv2.split(cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))[:3]
    contrast = np.asarray(np.maximum(np.maximum(red, green), blue), np.uint8)
    # PDFium rounds the size up to whole pixels, and stretches the page to fill them.
    return Raster(pixels, contrast, (pixels.shape[1] / size[0], pixels.shape[0] / size[1]))


def any_within(
    mask: NDArray[np.bool_], places: NDArray[np.float64], reach: NDArray[np.float64] | float
) -> NDArray[np.bool_]:
    """Whether the mask is set in the square around each place. All in pixels."""
    sums, limit, reach = cv2.integral(mask.view(np.uint8)), mask.shape[::-1], np.reshape(reach, (-1, 1))
    left, top = np.clip(places - reach, 0, limit).astype(int).T
    right, bottom = np.clip(places + reach + 1, 0, limit).astype(int).T
    return np.asarray(sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left] > 0)
