"""What a mark reader is given, and what it returns."""

from msgspec import Struct

from extractors.charts.looks import Look, alike
from extractors.page import Point, Shape, Text
from storage.records.geometry import Box
from storage.records.reading import Axis, Mark, Span


class Scene(Struct, frozen=True):
    frame: Box
    x: Axis
    y: Axis
    y2: Axis | None
    shapes: tuple[Shape, ...]
    """The ink in the plot area, in paint order, without legends."""
    swatches: tuple[Look, ...]
    """The looks that the figure's legends show."""
    texts: tuple[Text, ...] = ()
    """Those in the plot area, without legends."""
    centred_triangles: bool = False
    """Whether the legend shows that a triangle marks the middle of its box."""

    def names(self, look: Look) -> bool:
        return any(alike(look, swatch) for swatch in self.swatches)


class Whiskers(Struct, frozen=True):
    """Places along the value axis."""

    ends: Span
    outliers: tuple[float, ...]


class Trace(Struct, frozen=True):
    """A series in page coordinates, before it has a name or values. The fields follow those of `Series`."""

    mark: Mark
    look: Look
    spots: tuple[Point, ...]
    """A line's vertices from left to right, the middle of each bar's end, or of each marker or median.

    Empty for marks that were recognised but cannot be read, so that no other reader takes them for its own.
    """
    shapes: tuple[Shape, ...]
    """The ink that it explains, its main shape first."""
    markers: bool = False
    dashed: bool = False
    """Whether it is dashed although its stroke is not."""
    breaks: tuple[int, ...] = ()
    winding: bool = False
    bars: tuple[Box, ...] = ()
    starts: tuple[float | None, ...] = ()
    """Where each bar, or an area at each spot, begins. None if it stands on the baseline."""
    cut: tuple[int, ...] = ()
    """Indexes of the bars, or the ends of stretches of a line, that the program may have cut off at the frame."""
    lying: bool = False
    stacked: bool = False
    by_category: bool = False
    """Whether its bars stand around ticks, which are then names even if they spell numbers."""
    errors: tuple[tuple[Span | None, ...], tuple[Span | None, ...]] = ((), ())
    """The horizontal and the vertical error bars."""
    band: tuple[tuple[float, float, float], ...] = ()
    whiskers: tuple[Whiskers, ...] = ()
    lacking: bool = False
    """Whether its shapes show more than it reports, such as error bars that the frame cuts."""


def withheld(mark: Mark, shapes: tuple[Shape, ...]) -> Trace:
    return Trace(mark, Look(), (), shapes)
