"""Look-ups, extremes, comparisons and counts."""

import re

import pytest
from msgspec.structs import replace

from tests.qa_generation.charts import CURVES, bars, changed, lines
from tests.qa_generation.series.stated import (
    NUMBER,
    cases,
    data,
    facts,
    level,
    members,
    names_in,
    places_in,
    ranking,
    value,
    wants_top,
)


def test_value_at():
    for panel, text, answer in cases("value_at", 3):
        assert level(panel, answer.value) == pytest.approx(
            level(panel, value(panel, *names_in(text), *places_in(text)))
        )


def test_name_of_value():
    for panel, text, answer in cases("name_of_value"):
        marks, target = members(panel, text), float(re.search(rf"est to ({NUMBER})", text)[1])
        assert answer.key == min(
            marks, key=lambda name: abs(level(panel, marks[name]) - level(panel, target))
        )


@pytest.mark.parametrize(("name", "rank"), [("extreme_name", 0), ("best_of_few", 0), ("second_extreme", 1)])
def test_the_mark_of_a_rank(name, rank):
    for panel, text, answer in cases(name):
        assert answer.key == ranking(members(panel, text), text)[rank]


def test_order_of_three():
    for panel, text, answer in cases("order_of_three"):
        assert answer.key == "; ".join(ranking(members(panel, text), text))


def test_extreme_value():
    for panel, text, answer in cases("extreme_value", 3):
        assert answer.value == (max if wants_top(text) else min)(data(panel)[names_in(text)[0]].values())


def test_value_range():
    for panel, text, answer in cases("value_range", 3):
        values = data(panel)[names_in(text)[0]].values()
        assert answer.value == max(values) - min(values)


def test_count_beyond():
    for panel, text, answer in cases("count_beyond"):
        side, limit = re.search(rf"(greater than|above|less than|below) ({NUMBER})", text).groups()
        beyond = [(y > float(limit)) == (side[0] in "ga") for y in members(panel, text).values()]
        assert answer.key == str(sum(beyond))


def test_count_wins():
    for panel, text, answer in cases("count_wins"):
        one, other = (data(panel)[name] for name in names_in(text))
        assert answer.key == str(sum(one[x] > other[x] for x in one))


def test_wins_are_not_counted_over_a_tie_or_a_clean_sweep():
    assert facts("count_wins", bars({"Ash": (20, 60, 60, 60, 60), "Birch": (40,) * 5}))
    assert not facts("count_wins", bars({"Ash": (20, 41, 60, 60, 60), "Birch": (40,) * 5}))
    assert not facts("count_wins", bars({"Ash": (60,) * 5, "Birch": (40,) * 5}))


def test_second_place_needs_a_margin_on_both_sides():
    for second in (79, 21):
        panel = lines({"Ash": (80, 95, 80, 95, 80), "Birch": (second,) * 5, "Cedar": (20, 5, 20, 5, 20)})
        asked = [f for f in facts("second_extreme", panel, 200) if "Epoch = 20" in f.question]
        assert not [fact for fact in asked if not names_in(fact.question)]


@pytest.mark.parametrize("name", ["extreme_value", "value_range"])
def test_an_extreme_needs_the_whole_series_in_view(name):
    panel = lines({"Ash": CURVES["Ash"]})
    assert facts(name, panel)
    assert not facts(name, changed(panel, 0, hidden=(1,)))
    assert not facts(name, replace(panel, complete=False))


def test_a_position_at_the_end_of_the_axis_is_never_the_key():
    keys = {fact.answer.key for fact in facts("extreme_name", lines({"Ash": CURVES["Ash"]}))}
    assert keys == {"20"}
