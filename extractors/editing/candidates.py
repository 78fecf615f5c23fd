"""Lists the edits that a figure's readings allow."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations

from extractors.editing.intent import value_side
from extractors.editing.ordering import is_ordered
from storage.records.ids import content_id
from storage.records.reading import Panel, Reading
from storage.records.variants import Edit, EditKind

MAX_NAMES = 24
"""Of one panel or graph, that are paired with each other."""
FACTORS = (2.0, 0.5, 10.0, 0.1, 5.0, 0.2)


def candidate_edits(readings: Sequence[Reading], seed: str) -> list[Edit]:
    """Grouped by kind, and shuffled by the seed within each. `Editor.apply` may still decline any of them."""
    panels = [panel for reading in readings for panel in reading.panels if panel.series]
    graphs = [reading.graph for reading in readings if reading.graph]
    names = [[s.name for s in panel.series if s.name and s.mark != "heatmap"] for panel in panels]
    kinds = [
        _swaps("legend_swap", names),
        _swaps("category_swap", (labels for panel in panels for labels in _categories(panel))),
        _swaps("node_swap", ([node.text for node in graph.nodes] for graph in graphs)),
        [Edit("legend_removal")] if any(len(group) > 1 for group in names) else [],
        _recolorings(panels),
        [Edit("rescale", factor=factor) for factor in FACTORS] if any(map(value_side, panels)) else [],
    ]
    return [edit for edits in kinds for edit in sorted(edits, key=lambda edit: content_id(seed, edit))]


def _swaps(kind: EditKind, groups: Iterable[Sequence[str]]) -> list[Edit]:
    lone = ([name for name, count in Counter(group).items() if name and count == 1] for group in groups)
    pairs = {pair for names in lone for pair in combinations(sorted(names[:MAX_NAMES]), 2)}
    return [Edit(kind, names=pair) for pair in pairs]


def _categories(panel: Panel) -> list[list[str]]:
    labels = [[str(tick) for tick in axis.ticks] for axis in (panel.x, panel.y) if axis.scale == "category"]
    pie = any(series.mark == "pie" for series in panel.series)
    return [names for names in labels if not pie and not is_ordered(names)]


def _recolorings(panels: Sequence[Panel]) -> list[Edit]:
    """Each series takes the colour of another, so the figure keeps its palette."""
    shown = (s.color for panel in panels for s in panel.series if s.name and s.mark != "heatmap")
    colors = sorted({color for color in shown if color and len({color[1:3], color[3:5], color[5:]}) > 1})
    turns = (colors[step:] + colors[:step] for step in range(1, min(len(colors), MAX_NAMES)))
    return [Edit("recolor", colors=tuple(zip(colors, turned, strict=True))) for turned in turns]
