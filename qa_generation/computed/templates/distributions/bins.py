"""A histogram's bins in pixels."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from qa_generation.computed.templates.marks.scales import Scale, legend_names, scale_of
from qa_generation.computed.view import Shown, Unaskable
from qa_generation.computed.view.labels import quoted
from storage.records.questions import EvidencePoint
from storage.records.reading import Series

_FEWEST_BINS = 5


class Histogram(Struct, frozen=True, eq=False):
    shown: Shown
    series: Series
    name: str | None
    along: Scale
    across: Scale
    edges: NDArray[np.float64]
    """A row for each bin: the levels of its two edges."""
    heights: NDArray[np.float64]
    """Pixels from the foot of the plot, or from zero where that is higher."""
    clear: NDArray[np.bool_]
    """Whether each bin's end is in view, and stands out of the other histograms."""

    @property
    def mention(self) -> str:
        return f"the {quoted(self.name)} histogram" if self.name else "the histogram"

    def cite(self, index: int) -> EvidencePoint:
        box = self.shown.frame.pixels(self.series.boxes[index])
        return self.shown.cite(self.series.name, *self.series.points[index], box)


def histograms_of(shown: Shown) -> list[Histogram]:
    series = [one for one in shown.panel.series if one.mark == "histogram"]
    if not series:
        return []
    lying = series[0].lying
    along, across = scale_of(shown, vertical=lying), scale_of(shown, vertical=not lying)
    # Bars below zero are a bar chart's, and a stack's segments have no height of their own on the axis.
    odd = any(one.stacked or one.lying != lying or min(v for _, v in one.points) < 0 for one in series)
    if odd or across.reversed or not shown.panel.complete or any(s.mark == "bar" for s in shown.panel.series):
        raise Unaskable("series_not_clear")
    if not all(_FEWEST_BINS <= len(one.points) == len(one.bins) == len(one.boxes) for one in series):
        raise Unaskable("no_usable_series")
    foot = across.ends[0] if across.ruler.log else max(across.ends[0], across.ruler.level(0))
    edges = [np.array([[along.ruler.level(edge) for edge in span] for span in one.bins]) for one in series]
    heights = [np.nan_to_num([across.ruler.level(v) - foot for _, v in one.points]).clip(0) for one in series]
    # An outline that runs out of the frame is read as steps, but looks like one more histogram.
    alone = len(series) == 1 and all(one.mark != "step" for one in shown.panel.series)
    histograms = []
    for index, (one, name) in enumerate(zip(series, legend_names(series), strict=True)):
        clear = np.array([along.shows(a) and along.shows(b) for a, b in one.bins])
        clear &= heights[index] <= across.ends[1] - foot
        clear[[*one.hidden, *shown.ends_at_legend(one)]] = False
        for other in set(range(len(series))) - {index}:
            meets = (edges[index][:, :1] < edges[other][:, 1] - 1) & (
                edges[index][:, 1:] > edges[other][:, 0] + 1
            )
            clear &= ~(meets & (heights[other] + across.margin > heights[index][:, None])).any(axis=1)
        if name or alone:
            name = None if alone else name
            histograms.append(Histogram(shown, one, name, along, across, edges[index], heights[index], clear))
    if not histograms:
        raise Unaskable("series_not_named")
    return histograms
