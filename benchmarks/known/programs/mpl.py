"""Draws with matplotlib, in its bundled styles."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib import ticker
from matplotlib.figure import Figure
from msgspec.structs import replace

from benchmarks.known.chart import NOTE, Chart, Plot, Scale, day, floors, shift

STYLES = [
    "default", "default", "classic", "ggplot", "seaborn-v0_8", "seaborn-v0_8-whitegrid", "bmh",
    "fivethirtyeight", "seaborn-v0_8-ticks", "Solarize_Light2", "seaborn-v0_8-paper",
]  # fmt: skip
MARKERS = {"circle": "o", "square": "s", "triangle": "^", "diamond": "D", "cross": "x", "plus": "+", None: ""}
HATCHES = [None, "//", "\\\\", "xx", ".."]
Marks = Callable[[Any, Chart, Plot, int], None]
"""Draws one series on matplotlib axes."""


def draw(charts: Sequence[Chart], folder: Path) -> None:
    for number, chart in enumerate(charts):
        with matplotlib.style.context(STYLES[chart.style % len(STYLES)]):
            save(chart, marks, folder / f"{number}.pdf")


def save(chart: Chart, draw_series: Marks, file: Path) -> None:
    sizes = ["font.size", "axes.labelsize", "legend.fontsize", "xtick.labelsize", "ytick.labelsize"]
    settings: Any = dict.fromkeys(sizes, chart.font) | {
        "font.family": "serif" if chart.style % 5 == 0 else "sans-serif",
        "pdf.fonttype": 42 if chart.style % 3 == 0 else 3,
        "axes.formatter.use_mathtext": chart.style % 4 == 0,
    }
    with matplotlib.rc_context(settings):
        figure = Figure(chart.size, layout="constrained")
        if chart.plots[0].y.gap and chart.style % 3:
            grid = _broken(figure, chart, draw_series)
        else:
            shared = {"sharex" if chart.plots[0].lying else "sharey": "panels" in chart.features}
            options: Any = {"ncols": chart.columns, "squeeze": False, **shared}
            grid = list(figure.subplots(len(chart.plots) // chart.columns, **options).flat)
            for axes, plot in zip(grid, chart.plots, strict=True):
                _plot(axes, chart, plot, draw_series)
        _legend(figure, grid[0], chart)
        figure.savefig(file, bbox_inches="tight")


def _broken(figure: Figure, chart: Chart, draw_series: Marks) -> list[Any]:
    """Two plots, one above the other, that each show a part of the same data."""
    plot = chart.plots[0]
    assert plot.y.gap
    start, end = plot.y.gap
    series = tuple(replace(d, ys=tuple(y + (end - start) * (y > start) for y in d.ys)) for d in plot.series)
    upper, lower = figure.subplots(2, sharex=True)
    for axes, limits in ((upper, (end, end + start)), (lower, (0, start))):
        _plot(axes, chart, replace(plot, series=series, y=Scale(plot.y.label, limits)), draw_series)
        slash = {
            "marker": [(-1, -0.5), (1, 0.5)],
            "ms": 12,
            "ls": "",
            "color": "k",
            "mew": 1,
            "clip_on": False,
        }
        axes.plot([0, 1], [int(axes is lower)] * 2, transform=axes.transAxes, **slash)
    upper.spines.bottom.set_visible(False)
    upper.tick_params(bottom=False)
    upper.set(xlabel="")
    lower.spines.top.set_visible(False)
    lower.set(title="")
    return [upper]


def _plot(axes: Any, chart: Chart, plot: Plot, draw_series: Marks) -> None:
    twin = axes.twinx() if plot.y2 else None
    for index, data in enumerate(plot.series):
        draw_series(twin if data.second else axes, chart, plot, index)
    axes.set_title(plot.title)
    if plot.mark in ("pie", "heatmap"):
        return
    along, across = "yx" if plot.lying else "xy"
    _scale(axes, along, plot.x)
    _scale(axes, across, plot.y)
    axes.grid(chart.grid)
    if twin and plot.y2:
        _scale(twin, "y", plot.y2)
        twin.grid(False)
        for side, data in zip((axes, twin), plot.series, strict=True):
            side.yaxis.label.set_color(data.color)
            side.tick_params(axis="y", labelcolor=data.color)
    elif chart.style % 7 < 2:
        axes.spines[["top", "right"]].set_visible(False)
    if plot.reference is not None:
        (axes.axvline if plot.lying else axes.axhline)(plot.reference, color="grey", ls="--", lw=1)
    if plot.note:
        first, middle = plot.series[0], len(plot.series[0].xs) // 2
        start, end = places(plot.x, [plot.note[0], first.xs[middle]])
        axes.annotate(NOTE, (end, first.ys[middle]), (start, plot.note[1]), arrowprops={"arrowstyle": "->"})


def places(scale: Scale, values: Sequence[float]) -> Any:
    return np.array([day(value) for value in values] if scale.kind == "date" else values)


def _scale(axes: Any, name: str, scale: Scale) -> None:
    if scale.kind == "log":
        axes.set(**{f"{name}scale": "log"})
    axes.set(**{f"{name}label": scale.label, f"{name}lim": tuple(places(scale, scale.limits))})
    axis = getattr(axes, f"{name}axis")
    if scale.ticks:
        axis.set_ticks(scale.ticks, scale.labels)
    if scale.kind == "date":
        axis.set_tick_params(rotation=30, rotation_mode="xtick")
    if scale.notation != "plain":
        formats = {"percent": "{x:g}%", "thousands": "{x:,.0f}", "si": ticker.EngFormatter(sep="")}
        axis.set_major_formatter(formats[scale.notation])


def _legend(figure: Figure, first: Any, chart: Chart) -> None:
    if chart.legend == "none" or chart.plots[0].mark == "heatmap":
        return
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
    options: Any = {
        "handles": list(entries.values()),
        "labels": list(entries),
        "frameon": chart.style % 4 > 0,
    }
    if chart.legend == "inside":
        first.legend(loc="upper right", **options)
    elif chart.legend == "right":
        figure.legend(loc="outside right upper", **options)
    else:
        figure.legend(loc="outside upper center", ncols=4 if chart.size[0] > 6.5 else 2, **options)


def marks(axes: Any, chart: Chart, plot: Plot, index: int) -> None:
    data = plot.series[index]
    xs, ys = places(plot.x, data.xs), np.array(data.ys)
    look = {"color": data.color, "label": data.name}
    line = look | {"linestyle": data.dash, "marker": MARKERS[data.marker]}
    offset, width = shift(plot, index)
    caps, starts = chart.style % 2 * 3, floors(plot, index)
    match plot.mark:
        case "line" if data.errors:
            axes.errorbar(xs, ys, data.errors, capsize=caps, **line)
        case "line" | "step":
            axes.plot(xs, ys, drawstyle="steps-post" if plot.mark == "step" else "default", **line)
            if data.band:
                axes.fill_between(xs, ys - data.band, ys + data.band, color=data.color, alpha=0.2)
        case "scatter":
            axes.scatter(xs, ys, marker=MARKERS[data.marker], alpha=1 if caps else 0.7, **look)
        case "bar":
            options = {"xerr" if plot.lying else "yerr": data.errors or None, "hatch": HATCHES[data.hatch]}
            edge = "black" if data.hatch or chart.style % 3 == 0 else "none"
            bars = axes.barh if plot.lying else axes.bar
            drawn = bars(xs + offset, ys, width, starts, edgecolor=edge, capsize=caps, **options, **look)
            if chart.style % 5 == 1 and not plot.stacked and len(plot.series) < 3:
                axes.bar_label(drawn, fmt="%.3g", fontsize=7)
        case "histogram":
            edges = np.linspace(1.5 * xs[0] - xs[1] / 2, 1.5 * xs[-1] - xs[-2] / 2, len(xs) + 1)
            kind = ["bar", "stepfilled", "step"][chart.style % 3] if len(plot.series) == 1 else "stepfilled"
            axes.hist(xs, edges, weights=ys, histtype=kind, alpha=0.6, **look)
        case "area":
            axes.fill_between(xs, starts, ys + starts, **look)
        case "box":
            _boxes(axes, chart, plot, index)
        case "pie":
            _pie(axes, chart, plot)
        case "heatmap" if index == 0:
            _heatmap(axes, chart, plot)


def _boxes(axes: Any, chart: Chart, plot: Plot, index: int) -> None:
    data, (offset, width) = plot.series[index], shift(plot, index)
    keys = ["med", "q1", "q3", "whislo", "whishi", "fliers"]
    stats = [
        dict(zip(keys, (median, *box.quartiles, *box.whiskers, box.outliers), strict=True))
        for median, box in zip(data.ys, data.boxes, strict=True)
    ]
    options: Any = {"orientation": "horizontal" if plot.lying else "vertical", "manage_ticks": False}
    if data.name or chart.style % 2:
        options |= {"patch_artist": True, "boxprops": {"facecolor": data.color}, "label": data.name}
        options |= {"medianprops": {"color": "gold" if data.color == "#000000" else "black"}}
    axes.bxp(stats, np.add(data.xs, offset), widths=0.8 * width, **options)


def _pie(axes: Any, chart: Chart, plot: Plot) -> None:
    values, names, habit = plot.series[0].ys, plot.x.labels, chart.style % 5
    wedges = axes.pie(
        values,
        labels=names if habit < 3 else None,
        colors=chart.palette,
        autopct=[None, "%.1f%%", "%.0f%%"][chart.style % 3],
        pctdistance=0.75,
        explode=[0.1 * (i == 1 and habit == 1) for i in range(len(values))],
        startangle=chart.style % 4 * 45,
        wedgeprops={"width": 0.5 if chart.style % 7 < 2 else None, "edgecolor": "white"},
    )[0]
    if habit == 3:
        axes.legend(wedges, names, loc="center left", bbox_to_anchor=(1, 0.5))
    for wedge, name in zip(wedges, names, strict=True) if habit == 4 else ():
        angle = np.radians((wedge.theta1 + wedge.theta2) / 2)
        x, y = np.cos(angle), np.sin(angle)
        leader = {"arrowstyle": "-", "color": "black"}
        axes.annotate(
            name, (x, y), (1.3 * np.sign(x), 1.15 * y), ha="left" if x > 0 else "right", arrowprops=leader
        )


def _heatmap(axes: Any, chart: Chart, plot: Plot) -> None:
    cells = np.array([data.ys for data in plot.series])
    colors = ["Blues", "viridis", "coolwarm"][chart.style % 3]
    if chart.style % 2:
        image = axes.imshow(cells, cmap=colors, aspect="auto")
    else:
        image = axes.pcolormesh(plot.x.ticks, plot.y.ticks, cells, cmap=colors)
    for (row, column), value in np.ndenumerate(cells):
        dark = sum(image.to_rgba(value)[:3]) < 1.5
        axes.text(column, row, f"{value:g}", ha="center", va="center", color="white" if dark else "black")
    axes.set_xticks(plot.x.ticks, plot.x.labels, rotation=[0, 0, 45, 90][chart.style // 2 % 4])
    axes.set_yticks(plot.y.ticks, plot.y.labels)
    axes.set(xlabel=plot.x.label, ylabel=plot.y.label)
    axes.grid(False)
    if chart.style % 5:
        axes.figure.colorbar(image)
