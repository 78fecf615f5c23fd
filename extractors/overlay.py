"""Draws a reading over its graphic, for a person to judge at a glance.

Everything is placed from the reported values, through the reported axes, so a wrong value shows as a miss.
"""

import unicodedata
from bisect import bisect_left
from itertools import cycle, groupby

from PIL import Image, ImageDraw, ImageFont

from extractors.charts import to_position
from extractors.flowcharts import draw_graph
from extractors.page import Point
from extractors.pdf import open_page
from extractors.redraw import Drawn, Points, redraw
from storage.records.geometry import Box, PageView
from storage.records.reading import Panel, Position, Reading, Series

LONGEST_SIDE = 1400
"""Pixels."""
FADE = 0.55
"""How far the graphic is faded to white, so that the reading stands out."""
FONT_SIZE = 19
LINE_HEIGHT = 24
MAX_DOTS = 80
"""A line with more points is drawn without a dot on each."""
MAX_VALUES = 24
"""A series with more bars is drawn without their values."""
HIDDEN_COLOR = "#000000"
AXIS_COLOR = "#c00070"
PALETTE = ("#e6002e", "#0050e6", "#008a2e", "#e67300", "#8a00c2", "#008c99", "#7a4a00", "#55606e")


def _named(char: str) -> str:
    return "{" + unicodedata.name(char, "?").split(" LETTER ")[-1].lower() + "}"


class _Canvas:
    def __init__(self, image: Image.Image, scale: float) -> None:
        self.draw = ImageDraw.Draw(image)
        self._scale = scale
        self._font = ImageFont.load_default(FONT_SIZE)

    def pixel(self, point: Point) -> Point:
        """Kept near the image, since a clipped point can lie arbitrarily far off."""
        x, y = (min(max(part * self._scale, -10 * LONGEST_SIDE), 10 * LONGEST_SIDE) for part in point)
        return x, y

    def pixels(self, points: Points) -> list[Point]:
        return [self.pixel((x, y)) for x, y in points.tolist()]

    def cross(self, pixel: Point, reach: float) -> None:
        x, y = pixel
        for slope in (-reach, reach):
            self.draw.line((x - reach, y - slope, x + reach, y + slope), HIDDEN_COLOR, 2)

    def strut(self, ends: list[Point], color: str) -> None:
        """A line with a cap at each end."""
        self.draw.line(ends, color, 2)
        dx, dy = (4, 0) if ends[0][0] == ends[1][0] else (0, 4)
        for x, y in ends:
            self.draw.line((x - dx, y - dy, x + dx, y + dy), color, 2)

    def write(self, pixel: Point, text: str, color: str, anchor: str = "la") -> None:
        # The built-in font has little beyond ASCII, and a name says more than an empty box.
        text = "".join(char if char.isascii() else _named(char) for char in text)
        self.draw.text(pixel, text, color, self._font, anchor, stroke_width=2, stroke_fill="white")


def draw_overlay(pdf: bytes, view: PageView, reading: Reading) -> Image.Image:
    """The graphic with the reading on it, and under it the status, labels and names as read."""
    with open_page(pdf, view) as page:
        scale = LONGEST_SIDE / max(page.get_size())
        graphic = page.render(scale=scale).to_pil().convert("RGB")
    faded = Image.blend(graphic, Image.new("RGB", graphic.size, "white"), FADE)
    canvas = _Canvas(faded, scale)
    notes = [f"{reading.status}: {reading.detail}" if reading.detail else reading.status]
    if reading.graph:
        draw_graph(canvas, reading.graph)
    for number, panel in enumerate(reading.panels, 1):
        _draw_panel(canvas, panel, number)
        axes = (("x", panel.x), ("y", panel.y), ("y2", panel.y2))
        labels = "; ".join(f"{name} ({axis.scale}): {axis.label}" for name, axis in axes if axis)
        notes.append(
            f"{number}. {panel.title or 'No title'}; {labels}{'' if panel.complete else '; incomplete'}"
        )

    image = Image.new("RGB", (LONGEST_SIDE, faded.height + LINE_HEIGHT * len(notes) + 6), "white")
    image.paste(faded)
    footer = _Canvas(image, scale)
    for row, note in enumerate(notes):
        footer.write((4, faded.height + row * LINE_HEIGHT), note, "black")
    return image


def _draw_panel(canvas: _Canvas, panel: Panel, number: int) -> None:
    left, top = canvas.pixel(panel.bbox[:2])
    right, bottom = canvas.pixel(panel.bbox[2:])
    canvas.draw.rectangle((left, top, right, bottom), outline=AXIS_COLOR)
    canvas.write((right - 4, top + 2), str(number), AXIS_COLOR, "ra")
    colors = [color for _, color in zip(panel.series, cycle(PALETTE), strict=False)]
    tips = [
        _draw_series(canvas, one, color, panel.bbox) for one, color in zip(redraw(panel), colors, strict=True)
    ]
    for index, (series, color, seen) in enumerate(zip(panel.series, colors, tips, strict=True)):
        name = " ".join(filter(None, (series.name, "(y2)" if series.axis == "y2" else None)))
        if name and seen and series.mark != "heatmap":
            # Spread along the series, so that the names of lines that run together stay apart.
            canvas.write(seen[(index + 1) * len(seen) // (len(tips) + 1)], name, color, "mb")
    for tick in panel.x.ticks if panel.x.tick_positions else ():
        x = canvas.pixel((to_position(panel.x, tick), 0))[0]
        canvas.draw.line((x, bottom - 6, x, bottom), AXIS_COLOR, 2)
        canvas.write((x, bottom - 7), _spelled(tick), AXIS_COLOR, "mb")
    for axis, x, inward, anchor in ((panel.y, left, 6, "lm"), (panel.y2, right, -6, "rm")):
        for tick in axis.ticks if axis and axis.tick_positions else ():
            y = canvas.pixel((0, to_position(axis or panel.y, tick)))[1]
            canvas.draw.line((x, y, x + inward, y), AXIS_COLOR, 2)
            canvas.write((x + 1.5 * inward, y), _spelled(tick), AXIS_COLOR, anchor)


def _spelled(tick: Position) -> str:
    return tick if isinstance(tick, str) else f"{tick:.12g}"


def _draw_series(canvas: _Canvas, drawn: Drawn, color: str, frame: Box) -> list[Point]:
    """Returns the pixels of its visible points. Hidden ones are drawn as crosses."""
    series, pixels = drawn.series, canvas.pixels(drawn.spots)
    for region in drawn.regions if series.mark != "pie" else ():
        # A bar is drawn from zero, which may be far outside the plot.
        shown = region.clip(frame[:2], frame[2:])
        canvas.draw.polygon(canvas.pixels(shown), outline=color, width=1 if series.band else 2)
    for strut in drawn.struts:
        canvas.strut(canvas.pixels(strut), color)
    for outlier in canvas.pixels(drawn.outliers) if drawn.outliers is not None else ():
        canvas.draw.circle(outlier, 3, outline=color, width=2)
    hidden = set(series.hidden)
    if drawn.line is not None:
        _draw_line(canvas, canvas.pixels(drawn.line), series, color)
    few = len(pixels) <= MAX_DOTS
    for index, (px, py) in enumerate(pixels):
        if index in hidden:
            canvas.cross((px, py), 5 if few else 2)
        elif series.mark in ("pie", "heatmap"):
            position, value = series.points[index]
            label = f"{position}: {value:.4g}%" if series.mark == "pie" else f"{value:.4g}"
            canvas.write((px, py + 6), label, color, "ma")
        elif few or drawn.line is None:
            canvas.draw.circle((px, py), 4 if few else 1.5, color)
        if series.mark in ("bar", "box") and len(pixels) <= MAX_VALUES:
            canvas.write((px, py + 6), f"{series.points[index][1]:.4g}", color, "ma")
    return [pixel for index, pixel in enumerate(pixels) if index not in hidden]


def _draw_line(canvas: _Canvas, pixels: list[Point], series: Series, color: str) -> None:
    hidden, corners_per_point = set(series.hidden), 2 if series.mark == "step" else 1

    def stretch(corner: int) -> int | None:
        index = corner // corners_per_point
        return None if index in hidden else bisect_left(series.breaks, index)

    for number, corners in groupby(range(len(pixels)), stretch):
        if number is not None:
            canvas.draw.line([pixels[corner] for corner in corners], color, 2)
