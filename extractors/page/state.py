"""The PDF graphics state, and the operators that only change it."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from hashlib import sha256
from math import sqrt
from typing import Any

from msgspec import Struct
from msgspec.structs import replace
from playa.pdftypes import LIT, ContentStream, PSLiteral, resolve1, stream_value

from extractors.page.fonts import Typeface
from extractors.page.model import Paint, Point, Stroke
from storage.records.geometry import Box

Matrix = tuple[float, float, float, float, float, float]
Resources = dict[str, Any]
IDENTITY: Matrix = (1, 0, 0, 1, 0, 0)

MASKED_ALPHA = 0.5
"""Stands for the unknown opacity under a soft mask or blend mode: such paint shows, and hides nothing."""
GROUND_SAMPLE = 12_000
"""Bytes of a picture that tell its commonest colour."""


def multiply(first: Sequence[float], then: Matrix) -> Matrix:
    a, b, c, d, e, f = first
    g, h, i, j, k, m = then
    return a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + m


def transform(matrix: Matrix, x: float, y: float) -> Point:
    a, b, c, d, e, f = matrix
    return a * x + c * y + e, b * x + d * y + f


def resource(resources: Resources, kind: str, name: PSLiteral) -> Any:
    table: Any = resolve1(resources.get(kind))
    return resolve1(table.get(name.name)) if table else None


class State(Struct):
    matrix: Matrix
    clip: Box
    fill: Paint = Paint()
    line: Paint = Paint()
    clip_path: Sequence[Any] = ()
    """The subpaths of the narrowest clip."""
    fill_spot: str | None = None
    line_spot: str | None = None
    group_alpha: float = 1.0
    masked: bool = False
    blended: bool = False
    width: float = 1.0
    dash: tuple[float, ...] = ()
    font: Typeface | None = None
    font_size: float = 0
    char_spacing: float = 0
    word_spacing: float = 0
    stretch: float = 1
    leading: float = 0
    rise: float = 0
    text_mode: int = 0

    def shown(self, paint: Paint) -> Paint | None:
        factor = self.group_alpha * (MASKED_ALPHA if self.masked or self.blended else 1)
        if factor * paint.alpha == 0:
            return None
        return paint if factor == 1 else replace(paint, alpha=paint.alpha * factor)

    def stroke(self) -> Stroke | None:
        paint = self.shown(self.line)
        if paint is None:
            return None
        a, b, c, d, _, _ = self.matrix
        scale = sqrt(abs(a * d - b * c))
        return Stroke(paint, round(self.width * scale, 2), tuple([round(x * scale, 2) for x in self.dash]))


def hex_color(parts: Sequence[float]) -> str:
    if len(parts) == 4:
        parts = [(1 - part) * (1 - parts[3]) for part in parts[:3]]
    elif len(parts) != 3:
        parts = [parts[0] if parts else 0] * 3
    return "#" + bytes([min(max(round(part * 255), 0), 255) for part in parts]).hex()


def _paint(old: Paint, operands: list[Any], resources: Resources, spot: str | None) -> Paint:
    if not isinstance(operands[-1], PSLiteral):
        # A tint is an amount of ink, so that 1 is darkest.
        tinted = spot and resource(resources, "ColorSpace", LIT(spot))[0].name == "Separation"
        return Paint(hex_color([1 - operands[0]] if tinted else operands), old.alpha, spot)
    pattern = resource(resources, "Pattern", operands[-1])
    # Some programs write the same hatch anew for each use, so a tile is known by what it draws.
    # The compiled parser makes isinstance take any dictionary for a stream.
    if type(pattern) is not ContentStream:
        return gradient_paint(resolve1(pattern["Shading"]), old.alpha)
    color = _ground(pattern) or hex_color(operands[:-1])
    return Paint(color, old.alpha, sha256(_contents(pattern)).hexdigest())


def _ground(tile: ContentStream) -> str | None:
    """The commonest colour at the start of a tile that is an RGB picture, as Chromium prints a hatch."""
    resources: Any = resolve1(tile.get("Resources")) or {}
    forms: Any = resolve1(resources.get("XObject")) or {}
    for form in map(stream_value, forms.values()):
        if resolve1(form.get("ColorSpace")) is LIT("DeviceRGB") and form.filters == [LIT("FlateDecode")]:
            pixels = Counter(re.findall(rb"(?s)...", form.buffer[:GROUND_SAMPLE]))
            return "#" + pixels.most_common(1)[0][0].hex() if pixels else None
    return None


def _contents(tile: ContentStream) -> bytes:
    """Its instructions and those of its forms, without the forms' names."""
    resources: Any = resolve1(tile.get("Resources")) or {}
    forms: Any = resolve1(resources.get("XObject")) or {}
    return re.sub(rb"/\S+\s+Do", b"", tile.buffer) + b"".join(
        stream_value(form).buffer for form in forms.values()
    )


def gradient_paint(shading: Any, alpha: float) -> Paint:
    return Paint(alpha=alpha, pattern=sha256(_colors(shading.get("Function") or repr(shading))).hexdigest())


def _colors(function: Any) -> bytes:
    """The same for the same colours, in whichever objects they are written."""
    function = resolve1(function)
    if type(function) is ContentStream:
        return function.buffer
    if isinstance(function, dict) and "Functions" in function:
        parts: Any = resolve1(function["Functions"])
        return b"".join(map(_colors, parts))
    return repr(function).encode()


def _spot(name: PSLiteral, resources: Resources) -> str | None:
    """Names a colour space whose components are not grey, RGB or CMYK."""
    space = resource(resources, "ColorSpace", name)
    special = isinstance(space, list) and space[0].name in ("Separation", "DeviceN", "Indexed", "Lab")
    return name.name if special else None


def _set_dash(state: State, lengths: Any) -> None:
    dash = tuple(lengths)
    has_gaps = any(dash[1::2]) or (len(dash) % 2 == 1 and any(dash))
    state.dash = dash if has_gaps else ()


def _set_parameters(state: State, operands: list[Any], resources: Resources) -> None:
    given: dict[str, Any] = resource(resources, "ExtGState", operands[0]) or {}
    for key in given:
        value: Any = resolve1(given[key])
        if key == "ca":
            state.fill = replace(state.fill, alpha=value)
        elif key == "CA":
            state.line = replace(state.line, alpha=value)
        elif key == "LW":
            state.width = value
        elif key == "D":
            _set_dash(state, resolve1(value[0]))
        elif key == "SMask":
            state.masked = isinstance(value, dict)
        elif key == "BM":
            state.blended = isinstance(value, PSLiteral) and value.name not in ("Normal", "Compatible")


Operator = Callable[[State, list[Any], Resources], None]


def _assign(field: str, value: Callable[[State, list[Any], Resources], object]) -> Operator:
    return lambda state, operands, resources: setattr(state, field, value(state, operands, resources))


def _first(_: State, operands: list[Any], __: Resources) -> object:
    return operands[0]


STATE_OPERATORS: dict[bytes, Operator] = {
    b"cm": _assign("matrix", lambda s, o, _: multiply(o, s.matrix)),
    b"w": _assign("width", _first),
    b"d": lambda s, o, _: _set_dash(s, o[0]),
    b"gs": _set_parameters,
    b"cs": _assign("fill_spot", lambda _, o, r: _spot(o[0], r)),
    b"CS": _assign("line_spot", lambda _, o, r: _spot(o[0], r)),
    b"Tc": _assign("char_spacing", _first),
    b"Tw": _assign("word_spacing", _first),
    b"Tz": _assign("stretch", lambda _, o, __: o[0] / 100),
    b"TL": _assign("leading", _first),
    b"Ts": _assign("rise", _first),
    b"Tr": _assign("text_mode", _first),
    **dict.fromkeys((b"g", b"rg", b"k"), _assign("fill", lambda s, o, r: _paint(s.fill, o, r, None))),
    **dict.fromkeys((b"G", b"RG", b"K"), _assign("line", lambda s, o, r: _paint(s.line, o, r, None))),
    **dict.fromkeys((b"sc", b"scn"), _assign("fill", lambda s, o, r: _paint(s.fill, o, r, s.fill_spot))),
    **dict.fromkeys((b"SC", b"SCN"), _assign("line", lambda s, o, r: _paint(s.line, o, r, s.line_spot))),
}
