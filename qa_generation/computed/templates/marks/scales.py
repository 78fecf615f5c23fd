"""A numbered axis with its name, and the amounts that can be read off it."""

import math
from collections.abc import Sequence

from msgspec import Struct

from qa_generation.computed.facts import Amount
from qa_generation.computed.view import Shown, Unaskable
from qa_generation.computed.view.labels import axis_name, distinct, quoted
from qa_generation.computed.view.rulers import Ruler, ruler_of
from storage.records.reading import Series

# Pixels: on a plot with a shorter side, ticks and marks run together.
_SMALLEST_PLOT = 80.0
# Two marks are plainly apart at these pixels, or this share of the axis, whichever is more.
_MARGIN_PIXELS = 8.0
_MARGIN_OF_AXIS = 0.03
# How far past the outermost tick, in reading errors, a value can still be read.
_PAST_TICKS = 3.0
# How many times the error grows when a length is judged from both its ends.
_TWO_ENDS = 1.5
# Reading errors: a shorter length could be answered with zero.
_SHORTEST_LENGTH = 3.0
# Distance in RGB (0 to 255 a channel) below which two colours are taken for each other.
_LIKE_COLORS = 60.0
# More series than this cannot be matched to a legend by eye.
_MOST_SERIES = 12


class Scale(Struct, frozen=True):
    ruler: Ruler
    label: str | None
    vertical: bool
    ends: tuple[float, float]
    """The levels, in pixels, of the plot's two edges."""

    @property
    def name(self) -> str:
        return self.label or f"{'vertical' if self.vertical else 'horizontal'}-axis value"

    @property
    def axis(self) -> str:
        return (
            f"the {quoted(self.label) if self.label else 'vertical' if self.vertical else 'horizontal'} axis"
        )

    @property
    def margin(self) -> float:
        """In pixels."""
        return max(_MARGIN_PIXELS, _MARGIN_OF_AXIS * self.ruler.length)

    @property
    def reversed(self) -> bool:
        return (self.ruler.slope > 0) == self.vertical

    @property
    def degrees(self) -> tuple[str, str]:
        """The words for the greatest and the least."""
        return ("numerically largest", "numerically smallest") if self.reversed else ("highest", "lowest")

    def shows(self, value: float) -> bool:
        """Whether the value lies in the plot, give or take a pixel."""
        return self.ends[0] - 1 <= self.ruler.level(value) <= self.ends[1] + 1

    def readable(self, value: float) -> bool:
        levels, past = [self.ruler.level(tick) for tick in self.ruler.ticks], _PAST_TICKS * self.ruler.error
        return self.shows(value) and min(levels) - past <= self.ruler.level(value) <= max(levels) + past

    def amount(self, value: float) -> Amount | None:
        """Medians, peaks and outliers each favour some part of the axis, so all count as lopsided."""
        if not self.readable(value):
            return None
        values = (*self.ruler.ticks, value)
        return Amount(value, self.ruler.gauge(min(values), max(values)), lopsided=True)

    def length(self, low: float, high: float) -> Amount | None:
        if self.ruler.log or not (self.readable(low) and self.readable(high)):
            return None
        gauge = self.ruler.gauge(0, self.ruler.length / abs(self.ruler.slope), errors=_TWO_ENDS)
        return (
            Amount(high - low, gauge, lopsided=True) if high - low >= _SHORTEST_LENGTH * gauge.error else None
        )


def scale_of(shown: Shown, *, vertical: bool) -> Scale:
    """Raises `Unaskable`."""
    panel, area = shown.panel, shown.area
    if not min(area[2] - area[0], area[3] - area[1]) >= _SMALLEST_PLOT:
        raise Unaskable("too_small")
    axis = panel.y if vertical else panel.x
    ruler = ruler_of(axis, shown.frame, area, vertical=vertical)
    if ruler is None or axis.dates or panel.y2:
        raise Unaskable("no_usable_series")
    low, high = sorted(math.copysign(1, ruler.slope) * edge for edge in (area[vertical], area[2 + vertical]))
    return Scale(ruler, axis_name(axis.label), vertical, (low, high))


def legend_names(series: Sequence[Series]) -> list[str | None]:
    """Each one's name, or None unless both its name and its colour pick it out."""
    if len(series) > _MOST_SERIES:
        return [None] * len(series)
    return [
        None if any(_look_alike(one, other) for other in series if other is not one) else name
        for one, name in zip(series, distinct([one.name for one in series]), strict=True)
    ]


def _look_alike(one: Series, other: Series) -> bool:
    if one.color is None or other.color is None:
        return True
    return math.dist(bytes.fromhex(one.color[1:]), bytes.fromhex(other.color[1:])) < _LIKE_COLORS
