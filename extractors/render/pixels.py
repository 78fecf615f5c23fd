"""Cutting, turning and resizing pixels."""

import cv2
import numpy as np
from PIL import Image

from extractors.render.records import Pixels
from storage.records.geometry import PixelBox

LONG_SIDE = 1600
"""Pixels. The least that a vector graphic gets on its long side."""
MAX_SIDE = 4000
"""Pixels. The most that any graphic gets on its long side."""
PAPER_WHITE = 250
"""Of 255. A pixel with a darker channel is ink, and a lighter one is paper or JPEG noise."""
MARGIN = 0.01
"""Of the ink's long side. The white that is left around it."""

# Parallelism comes from worker processes.
cv2.setNumThreads(0)


def size_of(pixels: Pixels) -> tuple[int, int]:
    return pixels.shape[1], pixels.shape[0]


def ink_box(pixels: Pixels) -> PixelBox | None:
    """The bounds of all that is not paper. None for a blank image."""
    rows = np.flatnonzero(pixels.min(axis=(1, 2)) < PAPER_WHITE)
    if not rows.size:
        return None
    top, bottom = int(rows[0]), int(rows[-1]) + 1
    columns = np.flatnonzero(pixels[top:bottom].min(axis=0).min(axis=1) < PAPER_WHITE)
    return int(columns[0]), top, int(columns[-1]) + 1, bottom


def with_margin(ink: PixelBox, pixels: Pixels, *, long_side: int = 0) -> PixelBox:
    """`ink` with its margin, and on its long side enough more to reach `long_side`, inside the image."""
    width, height = ink[2] - ink[0], ink[3] - ink[1]
    margins = 2 * (round(MARGIN * max(width, height)) + 1)
    across, down = (long_side, 0) if width >= height else (0, long_side)
    left, right = _widened(ink[0], ink[2], max(width + margins, across), pixels.shape[1])
    top, bottom = _widened(ink[1], ink[3], max(height + margins, down), pixels.shape[0])
    return left, top, right, bottom


def _widened(start: int, end: int, length: int, limit: int) -> tuple[int, int]:
    length = min(length, limit)
    start = min(max((start + end - length) // 2, 0), limit - length)
    return start, start + length


def cut(pixels: Pixels, box: PixelBox) -> Pixels:
    return pixels[box[1] : box[3], box[0] : box[2]]


def resized(pixels: Pixels, width: int, height: int) -> Pixels:
    """Shrinks by halves first. Interpolation alone would drop thin lines, and true averaging is slow."""
    while pixels.shape[1] >= 2 * width and pixels.shape[0] >= 2 * height:
        pixels = _scaled(pixels, pixels.shape[1] // 2, pixels.shape[0] // 2, cv2.INTER_LINEAR)
    across, down = size_of(pixels)
    if (width, height) == (across, down):
        return pixels
    if across > 2 * width or down > 2 * height:
        return _scaled(pixels, width, height, cv2.INTER_AREA)
    return _scaled(pixels, width, height, cv2.INTER_LINEAR if width < across else cv2.INTER_CUBIC)


def _scaled(pixels: Pixels, width: int, height: int, kernel: int) -> Pixels:
    return np.asarray(cv2.resize(pixels, (width, height), interpolation=kernel), np.uint8)


def rescaled(pixels: Pixels, across: float, down: float) -> Pixels:
    width, height = size_of(pixels)
    return resized(pixels, max(1, round(width * across)), max(1, round(height * down)))


def turned(pixels: Pixels, angle: float) -> Pixels:
    """Turned anticlockwise, on a white sheet just large enough."""
    if angle % 360 == 0:
        return pixels
    return np.asarray(
        Image.fromarray(pixels).rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    )
