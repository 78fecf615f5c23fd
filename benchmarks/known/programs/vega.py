"""Draws with Vega-Lite, as Altair does."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import vl_convert

from benchmarks.known.chart import Chart, Plot, Scale, day, floors

Spec = dict[str, Any]

DASHES = {"solid": [1, 0], "dashed": [6, 3], "dotted": [1, 2], "dashdot": [6, 2, 1, 2]}
SHAPES = {"triangle": "triangle-up", "cross": "triangle-down", "plus": "cross"}
NOTATIONS = {"percent": {"labelExpr": "datum.label + '%'"}, "si": {"format": "~s"}}
LEGENDS = {"inside": "top-right", "right": "right", "top": "top"}


def draw(charts: Sequence[Chart], folder: Path) -> None:
    for number, chart in enumerate(charts):
        (folder / f"{number}.pdf").write_bytes(vl_convert.vegalite_to_pdf(_spec(chart), allowed_base_urls=[]))


def _spec(chart: Chart) -> Spec:
    first, count = chart.plots[0], len(chart.plots)
    size = {"width": 60 * chart.size[0] / chart.columns, "height": 60 * chart.size[1] * chart.columns / count}
    view: Spec = {"layer": [*_layers(chart, first), *_reference(first)], **size}
    if count > 1:
        facet = {"field": "title", "title": None, "sort": None}
        view = {"facet": facet, "columns": chart.columns, "spec": view}
    elif first.title:
        view["title"] = first.title
    config = {"axis": {"labelFontSize": chart.font, **({} if chart.grid else {"grid": False})}}
    return view | {"data": {"values": [row for plot in chart.plots for row in _rows(plot)]}, "config": config}


def _place(scale: Scale, value: float) -> str | float:
    if scale.kind == "category":
        return scale.labels[int(value)]
    return str(day(value)) if scale.kind == "date" else value


def _rows(plot: Plot) -> Iterator[Spec]:
    for index, data in enumerate(plot.series):
        half = (data.xs[1] - data.xs[0]) / 2
        for i, (x, y, start) in enumerate(zip(data.xs, data.ys, floors(plot, index), strict=True)):
            more = (data.errors or data.band or [0] * len(data.xs))[i]
            yield {
                **{"title": plot.title, "name": data.name, "x": _place(plot.x, x), "y": y, "top": start + y},
                **{"floor": start, "low": y - more, "high": y + more, "left": x - half, "right": x + half},
                "reference": plot.reference if index == i == 0 else None,
            }


def _channel(field: str, scale: Scale) -> Spec:
    channel: Spec = {"field": field, "title": scale.label}
    if scale.kind == "category":
        return channel | {"type": "nominal", "sort": list(scale.labels)}
    domain = {"domain": [_place(scale, limit) for limit in scale.limits], "nice": False}
    if scale.kind == "date":
        return channel | {"type": "temporal", "scale": domain | {"type": "utc"}}
    axis: Spec = NOTATIONS.get(scale.notation, {})
    if scale.ticks:
        labels = f"{list(scale.labels)}[indexof({list(scale.ticks)}, datum.value)]"
        axis = {"values": list(scale.ticks), "labelExpr": labels}
    kind = {"type": "log"} if scale.kind == "log" else {"zero": False}
    return channel | {"type": "quantitative", "scale": domain | kind, "axis": axis, "stack": None}


def _layers(chart: Chart, plot: Plot) -> Iterator[Spec]:
    along, across = "yx" if plot.lying else "xy"
    first, names = plot.series[0], [data.name for data in plot.series]
    place = "bottom" if len(chart.plots) > 1 and chart.legend == "inside" else LEGENDS.get(chart.legend)
    legend = place and {"orient": place, "title": None}

    def by_name(looks: list[Any]) -> Spec:
        return {"field": "name", "scale": {"domain": names, "range": looks}, "legend": legend}

    shared = {along: _channel("x", plot.x), across: _channel("top", plot.y)}
    shared["color"] = by_name([data.color for data in plot.series])
    if plot.mark == "bar" and not plot.stacked:
        shared[f"{along}Offset"] = {"field": "name", "sort": names}

    def layer(mark: Spec, **encoding: Any) -> Spec:
        return {"mark": {"clip": "clipped" in chart.features} | mark, "encoding": shared | encoding}

    spread = {across: _channel("low", plot.y), f"{across}2": {"field": "high"}}
    grounded = {f"{across}2": {"datum": plot.y.limits[0]} if plot.y.kind == "log" else {"field": "floor"}}
    if first.band:
        yield layer({"type": "area", "opacity": 0.2}, **spread)
    match plot.mark:
        case "line" | "step":
            kind = "step-after" if plot.mark == "step" else "linear"
            yield layer(
                {"type": "line", "interpolate": kind},
                strokeDash=by_name([DASHES[d.dash] for d in plot.series]),
            )
        case "bar" | "area":
            yield layer({"type": plot.mark}, **grounded)
        case "histogram":
            bins = {"x": _channel("left", plot.x), "x2": {"field": "right"}}
            yield layer({"type": "rect", "opacity": 0.6}, **bins, **grounded)
        case "pie":
            color = {"field": "x", "title": None, "scale": {"range": list(chart.palette)}}
            encoding = {"theta": {"field": "y", "type": "quantitative"}, "color": color}
            yield {"mark": {"type": "arc", "innerRadius": chart.style % 2 * 50}, "encoding": encoding}
        case "heatmap":
            shared["y"] = _channel("name", plot.y)
            yield layer({"type": "rect"}, color={"field": "y", "type": "quantitative", "title": None})
            yield layer({"type": "text"}, text={"field": "y"}, color={"value": "red"})
    if first.marker:
        shapes = by_name([SHAPES.get(data.marker or "", data.marker) for data in plot.series])
        yield layer({"type": "point", "filled": chart.style % 2 == 0}, shape=shapes)
    if first.errors:
        yield layer(
            {"type": "rule"}, **spread, **({"color": {"value": "black"}} if plot.mark == "bar" else {})
        )


def _reference(plot: Plot) -> Iterator[Spec]:
    if plot.reference is not None:
        rule = {"type": "rule", "color": "grey", "strokeDash": [4, 4]}
        yield {"mark": rule, "encoding": {"x" if plot.lying else "y": _channel("reference", plot.y)}}
