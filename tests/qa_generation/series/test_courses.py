"""Trends, peaks, levels and crossings, against the curves sampled finely."""

import math
import re
from itertools import groupby

import numpy as np
import pytest
from msgspec.structs import replace

from tests.qa_generation.charts import changed, lines
from tests.qa_generation.series.stated import (
    NUMBER,
    cases,
    curves,
    data,
    facts,
    level,
    names_in,
    places_in,
    value,
    wants_top,
)

XS = np.linspace(0, 40, 4001)
# Epochs: about two pixels.
NEAR = 0.1


def sampled(panel, name):
    points = data(panel)[name]
    return np.interp(XS, list(points), [level(panel, y) for y in points.values()])


def test_trend():
    for panel, text, answer in cases("trend", 2):
        start, end = places_in(text) or map(float, re.search(r"from (\d+) to (\d+)", text).groups())
        steps = np.diff(sampled(panel, *names_in(text))[round(100 * start) : round(100 * end) + 1])
        legs = [sum(run) for _, run in groupby(steps, key=lambda step: step > 0)]
        least = 0.02 * np.ptp([level(panel, tick) for tick in panel.y.ticks])
        moves = [
            move for move, _ in groupby("rises" if leg > 0 else "falls" for leg in legs if abs(leg) > least)
        ]
        assert answer.key == (", then ".join(moves) if len(moves) > 1 else f"only {moves[0]}")


def test_steepest_interval():
    for panel, text, answer in cases("steepest_interval"):
        (name,) = names_in(text)
        ends = re.findall(r"(\d+) to (\d+)", text)
        moves = {
            f"{a} to {b}": abs(value(panel, name, float(b)) - value(panel, name, float(a))) for a, b in ends
        }
        assert answer.key == max(moves, key=moves.get)


def test_average_rate():
    for panel, text, answer in cases("average_rate", 4):
        (name,), (start, end) = names_in(text), places_in(text)
        slope = (value(panel, name, end) - value(panel, name, start)) / (end - start)
        assert answer.value == pytest.approx(slope if "increase" in text else -slope)


def test_peak_position():
    for panel, text, answer in cases("peak_position", 6):
        points = data(panel)[names_in(text)[0]]
        assert answer.value == (max if wants_top(text) else min)(points, key=points.get)


def test_widest_gap():
    for panel, text, answer in cases("widest_gap", 6):
        one, other = (sampled(panel, name) for name in names_in(text))
        assert answer.value == pytest.approx(XS[np.abs(one - other).argmax()], abs=NEAR)


def arrival(panel, name, text):
    verb, goal = re.search(rf"(rise|fall)s? to Score = ({NUMBER})", text).groups()
    beyond = (sampled(panel, name) - level(panel, float(goal))) * (1 if verb == "rise" else -1)
    assert beyond[0] < 0
    return XS[beyond >= 0].min(initial=math.inf)


def test_level_reached():
    for panel, text, answer in cases("level_reached"):
        assert answer.value == pytest.approx(arrival(panel, *names_in(text), text), abs=NEAR)


def test_first_to_reach():
    for panel, text, answer in cases("first_to_reach"):
        assert answer.key == min(names_in(text), key=lambda name: arrival(panel, name, text))


def crossings(panel, text):
    (one, other), (start, end) = (sampled(panel, name) for name in names_in(text)), places_in(text)
    return [(XS[i], one[i]) for i in np.flatnonzero(np.diff(one > other)) if start < XS[i] < end]


def test_crossing_position():
    for panel, text, answer in cases("crossing_position"):
        ((x, _),) = crossings(panel, text)
        assert answer.value == pytest.approx(x, abs=NEAR)


def test_crossing_value():
    for panel, text, answer in cases("crossing_value"):
        ((_, y),) = crossings(panel, text)
        assert level(panel, answer.value) == pytest.approx(y, abs=0.01 if panel.y.scale == "log" else 0.3)


def test_crossing_count():
    for panel, text, answer in cases("crossing_count", 1):
        assert answer.key == str(len(crossings(panel, text)))


def hill(centre, height):
    return lambda x: height * math.exp(-(((x - centre) / 4) ** 2))


@pytest.mark.parametrize("name", ["peak_position", "widest_gap"])
def test_a_peak_with_a_rival_or_a_flat_top_has_no_position(name):
    def asked(ash):
        return {round(fact.answer.value) for fact in facts(name, curves(Ash=ash, Birch=lambda x: 5))}

    assert asked(lambda x: 20 + hill(12, 60)(x) + hill(28, 40)(x) + x / 10) - {20, 21} == {12}
    assert not asked(lambda x: 20 + hill(12, 60)(x) + hill(28, 59)(x))
    assert not asked(lambda x: min(20 + 6 * min(x, 40 - x), 80))


def test_a_level_that_was_nearly_reached_before_has_no_first_time():
    def goals(height):
        panel = curves(Ash=lambda x: 45 + hill(10, height)(x) + hill(30, 30)(x))
        return {fact.operation for fact in facts("level_reached", panel)}

    assert goals(5) == {"first_rise_to(60.0)"}
    assert goals(14.7) == set()


def test_a_level_is_not_reached_behind_something_or_between_sparse_markers():
    panel = curves(Ash=lambda x: 45 + hill(30, 30)(x))
    assert not facts("level_reached", changed(panel, 0, hidden=(40,)))
    assert not facts("level_reached", lines({"Ash": (10, 30, 50, 70, 90)}))


def test_a_close_race_has_no_winner():
    def asked(lag):
        return facts(
            "first_to_reach",
            curves(Ash=lambda x: 30 + hill(20, 60)(x), Birch=lambda x: 22 + hill(20 + lag, 60)(x)),
        )

    assert asked(6)
    assert not asked(0)


@pytest.mark.parametrize("name", ["crossing_position", "crossing_value", "crossing_count"])
def test_curves_that_touch_or_run_together_have_no_crossings(name):
    def asked(ash):
        return facts(name, curves(Ash=ash, Birch=lambda x: 50))

    assert asked(lambda x: 50 + 2 * (x - 18))
    assert not asked(lambda x: 50.2 + 2 * abs(x - 15))
    assert not asked(lambda x: 50 + 2 * (min(x - 11, 0) + max(x - 19, 0)) + (x - 15) / 100)


def test_a_rate_is_not_asked_where_the_unit_is_in_doubt():
    panel = lines()
    assert facts("average_rate", panel)
    thousands = replace(panel.x, tick_labels=("0", "10k", "20k", "30k", "40k"))
    assert not facts("average_rate", replace(panel, x=thousands))


def test_the_steepest_interval_is_not_asked_of_a_curve_that_only_flattens():
    assert not facts("steepest_interval", curves(Ash=lambda x: 5 + 90 * math.exp(-x / 12)))


def test_a_peak_in_a_tangle_has_no_position():
    def asked(roof):
        found = facts("peak_position", curves(Ash=lambda x: 20 + hill(20, 60)(x), Birch=lambda x: roof))
        return [fact for fact in found if "Ash" in fact.question]

    assert asked(90)
    assert not asked(82)


def test_no_value_is_read_where_three_curves_run_close_together():
    def asked(*gaps):
        levels = zip(("Ash", "Birch", "Cedar"), (0, *gaps), strict=False)
        panel = curves(**{name: lambda x, gap=gap: 50 + gap for name, gap in levels})
        return [fact for fact in facts("value_at", panel) if "Ash" in fact.question]

    assert asked(2)
    assert not asked(2, -2)


def test_a_count_of_crossings_cites_the_same_whichever_curve_is_named_first():
    cited = {}
    for fact in facts("crossing_count", lines(), 200):
        stretch = frozenset(fact.cited[:4])
        cited.setdefault(stretch, set()).add(frozenset(fact.cited))
    assert {len(found) for found in cited.values()} == {1}
