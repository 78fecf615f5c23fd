"""The marks of each chart type, on random data."""

from collections.abc import Callable
from functools import partial
from typing import Any

import matplotlib as mpl
import numpy as np
import shapely
from matplotlib.cm import ScalarMappable
from numpy.random import Generator

from storage.records.figures import ChartType

# Flat, polar or 3D. Their stubs have no common type with all the methods.
Axes = Any

_WORDS = "Score Time Model Base Large Error Count Rate Task Group Test Ours Cost Size Loss Depth Age Share"
_COLOUR_MAPS = ("viridis", "Blues", "YlOrRd", "magma", "Greens", "coolwarm", "Greys", "jet")


def words(rng: Generator, count: int) -> list[str]:
    return [str(word) for word in rng.choice(_WORDS.split(), count, replace=False)]


def _some(rng: Generator, fewest: int, most: int) -> list[str]:
    return words(rng, int(rng.integers(fewest, most + 1)))


def _colour(rng: Generator) -> str:
    return f"C{rng.integers(4)}"


def _line(axes: Axes, rng: Generator) -> None:
    count, marker = int(rng.choice([6, 12, 60])), str(rng.choice(["", "o", "s"]))
    for name in _some(rng, 1, 5):
        axes.plot(rng.normal(0.3, 1, count).cumsum(), marker=marker if count < 20 else "", label=name)


def _scatter(axes: Axes, rng: Generator, sized: bool = False) -> None:
    count = int(rng.integers(5, 20) if sized else rng.integers(5, 120))
    for name in _some(rng, 1, 3):
        x, y = rng.normal(rng.normal(size=(2, 1)), 1, (2, count))
        size = 15 + 900 * rng.random(count) ** 3 if sized else rng.uniform(8, 50)
        axes.scatter(x, x * rng.random() + y, s=size, alpha=rng.uniform(0.4, 0.9), label=name)


def _bar(axes: Axes, rng: Generator, stacked: bool = False, whole: bool = False) -> None:
    names, series = _some(rng, 3, 8), _some(rng, 2 if stacked else 1, 4)
    values = rng.uniform(1, 10, (len(series), len(names))) * rng.uniform(0.2, 1, len(names))
    values = 100 * values / values.sum(axis=0) if whole else values
    lying, width = rng.random() < 0.35, rng.uniform(0.55, 0.9) / (1 if stacked else len(series))
    for n, name in enumerate(series):
        places = np.arange(len(names)) + (0 if stacked else n * width)
        (axes.barh if lying else axes.bar)(places, values[n], width, values[:n].sum(0) * stacked, label=name)
    (axes.set_yticks if lying else axes.set_xticks)(range(len(names)), names)


def _histogram(axes: Axes, rng: Generator) -> None:
    bins, edge = int(rng.integers(8, 40)), str(rng.choice(["none", "black", "white"]))
    for n, name in enumerate(_some(rng, 1, 2)):
        axes.hist(rng.gamma(rng.uniform(1, 9), size=500) + 3 * n, bins, alpha=0.8, edgecolor=edge, label=name)


def _area(axes: Axes, rng: Generator, stacked: bool = False) -> None:
    names, count = _some(rng, 2, 5) if stacked else words(rng, 1), int(rng.integers(8, 40))
    values = np.abs(rng.normal(0.1, 1, (len(names), count)).cumsum(axis=1) + 5)
    colours = None if stacked else [_colour(rng)]
    axes.stackplot(range(count), values, labels=names, colors=colours, alpha=rng.uniform(0.4, 1))
    axes.plot(values.cumsum(axis=0).T, color="0.3", linewidth=rng.choice([0, 1]))
    axes.margins(x=0)


def _box(axes: Axes, rng: Generator, violin: bool = False) -> None:
    names = _some(rng, 2, 7)
    samples = [rng.gamma(rng.uniform(2, 9), size=60) for _ in names]
    if violin:
        bodies = axes.violinplot(samples, widths=0.8, showextrema=rng.random() < 0.5)["bodies"]
        if rng.random() < 0.5:
            axes.boxplot(samples, widths=0.08, showfliers=False, showcaps=False)
    else:
        bodies = axes.boxplot(samples, patch_artist=True)["boxes"]
    varied, alpha = rng.random() < 0.6, rng.uniform(0.4, 1)
    for n, body in enumerate(bodies):
        body.set(facecolor=f"C{n * varied}", edgecolor="0.2", alpha=alpha)
    axes.set_xticks(range(1, len(names) + 1), names)


def _density(axes: Axes, rng: Generator) -> None:
    x, alpha = np.linspace(-6, 6, 150), rng.choice([0, 0.3, 0.5])
    for name in _some(rng, 1, 4):
        sample = rng.normal(rng.normal(0, 1.3), rng.uniform(0.4, 1.3), (25, 1))
        y = np.exp(-3 * (x - sample) ** 2).mean(axis=0)
        axes.fill_between(x, y, alpha=alpha, color=axes.plot(x, y, label=name)[0].get_color())


def _pie(axes: Axes, rng: Generator) -> None:
    names = _some(rng, 2, 9)
    wedge = {"width": rng.choice([1, 1, 0.45]), "edgecolor": "white"}
    shown = "%.0f%%" if rng.random() < 0.7 else None
    axes.pie(rng.gamma(2, size=len(names)), labels=names, autopct=shown, wedgeprops=wedge)


def _grid(axes: Axes, rng: Generator, correlation: bool = False) -> None:
    rows = _some(rng, 4, 10)
    columns = rows if correlation else _some(rng, 3, 12)
    values = rng.random((len(rows), len(columns)))
    if correlation:
        values = np.asarray(np.corrcoef(rng.normal(size=(len(rows), 7))))
        if rng.random() < 0.35:
            values[np.triu_indices(len(rows), 1)] = np.nan
    colours = rng.choice(["coolwarm", "RdBu", "RdBu_r", "viridis"] if correlation else _COLOUR_MAPS)
    axes.figure.colorbar(axes.imshow(values, cmap=str(colours), aspect="auto", interpolation="nearest"))
    if len(columns) < 8 and rng.random() < 0.7:
        for row, column in np.argwhere(~np.isnan(values)):
            axes.text(column, row, f"{values[row, column]:.2f}", ha="center", va="center", fontsize=7)
    axes.set_xticks(range(len(columns)), columns, rotation=45)
    axes.set_yticks(range(len(rows)), rows)
    axes.grid(False)


def _field(rng: Generator) -> tuple[Any, Any, Any]:
    x, y = np.meshgrid(np.linspace(-2, 2, 24), np.linspace(-2, 2, 24))
    return x, y, sum(h * np.exp(-((x - a) ** 2) - (y - b) ** 2) for a, b, h in rng.normal(size=(3, 3)))


def _contour(axes: Axes, rng: Generator) -> None:
    plot = axes.contourf if rng.random() < 0.5 else axes.contour
    plot(*_field(rng), int(rng.integers(6, 16)), cmap=str(rng.choice(_COLOUR_MAPS)))


def _surface(axes: Axes, rng: Generator) -> None:
    if rng.random() < 0.3:
        axes.scatter(*rng.normal(size=(3, 80)))
    else:
        axes.plot_surface(*_field(rng), cmap=str(rng.choice(_COLOUR_MAPS)))


def _radar(axes: Axes, rng: Generator) -> None:
    names, alpha = _some(rng, 5, 9), rng.choice([0, 0.15, 0.3])
    angles = np.linspace(0, 2 * np.pi, len(names) + 1)
    for name in _some(rng, 1, 4):
        values = np.resize(rng.uniform(0.3, 1, len(names)), len(angles))
        axes.fill(angles, values, alpha=alpha, color=axes.plot(angles, values, label=name)[0].get_color())
    axes.set_xticks(angles[:-1], names)


def _forest(axes: Axes, rng: Generator) -> None:
    names, colour = _some(rng, 5, 14), rng.choice(["black", "C0"])
    effects, errors = rng.normal(0.3, 0.5, len(names)), rng.uniform(0.1, 0.7, len(names))
    marker, cap = str(rng.choice(["s", "o", "D"])), rng.choice([0, 3])
    axes.errorbar(effects, names, xerr=errors, fmt=marker, color=colour, capsize=cap, linewidth=1.2)
    axes.axvline(0, color="0.4", linestyle=str(rng.choice(["--", "-", ":"])), linewidth=1)


def _gantt(axes: Axes, rng: Generator) -> None:
    names, spells, height = _some(rng, 3, 10), int(rng.choice([1, 1, 4])), rng.uniform(0.4, 0.9)
    for row in range(len(names)):
        spans = [(row * 2 + n * 8 + rng.uniform(0, 2), rng.uniform(1, 6)) for n in range(spells)]
        axes.broken_barh(spans, (row - height / 2, height), facecolors=[_colour(rng) for _ in spans])
    axes.set_yticks(range(len(names)), names)
    axes.invert_yaxis()


def _pareto(axes: Axes, rng: Generator) -> None:
    names = _some(rng, 5, 10)
    counts = np.sort(rng.exponential(30, len(names)))[::-1]
    axes.bar(names, counts, rng.uniform(0.6, 1), color=_colour(rng))
    share = axes.twinx()
    share.plot(100 * counts.cumsum() / counts.sum(), marker="o", color=str(rng.choice(["C1", "red", "k"])))
    share.set_ylim(0, 105)
    share.grid(False)


def _treemap(axes: Axes, rng: Generator) -> None:
    tiles, edge = [(0.0, 0.0, 1.0, 1.0)], str(rng.choice(["white", "black"]))
    for _ in range(rng.integers(5, 17)):
        x, y, w, h = tiles.pop(int(np.argmax([t[2] * t[3] * rng.uniform(0.2, 1) for t in tiles])))
        cut = rng.uniform(0.35, 0.65)
        if w > h:
            tiles += [(x, y, w * cut, h), (x + w * cut, y, w - w * cut, h)]
        else:
            tiles += [(x, y, w, h * cut), (x, y + h * cut, w, h - h * cut)]
    for (x, y, w, h), name in zip(tiles, words(rng, len(tiles)), strict=True):
        axes.bar(x, h, w, y, align="edge", color=f"C{rng.integers(6)}", edgecolor=edge, alpha=0.8)
        axes.text(x + w / 2, y + h / 2, name, ha="center", va="center", fontsize=8)
    axes.axis("off")


def _choropleth(axes: Axes, rng: Generator) -> None:
    angles = np.linspace(0, 2 * np.pi, 120, endpoint=False)
    radii = 1 + sum(rng.normal(0, 0.22 / k) * np.sin(k * angles + rng.uniform(0, 6)) for k in range(2, 30))
    land = shapely.Polygon(np.c_[radii * np.cos(angles), radii * np.sin(angles)]).buffer(0)
    seats = shapely.MultiPoint(rng.uniform(-1.2, 1.2, (rng.integers(20, 90), 2)))
    colours, edge = mpl.colormaps[str(rng.choice(_COLOUR_MAPS))], str(rng.choice(["white", "0.2"]))
    cells = shapely.get_parts(shapely.voronoi_polygons(seats))
    for region in shapely.get_parts(shapely.intersection(cells, land)):
        border = shapely.get_coordinates(region.segmentize(0.05))
        border += 0.015 * np.sin(23 * border[:, ::-1])
        axes.fill(*border.T, facecolor=colours(rng.random()), edgecolor=edge, linewidth=0.6)
    axes.figure.colorbar(ScalarMappable(cmap=colours), ax=axes, shrink=0.6)
    axes.axis("off")


MARKS: dict[ChartType, Callable[[Axes, Generator], None]] = {
    "line": _line,
    "scatter": _scatter,
    "bubble": partial(_scatter, sized=True),
    "bar": _bar,
    "stacked_bar": partial(_bar, stacked=True),
    "percent_stacked_bar": partial(_bar, stacked=True, whole=True),
    "histogram": _histogram,
    "area": _area,
    "stacked_area": partial(_area, stacked=True),
    "box": _box,
    "violin": partial(_box, violin=True),
    "density": _density,
    "pie": _pie,
    "heatmap": _grid,
    "correlation_matrix": partial(_grid, correlation=True),
    "contour": _contour,
    "3d": _surface,
    "radar": _radar,
    "forest": _forest,
    "gantt": _gantt,
    "pareto": _pareto,
    "treemap": _treemap,
    "choropleth": _choropleth,
}
