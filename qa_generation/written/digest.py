"""A figure's readings, short enough for a prompt. A claim refers to their parts by number."""

from qa_generation.computed.view.scene import Scene, Shown
from storage.records.reading import Axis, Graph, Position, Series

# About how many points a whole figure may list, and the fewest and most for one series.
_POINTS_IN_ALL = 600
_POINTS_OF_A_SERIES = (4, 30)
# The most series, nodes or edges of a figure that are listed.
_MOST_LISTED = 150
_SIGNIFICANT_DIGITS = 5


def parts_of(scene: Scene) -> list[Shown | Graph]:
    graphs = [reading.graph for reading in scene.readings.values() if reading.graph]
    return [*scene.panels, *graphs]


def _short(value: Position) -> Position:
    if isinstance(value, str):
        return value
    rounded = float(f"{value:.{_SIGNIFICANT_DIGITS}g}")
    return int(rounded) if rounded.is_integer() else rounded


def _axis(axis: Axis) -> dict[str, object]:
    return {"label": axis.label, "scale": axis.scale, "ticks": [*map(_short, axis.ticks)]}


def _series(series: Series, most: int) -> dict[str, object]:
    """A long series is thinned evenly, and keeps its highest and lowest points."""
    hidden = set(series.hidden)
    points = [point for index, point in enumerate(series.points) if index not in hidden]
    described: dict[str, object] = {"name": series.name, "mark": series.mark, "color": series.color}
    described |= {flag: True for flag in ("stacked", "lying") if getattr(series, flag)}
    if series.axis == "y2":
        described["axis"] = "y2"
    if len(points) > most:
        by_value = sorted(range(len(points)), key=lambda index: points[index][1])
        kept = {round(i * (len(points) - 1) / (most - 1)) for i in range(most)} | {by_value[0], by_value[-1]}
        described["sampled_from"] = len(points)
        points = [points[index] for index in sorted(kept)]
    return described | {"points": [[*map(_short, point)] for point in points]}


def _panel(shown: Shown, most_series: int, most_points: int) -> dict[str, object]:
    panel = shown.panel
    return {
        "where": shown.name,
        "title": panel.title,
        **{name: _axis(axis) for name, axis in (("x", panel.x), ("y", panel.y), ("y2", panel.y2)) if axis},
        "complete": panel.complete and len(panel.series) <= most_series,
        "series": [_series(series, most_points) for series in panel.series[:most_series]],
    }


def _graph(graph: Graph) -> dict[str, object]:
    return {
        "complete": graph.complete and max(len(graph.nodes), len(graph.edges)) <= _MOST_LISTED,
        "nodes": {node.id: node.text for node in graph.nodes[:_MOST_LISTED]},
        "groups": {
            group.id: {
                "text": group.text,
                "holds": [node.id for node in graph.nodes if node.group == group.id],
            }
            for group in graph.groups[:_MOST_LISTED]
        },
        "edges": [
            [edge.source, "to" if edge.directed else "joins", edge.target, *filter(None, [edge.label])]
            for edge in graph.edges[:_MOST_LISTED]
        ],
    }


def digest(scene: Scene) -> list[dict[str, object]]:
    series = sum(len(shown.panel.series) for shown in scene.panels)
    fewest, most = _POINTS_OF_A_SERIES
    points = min(max(_POINTS_IN_ALL // max(series, 1), fewest), most)
    each = series if series <= _MOST_LISTED else _MOST_LISTED // len(scene.panels)
    return [
        {"part": number} | (_graph(part) if isinstance(part, Graph) else _panel(part, each, points))
        for number, part in enumerate(parts_of(scene))
    ]
