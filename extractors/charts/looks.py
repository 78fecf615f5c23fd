"""How a series looks: all that a person has to match it with its legend entry."""

from collections.abc import Sequence

from msgspec import Struct

from extractors.page import Paint, Shape, Stroke, boxes
from extractors.page.model import WHITE

SAME_COLOR = 3
"""Levels of 255, in any channel: rounding in the file."""
SAME_DASH = 0.15
"""The share by which dash lengths may differ."""
GREY = 12
"""Levels of 255 between the channels of a colour that still has no hue."""
CLEARLY_WIDER = 1.4
"""The ratio of widths or opacities from which a person tells two lines apart."""


class Symbol(Struct, frozen=True):
    """A marker, whatever its size."""

    outline: tuple[str, ...]
    fill: str | None


class Look(Struct, frozen=True):
    line: Stroke | None = None
    symbol: Symbol | None = None
    fills: tuple[Paint, ...] = ()
    edge: str | None = None
    """The colour of a bar's outline."""
    ink: str | None = None
    """The colour of a marker that a legend shows without its line."""


def same_color(a: str, b: str) -> bool:
    return a == b or all(
        abs(p - q) <= SAME_COLOR for p, q in zip(bytes.fromhex(a[1:]), bytes.fromhex(b[1:]), strict=True)
    )


def is_grey(color: str | None) -> bool:
    channels = bytes.fromhex(color[1:]) if color else b""
    return bool(channels) and max(channels) - min(channels) <= GREY


def _outline(shape: Shape) -> str:
    if shape.curved:
        return "round"
    size, (x, y) = boxes.longest_side(shape.box) or 1, boxes.centre(shape.box)
    # In fifths of its size: coarse enough to survive rounding, and no common marker has a corner on a boundary.
    return str(
        sorted({(round(4.6 * (px - x) / size), round(4.6 * (py - y) / size)) for px, py in shape.points})
    )


def symbol_of(parts: Sequence[Shape]) -> Symbol:
    fills = [part.fill.color for part in parts if part.fill]
    return Symbol(tuple(sorted({_outline(part) for part in parts})), fills[-1] if fills else None)


def marker_look(parts: Sequence[Shape]) -> Look:
    fills = [part.fill.color for part in parts if part.fill and part.fill.color != WHITE]
    inks = fills or [part.stroke.paint.color for part in parts if part.stroke]
    return Look(symbol=symbol_of(parts), ink=inks[-1] if inks else None)


def patch_look(layers: Sequence[Shape]) -> Look:
    """Of a bar or a swatch, which may be painted as fill, hatch and outline in turn."""
    fills = tuple(dict.fromkeys(layer.fill for layer in layers if layer.fill))
    edges = [layer.stroke.paint.color for layer in layers if layer.stroke]
    plain = [fill for fill in fills if fill.pattern is None and fill.color != WHITE]
    return Look(fills=fills, edge=edges[-1] if edges and not plain else None)


def _same_paint(a: Paint, b: Paint) -> bool:
    return same_color(a.color, b.color) and a.pattern == b.pattern


def same_dash(a: Stroke, b: Stroke) -> bool:
    if len(a.dash) != len(b.dash):
        return False
    # A legend may draw its lines thicker, and dashes grow with the width.
    return any(
        all(abs(p * scale - q) <= SAME_DASH * max(q, 1) for p, q in zip(a.dash, b.dash, strict=True))
        for scale in (1, b.width / (a.width or 1))
    )


def _same_symbol(a: Symbol, b: Symbol) -> bool:
    return a.outline == b.outline and same_color(a.fill or WHITE, b.fill or WHITE)


def alike(a: Look, b: Look) -> bool:
    """Whether colour, dash, marker and hatch all agree."""
    if a.line and b.line:
        return _same_paint(a.line.paint, b.line.paint) and same_dash(a.line, b.line) and a.symbol == b.symbol
    for drawn, shown in ((a, b), (b, a)):
        if drawn.line and shown.edge and not shown.fills and not (drawn.symbol or drawn.line.dash):
            # The outline of a histogram is shown as a hollow patch.
            return same_color(drawn.line.paint.color, shown.edge)
        if drawn.line:
            return (
                shown.ink is not None
                and drawn.symbol == shown.symbol
                and same_color(drawn.line.paint.color, shown.ink)
            )
    if a.ink and b.ink and a.symbol and b.symbol and not (a.fills and b.fills):
        return _same_symbol(a.symbol, b.symbol) and same_color(a.ink, b.ink)
    if len(a.fills) != len(b.fills) or not (a.fills or a.edge):
        return False
    return all(map(_same_paint, a.fills, b.fills)) and (a.edge == b.edge or any(f.pattern for f in a.fills))


def _weights(look: Look) -> list[float]:
    return [look.line.width, look.line.paint.alpha] if look.line else [fill.alpha for fill in look.fills]


def same_weight(a: Look, b: Look) -> bool:
    """Whether two looks that are alike also agree in width and opacity."""
    return all(max(p, q) <= CLEARLY_WIDER * min(p, q) for p, q in zip(_weights(a), _weights(b), strict=False))


def color_of(look: Look) -> str | None:
    paints = [look.line.paint] if look.line else look.fills
    if any(paint.pattern for paint in paints):
        return None
    return paints[-1].color if paints else look.edge or look.ink
