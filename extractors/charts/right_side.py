"""Looks to the right of a plot for what is left of a second axis: a label, or numbers beyond a facet's strip."""

from collections.abc import Sequence

from msgspec.structs import replace

from extractors.charts.axes import Ruler
from extractors.charts.facets import TOUCHING
from extractors.charts.numbers import is_number
from extractors.charts.plots import SECOND_AXIS_REACH, Plot
from extractors.charts.sharing import LABEL_REACH
from extractors.charts.sides import Side
from extractors.page import Page, Text, boxes
from extractors.page.model import WHITE
from storage.records.geometry import Box

COLOR_BAR = 3.0
"""Its height over its width, at least."""


def with_right_sides(
    plots: Sequence[Plot], texts: Sequence[Text], page: Page, strips: set[Box]
) -> list[Plot]:
    """With another label on the right, the left one does not describe every series, and is withheld."""
    taken = {text for plot in plots for ruler in plot.rulers() for text in ruler.texts}
    places = [*strips, *(plot.box for plot in plots)]
    free = [
        t for t in texts if t not in taken and not any(boxes.holds(p, boxes.centre(t.box)) for p in places)
    ]
    return [_checked(plot, plots, free, page, strips) for plot in plots]


def _checked(plot: Plot, plots: Sequence[Plot], texts: Sequence[Text], page: Page, strips: set[Box]) -> Plot:
    y = plot.y
    if not y or plot.y2 or y.side is not Side.LEFT or y.axis.scale == "category":
        return plot
    # What stands at the end of a row speaks for all panels with the same label.
    row = [p.box for p in plots if _level(p.box, plot.box) and p.y and p.y.axis.label == y.axis.label]
    last = max(row, key=lambda box: box[2])
    strip = next((s for s in strips if _level(s, last) and abs(s[0] - last[2]) <= TOUCHING), None)
    if strip and _has_other_numbers(strip, y, texts):
        return replace(plot, fault=plot.fault or "second_axis")
    labels = [
        text
        for text in texts
        if _is_label(text, strip or last, [p.box for p in plots])
        and not any(text.text in (words or "") for words in (plot.title, y.axis.label))
        and not _has_color_bar(strip or last, text, page)
    ]
    return replace(plot, y=replace(y, axis=replace(y.axis, label=None))) if labels else plot


def _level(a: Box, b: Box) -> bool:
    return boxes.same_span(a, b, 1, TOUCHING)


def _has_other_numbers(strip: Box, y: Ruler, texts: Sequence[Text]) -> bool:
    ticks = list(zip(y.axis.tick_labels, y.axis.tick_positions, strict=True))
    others = [
        text
        for text in texts
        if is_number(text.text)
        and 0 <= Side.RIGHT.near(strip, text.box) <= SECOND_AXIS_REACH * text.size
        and strip[1] <= (at := Side.RIGHT.middle(text.box)) <= strip[3]
        and not any(text.text == label and abs(at - place) <= text.size / 2 for label, place in ticks)
    ]
    return len(others) > 1


def _is_label(text: Text, frame: Box, places: Sequence[Box]) -> bool:
    gap = Side.RIGHT.near(frame, text.box)
    return (
        text.angle in (90, 270)
        and any(char.isalpha() for char in text.text)
        and not is_number(text.text)
        and 0 <= gap <= LABEL_REACH * text.size
        and text.box[1] < frame[3]
        and text.box[3] > frame[1]
        and not any(
            place[0] > frame[2] and boxes.distance(place, text.box) < (gap if text.angle == 270 else 2 * gap)
            for place in places
        )
    )


def _has_color_bar(frame: Box, label: Text, page: Page) -> bool:
    """Whether one stands at the label, which is then its name."""
    painted = [picture.box for picture in page.pictures]
    painted += [s.box for s in page.shapes if s.fill and s.fill.color != WHITE and s.rectangular]
    beside = [box for box in painted if frame[2] < box[0] <= label.box[2] + label.size]
    return bool(beside) and boxes.extent(bar := boxes.union(beside), 1) >= COLOR_BAR * boxes.extent(bar, 0)
