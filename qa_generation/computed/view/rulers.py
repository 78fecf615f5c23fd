"""From points on a graphic, and from values on an axis, to pixels of the figure's image."""

import math
import re
from functools import cached_property
from itertools import pairwise

from msgspec import Struct

from qa_generation.computed.numbers import Gauge, write_number
from storage.records.geometry import Box, PixelBox
from storage.records.reading import Axis

# A value read by eye may be off by the largest of: these pixels, this share of the axis,
# and this share of the widest gap between labelled ticks.
_ERROR_PIXELS = 4.0
_ERROR_OF_AXIS = 0.02
_ERROR_OF_TICK_GAP = 0.2
# A tick or a bar's end may miss its value's place by these pixels, or by this share of the axis, as in a file
# that rounds to whole points. Beyond that, the scale is not what it claims.
_MISFIT_PIXELS = 2.0
_MISFIT_OF_AXIS = 0.006
# An axis that spans less than this share of its values is printed with an offset, and needs too many digits.
_NARROWEST = 1e-4
_NUMBER_AND_UNIT = re.compile(r"(-?\d+(?:\.\d+)?)( ?[^\W\d]*|[%°×])")


class Frame(Struct, frozen=True):
    """Where a graphic lies in the figure's image."""

    box: PixelBox
    size: tuple[float, float]

    def pixel(self, point: float, *, vertical: bool) -> float:
        start, end = self.box[vertical], self.box[2 + vertical]
        return start + point * (end - start) / self.size[vertical]

    def pixels(self, box: Box) -> Box:
        left, top, right, bottom = (self.pixel(edge, vertical=bool(i % 2)) for i, edge in enumerate(box))
        return left, top, right, bottom


class Ruler(Struct, frozen=True, dict=True):
    """A numeric axis: pixel = origin + slope * value, with the value's logarithm on a log axis."""

    origin: float
    slope: float
    log: bool
    ticks: tuple[float, ...]
    tick_names: tuple[str, ...]
    unit: str
    """What follows every tick's number, such as `%`."""
    length: float

    def pixel(self, value: float) -> float:
        if self.log and value <= 0:
            return math.nan
        return self.origin + self.slope * (math.log10(value) if self.log else value)

    def value(self, pixel: float) -> float:
        scaled = (pixel - self.origin) / self.slope
        return 10**scaled if self.log else scaled

    def level(self, value: float) -> float:
        """Pixels that grow with the value, whichever way the axis runs."""
        return math.copysign(1, self.slope) * self.pixel(value)

    @cached_property
    def error(self) -> float:
        """In pixels."""
        gap = max(abs(self.pixel(a) - self.pixel(b)) for a, b in pairwise(self.ticks))
        return max(_ERROR_PIXELS, _ERROR_OF_AXIS * self.length, _ERROR_OF_TICK_GAP * gap)

    @property
    def slack(self) -> float:
        """Pixels by which what is drawn may miss its place."""
        return max(_MISFIT_PIXELS, _MISFIT_OF_AXIS * self.length)

    @cached_property
    def ticked(self) -> tuple[float, float]:
        """The levels of the outermost ticks."""
        return self.level(min(self.ticks)), self.level(max(self.ticks))

    def gauge(self, low: float, high: float, *, errors: float = 1) -> Gauge:
        return Gauge(low, high, errors * self.error / abs(self.slope), self.log, self.unit)


def ruler_of(axis: Axis, frame: Frame, area: Box, *, vertical: bool) -> Ruler | None:
    """None unless the axis has two or more numbered ticks that lie where its scale puts them."""
    ticks = tuple(tick for tick in axis.ticks if not isinstance(tick, str))
    log = axis.scale == "log"
    if axis.scale == "category" or not 2 <= len(set(ticks)) == len(axis.tick_positions) == len(ticks):
        return None
    if (log and min(ticks) <= 0) or max(ticks) - min(ticks) < _NARROWEST * max(map(abs, ticks)):
        return None
    pixels = [frame.pixel(position, vertical=vertical) for position in axis.tick_positions]
    first, last = (math.log10(tick) if log else tick for tick in (ticks[0], ticks[-1]))
    slope = (pixels[-1] - pixels[0]) / (last - first)
    labels = axis.tick_labels if len(axis.tick_labels) == len(ticks) else tuple(map(write_number, ticks))
    labels = tuple(label.replace("−", "-") for label in labels)
    ruler = Ruler(
        origin=pixels[0] - slope * first,
        slope=slope,
        log=log,
        ticks=ticks,
        tick_names=tuple(map(_tick_name, ticks, labels)),
        unit=_shared_unit(ticks, labels),
        length=area[2 + vertical] - area[vertical],
    )
    fits = all(abs(ruler.pixel(t) - pixel) <= ruler.slack for t, pixel in zip(ticks, pixels, strict=True))
    return ruler if slope and fits else None


def _tick_name(tick: float, label: str) -> str:
    """The printed label, unless it is a bare number that a multiplier beside the axis changes."""
    parts = _NUMBER_AND_UNIT.fullmatch(label)
    if parts and not parts[2] and not math.isclose(float(parts[1]), tick):
        return write_number(tick)
    return label or write_number(tick)


def _shared_unit(ticks: tuple[float, ...], labels: tuple[str, ...]) -> str:
    units = set()
    for tick, label in zip(ticks, labels, strict=True):
        parts = _NUMBER_AND_UNIT.fullmatch(label)
        if tick:
            units.add(parts[2] if parts and math.isclose(float(parts[1]), tick) else "")
    return units.pop() if len(units) == 1 else ""
