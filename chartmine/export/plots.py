"""The card's bar charts, as SVG."""

from collections.abc import Mapping
from xml.sax.saxutils import escape

# In pixels.
_WIDTH, _ROW, _TOP, _LABELS, _LONGEST_BAR = 420, 20, 34, 165, 190
_MOST_BARS = 12
_LONGEST_LABEL = 26


def bar_chart(title: str, counts: Mapping[str, int], *, by_label: bool = False) -> str:
    """The longest bar comes first, and the shortest are summed into one."""
    bars = sorted(counts.items(), key=lambda bar: (-bar[1], bar[0]))
    rest = [("the rest", sum(count for _, count in bars[_MOST_BARS:]))] if len(bars) > _MOST_BARS else []
    bars = (sorted(bars[:_MOST_BARS]) if by_label else bars[:_MOST_BARS]) + rest
    most, height = max(count for _, count in bars), _TOP + _ROW * len(bars) + 8
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" '
        'font-family="sans-serif" font-size="12" fill="#222">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        f'<text x="10" y="20" font-weight="bold" font-size="13">{escape(title)}</text>',
    ]
    for row, (label, count) in enumerate(bars):
        y, length = _TOP + row * _ROW, max(1, round(_LONGEST_BAR * count / most))
        words = escape("".join(filter(str.isprintable, label))[:_LONGEST_LABEL])
        parts += [
            f'<text x="{_LABELS - 6}" y="{y + 12}" text-anchor="end">{words}</text>',
            f'<rect x="{_LABELS}" y="{y}" width="{length}" height="{_ROW - 4}" fill="#3b6ea5"/>',
            f'<text x="{_LABELS + length + 5}" y="{y + 12}">{count:,}</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])
