"""What a mark reader is given, and what it returns."""

from msgspec import Struct

from extractors.charts.looks import Look
from extractors.page import Point, Shape
from storage.records.geometry import Box
from storage.records.reading import Axis, Mark


class Scene(Struct, frozen=True):
    frame: Box
    x: Axis
    y: Axis
    y2: Axis | None
    shapes: tuple[Shape, ...]
    """The ink in the plot area, in paint order, without legends."""
    swatches: tuple[Look, ...]
    """The looks that the figure's legends show."""


class Trace(Struct, frozen=True):
    """A series in page coordinates, before it has a name or values."""

    mark: Mark
    look: Look
    spots: tuple[Point, ...]
    """A line's vertices from left to right, or the middle of each bar's end."""
    shapes: tuple[Shape, ...]
    """The ink that it explains, its main shape first."""
    markers: bool = False
    gaps: bool = False
    """Whether a line is interrupted inside the plot area."""
    bars: tuple[Box, ...] = ()
    starts: tuple[float | None, ...] = ()
    """Where each bar begins, or None if it stands on the baseline."""
    lying: bool = False
    stacked: bool = False
    by_category: bool = False
    """Whether its bars stand around ticks, which are then names even if they spell numbers."""
