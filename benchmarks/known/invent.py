"""Makes up a chart from a seed, out of the marks and features that a program can draw."""

from collections.abc import Collection, Sequence
from datetime import date
from itertools import accumulate, pairwise
from math import ceil, floor, log10, sqrt
from random import Random
from typing import get_args

from msgspec.structs import replace

from benchmarks.known.chart import Chart, Dash, Data, LegendPlace, Marker, Notation, Plot, Scale, floors
from storage.records.reading import BoxPlot, Mark

MARKS: dict[Mark, int] = {
    "line": 8, "bar": 6, "scatter": 2, "step": 1, "histogram": 1, "area": 1, "box": 1, "pie": 1, "heatmap": 1,
}  # fmt: skip
"""How often each is drawn."""

FEATURES: dict[str, tuple[float, str]] = {
    "broken": (0.04, "line bar"),
    "twin": (0.12, "line"),
    "panels": (0.1, "line bar scatter step histogram box"),
    "unshared": (0.09, "line bar scatter step histogram box"),
    "date": (0.1, "line area step"),
    "category": (0.12, "line"),
    "uneven": (0.07, "line"),
    "log_x": (0.12, "line scatter"),
    "dense": (0.45, "line area"),
    "stacked": (0.3, "bar"),
    "log": (0.15, "line scatter bar"),
    "negative": (0.15, "line scatter bar box heatmap"),
    "lying": (0.2, "bar box"),
    "errors": (0.18, "line bar"),
    "band": (0.2, "line"),
    "hatched": (0.2, "bar"),
    "reversed": (0.06, "line scatter"),
    "percent": (0.1, "line bar area step"),
    "thousands": (0.08, "line bar area scatter"),
    "si": (0.08, "line bar area"),
    "multiplier": (0.1, "line bar scatter"),
    "lookalike": (0.05, "line"),
    "monochrome": (0.1, "line scatter step"),
    "reference": (0.1, "line bar scatter box histogram"),
    "note": (0.08, "line scatter"),
    "covered": (0.05, "line scatter"),
    "clipped": (0.07, "line scatter bar"),
}
"""Each feature's chance, and the marks that can have it.

`panels` have one value scale, `unshared` ones each their own.
"""

EXCLUSIVE = [
    {"date", "category", "uneven", "log_x"},
    {"dense", "category", "errors"},
    {"dense", "uneven"},
    {"reversed", "date", "category", "uneven"},
    {"percent", "thousands", "si", "multiplier", "log", "broken"},
    {"broken", "stacked", "log", "negative", "clipped", "twin"},
    {"broken", "twin", "errors", "band", "clipped", "stacked", "lookalike"},
    {"broken", "twin", "panels", "unshared"},
    {"broken", "lying", "dense"},
    {"log", "hatched"},
    {"broken", "reference", "note", "covered", "reversed"},
    {"twin", "lookalike", "monochrome", "band"},
]
"""A chart has at most one feature of each set."""

NAMES = [
    ["Ours", "Baseline", "Oracle", "Random"],
    ["Adam", "SGD + momentum", "RMSProp", "L-BFGS"],
    ["ResNet-50", "ViT-B/16", "VGG", "MLP (small)"],
    ["k = 1", "k = 5", "k = 10", "k = 50"],
    ["control", "low dose", "high dose", "placebo"],
    ["0.1", "0.25", "0.5", "0.9"],
]
CATEGORIES = [
    ["MNIST", "CIFAR", "SVHN", "COCO", "VOC", "LSUN"],
    ["A", "B", "C", "D", "E", "F"],
    ["North", "South", "East", "West", "Centre", "Coast"],
    ["gcc", "mcf", "lbm", "xz", "namd", "x264"],
    ["Set 1", "Set 2", "Set 3", "Set 4", "Set 5", "Set 6"],
]
UNEVEN = ["1", "2", "5", "10", "50", "64"]
PALETTES = [
    ("#1f77b4", "#ff7f0e", "#2ca02c", "#d62728", "#9467bd", "#8c564b"),
    ("#f8766d", "#7cae00", "#00bfc4", "#c77cff", "#cd9600", "#ff61cc"),
    ("#0000ff", "#ff0000", "#000000", "#008000", "#bf00bf", "#00bfbf"),
    ("#4472c4", "#ed7d31", "#a5a5a5", "#ffc000", "#5b9bd5", "#70ad47"),
    ("#440154", "#31688e", "#35b779", "#e6c800", "#d95f02", "#999999"),
    ("#66c2a5", "#fc8d62", "#8da0cb", "#e78ac3", "#a6d854", "#e5c494"),
]
TITLES = ["Small model", "Large model", "With noise", "Held out"]
UNDER_LEGEND = 0.55
"""The share of the value axis that the data may take when a legend is inside the plot."""


def invent(seed: str, marks: Collection[Mark], lacks: Collection[str]) -> Chart:
    random = Random(seed)
    (mark,) = random.choices([m for m in MARKS if m in marks], [n for m, n in MARKS.items() if m in marks])
    has = _features(random, mark, lacks)
    palette = random.choice(PALETTES)
    looks = _looks(random, mark, has, palette)
    places: list[LegendPlace] = ["inside", "inside", "right", "top"]
    legend = random.choice([place for place in places if place not in lacks]) if looks[0].name else "none"
    if looks[0].name and has & {"covered", "clipped", "reversed", "broken"}:
        legend = "inside" if "covered" in has else "right"
    count = random.choice([2, 2, 3, 4]) if has & {"panels", "unshared"} else 1
    columns = 2 if count == 4 else count
    x, xs = _positions(random, mark, has)
    size = _magnitude(random, mark, has)
    label = random.choice(["Accuracy", "Time (s)", "Test loss", "Energy [mJ]", "Relative error"])
    plots = []
    for title in TITLES[:count] if count > 1 else [random.choice(["", "", "Results by setting"])]:
        series = tuple(_values(random, mark, has, replace(look, xs=xs), size) for look in looks)
        stacked = len(series) > 1 and ("stacked" in has or mark == "area")
        plot = Plot(mark, x, Scale(label, (0, 1)), series, title=title, stacked=stacked, lying="lying" in has)
        plots.append(_finished(random, plot, has, legend == "inside" and "covered" not in has))
    if "panels" in has:
        widest = sorted(limit for plot in plots for limit in plot.y.limits)
        low, high = plots[0].y.limits
        y = replace(plots[0].y, limits=(widest[0], widest[-1]) if low < high else (widest[-1], widest[0]))
        plots = [replace(plot, y=y) for plot in plots]
    width, height = random.uniform(4.6, 7), random.uniform(3.4, 4.6)
    width = (width if count == 1 else 3.8 * columns) + (1.4 if legend == "right" else 0)
    inches = round(width, 1), round(height * (1.7 if count == 4 else 1), 1)
    font, grid, style = random.randint(8, 12), random.random() < 0.5, random.randrange(5040)
    return Chart(tuple(plots), columns, inches, font, legend, grid, style, palette, tuple(sorted(has)))


def _features(random: Random, mark: Mark, lacks: Collection[str]) -> set[str]:
    has: set[str] = set()
    for feature, (chance, marks) in FEATURES.items():
        free = not any(feature in group and has & group for group in EXCLUSIVE)
        if random.random() < chance and free and mark in marks.split() and feature not in lacks:
            has.add(feature)
    return has


def _looks(random: Random, mark: Mark, has: set[str], palette: Sequence[str]) -> list[Data]:
    most = {"pie": 1, "histogram": 2, "box": 2, "scatter": 3}.get(mark, 4)
    count = random.randint(2 if has & {"stacked", "lookalike", "covered"} else 1, most)
    count = 2 if "twin" in has else count
    names = random.choice(NAMES) if count > 1 or (mark != "pie" and random.random() < 0.3) else [""]
    if mark == "heatmap":
        names = random.choice(CATEGORIES)[: random.randint(3, 6)]
        return [Data(name, (), (), palette[0]) for name in names]
    grey = "monochrome" in has
    dashes: Sequence[Dash] = get_args(Dash) if grey or random.random() < 0.4 else ["solid"] * 4
    markers: list[Marker] = (
        random.sample(get_args(Marker), 4) if grey or random.random() < 0.7 else ["circle"] * 4
    )
    marked = mark == "scatter" or (mark == "line" and "dense" not in has and random.random() < 0.75)
    looks = [
        Data(names[i], (), (), "#000000" if grey else palette[i], dashes[i], markers[i] if marked else None,
             hatch=i + 1 if "hatched" in has else 0, second="twin" in has and i == 1)
        for i in range(count)
    ]  # fmt: skip
    if "lookalike" in has:
        looks[1] = replace(looks[0], name=looks[1].name)
    return looks


def _positions(random: Random, mark: Mark, has: set[str]) -> tuple[Scale, tuple[float, ...]]:
    label = random.choice(["Epoch", "Distance (km)", "Number of samples", "Setting"])
    if mark in ("bar", "box", "pie", "heatmap") or has & {"category", "uneven"}:
        count = random.randint(5 if "uneven" in has else 3, 6)
        names = tuple((UNEVEN if "uneven" in has else random.choice(CATEGORIES))[:count])
        slots = tuple(map(float, range(count)))
        return Scale(label, (-0.6, count - 0.4), "category", ticks=slots, labels=names), slots
    count = random.randint(*((40, 300) if "dense" in has else (10, 30) if mark == "scatter" else (5, 12)))
    shares = [i / (count - 1) for i in range(count)]
    if mark != "histogram" and (mark == "scatter" or random.random() < 0.3):
        steps = list(accumulate(random.uniform(1, 3) for _ in shares))
        shares = [(step - steps[0]) / (steps[-1] - steps[0]) for step in steps]
    margin = 0.12 if mark == "histogram" else random.choice([0.05, 0.05, 0.03, 0])
    if "date" in has:
        first, length = date(random.randint(1995, 2020), 1, 1).toordinal(), random.choice([600, 1500, 4000])
        days = [date.fromordinal(first + round(s * length)) for s in (-margin, *shares, 1 + margin)]
        low, *years, high = map(_year, days)
        return Scale("Date", (low, high), "date"), tuple(years)
    logs = "log_x" in has
    start = random.choice([-3, 0, 1] if logs else [0, 0, 0, 1, -5])
    length, unit = random.choice([3, 4] if logs else [4, 10, 25]), 10.0 ** random.choice([-1, 0, 0, 1, 2])
    exact = [start + share * length for share in (-margin, *shares, 1 + margin)]
    low, *xs, high = (_short(10**x if logs else x * unit) for x in exact)
    limits = (high, low) if "reversed" in has and random.random() < 0.5 else (low, high)
    return Scale(label, limits, "log" if logs else "linear"), tuple(xs)


def _year(day: date) -> float:
    start = date(day.year, 1, 1)
    return day.year + (day - start).days / (date(day.year + 1, 1, 1) - start).days


def _short(value: float) -> float:
    return float(f"{value:.5g}")


def _magnitude(random: Random, mark: Mark, has: set[str]) -> float:
    if has & {"percent", "broken"} or mark in ("histogram", "pie"):
        return 100
    if mark == "heatmap":
        return random.choice([1, 100, 900])
    powers = [4, 5] if has & {"thousands", "si"} else [-6, 6, 7] if "multiplier" in has else [-1, 0, 0, 1, 2]
    return random.uniform(1, 8) * 10.0 ** random.choice(powers)


def _values(random: Random, mark: Mark, has: set[str], data: Data, size: float) -> Data:
    count = len(data.xs)
    if mark == "scatter":
        data = replace(data, xs=tuple(_short(random.uniform(*pair)) for pair in pairwise(data.xs)))
        count -= 1
    shares = [random.uniform(0.15, 1) for _ in data.xs]
    if "dense" in has:
        start, end, noise = random.uniform(0.2, 1), random.uniform(0.2, 1), random.choice([0, 0.004, 0.02])
        shares = [start + (end - start) * sqrt(i / count) + random.gauss(0, noise) for i in range(count)]
    if mark == "step":
        shares[-1] = shares[-2]
    if "broken" in has:
        shares = [random.uniform(0.1, 0.4) + 0.55 * (i % 2) for i in range(count)]
    size *= 37 if data.second else 1
    ys = [size * (1000 ** (s - 1) if "log" in has else s - 0.45 * ("negative" in has)) for s in shares]
    if mark in ("histogram", "heatmap", "pie"):
        ys = [round(y, 2 if size == 1 else 0) + 0.0 for y in ys]
    reach = [random.uniform(0.058, 0.06) if "dense" in has else random.uniform(0.04, 0.08) for _ in ys]
    spread = tuple(_short(r * (4 * y if "log" in has else size)) for r, y in zip(reach, ys, strict=True))
    return replace(
        data,
        ys=tuple(map(_short, ys)),
        errors=spread if "errors" in has else (),
        band=spread if "band" in has else (),
        boxes=tuple(_box(random, y, size) for y in ys) if mark == "box" else (),
    )


def _box(random: Random, median: float, size: float) -> BoxPlot:
    below, above = (random.uniform(0.05, 0.12) * size for _ in range(2))
    low, high = median - below, median + above
    whiskers = [low - random.uniform(0.5, 1.3) * (high - low), high + random.uniform(0.5, 1.3) * (high - low)]
    outliers = (_short(high + 2 * (high - low)),) if random.random() < 0.3 else ()
    return BoxPlot((_short(low), _short(high)), (_short(whiskers[0]), _short(whiskers[1])), outliers)


def _finished(random: Random, plot: Plot, has: set[str], headroom: bool) -> Plot:
    """Adds the value axes, and what is drawn beside the data."""
    if plot.mark == "heatmap":
        rows = tuple(data.name for data in plot.series)
        slots = tuple(map(float, range(len(rows))))
        return replace(plot, y=Scale("Source", (-0.5, len(rows) - 0.5), "category", ticks=slots, labels=rows))
    y = _value_scale(random, plot, has, headroom, second=False)
    if "reversed" in has and plot.x.limits[0] < plot.x.limits[1]:
        y = replace(y, limits=(y.limits[1], y.limits[0]))
    if "broken" in has:
        ticks, labels = (0, 20, 40, 60, 80, 100), ("0", "20", "40", "260", "280", "300")
        y = Scale(y.label, (0, 100), ticks=ticks, labels=labels, gap=(50, 250))
    first = plot.series[0]
    return replace(
        plot,
        y=y,
        y2=_value_scale(random, plot, has, headroom, second=True) if "twin" in has else None,
        reference=_short(sum(first.ys) / len(first.ys)) if "reference" in has else None,
        note=(first.xs[len(first.xs) // 4], max(max(d.ys) for d in plot.series if not d.second))
        if "note" in has and "clipped" not in has
        else None,
    )


def _value_scale(random: Random, plot: Plot, has: set[str], headroom: bool, second: bool) -> Scale:
    reach: list[float] = []
    for index, data in enumerate(plot.series):
        if data.second == second:
            spread = data.errors or data.band or [0] * len(data.ys)
            for start, y, more in zip(floors(plot, index), data.ys, spread, strict=True):
                reach += [start + y - more, start + y + more]
            reach += [value for box in data.boxes for value in (*box.whiskers, *box.outliers)]
    logs, grounded = "log" in has, plot.mark in ("bar", "histogram", "area")
    reach = sorted(map(log10, reach) if logs else reach)
    low, high = min(reach[0], 0) if grounded and not logs else reach[0], reach[-1]
    margin = 0.06 * (high - low)
    low, high = low - (margin if low or logs else 0), high + margin
    if logs:
        low, high = min(low - 0.2, high - 2.2), high
    if "clipped" in has:
        high = (
            max(pairwise(reach[len(reach) * 2 // 3 - 1 :]), key=lambda pair: pair[1] - pair[0])[1]
            - margin / 2
        )
    elif headroom:
        high = low + (high - low) / UNDER_LEGEND
    if "clipped" not in has and random.random() < 0.5:
        step = 1 if logs else 10.0 ** floor(log10((high - low) / 2))
        low, high = floor(low / step) * step, ceil(high / step) * step
    notation: Notation = next((name for name in get_args(Notation) if name in has), "plain")
    limits = (_short(10**low), _short(10**high)) if logs else (_short(low), _short(high))
    return Scale("Memory (MB)" if second else plot.y.label, limits, "log" if logs else "linear", notation)
