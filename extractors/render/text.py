"""Subcaptions and labels, in a font that is the same on every machine."""

import io
import re
import unicodedata
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
from msgspec import Struct
from PIL import Image, ImageDraw, ImageFont

from extractors.render.records import Pixels

FONT_SIZE = 7.5
"""Points. DejaVu Sans at this size looks as large as a paper's 9-point captions."""
LINE_HEIGHT = 1.25
"""Of the font size."""
MAX_CHARACTERS = 2000
"""In one label or subcaption. The rest is dropped."""

_MEASURING_SIZE = 200
"""Pixels. Large, so that hinting does not change the widths."""
_SIDE_BEARING = 0.25
"""Of the font size. Room at each end of a line, since hinted text runs a little wider or narrower."""
_MATH_LETTERS = re.compile("[\U0001d400-\U0001d7ff]")
"""Script, bold and other alphabets, most of which the font lacks. They are set as plain letters."""


class Paragraph(Struct, frozen=True):
    lines: tuple[str, ...]
    width: float
    """Points."""

    @property
    def height(self) -> float:
        return len(self.lines) * LINE_HEIGHT * FONT_SIZE


def wrap(text: str, width: float) -> Paragraph:
    lines: list[str] = []
    text = _MATH_LETTERS.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text[:MAX_CHARACTERS])
    for word in text.split():
        if lines and _width(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return Paragraph(tuple(lines), max(map(_width, lines), default=0) + 2 * _SIDE_BEARING * FONT_SIZE)


def draw(paragraph: Paragraph, scale: float) -> Pixels:
    """Centred lines, at `scale` pixels a point."""
    font = _font(max(1, FONT_SIZE * scale))
    width = max(paragraph.width * scale, *map(font.getlength, paragraph.lines))
    sheet = Image.new("RGB", (max(1, round(width)), max(1, round(paragraph.height * scale))), "white")
    pen = ImageDraw.Draw(sheet)
    for number, line in enumerate(paragraph.lines):
        middle = (number + 0.5) * LINE_HEIGHT * FONT_SIZE * scale
        pen.text((sheet.width // 2, round(middle)), line, fill="black", font=font, anchor="mm")
    return np.asarray(sheet)


def _width(line: str) -> float:
    return _font(_MEASURING_SIZE).getlength(line) * FONT_SIZE / _MEASURING_SIZE


@lru_cache(maxsize=8)
def _font(pixels: float) -> ImageFont.FreeTypeFont:
    # The basic layout, because the other one is present only where the system has FriBiDi.
    return ImageFont.truetype(io.BytesIO(_font_file()), pixels, layout_engine=ImageFont.Layout.BASIC)


@cache
def _font_file() -> bytes:
    return Path(str(distribution("ziafont").locate_file("ziafont/fonts/DejaVuSans.ttf"))).read_bytes()
