"""A scene as a picture. The legend and the caption have room of their own, so an edit moves nothing else."""

import io
import math
import textwrap

import matplotlib.style
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from chartmine.errors import BadFile
from chartmine.twins.tables.scenes import COLOURS, Scene

_FONT = "DejaVu Sans"
_STYLE = {"font.family": _FONT, "font.size": 13, "text.parse_math": False, "axes.formatter.useoffset": False}
_INCHES, _DPI = (8, 6), 100
_PLOT = (0.14, 0.21, 0.82, 0.64)
"""Left, bottom, width and height, as shares of the picture."""
# Characters that fit: in a legend's row, in a row of tick labels, along the value axis and in a line of caption.
_LEGEND_ROW, _TICK_ROW, _AXIS_LABEL, _CAPTION_LINE = 66, 56, 50, 70
_SWATCH = 7
"""Characters that a legend's entry takes beside its name."""
_LONGEST_NAME, _LONGEST_POSITION = 26, 24
_LEGEND_COLUMNS = 3
MOST_BARS = 60
_FARTHEST = 1e7
"""Tick labels beyond this, or under its inverse, would need a power of ten."""


def _value_label(scene: Scene) -> str:
    measure, unit = scene.topic.measure, scene.topic.unit
    return f"{measure[:1].upper()}{measure[1:]}{f' ({unit})' if unit else ''}"


def check_drawable(scene: Scene) -> None:
    """Text that is cut off or drawn as empty boxes would make the key wrong."""
    known = font_manager.get_font(font_manager.findfont(_FONT)).get_charmap()
    limits = [
        *((one.name or "", _LONGEST_NAME) for one in scene.series),
        *((one, _LONGEST_POSITION) for one in scene.positions),
        *((label, _AXIS_LABEL) for label in (scene.axis, _value_label(scene))),
    ]
    for text, most in limits:
        if len(text) > most:
            raise BadFile(f"{text[:60]!r} is too long for the chart, which has room for {most} characters")
        if lacking := [letter for letter in text if ord(letter) not in known]:
            raise BadFile(f"the chart's font lacks {lacking[0]!r}, which is in {text!r}")
    if scene.chart == "bar" and len(scene.series) * len(scene.positions) > MOST_BARS:
        raise BadFile(f"a bar chart has up to {MOST_BARS} bars: pass --chart line")
    low, high = scene.limits
    if max(-low, high) >= _FARTHEST or high - low < max(1e-4, 1e-5 * max(-low, high)):
        raise BadFile("its values need too many digits for an axis: give them in another unit")


def _marks(axes: Axes, scene: Scene) -> list[Artist]:
    handles: list[Artist] = []
    width = (0.6 if scene.restyled else 0.8) / len(scene.series)
    for slot, one in enumerate(scene.series):
        known = [(at, value) for at, value in enumerate(one.values) if value is not None]
        places, values, colour = [at for at, _ in known], [value for _, value in known], COLOURS[one.colour]
        if scene.chart == "bar":
            shift = (slot - (len(scene.series) - 1) / 2) * width
            handles.append(axes.bar([at + shift for at in places], values, width, color=colour)[0])
        else:
            style = "s--" if scene.restyled else "o-"
            marked = 1 if len(scene.positions) <= 20 else [len(known) - 1]
            handles += axes.plot(places, values, style, color=colour, lw=2, ms=7, markevery=marked)
    return handles


def _frame(axes: Axes, scene: Scene) -> None:
    count = len(scene.positions)
    step = math.ceil(count / (_TICK_ROW // (max(map(len, scene.positions)) + 2)))
    ticks = range((count - 1) % step, count, step)
    axes.set_xticks(ticks, [scene.positions[at] for at in ticks])
    # The last label is centred on the last position, and must end inside the picture.
    overhang = max(0.5, count * len(scene.positions[-1]) / _TICK_ROW / 2)
    axes.set(xlim=(-0.6, count - 1 + overhang), ylim=scene.limits, axisbelow=True)
    axes.set(xlabel=scene.axis, ylabel=_value_label(scene))
    axes.ticklabel_format(axis="y", style="plain")
    axes.grid(axis="y", color="#dddddd")
    axes.spines[["top", "right"]].set_visible(False)


def draw(scene: Scene) -> bytes:
    """A PNG file with pixels and nothing else."""
    with matplotlib.style.context(["default", _STYLE]):
        figure = Figure(_INCHES, _DPI)
        axes = figure.add_axes(_PLOT)
        handles = _marks(axes, scene)
        _frame(axes, scene)
        if names := [one.name for one in scene.series if one.name]:
            columns = min(_LEGEND_COLUMNS, _LEGEND_ROW // (max(map(len, names)) + _SWATCH))
            figure.legend(
                handles, names, loc="center", bbox_to_anchor=(0.5, 0.925), ncols=columns, frameon=False
            )
        if scene.caption:
            figure.text(0.5, 0.05, textwrap.fill(scene.caption, _CAPTION_LINE), ha="center", va="center")
        drawn, bare = io.BytesIO(), io.BytesIO()
        figure.savefig(drawn, format="rgba")
    size = (_INCHES[0] * _DPI, _INCHES[1] * _DPI)
    Image.frombytes("RGBA", size, drawn.getvalue()).convert("RGB").save(bare, "PNG")
    return bare.getvalue()
