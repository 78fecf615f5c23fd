"""The facts that a template states, and their words read back against plain data with none of the product's code."""

import math
import re
from functools import cache
from random import Random
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from qa_generation.computed.facts import BLANK
from qa_generation.computed.templates.series import FAMILY
from qa_generation.computed.view import plots_of, scene_of
from tests.qa_generation.charts import CATEGORIES, graphic, lines, place, random_panel, reading

NUMBER = r"-?\d[\d.]*(?:e-?\d+)?"
DENSE = tuple(i / 4 for i in range(161))
_TEMPLATES = {template.name: template for template in FAMILY.templates}


@cache
def _plots(panel):
    return plots_of(scene_of([graphic()], {"g": reading(panel)}).panels[0])


def facts(name, panel, tries=60):
    drawn = (_TEMPLATES[name].state(plot, Random(seed)) for plot in _plots(panel) for seed in range(tries))
    return [fact for fact in drawn if fact]


class Stated(NamedTuple):
    template: str
    question: str
    points: tuple


def everything(panel, tries=50):
    """What all the templates state about a panel."""
    return [Stated(name, f.question, f.cited) for name in _TEMPLATES for f in facts(name, panel, tries)]


def curves(**functions):
    return lines({name: [f(x) for x in DENSE] for name, f in functions.items()}, xs=DENSE, markers=False)


def _waves(rng):
    def wave(middle, size, phase, period):
        return lambda x: middle + size * math.sin(phase + x / period)

    spans = ((40, 60), (10, 38), (0, 6), (3, 12))
    return curves(**{name: wave(*(rng.uniform(*s) for s in spans)) for name in ("Ash", "Birch", "Cedar")})


@cache
def _panels():
    panels = [random_panel(Random(seed)) for seed in range(70)] + [_waves(Random(s)) for s in range(25)]
    # Finer ticks, so that a reading is precise enough for every template.
    return panels + [replace(p, x=_finer(p.x), y=_finer(p.y)) for p in panels[::2]]


def _finer(axis):
    if axis.scale != "linear":
        return axis
    ticks = tuple(np.linspace(axis.ticks[0], axis.ticks[-1], 2 * len(axis.ticks) - 1).tolist())
    return replace(axis, ticks=ticks, tick_positions=tuple(place(axis, tick) for tick in ticks))


def cases(name, tries=12, wordings=10):
    """Each fact twice: with its question, and with its claim."""
    found = [(panel, fact) for panel in _panels() for fact in facts(name, panel, tries)]
    assert len({fact.question for _, fact in found}) >= wordings
    assert all(BLANK in fact.claim and BLANK not in fact.question for _, fact in found)
    return [(panel, text, fact.answer) for panel, fact in found for text in (fact.question, fact.claim)]


def data(panel):
    return {series.name: dict(series.points) for series in panel.series}


def value(panel, name, x):
    points = data(panel)[name]
    return points[x] if x in points else float(np.interp(x, list(points), list(points.values())))


def level(panel, y):
    """A value on the scale of its axis."""
    return math.log10(y) if panel.y.scale == "log" else y


def names_in(text):
    return [name for name in re.findall("“([^”]*)”", text) if name not in (*CATEGORIES, BLANK)]


def places_in(text):
    runs = re.findall(rf"Epoch = ({NUMBER}(?:(?:, | and ){NUMBER})*)", text)
    numbers = [float(number.rstrip(".")) for run in runs for number in re.findall(NUMBER, run)]
    return numbers or [name for name in re.findall("“([^”]*)”", text) if name in CATEGORIES]


def wants_top(text):
    return re.search(r"(high|larg|low|small)(er|est)|maximum|minimum", text)[0].startswith(("h", "la", "ma"))


def members(panel, text):
    """The marks that the words set against each other, by the name that an answer gives, in the words' order."""
    names, places = names_in(text), places_in(text)
    if len(places) == 1 and len(names) != 1:
        return {name: value(panel, name, places[0]) for name in names or data(panel)}
    (name,) = names
    return {x if isinstance(x, str) else f"{x:g}": value(panel, name, x) for x in places or data(panel)[name]}


def ranking(marks, text):
    return sorted(marks, key=marks.get, reverse=wants_top(text))
