"""A generated chart's data, and what is asked about it."""

from typing import Literal

from msgspec import Struct

from storage.records.figures import ChartType
from storage.records.reading import Position

Side = Literal["left", "right", "above", "below"]


class Mark(Struct, frozen=True):
    """A point, a bar, a segment, a slice, a state or a tile. A stacked one's `y` is its own length."""

    x: Position
    y: float
    series: str | None = None
    size: float | None = None
    """Of a bubble."""
    side: Side | None = None
    """Where a bubble's name is written."""


class Chart(Struct, frozen=True, kw_only=True):
    chart_type: ChartType
    title: str
    marks: tuple[Mark, ...]
    """From left to right, and series by series from the bottom of a stack."""
    x_label: str | None = None
    y_label: str | None = None
    x_ticks: tuple[float, ...] = ()
    """Empty for categories. The first and the last tick are an axis's ends."""
    y_ticks: tuple[float, ...] = ()
    """On a map, the edges of the colour classes."""

    @property
    def series(self) -> list[str | None]:
        return list(dict.fromkeys(mark.series for mark in self.marks))

    @property
    def positions(self) -> list[Position]:
        return list(dict.fromkeys(mark.x for mark in self.marks))

    def of(self, series: str | None) -> list[Mark]:
        return [mark for mark in self.marks if mark.series == series]

    def at(self, x: Position, series: str | None = None) -> Mark:
        (mark,) = (mark for mark in self.of(series) if mark.x == x)
        return mark


class Ask(Struct, frozen=True):
    text: str
    options: tuple[str, ...]
    answer: str
    marks: tuple[Mark, ...]
    """Those that the answer rests on."""
    tolerance: float = 0
    """How far off an answer may be when no options are shown."""


class Sheet(Struct, frozen=True):
    chart: Chart
    asks: tuple[Ask, ...]
    """In the order of the chart's items."""
