"""A perceptual hash, by which the same picture is known at another size, format or margin."""

import cv2
import numpy as np

from extractors.render.pixels import resized
from extractors.render.records import Pixels

_SIDE = 64
# 256 bits. The usual 64 cannot tell one framed chart from another.
_FREQUENCIES = 16
# Of 255. Darker than the ringing that JPEG leaves around ink, which would move the bounds.
_INK = 200


def fingerprint(pixels: Pixels) -> str:
    """In hex: whether each of the lowest frequencies in the inked part is above their median."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    left, top, width, height = cv2.boundingRect((grey < _INK).view(np.uint8))
    inked = grey[top : top + height, left : left + width] if width else grey
    # The quick resize goes most of the way, and true averaging evens out its errors.
    middling = resized(np.asarray(inked, np.uint8), 8 * _SIDE, 8 * _SIDE)
    small = cv2.resize(middling, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
    low = cv2.dct(small.astype(np.float32))[:_FREQUENCIES, :_FREQUENCIES]
    return np.packbits(low > np.median(low)).tobytes().hex()
