"""The kinds and chart types that a caption names. They only tilt the picture's scores."""

import re

from storage.records.figures import ChartType, Kind

_CHART = r"[- ]?(?:plot|chart|graph|diagram)"
_CUES: dict[Kind | ChartType, str] = {
    "flowchart": r"architecture|pipeline|work ?flow|flow[- ]?chart|framework|overview|block diagram"
    r"|state (?:machine|diagram)|automaton",
    "visual_result": r"qualitative|photo|(?:generated|input|example|sample) images|visual (?:result|comparison)",
    "other": r"screenshot|snippet|pseudo-?code|listing",
    "line": rf"line{_CHART}|c\.?d\.?f\b",
    "scatter": rf"scatter{_CHART}|t-sne|umap",
    "bubble": rf"bubble{_CHART}",
    "bar": rf"(?<!stacked )bar{_CHART}",
    "stacked_bar": r"stacked (?:bar|column)",
    "percent_stacked_bar": r"100 ?% stacked",
    "histogram": r"histogram",
    "area": rf"(?<!stacked )area{_CHART}",
    "stacked_area": r"stacked area|stream ?graph",
    "box": rf"box{_CHART}|box[- ]and[- ]whisker",
    "violin": r"violin",
    "density": rf"density{_CHART}|kernel density|kde\b|probability density",
    "pie": rf"(?:pie|donut|doughnut){_CHART}",
    "heatmap": r"heat[- ]?map|confusion matri",
    "correlation_matrix": r"correlation (?:matri|heat)|correlogram",
    "contour": r"contour",
    "3d": rf"(?:3-?d|surface){_CHART}",
    "radar": rf"(?:radar|spider|polar){_CHART}",
    "forest": rf"(?:forest|coefficient){_CHART}",
    "gantt": r"gantt",
    "pareto": rf"pareto{_CHART}",
    "treemap": r"tree[- ]?map",
    "choropleth": r"choropleth",
}
_PATTERNS = {name: re.compile(rf"\b(?:{cue})", re.IGNORECASE) for name, cue in _CUES.items()}


def named_in(caption: str) -> frozenset[str]:
    return frozenset(name for name, pattern in _PATTERNS.items() if pattern.search(caption))
