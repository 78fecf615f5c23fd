"""Draws with plotly, which prints its SVG through Chromium."""

from collections.abc import Iterator, Sequence
from math import log10
from pathlib import Path
from typing import Any

import plotly.io
from plotly.subplots import make_subplots

from benchmarks.known.chart import NOTE, Chart, Plot, Scale, day, observations

TEMPLATES = ["plotly", "plotly", "plotly_white", "simple_white", "ggplot2", "seaborn", "none"]
DASHES = {"solid": "solid", "dashed": "dash", "dotted": "dot", "dashdot": "dashdot"}
SYMBOLS = {"triangle": "triangle-up", "cross": "x", "plus": "cross"}
LEGENDS: dict[str, dict[str, Any]] = {
    "inside": {"x": 0.99, "y": 0.99, "xanchor": "right"},
    "top": {"orientation": "h", "y": 1.12, "yanchor": "bottom"},
}
PIXELS = 96
"""To an inch."""


def draw(charts: Sequence[Chart], folder: Path) -> None:
    files = [folder / f"{number}.pdf" for number in range(len(charts))]
    widths, heights = ([round(chart.size[d] * PIXELS) for chart in charts] for d in (0, 1))
    # Both are otherwise loaded from the network.
    plotly.io.defaults.mathjax = plotly.io.defaults.topojson = False
    plotly.io.write_images([_figure(chart) for chart in charts], files, width=widths, height=heights)


def _figure(chart: Chart) -> Any:
    rows, first = len(chart.plots) // chart.columns, chart.plots[0]
    spec = {"type": "domain"} if first.mark == "pie" else {"secondary_y": bool(first.y2)}
    titles = [plot.title for plot in chart.plots] if len(chart.plots) > 1 else None
    specs = [[dict(spec) for _ in range(chart.columns)] for _ in range(rows)]
    spacing = {"horizontal_spacing": 0.24 / chart.columns, "vertical_spacing": 0.2}
    figure = make_subplots(rows, chart.columns, specs=specs, subplot_titles=titles, **spacing)
    for number, plot in enumerate(chart.plots):
        cell = {"row": number // chart.columns + 1, "col": number % chart.columns + 1}
        for index, data in enumerate(plot.series):
            for trace in _traces(chart, plot, index):
                shown = {
                    "showlegend": number == 0 and (bool(data.name) or (plot.mark == "pie" and chart.grid))
                }
                figure.add_trace(shown | trace, **cell, secondary_y=data.second if plot.y2 else None)
        if plot.mark != "pie":
            _axes(figure, plot, cell)
    return figure.update_layout(
        template=TEMPLATES[chart.style % len(TEMPLATES)],
        title=None if titles else first.title,
        font_size=chart.font + 2,
        margin={"l": 70, "r": 30, "t": 100 if chart.legend == "top" else 50, "b": 60},
        legend=LEGENDS.get(chart.legend),
        barmode="stack" if first.stacked else "overlay" if first.mark == "histogram" else "group",
        boxmode="group",
    )


def _place(scale: Scale, value: float) -> str | float:
    return str(day(value)) if scale.kind == "date" else value


def _scale(scale: Scale) -> dict[str, Any]:
    limits = [log10(limit) if scale.kind == "log" else _place(scale, limit) for limit in scale.limits]
    axis: dict[str, Any] = {"title": scale.label, "range": limits, "automargin": True}
    if scale.kind == "log":
        axis["type"] = "log"
    if scale.ticks:
        axis |= {"tickvals": scale.ticks, "ticktext": scale.labels, "zeroline": False}
    return axis | {"percent": {"ticksuffix": "%"}, "thousands": {"tickformat": ","}}.get(scale.notation, {})


def _axes(figure: Any, plot: Plot, cell: dict[str, int]) -> None:
    across, up = (plot.y, plot.x) if plot.lying else (plot.x, plot.y)
    figure.update_xaxes(_scale(across), **cell)
    figure.update_yaxes(_scale(up), **cell)
    if plot.y2:
        for scale, data in zip((plot.y, plot.y2), plot.series, strict=True):
            axis = _scale(scale) | {"color": data.color, "showgrid": not data.second, "tickmode": "auto"}
            figure.update_yaxes(axis, secondary_y=data.second)
    if plot.reference is not None:
        rule = figure.add_vline if plot.lying else figure.add_hline
        rule(plot.reference, line={"dash": "dash", "color": "grey", "width": 1}, **cell)
    if plot.note and plot.x.kind != "log" and plot.y.kind != "log":
        first, middle = plot.series[0], len(plot.series[0].xs) // 2
        figure.add_annotation(
            text=NOTE, x=_place(plot.x, first.xs[middle]), y=first.ys[middle], arrowhead=2, **cell
        )


def _traces(chart: Chart, plot: Plot, index: int) -> Iterator[dict[str, Any]]:
    data = plot.series[index]
    xs = [_place(plot.x, x) for x in data.xs]
    along, across = "yx" if plot.lying else "xy"
    trace: dict[str, Any] = {"name": data.name, along: xs, across: data.ys, "marker": {"color": data.color}}
    trace["orientation"] = "h" if plot.lying else "v"
    if data.errors:
        trace[f"error_{across}"] = {"array": data.errors, "thickness": 1}
    if data.band:
        low, high = ([y + sign * b for y, b in zip(data.ys, data.band, strict=True)] for sign in (-1, 1))
        fill = {
            "fill": "toself",
            "fillcolor": data.color,
            "opacity": 0.2,
            "mode": "none",
            "showlegend": False,
        }
        yield {"type": "scatter", "x": xs + xs[::-1], "y": low + high[::-1], **fill}
    match plot.mark:
        case "line" | "step" | "scatter" | "area":
            mode = "markers" if plot.mark == "scatter" else "lines+markers" if data.marker else "lines"
            line = {
                "color": data.color,
                "dash": DASHES[data.dash],
                "shape": "hv" if plot.mark == "step" else "linear",
            }
            trace["marker"]["symbol"] = SYMBOLS.get(data.marker or "", data.marker)
            stack = "all" if plot.mark == "area" else None
            yield trace | {"type": "scatter", "mode": mode, "line": line, "stackgroup": stack}
        case "bar":
            trace["marker"]["pattern"] = {"shape": ["", "/", "\\", "x", "."][data.hatch]}
            yield trace | {"type": "bar"}
        case "histogram":
            yield trace | {"type": "bar", "width": data.xs[1] - data.xs[0], "opacity": 0.6}
        case "box":
            samples = list(map(observations, data.ys, data.boxes))
            values = [value for sample in samples for value in sample]
            yield trace | {"type": "box", along: [x for x in xs for _ in samples[0]], across: values}
        case "pie":
            pie = {"type": "pie", "labels": plot.x.labels, "values": data.ys, "hole": chart.style % 2 * 0.4}
            yield pie | {
                "textinfo": "percent" if chart.grid else "label+percent",
                "marker": {"colors": chart.palette},
            }
        case "heatmap" if index == 0:
            yield {
                "type": "heatmap",
                "z": [d.ys for d in plot.series],
                "texttemplate": "%{z}",
                "showlegend": False,
            }
