"""Arithmetic, changes between two positions, pairs of series, and error bars."""

import pytest
from msgspec.structs import replace

from tests.qa_generation.charts import EPOCHS, bars, changed, lines
from tests.qa_generation.series.stated import (
    cases,
    data,
    facts,
    members,
    names_in,
    places_in,
    value,
    wants_top,
)


def test_gap():
    for panel, text, answer in cases("gap", 4):
        one, other = members(panel, text).values()
        assert answer.value == pytest.approx(abs(one - other))


def test_ratio():
    for panel, text, answer in cases("ratio"):
        one, other = members(panel, text).values()
        assert answer.value == pytest.approx(one / other)


def test_stack_total():
    for panel, text, answer in cases("stack_total", wordings=5):
        assert answer.value == pytest.approx(sum(members(panel, text).values()))


def test_segment_share():
    for panel, text, answer in cases("segment_share"):
        (name,), (x,) = names_in(text), places_in(text)
        total = sum(points[x] for points in data(panel).values())
        assert answer.value == pytest.approx(100 * value(panel, name, x) / total)


def test_leader_elsewhere():
    for panel, text, answer in cases("leader_elsewhere"):
        here, there = places_in(text)
        name = (max if wants_top(text) else min)(data(panel), key=lambda name: value(panel, name, here))
        assert answer.value == pytest.approx(value(panel, name, there))


def rises(panel, text, names):
    start, end = places_in(text)
    return {name: value(panel, name, end) - value(panel, name, start) for name in names}


def test_largest_change():
    for panel, text, answer in cases("largest_change"):
        moves = rises(panel, text, names_in(text))
        assert answer.key == max(moves, key=lambda name: abs(moves[name]))


def test_odd_series():
    for panel, text, answer in cases("odd_series"):
        moves = rises(panel, text, data(panel))
        odd = moves.pop(answer.key)
        assert all(move * odd < 0 for move in moves.values())


def test_overtaker():
    for panel, text, answer in cases("overtaker"):
        *names, rival = names_in(text)
        leads = {n: [value(panel, n, x) > value(panel, rival, x) for x in places_in(text)] for n in names}
        assert [answer.key] == [n for n in names if leads[n] == [wants_top(text), not wants_top(text)]]


def test_gap_category():
    for panel, text, answer in cases("gap_category"):
        one, other = (data(panel)[name] for name in names_in(text))
        assert answer.key == (max if wants_top(text) else min)(
            places_in(text), key=lambda x: abs(one[x] - other[x])
        )


def test_odd_category():
    for panel, text, answer in cases("odd_category", 40):
        one, other = (data(panel)[name] for name in names_in(text))
        assert [answer.key] == [x for x in one if one[x] <= other[x]]


def with_errors(panel, reaches):
    for index, reach in enumerate(reaches):
        panel = changed(
            panel, index, errors=tuple((y - reach, y + reach) for _, y in panel.series[index].points)
        )
    return panel


def with_bands(panel, reaches):
    for index, reach in enumerate(reaches):
        points = panel.series[index].points
        panel = changed(panel, index, band=tuple((x, y - reach, y + reach) for x, y in points))
    return panel


LEVELS = {"Ash": (20,) * len(EPOCHS), "Birch": (50,) * len(EPOCHS), "Cedar": (80,) * len(EPOCHS)}


@pytest.mark.parametrize(
    ("chart", "spread", "said"),
    [(bars, with_errors, "error bar"), (lines, with_errors, "error bar"), (lines, with_bands, "shaded band")],
)
def test_widest_error(chart, spread, said):
    asked = facts("widest_error", spread(chart(LEVELS), (3, 12, 5)))
    assert {(fact.answer.key, said in fact.question) for fact in asked} == {("Birch", True)}
    assert not facts("widest_error", spread(chart(LEVELS), (3, 12, 11)))


@pytest.mark.parametrize("reaches", [(3, 28, 3), (22, 3, 22)], ids=["overlapping", "past the frame"])
def test_a_band_whose_edges_cannot_be_seen_is_not_measured(reaches):
    assert not facts("widest_error", with_bands(lines(LEVELS), reaches))


def test_a_ratio_to_a_sliver_is_not_asked():
    assert facts("ratio", bars({"Ash": (90,) * 5, "Birch": (40,) * 5}))
    assert not facts("ratio", bars({"Ash": (90,) * 5, "Birch": (5,) * 5}))


@pytest.mark.parametrize("name", ["stack_total", "segment_share"])
def test_stacks_that_are_shares_already_are_not_added_up(name):
    assert not facts(name, bars({"Ash": (20, 30, 40, 50, 60), "Birch": (80, 70, 60, 50, 40)}, stacked=True))


def test_the_odd_series_needs_every_series_to_move_plainly():
    def asked(last, **fields):
        panel = lines({"Ash": (10, 30), "Birch": (40, 60), "Cedar": (95, last)}, xs=(0.0, 40.0))
        return {fact.answer.key for fact in facts("odd_series", replace(panel, **fields), 200)}

    assert asked(80) == {"Cedar"}
    assert asked(94) == asked(80, complete=False) == set()


def test_nobody_overtakes_by_a_hair():
    def asked(last):
        panel = bars({"Ash": (10, *[last] * 4), "Birch": (50,) * 5, "Cedar": (90,) * 5})
        return facts("overtaker", panel)

    assert asked(70)
    assert not asked(51)


def test_two_exceptions_make_no_pattern():
    assert not facts("odd_category", bars({"Ash": (20, 20, 60, 60, 60), "Birch": (40,) * 5}))


def test_gaps_of_nearly_one_size_are_not_ranked():
    assert not facts("gap_category", bars({"Ash": (20, 30, 40, 50, 60), "Birch": (40, 51, 62, 71, 80)}))
