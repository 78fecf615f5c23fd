"""Readings made from plain data, and the questions that they give."""

import math
from random import Random

from msgspec.structs import replace

import qa_generation
from storage.records.figures import Figure, Graphic
from storage.records.reading import Axis, Panel, Reading, Series

FIGURE = Figure("fig", "paper", 1, "1", (), (), "A caption.", (), "images/figure.png")
COLORS = ("#1f77b4", "#ff7f0e", "#2ca02c", "#d62728", "#9467bd", "#000000")
SIZE = (400.0, 300.0)
AREA = LEFT, TOP, RIGHT, BOTTOM = (60.0, 20.0, 380.0, 260.0)
SCALE = 3
EPOCHS = (0.0, 10.0, 20.0, 30.0, 40.0)
PERCENT = (0.0, 20.0, 40.0, 60.0, 80.0, 100.0)
DECADES = (0.001, 0.01, 0.1, 1.0, 10.0)
CATEGORIES = ("Maps", "News", "Code", "Mail", "Law")
CURVES = {"Ash": (10, 35, 90, 70, 50), "Birch": (50, 15, 30, 45, 85), "Cedar": (80, 65, 55, 20, 8)}


def axis(label, ticks, start, end, scale="linear"):
    """Evenly spaced ticks from page position `start` to `end`."""
    places = tuple(start + (end - start) * i / (len(ticks) - 1) for i in range(len(ticks)))
    return Axis(label, scale, tuple(ticks), places)


def place(axis, value):
    scaled = math.log10 if axis.scale == "log" else float
    share = (scaled(value) - scaled(axis.ticks[0])) / (scaled(axis.ticks[-1]) - scaled(axis.ticks[0]))
    return axis.tick_positions[0] + share * (axis.tick_positions[-1] - axis.tick_positions[0])


def line(name, values, xs=EPOCHS, color=COLORS[0], **fields):
    return Series(name, "line", color, tuple(zip(xs, map(float, values), strict=True)), **fields)


def lines(data=CURVES, *, xs=EPOCHS, ticks=PERCENT, scale="linear", markers=True):
    series = tuple(
        line(n, v, xs, c, markers=markers) for (n, v), c in zip(data.items(), COLORS, strict=False)
    )
    x, y = axis("Epoch", EPOCHS, LEFT, RIGHT), axis("Score", ticks, BOTTOM, TOP, scale)
    return Panel(None, AREA, x, y, series)


def bars(data=CURVES, *, lying=False, stacked=False, ticks=PERCENT):
    along = (BOTTOM - 25, TOP + 25) if lying else (LEFT + 30, RIGHT - 30)
    names = axis("Task", CATEGORIES, *along, scale="category")
    values = axis("Score", ticks, *((LEFT, RIGHT) if lying else (BOTTOM, TOP)))
    width, bases, series = 36 / (1 if stacked else len(data)), [0.0] * len(CATEGORIES), []
    for number, (name, lengths) in enumerate(data.items()):
        boxes = []
        for index, length in enumerate(lengths):
            start = names.tick_positions[index] - 18 + (0 if stacked else number * width)
            near, far = sorted((place(values, bases[index]), place(values, bases[index] + length)))
            boxes.append((near, start, far, start + width) if lying else (start, near, start + width, far))
            bases[index] += length if stacked else 0
        points = tuple(zip(CATEGORIES, map(float, lengths), strict=True))
        series.append(
            Series(name, "bar", COLORS[number], points, (), tuple(boxes), lying=lying, stacked=stacked)
        )
    return Panel(None, AREA, *((values, names) if lying else (names, values)), tuple(series))


def random_panel(rng: Random):
    kind = rng.choice(("markers", "curves", "log", "reversed", "grouped", "lying", "stacked"))
    names = rng.sample(("Ash", "Birch", "Cedar", "Douglas fir", "Elm"), rng.randint(1, 5))
    data = {name: [rng.uniform(2, 98) for _ in EPOCHS] for name in names}
    if kind == "curves":
        xs = [40 * i / 57 for i in range(58)]
        waves = {name: (rng.uniform(25, 75), rng.uniform(0, 6), rng.uniform(8, 20)) for name in names}
        data = {n: [mid + 22 * math.sin(a + x / b) for x in xs] for n, (mid, a, b) in waves.items()}
        return lines(data, xs=xs, markers=False)
    if kind == "log":
        return lines(
            {n: [10 ** (v / 25 - 3) for v in vs] for n, vs in data.items()}, ticks=DECADES, scale="log"
        )
    if kind == "stacked":
        return bars({n: [v / len(names) for v in vs] for n, vs in data.items()}, stacked=True)
    if kind in ("grouped", "lying"):
        return bars(data, lying=kind == "lying")
    return lines(data, ticks=PERCENT[::-1] if kind == "reversed" else PERCENT)


def changed(panel, index, **fields):
    series = tuple(replace(one, **fields) if i == index else one for i, one in enumerate(panel.series))
    return replace(panel, series=series)


def graphic(name="g", column=0, row=0, scale=SCALE, **fields):
    width, height = (round(side * scale) for side in SIZE)
    box = (column * width, row * height, (column + 1) * width, (row + 1) * height)
    return Graphic(name, FIGURE.figure_id, FIGURE.paper_id, 1, f"{name}.pdf", box=box, **fields)


def reading(*panels, status="read"):
    return Reading(status, panels=panels, size=SIZE)


def ask(figure, graphics, readings, *, seed=0, limit=15, mix=(5, 4, 1), **settings):
    return qa_generation.ask(figure, graphics, readings, seed=seed, limit=limit, mix=mix, **settings)


def ask_panel(panel, **settings):
    return ask(FIGURE, [graphic()], {"g": reading(panel)}, **settings)


def questions(panel, seeds=8):
    """Enough draws that anything which can be asked about the panel is."""
    asked = (ask_panel(panel, seed=seed, limit=99).questions for seed in range(seeds))
    return [question for some in asked for question in some if question.answerable]
