"""An image file as a model is shown it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import TYPE_CHECKING

from storage.records.failures import Cause, Refusal

if TYPE_CHECKING:
    from PIL.Image import Image


@contextmanager
def opened(data: bytes) -> Iterator[Image]:
    """Raises `Refusal` for a damaged file, also when that shows only as its pixels are read."""
    from PIL import Image

    try:
        yield Image.open(BytesIO(data))
    except (OSError, ValueError, Image.DecompressionBombError):
        raise Refusal(Cause.BAD_GRAPHIC, "an image for the model cannot be decoded") from None


def on_white(data: bytes) -> Image:
    """Servers differ in what they put behind a transparent picture, and black hides a chart's text."""
    from PIL import Image

    with opened(data) as image:
        return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert(
            "RGB"
        )
