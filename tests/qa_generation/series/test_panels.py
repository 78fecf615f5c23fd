"""Questions across panels, against the plain data."""

from functools import cache
from random import Random

import pytest
from msgspec.structs import replace

from qa_generation.computed.templates.panels import FAMILY
from qa_generation.computed.view import scene_of
from tests.qa_generation.charts import CURVES, DECADES, EPOCHS, PERCENT, graphic, lines, reading
from tests.qa_generation.series.stated import data, names_in, places_in, value, wants_top

TITLES = ("Dry", "Wet", "Cold")


def facts(name, panels, tries=30):
    graphics = [graphic(title, column) for column, title in enumerate(TITLES[: len(panels)])]
    readings = {t: reading(replace(panel, title=t)) for t, panel in zip(TITLES, panels, strict=False)}
    (template,) = (template for template in FAMILY.templates if template.name == name)
    topics = FAMILY.topics(scene_of(graphics, readings))
    drawn = (template.state(topic.view, Random(seed)) for topic in topics for seed in range(tries))
    return [fact for fact in drawn if fact]


@cache
def figure(seed):
    """Each panel has a scale of its own."""
    rng = Random(seed)
    return [
        lines({n: [k * rng.uniform(2, 98) for _ in EPOCHS] for n in CURVES}, ticks=[k * t for t in PERCENT])
        for k in (1, 2, 0.5)
    ]


def cases(name):
    found = [(figure(seed), fact) for seed in range(6) for fact in facts(name, figure(seed))]
    assert len(found) > 20
    for panels, fact in found:
        for text in (fact.question, fact.claim):
            named = {title: panels[TITLES.index(title)] for title in names_in(text) if title in TITLES}
            yield named, [n for n in names_in(text) if n not in TITLES], *places_in(text), text, fact.answer


def test_panel_extreme():
    for panels, (name,), x, text, answer in cases("panel_extreme"):
        title = (max if wants_top(text) else min)(panels, key=lambda title: value(panels[title], name, x))
        assert answer.key == f"the plot titled “{title}”"


def test_panel_gap():
    for panels, (name,), x, _, answer in cases("panel_gap"):
        one, other = (value(panel, name, x) for panel in panels.values())
        assert answer.value == pytest.approx(abs(one - other))


def test_panel_leader():
    for panels, _, x, text, answer in cases("panel_leader"):
        best = max if wants_top(text) else min
        one, other = (best((points[x], n) for n, points in data(p).items())[1] for p in panels.values())
        assert answer.key == ("the same" if one == other else "different")


@pytest.mark.parametrize("name", ["panel_extreme", "panel_gap", "panel_leader"])
@pytest.mark.parametrize(
    ("side", "fields"),
    [
        ("y", {"label": "Cost"}),
        ("x", {"label": "Layer"}),
        ("y", {"tick_labels": tuple(f"{2 * tick:g}%" for tick in PERCENT)}),
    ],
)
def test_panels_of_different_quantities_or_units_are_not_compared(name, side, fields):
    one, other, _ = figure(0)
    assert facts(name, [one, other])
    assert not facts(name, [one, replace(other, **{side: replace(getattr(other, side), **fields)})])


def test_panels_whose_values_have_no_label_are_not_compared():
    assert not facts("panel_extreme", [replace(p, y=replace(p.y, label=None)) for p in figure(0)])


def test_values_within_the_errors_of_both_axes_are_not_ranked():
    assert not facts("panel_extreme", [lines({"Ash": (y,) * 5}) for y in (50, 56)])


def test_differences_between_log_axes_are_not_asked():
    panels = [lines({"Ash": (y,) * 5}, ticks=DECADES, scale="log") for y in (0.01, 1)]
    assert facts("panel_extreme", panels)
    assert not facts("panel_gap", panels)


def test_leaders_are_not_compared_where_a_series_may_be_missing():
    one, other, _ = figure(0)
    assert not facts("panel_leader", [one, replace(other, complete=False)])
    assert not facts("panel_leader", [one, replace(other, series=other.series[:2])])
