"""Lists the edits that a figure's readings allow."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

from extractors.editing.intent import PARTS, value_side
from extractors.editing.ordering import is_ordered
from storage.records.ids import content_id
from storage.records.reading import Panel, Reading
from storage.records.variants import Edit, EditKind

MAX_NAMES = 24
"""Of one panel or graph, that are paired with each other."""
LIKE_LENGTH = 1.3
"""The ratio of lengths up to which two texts fill a box alike."""
SUMMARIES = frozenset(("all", "average", "avg", "geomean", "mean", "overall", "total"))
"""Categories whose values follow from those of the others."""
FACTORS = (2.0, 0.5, 10.0, 0.1, 5.0, 0.2)


def candidate_edits(readings: Sequence[Reading], seed: str) -> list[Edit]:
    """Grouped by kind, the likelier first, and otherwise in seeded order. `Editor.apply` may decline any."""
    panels = [panel for reading in readings for panel in reading.panels if panel.series]
    graphs = [reading.graph for reading in readings if reading.graph]
    named = [[s for s in panel.series if s.name and s.mark != "heatmap"] for panel in panels]
    # A name on one of two value axes says what is measured there.
    names = [[str(s.name) for s in group if s.axis == axis] for group in named for axis in ("y", "y2")]
    marks = {str(s.name): s.mark for group in named for s in group}
    kinds = [
        _swaps("legend_swap", [*names, *(part for group in names for part in _parts(group))]),
        _swaps("category_swap", (labels for panel in panels for labels in _categories(panel))),
        _swaps(
            "node_swap", ([n.text for n in graph.nodes if any(map(str.isalpha, n.text))] for graph in graphs)
        ),
        [Edit("legend_removal")] if any(len(group) > 1 for group in named) else [],
        _recolorings(panels),
        [Edit("rescale", factor=factor) for factor in FACTORS] if any(map(value_side, panels)) else [],
    ]
    return [
        edit for edits in kinds for edit in sorted(edits, key=lambda edit: _rank(edit, names, marks, seed))
    ]


def _rank(
    edit: Edit, series: Sequence[Sequence[str]], marks: Mapping[str, str], seed: str
) -> tuple[bool, bool, str]:
    """Last come names that are likely two entries each, and pairs that would look odd in each other's place."""
    joined = any(edit.names[0] in names and _parts(names) for names in series if edit.names)
    if edit.kind == "node_swap":
        unlike = max(map(len, edit.names)) > LIKE_LENGTH * min(map(len, edit.names))
    else:
        unlike = len({(name[0].isdigit(), marks.get(name)) for name in edit.names}) > 1
    return joined, unlike, content_id(seed, edit)


def _swaps(kind: EditKind, groups: Iterable[Sequence[str]]) -> list[Edit]:
    lone = ([name for name, count in Counter(group).items() if name and count == 1] for group in groups)
    pairs = {pair for names in lone for pair in combinations(sorted(names[:MAX_NAMES]), 2)}
    return [Edit(kind, names=pair) for pair in pairs]


def _parts(names: Sequence[str]) -> list[list[str]]:
    """The entries of a legend that explains colours and styles apart, if the names may come from one."""
    split = [name.rsplit(PARTS, 1) for name in names if PARTS in name]
    sections = [list(dict.fromkeys(section)) for section in zip(*split, strict=True)]
    return sections if all(1 < len(section) < len(split) for section in sections) else []


def _categories(panel: Panel) -> list[list[str]]:
    labels = [[str(tick) for tick in axis.ticks] for axis in (panel.x, panel.y) if axis.scale == "category"]
    pie = any(series.mark == "pie" for series in panel.series)
    free = (names for names in labels if not pie and not is_ordered(names))
    return [[name for name in names if name.casefold().rstrip(".") not in SUMMARIES] for names in free]


def _recolorings(panels: Sequence[Panel]) -> list[Edit]:
    """Each series takes the colour of another, so the figure keeps its palette."""
    shown = (s.color for panel in panels for s in panel.series if s.name and s.mark != "heatmap")
    colors = sorted({color for color in shown if color and len({color[1:3], color[3:5], color[5:]}) > 1})
    turns = (colors[step:] + colors[:step] for step in range(1, min(len(colors), MAX_NAMES)))
    return [Edit("recolor", colors=tuple(zip(colors, turned, strict=True))) for turned in turns]
