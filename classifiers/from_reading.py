"""What a reading proves about a graphic's kind and chart types. It outranks what the picture looks like."""

from collections import defaultdict
from collections.abc import Iterable
from math import isclose
from typing import get_args

from storage.records.figures import ChartType, Kind
from storage.records.reading import Panel, Position, Reading, Series

# Types that are drawn with another type's marks, so that only the picture can tell them.
_SPECIAL_CASES: dict[str, tuple[ChartType, ...]] = {
    "line": ("density",),
    "area": ("density",),
    "scatter": ("bubble", "forest"),
    "bar": ("pareto", "histogram"),
    "stacked_bar": ("gantt",),
    "heatmap": ("correlation_matrix",),
    "box": ("violin",),
}
# The share by which rounded parts may miss their whole.
_ROUNDING = 0.015


def kind_of(reading: Reading) -> Kind | None:
    if any(panel.series for panel in reading.panels):
        return "data_chart"
    if reading.graph and reading.graph.edges:
        return "flowchart"
    return None


def _stacks_are_wholes(panel: Panel) -> bool:
    totals: dict[Position, float] = defaultdict(float)
    for series in panel.series:
        for position, value in series.points if series.stacked else ():
            totals[position] += value
    return any(all(isclose(t, whole, rel_tol=_ROUNDING) for t in totals.values()) for whole in (1, 100))


def _type_of(series: Series, panel: Panel) -> ChartType:
    if series.mark == "step":
        return "line"
    if series.stacked and series.mark == "bar":
        return "percent_stacked_bar" if _stacks_are_wholes(panel) else "stacked_bar"
    if series.stacked and series.mark == "area":
        return "stacked_area"
    return series.mark


def chart_types_of(reading: Reading) -> tuple[str, ...]:
    return tuple(sorted({_type_of(series, panel) for panel in reading.panels for series in panel.series}))


def open_types_of(reading: Reading) -> tuple[str, ...]:
    """The further types that the reading does not rule out."""
    read = chart_types_of(reading)
    if read and reading.status == "partial":
        return tuple(name for name in get_args(ChartType) if name not in read)
    return tuple(sorted({case for name in read for case in _SPECIAL_CASES.get(name, ())}))


def joint_types(reading: Reading, seen: Iterable[str]) -> tuple[str, ...]:
    """The types that were read, with those seen in the picture that may be there too. As in `graphics`."""
    return tuple(sorted({*chart_types_of(reading), *set(seen).intersection(open_types_of(reading))}))
