"""Draws a reading over its graphic, for a person to judge at a glance.

Everything is placed from the reported values, through the reported axes, so a wrong value shows as a miss.
"""

import unicodedata
from collections import defaultdict
from itertools import cycle

from PIL import Image, ImageDraw, ImageFont

from extractors.charts import to_position
from extractors.flowcharts import draw_graph
from extractors.page import Point
from extractors.pdf import open_page
from storage.records.geometry import PageView
from storage.records.reading import Axis, Panel, Position, Reading, Series

LONGEST_SIDE = 1400
"""Pixels."""
FADE = 0.55
"""How far the graphic is faded to white, so that the reading stands out."""
FONT_SIZE = 19
LINE_HEIGHT = 24
MAX_DOTS = 80
"""A line with more points is drawn without a dot on each."""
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
    stacks: dict[tuple[Position, bool], float] = defaultdict(float)
    colors = [color for _, color in zip(panel.series, cycle(PALETTE), strict=False)]
    tips = [
        _draw_series(canvas, panel, one, color, stacks)
        for one, color in zip(panel.series, colors, strict=True)
    ]
    for index, (series, color, seen) in enumerate(zip(panel.series, colors, tips, strict=True)):
        name = " ".join(filter(None, (series.name, "(y2)" if series.axis == "y2" else None)))
        if name and seen:
            # Spread along the series, so that the names of lines that run together stay apart.
            canvas.write(seen[(index + 1) * len(seen) // (len(tips) + 1)], name, color, "mb")
    for tick in panel.x.ticks:
        x = canvas.pixel((to_position(panel.x, tick), 0))[0]
        canvas.draw.line((x, bottom - 6, x, bottom), AXIS_COLOR, 2)
        canvas.write((x, bottom - 7), _spelled(tick), AXIS_COLOR, "mb")
    for axis, x, inward, anchor in ((panel.y, left, 6, "lm"), (panel.y2, right, -6, "rm")):
        for tick in axis.ticks if axis else ():
            y = canvas.pixel((0, to_position(axis or panel.y, tick)))[1]
            canvas.draw.line((x, y, x + inward, y), AXIS_COLOR, 2)
            canvas.write((x + 1.5 * inward, y), _spelled(tick), AXIS_COLOR, anchor)


def _spelled(tick: Position) -> str:
    return tick if isinstance(tick, str) else f"{tick:.12g}"


def _place(series: Series, index: int, along: Axis) -> float:
    """A grouped bar stands beside its category's tick, by as much as its box says."""
    position, d = series.points[index][0], int(series.lying)
    if series.boxes and along.scale == "category":
        return (series.boxes[index][d] + series.boxes[index][d + 2]) / 2
    return to_position(along, position)


def _draw_series(
    canvas: _Canvas, panel: Panel, series: Series, color: str, stacks: dict[tuple[Position, bool], float]
) -> list[Point]:
    """Returns the pixels of its visible points. Hidden ones are drawn as crosses."""
    y = panel.y2 if panel.y2 and series.axis == "y2" else panel.y
    along, across = (y, panel.x) if series.lying else (panel.x, y)
    hidden, pixels = set(series.hidden), []
    for index, (_, value) in enumerate(series.points):
        place, reach = _place(series, index, along), value
        if series.stacked:
            stacks[round(place), value < 0] += value
            reach = stacks[round(place), value < 0]
        tip = to_position(across, reach)
        pixels.append(canvas.pixel((tip, place) if series.lying else (place, tip)))
    for index, (px, py) in enumerate(pixels):
        if series.mark == "line" and index and not hidden & {index - 1, index}:
            canvas.draw.line((pixels[index - 1], (px, py)), color, 2)
        if len(pixels) > MAX_DOTS:
            continue
        if index in hidden:
            canvas.write((px, py), "x", color, "mm")
        else:
            canvas.draw.circle((px, py), 4, color)
        if series.mark == "bar":
            canvas.write((px, py + 6), f"{series.points[index][1]:.4g}", color, "ma")
    return [pixel for index, pixel in enumerate(pixels) if index not in hidden]
