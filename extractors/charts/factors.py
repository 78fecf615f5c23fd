"""Names series from a legend that explains colour in some entries, and dash or marker in others."""

from collections import Counter
from collections.abc import Sequence

from extractors.charts.entries import Entry
from extractors.charts.looks import Look, color_of, is_grey, same_color, same_dash


def factored_names(looks: Sequence[Look], entries: Sequence[Entry]) -> list[str | None] | None:
    """Each name is the colour's entry, a comma, and the style's. None unless the legend is of this kind."""
    hues = [hue for look in looks if (hue := color_of(look))]
    styles = [entry for entry in entries if _is_neutral(entry.look, hues)]
    colors = [entry for entry in entries if entry not in styles]
    if len(styles) < 2 or not colors or not all(entry.name for entry in entries):
        return None
    if not all(has_style(entry.look, colors[0].look) for entry in colors):
        return None
    pairs = [
        (
            [entry.name for entry in colors if same_hue(look, entry.look)],
            [entry.name for entry in styles if has_style(look, entry.look)],
        )
        for look in looks
    ]
    sure = [(color[0], style[0]) if len(color) == len(style) == 1 else None for color, style in pairs]
    found = {pair for pair in sure if pair}
    # Grey entries may as well be reference lines. They are styles if all are in use, and a colour comes in two.
    if len({style for _, style in found}) < len(styles) or len({color for color, _ in found}) == len(found):
        return None
    # A colour that comes in one style only, that of its own entry, may stand outside the scheme.
    counts = Counter(color for color, _ in found)
    names: list[str | None] = []
    for look, pair in zip(looks, sure, strict=True):
        if not pair or sure.count(pair) > 1:
            names.append(None)
        else:
            apart = counts[pair[0]] == 1 and has_style(look, colors[0].look)
            # Where some styles were not made out, its colour may come in another after all.
            names.append((pair[0] if all(sure) else None) if apart else f"{pair[0]}, {pair[1]}")
    return names


def _is_neutral(swatch: Look, hues: Sequence[str]) -> bool:
    hue = color_of(swatch)
    return hue is not None and is_grey(hue) and not any(same_color(hue, other) for other in hues)


def same_hue(a: Look, b: Look) -> bool:
    first, second = color_of(a), color_of(b)
    return first is not None and second is not None and same_color(first, second)


def has_style(look: Look, swatch: Look) -> bool:
    """A swatch speaks only of what it shows: one without a line says nothing about dashes."""
    dash = not swatch.line or (look.line is not None and same_dash(look.line, swatch.line))
    marker = not swatch.symbol or (look.symbol is not None and look.symbol.outline == swatch.symbol.outline)
    return dash and marker and bool(swatch.line or swatch.symbol)
