"""What a vector graphic shows. `chartmine read` prints these records as JSON.

Boxes and positions are in points on the graphic as it is shown (cropped and rotated), from its top left.
"""

from typing import Literal

from msgspec import Struct, field

from storage.records.geometry import Box

Status = Literal["read", "partial", "abstained"]
Scale = Literal["linear", "log", "category"]
Mark = Literal[
    "line", "step", "scatter", "bar", "histogram", "area", "box", "pie", "heatmap", "treemap", "choropleth"
]
Position = float | str
"""A number, or the name of a category."""


class Axis(Struct, frozen=True):
    label: str | None
    scale: Scale
    ticks: tuple[Position, ...]
    """The labelled ticks, from left to right or from bottom to top."""
    tick_positions: tuple[float, ...] = ()
    """Where each tick is: its page x on a horizontal axis, its page y on a vertical one."""
    tick_labels: tuple[str, ...] = ()
    """Each tick as printed, such as `10k`, `50%` or `10^-3`."""
    limits: tuple[float, float] | None = None
    """The values at the panel's left and right, or bottom and top, edges. None on a category axis."""
    dates: bool = False
    """The scale is linear in time, and its values are years with a fraction: 2020.5 is early July."""


Span = tuple[float, float]
"""The lower and the upper value."""


class BoxPlot(Struct, frozen=True):
    """What a box shows beside its median."""

    quartiles: Span
    whiskers: Span
    outliers: tuple[float, ...] = ()


class Series(Struct, frozen=True):
    name: str | None
    mark: Mark
    color: str | None
    points: tuple[tuple[Position, float], ...]
    """Position and value.

    A bar's or an area's value is its own length, also when it is stacked or lying. A step's point is where a level
    starts, or its end. A histogram gives each bin's middle, a box its median, and a pie each label with its percentage.
    A heat map has one series for each row, named after it, with each column's printed value.
    A treemap or a choropleth, which is generated and never read, gives each name with its value.
    """
    hidden: tuple[int, ...] = ()
    """Indexes of the points that a person cannot see: clipped, cropped or painted over."""
    boxes: tuple[Box, ...] = ()
    """For bars, bins, boxes, slices and cells, each point's rectangle."""
    markers: bool = False
    """Whether each point of a line has a marker."""
    dashed: bool = False
    lying: bool = False
    """Positions run along the vertical axis and values along the horizontal one."""
    stacked: bool = False
    axis: Literal["y", "y2"] = "y"
    errors: tuple[Span | None, ...] = ()
    """The ends of each point's error bar along the value axis. Empty if the series has none."""
    position_errors: tuple[Span | None, ...] = ()
    band: tuple[tuple[Position, float, float], ...] = ()
    """Position, lower and upper value of the shaded band around a line."""
    bins: tuple[Span, ...] = ()
    """For a histogram, each bin's edges."""
    box_plots: tuple[BoxPlot, ...] = ()
    breaks: tuple[int, ...] = ()
    """Indexes of the points of a line that are not joined to the next."""
    winding: bool = False
    """The line turns back, so its points are in drawn order and a position may have several values."""


class Panel(Struct, frozen=True):
    title: str | None
    bbox: Box
    """The plot area."""
    x: Axis
    """The horizontal axis, also when bars are lying. A pie has its labels here, and no ticks on `y`."""
    y: Axis
    series: tuple[Series, ...]
    y2: Axis | None = None
    complete: bool = True
    """False if the panel may show data that `series` leaves out, so that "highest" or "how many" is unsafe."""
    legends: tuple[Box, ...] = ()
    """Those that lie over the plot area."""

    def y_of(self, series: Series) -> Axis:
        """The vertical axis that the series is drawn against."""
        return self.y2 if self.y2 and series.axis == "y2" else self.y


class Node(Struct, frozen=True):
    id: str
    text: str
    bbox: Box | None = None
    group: str | None = None
    """The id of the innermost group around it."""
    complete: bool = True
    """False unless every line at this node is listed as an edge of its own, and no other is near enough to seem so.

    It holds apart from the graph's: an arrow to a group around the node, or two arrows side by side, make it false.
    """


class Group(Struct, frozen=True):
    """A frame around several nodes. An edge may start or end at it."""

    id: str
    text: str | None
    bbox: Box
    group: str | None = None


class Edge(Struct, frozen=True):
    source: str = field(name="from")
    target: str = field(name="to")
    label: str | None = None
    directed: bool = True
    """False for a line with no arrowhead. An arrow with two heads is two edges."""
    path: tuple[tuple[float, float], ...] = ()
    """Its course on the page."""


class Graph(Struct, frozen=True):
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    groups: tuple[Group, ...] = ()
    complete: bool = True
    """False if the picture may show nodes or edges that are not listed, so that "all" or "none" is unsafe."""
    notes: tuple[str, ...] | None = None
    """The lines of text outside the nodes. None if the picture may hold more words than were read."""


class Reading(Struct, frozen=True):
    status: Status
    reason: str | None = None
    """A short fixed word, unless the status is `read`."""
    panels: tuple[Panel, ...] = ()
    graph: Graph | None = None
    detail: str | None = None
    """The reason as a sentence."""
    size: tuple[float, float] | None = None
    """Width and height of the graphic, in the points that the boxes use."""
