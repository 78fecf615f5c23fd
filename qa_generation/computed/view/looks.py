"""Words for a series that the figure does not name, such as `red curve`."""

from collections.abc import Sequence
from colorsys import rgb_to_hsv

from msgspec import Struct

from storage.records.reading import Series


class _Hue(Struct, frozen=True):
    """Ranges are in degrees, and may run past 360."""

    word: str
    sure: tuple[float, float]
    """Everybody uses the word for these."""
    possible: tuple[float, float]
    """Somebody might."""
    darkest: float
    """The brightness, from 0 to 1, below which it turns brown or black."""


_HUES = (
    _Hue("red", (350, 370), (325, 384), 0.6),
    _Hue("orange", (22, 42), (8, 58), 0.8),
    _Hue("green", (90, 150), (55, 190), 0.35),
    _Hue("blue", (200, 242), (170, 265), 0.45),
    _Hue("magenta", (292, 310), (265, 350), 0.8),
    _Hue("purple", (268, 300), (245, 335), 0.4),
)
# Saturations, from 0 to 1: a colour is plain above the first, and grey below the second.
_VIVID, _GREY = 0.45, 0.12
# Brightnesses, from 0 to 1: a colour is black below the first, and may be taken for black below the second.
_BLACK, _DARK = 0.15, 0.55


def look_of(series: Series, others: Sequence[Series]) -> str | None:
    """None unless the words fit it plainly, and none of `others`, which are all the rest of its panel."""
    curve = series.mark == "line"
    rivals = [other for other in others if other.mark != "scatter"]
    word = _plain_word(series.color)
    alike = [other for other in rivals if word and _might_be(word, other.color)]
    if curve and not rivals:
        return f"{word} curve" if word else "curve"
    if word and not alike:
        return f"{word} {'curve' if curve else 'segment' if series.stacked else 'series'}"
    if word and curve and all(other.mark == "line" and other.dashed != series.dashed for other in alike):
        return f"{'dashed' if series.dashed else 'solid'} {word} curve"
    return None


def _hsv(color: str) -> tuple[float, float, float]:
    hue, saturation, brightness = rgb_to_hsv(*(channel / 255 for channel in bytes.fromhex(color[1:])))
    return 360 * hue, saturation, brightness


def _within(hue: float, span: tuple[float, float]) -> bool:
    return (hue - span[0]) % 360 <= span[1] - span[0]


def _plain_word(color: str | None) -> str | None:
    if color is None:
        return None
    hue, saturation, brightness = _hsv(color)
    if brightness < _BLACK:
        return "black"
    fitting = (one.word for one in _HUES if _within(hue, one.sure) and brightness >= one.darkest)
    return next(fitting, None) if saturation >= _VIVID else None


def _might_be(word: str, color: str | None) -> bool:
    if color is None:
        return True
    hue, saturation, brightness = _hsv(color)
    if word == "black":
        return brightness < _DARK
    coloured = saturation >= _GREY and brightness >= _BLACK
    return coloured and any(one.word == word and _within(hue, one.possible) for one in _HUES)
