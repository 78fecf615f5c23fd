"""Pixels to PNG or JPEG bytes."""

import io
import struct

import numpy as np
from PIL import Image
from zlib_ng import zlib_ng

from extractors.render.records import Encoded, Pixels

PNG_LEVEL = 2
"""Deflate effort. Level 1 makes charts a quarter larger, and higher levels cost more time than they save bytes."""
JPEG_QUALITY = 95

_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_EIGHT_BIT_RGB = bytes([8, 2, 0, 0, 0])
_DIFFERENCE_FROM_ROW_ABOVE = 2


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I4s", len(data), kind) + data + struct.pack(">I", zlib_ng.crc32(kind + data))


def _png(pixels: Pixels) -> bytes:
    """Encoding is the top cost of extraction. One fixed filter and zlib-ng take half the time of libpng at its
    fastest, and far less than Pillow, which tries every filter on every row."""
    height, width, _ = pixels.shape
    rows = pixels.reshape(height, -1)
    filtered = np.empty((height, 3 * width + 1), np.uint8)
    filtered[:, 0] = _DIFFERENCE_FROM_ROW_ABOVE
    filtered[0, 1:] = rows[0]
    np.subtract(rows[1:], rows[:-1], out=filtered[1:, 1:])
    header = _chunk(b"IHDR", struct.pack(">II", width, height) + _EIGHT_BIT_RGB)
    return (
        _PNG_SIGNATURE
        + header
        + _chunk(b"IDAT", zlib_ng.compress(filtered.data, PNG_LEVEL))
        + _chunk(b"IEND", b"")
    )


def encode(pixels: Pixels, *, lossy: bool = False) -> Encoded:
    if not lossy:
        return Encoded(_png(pixels), ".png")
    buffer = io.BytesIO()
    Image.fromarray(np.ascontiguousarray(pixels)).save(
        buffer, "JPEG", quality=JPEG_QUALITY, subsampling="4:4:4"
    )
    return Encoded(buffer.getvalue(), ".jpg")
