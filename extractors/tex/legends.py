"""pgfplots legends that one chart defines with `legend to name`, and `\\ref` prints elsewhere."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from extractors.outline import NAMED_LEGEND, Drawing
from extractors.tex.nodes import REFERENCE_END, REFERENCE_START, Box, Node, leaves

_REFERENCE = re.compile(f"{REFERENCE_START}plain:([^{REFERENCE_END}]*){REFERENCE_END}")
_DRAWN_REFERENCE = re.compile(r"\\(?:ref\*?|pgfplotslegendfromname)\{([\w:.-]+)\}")


def with_legends(figure: Box) -> Box:
    """Each named legend becomes a drawing where the figure refers to it, or else goes under its chart."""
    nodes = list(leaves(figure.nodes))
    drawings = [node for node in nodes if isinstance(node, Drawing)]
    charts = {name: drawing for drawing in drawings for name in NAMED_LEGEND.findall(drawing.tex)}
    if not charts:
        return figure
    placed = {name for node in nodes if isinstance(node, str) for name in _REFERENCE.findall(node)}
    placed.update(name for drawing in drawings for name in _DRAWN_REFERENCE.findall(drawing.tex))

    def replaced(node: Node) -> Iterator[Node]:
        if isinstance(node, Box):
            yield replace(node, nodes=[new for old in node.nodes for new in replaced(old)])
        elif isinstance(node, Drawing):
            own = tuple(name for name, chart in charts.items() if chart is node and name not in placed)
            yield replace(_with_others_legends(node, charts), legends=own)
        elif isinstance(node, str) and (match := _REFERENCE.fullmatch(node)) and match[1] in charts:
            chart = charts[match[1]]
            yield replace(chart, tex=_printing(match[1]), pictures=(), earlier=(*chart.earlier, chart.tex))
        else:
            yield node

    return replace(figure, nodes=[new for old in figure.nodes for new in replaced(old)])


def _with_others_legends(drawing: Drawing, charts: dict[str, Drawing]) -> Drawing:
    for match in _DRAWN_REFERENCE.finditer(drawing.tex):
        if (chart := charts.get(match[1])) and match[0] not in chart.tex:
            earlier = tuple(dict.fromkeys((*drawing.earlier, chart.tex)))
            drawing = replace(
                drawing, tex=drawing.tex.replace(match[0], _printing(match[1])), earlier=earlier
            )
    return drawing


def _printing(name: str) -> str:
    """Unlike `\\ref`, this works when the chart is drawn but never put on a page."""
    return rf"\pgfplotslegendfromname{{{name}}}"
