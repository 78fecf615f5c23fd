"""Series without names, steps, areas, gaps and dates."""

import pytest
from msgspec.structs import replace

from tests.qa_generation.charts import CURVES, EPOCHS, ask_panel, changed, lines
from tests.qa_generation.series.stated import curves, facts

BLUE, ORANGE, GREEN, CYAN, BROWN = "#1f77b4", "#ff7f0e", "#2ca02c", "#17becf", "#8c564b"


def unnamed(*colors):
    panel = lines()
    series = (replace(one, name=None, color=color) for one, color in zip(panel.series, colors, strict=False))
    return replace(panel, series=tuple(series))


def looks(panel):
    return {fact.evidence[0].trace.look for fact in facts("value_at", panel)}


def values(panel):
    return {(fact.cited[0].x, round(fact.answer.value)) for fact in facts("value_at", panel)}


def test_unnamed_curves_are_called_by_colour():
    asked = facts("extreme_name", unnamed(BLUE, ORANGE, GREEN), 300)
    answers = {
        fact.answer.key for fact in asked if "Epoch = 0" in fact.question and "highest" in fact.question
    }
    assert answers == {"green curve"}


def test_a_colour_that_another_curve_might_be_called_is_not_used():
    assert looks(unnamed(BLUE, CYAN, ORANGE)) == {"orange curve"}
    assert looks(unnamed(BROWN, GREEN)) == {"green curve"}


def test_line_style_parts_curves_of_one_colour():
    assert looks(changed(unnamed(BLUE, BLUE), 0, dashed=True)) == {"dashed blue curve", "solid blue curve"}


def test_colours_are_not_used_where_a_curve_may_be_unread():
    (abstention,) = ask_panel(replace(unnamed(BLUE, ORANGE), complete=False)).abstentions
    assert abstention.reason == "series_not_named"


def test_a_step_holds_its_value_until_the_next_and_has_none_at_the_jump():
    panel = lines({"Ash": (10, 50, 80, 80)}, xs=(0.0, 14.0, 30.0, 40.0), markers=False)
    assert values(changed(panel, 0, mark="step")) == {(0, 10), (10, 10), (20, 50), (40, 80)}


def test_an_area_is_read_at_its_edge_unless_it_is_stacked():
    panel = changed(lines({"Ash": CURVES["Ash"]}, markers=False), 0, mark="area")
    assert values(panel) == set(zip(EPOCHS, CURVES["Ash"], strict=True))
    assert [one.reason for one in ask_panel(changed(panel, 0, stacked=True)).abstentions] == [
        "no_usable_series"
    ]


def test_a_broken_curve_is_read_outside_its_gap():
    panel = changed(curves(Ash=lambda x: 10 + 2 * x), 0, breaks=(80,))
    assert {x for x, _ in values(panel)} == {0, 10, 30, 40}
    assert not facts("extreme_value", panel)


@pytest.mark.parametrize("name", ["peak_position", "average_rate"])
def test_dates_are_named_as_printed_and_never_read_as_numbers(name):
    panel = lines({"Ash": CURVES["Ash"]})
    dated = replace(panel, x=replace(panel.x, dates=True, tick_labels=("2020", "Jul", "2021", "Jul", "2022")))
    assert values(dated) == {(0, 10), (20, 90), (40, 50)}
    assert facts(name, panel)
    assert not facts(name, dated)


def test_an_axis_with_a_large_offset_is_not_used():
    panel = lines({"Ash": [1e9 + y for y in CURVES["Ash"]]}, ticks=(1e9, 1e9 + 50, 1e9 + 100))
    assert [one.reason for one in ask_panel(panel).abstentions] == ["no_usable_series"]
