"""The test's 53 items, in the order of Table 2 of "Do LLMs Have Visualization Literacy?"."""

from typing import Literal

from msgspec import Struct

from storage.records.figures import ChartType
from storage.records.questions import Task

Sort = Literal["number", "range", "bin", "name", "trend", "truth"]
"""Of a key. A `bin` is a range that holds the answer, and a `name` may be a month or a year."""

_TABLE: dict[ChartType, tuple[tuple[Task, Sort], ...]] = {
    "line": (
        ("retrieve_value", "number"),
        ("find_extremum", "name"),
        ("determine_range", "range"),
        ("find_trend", "trend"),
        ("make_comparisons", "number"),
    ),
    "bar": (
        ("retrieve_value", "number"),
        ("find_extremum", "name"),
        ("determine_range", "range"),
        ("make_comparisons", "number"),
    ),
    "stacked_bar": (
        ("retrieve_value", "number"),
        ("retrieve_value", "number"),
        ("find_extremum", "name"),
        ("make_comparisons", "truth"),
        ("make_comparisons", "truth"),
    ),
    "percent_stacked_bar": (
        ("retrieve_value", "number"),
        ("find_extremum", "name"),
        ("make_comparisons", "truth"),
    ),
    "pie": (("retrieve_value", "number"), ("find_extremum", "name"), ("make_comparisons", "truth")),
    "histogram": (("retrieve_value", "number"), ("find_extremum", "bin"), ("make_comparisons", "truth")),
    "scatter": (
        ("retrieve_value", "number"),
        ("find_extremum", "number"),
        ("determine_range", "range"),
        ("find_anomalies", "number"),
        ("find_clusters", "truth"),
        ("find_trend", "truth"),
        ("make_comparisons", "truth"),
    ),
    "area": (
        ("retrieve_value", "number"),
        ("find_extremum", "name"),
        ("determine_range", "range"),
        ("find_trend", "trend"),
    ),
    "stacked_area": (
        ("retrieve_value", "number"),
        ("retrieve_value", "number"),
        ("find_extremum", "name"),
        ("find_trend", "trend"),
        ("make_comparisons", "truth"),
        ("make_comparisons", "truth"),
    ),
    "bubble": (
        ("retrieve_value", "number"),
        ("find_extremum", "name"),
        ("determine_range", "range"),
        ("find_anomalies", "name"),
        ("find_clusters", "truth"),
        ("find_trend", "truth"),
        ("make_comparisons", "truth"),
    ),
    "choropleth": (("retrieve_value", "bin"), ("find_extremum", "name"), ("make_comparisons", "truth")),
    "treemap": (("find_extremum", "name"), ("make_comparisons", "truth"), ("identify_hierarchy", "truth")),
}
CHART_TYPES = tuple(_TABLE)
# The first two name nothing real, and a map cannot hide what it is of.
_NEVER_ANONYMOUS = ("histogram", "scatter", "choropleth")


class Item(Struct, frozen=True):
    number: int
    """From 1."""
    chart_type: ChartType
    task: Task
    sort: Sort

    @property
    def template(self) -> str:
        """That of its questions, in every seed."""
        return f"literacy_{self.number:02}"

    @property
    def options(self) -> int:
        return {"truth": 2, "trend": 3}.get(self.sort, 4)

    @property
    def anonymous(self) -> bool:
        """Whether it is among the 40 that are also put without real-world names."""
        return self.chart_type not in _NEVER_ANONYMOUS


_ROWS = [(chart_type, task, sort) for chart_type, rows in _TABLE.items() for task, sort in rows]
ITEMS = tuple(Item(number, *row) for number, row in enumerate(_ROWS, 1))
BY_TEMPLATE = {item.template: item for item in ITEMS}
