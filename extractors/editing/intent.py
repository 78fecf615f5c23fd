"""What a figure should read as after an edit."""

from collections.abc import Sequence
from typing import TypeVar

from msgspec.structs import replace

from storage.records.reading import Axis, Graph, Panel, Position, Reading, Series, Span
from storage.records.variants import Edit

PARTS = ", "
"""Between the entry for a series' colour and that for its style, where a legend explains them apart."""
_Name = TypeVar("_Name")


def intended(readings: Sequence[Reading], edit: Edit) -> list[Reading]:
    """Needs no PDF, so a caller can see cheaply whether an edit would change an answer."""
    return [
        replace(
            reading,
            panels=tuple(_panel(panel, edit) for panel in reading.panels),
            graph=reading.graph and _graph(reading.graph, edit),
        )
        for reading in readings
    ]


def value_side(panel: Panel) -> str | None:
    """`x` or `y`: the one numeric axis that all of the panel's values are read from."""
    sides = {"x" if series.lying else series.axis for series in panel.series}
    if len(sides) != 1 or panel.y2 or any(series.mark in ("pie", "heatmap") for series in panel.series):
        return None
    side = sides.pop()
    axis: Axis = getattr(panel, side)
    return None if axis.scale == "category" or axis.dates else side


def _swapped(name: _Name, edit: Edit) -> _Name | str:
    first, second = edit.names
    return second if name == first else first if name == second else name


def _renamed(name: str | None, edit: Edit) -> str | None:
    if name is None or name in edit.names:
        return _swapped(name, edit)
    return PARTS.join(_swapped(part, edit) for part in name.rsplit(PARTS, 1))


def _graph(graph: Graph, edit: Edit) -> Graph:
    if edit.kind != "node_swap":
        return graph
    return replace(graph, nodes=tuple(replace(node, text=_swapped(node.text, edit)) for node in graph.nodes))


def _panel(panel: Panel, edit: Edit) -> Panel:
    if edit.kind == "legend_swap":
        named = tuple(replace(series, name=_renamed(series.name, edit)) for series in panel.series)
        return replace(panel, series=named)
    if edit.kind == "legend_removal":
        nameless = tuple(s if s.mark == "heatmap" else replace(s, name=None) for s in panel.series)
        return replace(panel, series=nameless, legends=())
    if edit.kind == "recolor":
        colors: dict[str | None, str] = dict(edit.colors)
        return replace(
            panel, series=tuple(replace(s, color=colors.get(s.color, s.color)) for s in panel.series)
        )
    if edit.kind == "category_swap":
        moved = tuple(_with_categories(series, edit) for series in panel.series)
        return replace(panel, x=_relabelled(panel.x, edit), y=_relabelled(panel.y, edit), series=moved)
    if edit.kind == "rescale" and edit.factor and (side := value_side(panel)):
        scaled = tuple(_scaled(series, edit.factor) for series in panel.series)
        return replace(panel, series=scaled, **{side: _scaled_axis(getattr(panel, side), edit.factor)})
    return panel


def _relabelled(axis: Axis, edit: Edit) -> Axis:
    if axis.scale != "category":
        return axis
    ticks: tuple[Position, ...] = tuple(_swapped(tick, edit) for tick in axis.ticks)
    return replace(axis, ticks=ticks, tick_labels=tuple(_swapped(label, edit) for label in axis.tick_labels))


def _with_categories(series: Series, edit: Edit) -> Series:
    return replace(
        series,
        name=_swapped(series.name, edit) if series.mark == "heatmap" else series.name,
        points=tuple((_swapped(position, edit), value) for position, value in series.points),
        band=tuple((_swapped(position, edit), low, high) for position, low, high in series.band),
    )


def _times(value: float, factor: float) -> float:
    """Without the noise that binary fractions leave, as in 0.07 × 100."""
    return float(f"{value * factor:.12g}")


def _span(span: Span, factor: float) -> Span:
    return _times(span[0], factor), _times(span[1], factor)


def _scaled_axis(axis: Axis, factor: float) -> Axis:
    ticks = tuple(_times(float(tick), factor) for tick in axis.ticks)
    return replace(axis, ticks=ticks, tick_labels=(), limits=axis.limits and _span(axis.limits, factor))


def _scaled(series: Series, factor: float) -> Series:
    return replace(
        series,
        points=tuple((position, _times(value, factor)) for position, value in series.points),
        errors=tuple(span and _span(span, factor) for span in series.errors),
        band=tuple((position, *_span((low, high), factor)) for position, low, high in series.band),
        box_plots=tuple(
            replace(
                box,
                quartiles=_span(box.quartiles, factor),
                whiskers=_span(box.whiskers, factor),
                outliers=tuple(_times(value, factor) for value in box.outliers),
            )
            for box in series.box_plots
        ),
    )
