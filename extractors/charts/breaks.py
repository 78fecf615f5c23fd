"""Finds the plots with a break in an axis, across which no scale holds."""

from collections.abc import Sequence
from itertools import permutations
from math import dist

from msgspec.structs import replace

from extractors.charts.axes import Ruler
from extractors.charts.furniture import BREAK_LENGTH, EDGE, ON_POINT, is_broken
from extractors.charts.plots import Plot
from extractors.charts.rules import rules_of
from extractors.charts.sharing import ALIGNED
from extractors.charts.sides import Side
from extractors.page import Shape, boxes
from extractors.page.model import WHITE
from storage.records.geometry import Box

MIN_ZIGZAG_POINTS = 4
MAX_GAP = 0.4
"""Of the longer part of an axis, between its two parts."""


def with_breaks(plots: Sequence[Plot], shapes: Sequence[Shape]) -> list[Plot]:
    winding = [s for s in shapes if len(s.points) >= MIN_ZIGZAG_POINTS and _is_open(s)]
    broken = {
        plot.box
        for plot in plots
        if is_broken(plot.box, shapes) or any(_is_zigzag(shape, plot.box) for shape in winding)
    }
    for first, second in permutations(plots, 2):
        for low, high in ((first.x, second.x), (first.y, second.y)):
            if low and high and _goes_on(low, high) and _is_cut_across(low, high, shapes):
                broken |= {first.box, second.box}
    return [replace(plot, fault="broken_axis") if plot.box in broken else plot for plot in plots]


def _is_open(shape: Shape) -> bool:
    return not (shape.closed or shape.fill or dist(shape.points[0], shape.points[-1]) <= ON_POINT)


def _is_zigzag(shape: Shape, frame: Box) -> bool:
    """A small winding stroke astride an axis, or a white one that wipes out a band across the plot."""
    seen = boxes.intersection(shape.box, shape.clip)
    for side in (Side.LEFT, Side.BOTTOM):
        along, across = side.along, side.across
        within = frame[along] < seen[along] and seen[along + 2] < frame[along + 2]
        astride = seen[across] + ON_POINT < frame[side.index] < seen[across + 2] - ON_POINT
        if within and astride and boxes.extent(seen, along) <= BREAK_LENGTH[1] and not rules_of(shape):
            white = shape.stroke is not None and shape.stroke.paint.color == WHITE
            if white or BREAK_LENGTH[0] <= boxes.longest_side(shape.box) <= BREAK_LENGTH[1]:
                return True
    return False


def _goes_on(low: Ruler, high: Ruler) -> bool:
    """Whether `high` is next above or to the right of `low`, and shows values from where that ends."""
    a, b = low.axis.limits, high.axis.limits
    end = Side.TOP if low.side.along else Side.RIGHT
    reach = MAX_GAP * max(boxes.extent(ruler.frame, end.across) for ruler in (low, high))
    return (
        a is not None
        and b is not None
        and a[0] < a[1] <= b[0] < b[1]
        and boxes.same_span(low.frame, high.frame, end.along, ALIGNED)
        and -ALIGNED <= end.near(low.frame, high.frame) <= reach
    )


def _is_cut_across(low: Ruler, high: Ruler, shapes: Sequence[Shape]) -> bool:
    """Whether ink in one colour and place leaves the one plot and enters the other."""
    end, start = (Side.TOP, Side.BOTTOM) if low.side.along else (Side.RIGHT, Side.LEFT)

    def leaving(frame: Box, side: Side) -> set[object]:
        return {
            (shape.fill, shape.stroke, round(shape.box[side.along]), round(shape.box[side.along + 2]))
            for shape in shapes
            if side.far(frame, shape.box) > EDGE
            and boxes.meets(boxes.intersection(shape.box, shape.clip), frame, -EDGE)
            and boxes.contains(frame, shape.clip, EDGE)
        }

    return not leaving(low.frame, end).isdisjoint(leaving(high.frame, start))
