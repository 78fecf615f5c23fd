"""Draws with seaborn's own functions and themes, on the axes that `mpl` sets up."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import seaborn

from benchmarks.known.chart import Chart, Plot, observations
from benchmarks.known.programs import mpl

THEMES = ["darkgrid", "whitegrid", "dark", "white", "ticks"]


def draw(charts: Sequence[Chart], folder: Path) -> None:
    for number, chart in enumerate(charts):
        with seaborn.axes_style(THEMES[chart.style // 5 % len(THEMES)]):
            mpl.save(chart, _marks, folder / f"{number}.pdf")


def _marks(axes: Any, chart: Chart, plot: Plot, index: int) -> None:
    data = plot.series[index]
    xs = mpl.places(plot.x, data.xs)
    look = {"ax": axes, "color": data.color, "label": data.name, "legend": False}
    match plot.mark:
        case "line":
            # Two observations at each position, whose mean is the value and whose range is the band.
            spread = data.band or [0] * len(xs)
            ys = [y + sign * more for sign in (-1, 1) for y, more in zip(data.ys, spread, strict=True)]
            line = {"linestyle": data.dash, "marker": mpl.MARKERS[data.marker]}
            if data.marker in ("cross", "plus"):
                line["marker"] = {"cross": "X", "plus": "P"}[data.marker]
            seaborn.lineplot(x=[*xs, *xs], y=ys, errorbar=("pi", 100) if data.band else None, **line, **look)
        case "scatter":
            seaborn.scatterplot(x=xs, y=data.ys, marker=mpl.MARKERS[data.marker], **look)
        case "histogram":
            width = (xs[-1] - xs[0]) / (len(xs) - 1)
            bins = {"bins": len(xs), "binrange": (xs[0] - width / 2, xs[-1] + width / 2)}
            seaborn.histplot(x=xs, weights=data.ys, alpha=0.5, **bins, **look)
        case "bar" | "box" if index == 0:
            _by_category(axes, plot)
        case "heatmap" if index == 0:
            cells, labels = (
                [d.ys for d in plot.series],
                {"xticklabels": plot.x.labels, "yticklabels": plot.y.labels},
            )
            seaborn.heatmap(
                cells, ax=axes, annot=True, fmt="g", linewidths=chart.style % 2, cbar=chart.grid, **labels
            )
            axes.set(xlabel=plot.x.label, ylabel=plot.y.label)


def _by_category(axes: Any, plot: Plot) -> None:
    rows = []
    for data in plot.series:
        for i, (label, y) in enumerate(zip(plot.x.labels, data.ys, strict=True)):
            sample = observations(y, data.boxes[i]) if data.boxes else [y]
            rows += [(label, value, data.name) for value in sample]
    places, values, names = map(list, zip(*rows, strict=True))
    function = seaborn.barplot if plot.mark == "bar" else seaborn.boxplot
    across, up = (values, places) if plot.lying else (places, values)
    function(x=across, y=up, hue=names, palette=[data.color for data in plot.series], ax=axes)
    if axes.get_legend():
        axes.get_legend().remove()
