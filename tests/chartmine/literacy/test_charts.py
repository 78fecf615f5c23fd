from collections import Counter
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from chartmine.literacy.charts import sheets
from chartmine.literacy.items import ITEMS
from qa_generation.answers import Key, matches, parse
from tests.chartmine.literacy.solver import SOLVERS, numbers, span

SEEDS = range(120)
_sheets = cache(sheets)


def items_of(made):
    asked = [(sheet.chart, ask) for sheet in made for ask in sheet.asks]
    return [(item, *pair) for item, pair in zip(ITEMS, asked, strict=True)]


def check_keys(made):
    for (item, chart, ask), solve in zip(items_of(made), SOLVERS, strict=True):
        found = solve(chart, ask.text)
        if item.sort in ("number", "range", "bin"):
            assert numbers(ask.answer) == pytest.approx(np.ravel(found)), ask.text
        else:
            assert ask.answer == str(found), ask.text
        assert len(set(ask.options)) == item.options and ask.answer in ask.options
        assert set(ask.marks) <= set(chart.marks)
    for chart in (sheet.chart for sheet in made):
        check_axes(chart)


def check_axes(chart):
    tops = Counter()
    for at, mark in enumerate(chart.marks):
        assert mark.y > 0
        tops[mark.x if "stacked" in chart.chart_type else at] += mark.y
        assert not chart.x_ticks or chart.x_ticks[0] < mark.x < chart.x_ticks[-1]
    if chart.chart_type == "percent_stacked_bar":
        assert set(tops.values()) == {100}
    elif chart.chart_type == "pie":
        assert tops.total() == 100
    elif chart.y_ticks:
        assert chart.y_ticks[0] < min(tops.values()) and max(tops.values()) < chart.y_ticks[-1]


def test_items_are_those_of_the_papers_table():
    assert list(Counter(item.chart_type for item in ITEMS).values()) == [5, 4, 5, 3, 3, 3, 7, 4, 6, 7, 3, 3]
    assert len({item.task for item in ITEMS}) == 8
    assert len({(item.chart_type, item.task) for item in ITEMS}) == 49
    assert sum(item.anonymous for item in ITEMS) == 40
    sorts = Counter(item.sort for item in ITEMS)
    assert (sorts["number"], sorts["range"], sorts["bin"]) == (16, 5, 2)


def test_every_key_is_right_and_plain_to_the_eye():
    for seed in SEEDS:
        check_keys(_sheets(seed))


@pytest.mark.slow
def test_every_key_is_right_on_many_more_seeds():
    for seed in range(len(SEEDS), 1500):
        check_keys(sheets(seed))


def test_numeric_options_are_far_apart_and_no_wrong_one_is_within_the_tolerance():
    for seed in SEEDS[:30]:
        for item, chart, ask in items_of(_sheets(seed)):
            if item.sort in ("number", "range"):
                gap = min(
                    np.abs(np.subtract(*map(numbers, pair))).max() for pair in combinations(ask.options, 2)
                )
                axis = np.ptp(chart.x_ticks) if ask.text.startswith("How tall") else span(chart)
                assert gap > 2 * ask.tolerance
                assert gap >= 0.06 * axis or "divided" in ask.text or "How many of" in ask.text


def test_each_option_is_read_back_as_itself_by_letter_and_by_text():
    for item, _, ask in items_of(_sheets(0)):
        key = Key("choice", ask.answer, ask.options, 0, ask.text, computed=True, lettered=True)
        for letter, option in zip("ABCD", ask.options, strict=False):
            for response in (letter, option, f"{letter}. {option}"):
                assert matches(parse(response, key), key) == (option == ask.answer), (item, response)


def test_one_test_has_as_many_true_as_false_and_its_keys_in_every_place_alike():
    for seed in SEEDS:
        asks = [ask for sheet in _sheets(seed) for ask in sheet.asks]
        assert [sum(ask.answer == truth for ask in asks) for truth in ("True", "False")] == [8, 8]
        for count in (2, 3, 4):
            places = Counter(ask.options.index(ask.answer) for ask in asks if len(ask.options) == count)
            assert len(places) == count and np.ptp(list(places.values())) <= 1


@pytest.mark.parametrize("item", ITEMS, ids=lambda item: item.template)
def test_key_cannot_be_guessed_without_the_chart(item):
    asks = [items_of(_sheets(seed))[item.number - 1][2] for seed in SEEDS]
    by_place = [ask.options.index(ask.answer) for ask in asks]
    by_size = [sorted(ask.options, key=lambda one: (numbers(one), one)).index(ask.answer) for ask in asks]
    for ranks in (by_place, by_size):
        assert stats.chisquare(np.bincount(ranks, minlength=item.options)).pvalue > 1e-4
    # Someone who has seen the keys of all earlier seeds picks the option that was right most often.
    right, offered, hits = Counter(), Counter(), 0
    for ask in asks:
        hits += ask.answer == max(
            ask.options, key=lambda one: (right[one] + 1) / (offered[one] + item.options)
        )
        right[ask.answer] += 1
        offered.update(ask.options)
    assert stats.binomtest(hits, len(asks), 1 / item.options, "greater").pvalue > 1e-4


def test_a_seed_always_gives_the_same_test_and_no_chart_of_another():
    assert sheets(3) == _sheets(3)
    assert len({sheet.chart for seed in SEEDS for sheet in _sheets(seed)}) == 12 * len(SEEDS)


def test_anonymous_items_have_the_same_data_and_keys_and_no_real_name():
    for seed in SEEDS[:10]:
        nameless = sheets(seed, anonymous=True)
        check_keys(nameless)
        for (item, chart, ask), (_, bare, twin) in zip(
            items_of(_sheets(seed)), items_of(nameless), strict=True
        ):
            assert [(m.y, m.size) for m in chart.marks] == [(m.y, m.size) for m in bare.marks]
            assert ask.options.index(ask.answer) == twin.options.index(twin.answer)
            real = {"oil", "coffee", "Asia", "UK", *chart.series} - {None, "Other"}
            if item.chart_type in ("bar", "stacked_bar", "pie", "treemap"):
                real |= set(chart.positions)
            shown = f"{bare} {twin.text} {twin.options}"
            assert not item.anonymous or not [name for name in real if name in shown]
