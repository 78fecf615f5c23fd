"""Which panels of a figure can be set against each other."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct

from qa_generation.computed.families import Topic
from qa_generation.computed.view import Plot, Scene, Shown, Unaskable, plots_of
from qa_generation.computed.view.labels import axis_name
from qa_generation.computed.view.traces import value_axis


class Facet(Struct, frozen=True, eq=False):
    name: str
    """Such as `the left plot`."""
    plot: Plot


def topics(scene: Scene) -> Iterator[Topic[Sequence[Facet]]]:
    groups: dict[object, list[Facet]] = defaultdict(list)
    for shown in scene.panels if len(scene.panels) > 1 else ():
        if shown.name and (plot := _only_plot(shown)):
            kind = plot.quantity, plot.ruler.unit, plot.ruler.log, plot.position, plot.bars, plot.stacked
            groups[kind].append(Facet(shown.name, plot))
    for facets in groups.values():
        if len(facets) > 1:
            parts = tuple(facet.plot.traces[0].shown.part for facet in facets)
            yield Topic(tuple(facets), "the figure", parts)


def _only_plot(shown: Shown) -> Plot | None:
    """None too unless a label says what its values are, and they grow upwards or rightwards."""
    try:
        plot, *others = plots_of(shown)
    except Unaskable:
        return None
    series = plot.traces[0].series
    axis = value_axis(shown.panel, series)
    usual = (plot.ruler.slope > 0) == series.lying
    return plot if not others and axis and axis_name(axis.label) and usual else None
