import re
from random import Random
from statistics import correlation, mean, pstdev

import pytest
from msgspec.structs import replace

from qa_generation.computed.templates.scatter import DOTS, FAMILY
from storage.records.reading import Panel, Series
from tests.qa_generation.charts import (
    AREA,
    BOTTOM,
    CATEGORIES,
    COLORS,
    CURVES,
    LEFT,
    PERCENT,
    RIGHT,
    TOP,
    axis,
    changed,
    line,
)
from tests.qa_generation.stating import check_amounts, check_keys, facts, names, reasons, says, winner

PANEL_IDS = [f"g{number}" for number in range(40)]


def blob(x, y, reach, count=25, seed=0):
    rng = Random(seed)
    return [(x + rng.uniform(-reach, reach), y + rng.uniform(-reach, reach)) for _ in range(count)]


def slope(rise):
    return [(10.0 + 4 * i, 50 + rise * (i - 10) + 6 * (-1) ** i) for i in range(20)]


def scatter(data, ticks=PERCENT):
    series = (
        Series(name, "scatter", c, tuple(points))
        for (name, points), c in zip(data.items(), COLORS, strict=False)
    )
    return Panel(
        None, AREA, axis("Mass", PERCENT, LEFT, RIGHT), axis("Speed", ticks, BOTTOM, TOP), tuple(series)
    )


def dots(data):
    panel = scatter({name: zip(CATEGORIES, map(float, values), strict=True) for name, values in data.items()})
    return replace(panel, x=axis("Task", CATEGORIES, LEFT + 30, RIGHT - 30, scale="category"))


GROUPS = {"Ash": blob(15, 50, 2.5, 8), "Birch": blob(50, 22, 18, 8, 1), "Cedar": blob(85, 80, 6, 8, 2)}
FEW = {None: [(10.0, 30.0), (30.0, 70.0), (50.0, 10.0), (70.0, 50.0), (88.0, 90.0), (52.0, 52.0)]}


def meant(fact, data):
    return [point for name in names(fact) or data for point in data[name]]


def axis_in(text):
    return ("Mass", "Speed").index(re.search("Mass|Speed", text)[0])


@pytest.mark.parametrize("data", [FEW, {"Ash": FEW[None][:4], "Elm": [(60.0, 85.0), (80.0, 20.0)]}])
def test_extreme_point(data):
    def truth(fact):
        by = axis_in(fact.question.split("with the")[1])
        return (max if says(fact, "highest") else min)(meant(fact, data), key=lambda point: point[by])[1 - by]

    check_amounts(facts(FAMILY, "extreme_point", scatter(data)), truth)


def test_point_range():
    def truth(fact):
        values = [point[axis_in(fact.question)] for point in meant(fact, GROUPS)]
        return max(values) - min(values)

    check_amounts(facts(FAMILY, "point_range", scatter(GROUPS)), truth)


def test_count_points():
    def truth(fact):
        values, limit = [point[axis_in(fact.question)] for point in FEW[None]], int(fact.question.split()[-1])
        return str(sum((value > limit) == says(fact, "greater") for value in values))

    check_keys(facts(FAMILY, "count_points", scatter(FEW)), truth)


@pytest.mark.parametrize("template", ["extreme_group", "group_rank", "group_spread"])
def test_groups_against_each_other(template):
    size = pstdev if template == "group_spread" else mean
    check_keys(
        facts(FAMILY, template, scatter(GROUPS)),
        lambda f: winner(f, {name: size(p[axis_in(f.question)] for p in ps) for name, ps in GROUPS.items()}),
    )


def in_many_panels(template, points, **settings):
    panel = scatter({None: points}, **settings)
    return [fact for name in PANEL_IDS for fact in facts(FAMILY, template, panel, draws=1, name=name)]


def test_correlation_is_asked_of_every_falling_cloud_and_of_some_rising_ones():
    for rise, least, most in ((3, 5, 25), (-3, 40, 40)):
        found = in_many_panels("correlation", slope(rise))
        positive = correlation(*zip(*slope(rise), strict=True)) > 0
        assert {fact.answer.key in ("positive", "increase") for fact in found} == {positive}
        assert least <= len(found) <= most


@pytest.mark.parametrize(
    ("points", "ticks"),
    [
        (blob(50, 50, 40), PERCENT),
        ([*slope(0)[:9], *((38.0 + 14 * i, 50.0) for i in range(4)), (99, 0)], PERCENT),
        ([*blob(10, 90, 5), *blob(90, 10, 5)], PERCENT),
        (slope(-3), PERCENT[::-1]),
    ],
    ids=["no slope", "one far point", "two clumps", "reversed axis"],
)
def test_a_doubtful_correlation_is_not_asked(points, ticks):
    assert in_many_panels("correlation", points, ticks=ticks) == []


def test_outlier():
    stray = (80.0, 15.0)
    found = facts(FAMILY, "outlier", scatter({None: [*blob(30, 60, 15), stray]}))
    check_amounts(found, lambda fact: stray[axis_in(fact.question)])


@pytest.mark.parametrize("strays", [[], [(80, 15), (90, 90)], [(80, 15), (95, 5), (96, 6)]])
def test_there_is_no_outlier_unless_there_is_just_one(strays):
    assert facts(FAMILY, "outlier", scatter({None: [*blob(30, 60, 15), *strays]})) == []


CORNERS = ((15, 15), (80, 80), (15, 80), (80, 15))


@pytest.mark.parametrize("count", [2, 3, 4])
def test_count_clusters(count):
    points = [point for corner in CORNERS[:count] for point in blob(*corner, 6)]
    check_keys(in_many_panels("count_clusters", points), lambda fact: str(count))


@pytest.mark.parametrize(
    "points",
    [
        [*blob(15, 15, 6), *blob(80, 80, 6), (50, 50)],
        [*blob(30, 50, 6), *blob(49, 50, 6)],
        [(x, 20 + 2 * i) for x in (20, 50, 80) for i in range(25)],
    ],
    ids=["a point between", "close together", "stripes"],
)
def test_doubtful_clusters_are_not_counted(points):
    assert in_many_panels("count_clusters", points) == []


def test_near_ties_hidden_points_and_overlaps_are_refused():
    square = scatter({None: [(10, 10), (11, 89), (89, 11), (90, 90)]})
    assert facts(FAMILY, "extreme_point", square) == []
    found = facts(FAMILY, "extreme_point", changed(scatter(FEW), 0, hidden=(4,)))
    assert found
    assert not [fact for fact in found if says(fact, "highest")]
    assert facts(FAMILY, "count_points", scatter({None: FEW[None] * 2})) == []


def test_a_range_that_fills_the_axis_is_not_asked():
    assert facts(FAMILY, "point_range", scatter({None: [(3, 3), (30, 60), (60, 30), (97, 97)]})) == []


def test_groups_that_mingle_or_look_alike_are_not_compared():
    assert (
        facts(FAMILY, "group_rank", scatter({"Ash": blob(50, 50, 40), "Elm": blob(52, 52, 40, seed=1)})) == []
    )
    alike = changed(scatter(GROUPS), 1, color="#1f77c0")
    assert facts(FAMILY, "group_rank", alike) == facts(FAMILY, "extreme_group", alike) == []


def test_a_panel_that_may_show_other_points_is_declined():
    panel = scatter(FEW)
    marked = replace(panel, series=(*panel.series, line("Fit", (1, 2, 3, 4, 5), markers=True)))
    assert reasons(FAMILY, marked) == reasons(FAMILY, replace(panel, complete=False)) == ["series_not_clear"]


def test_points_among_a_crowd_of_lines_are_declined():
    panel = scatter(FEW)
    crowded = replace(panel, series=(*panel.series, *(line(None, (i, 2, 3, 4, 5)) for i in range(13))))
    assert reasons(FAMILY, crowded) == ["series_not_clear"]


def dot_sizes(fact):
    fixed = names(fact)[-1]
    if fixed in CURVES:
        return dict(zip(CATEGORIES, CURVES[fixed], strict=True))
    return {name: values[CATEGORIES.index(fixed)] for name, values in CURVES.items()}


def test_dot_value():
    check_amounts(facts(DOTS, "dot_value", dots(CURVES)), lambda fact: dot_sizes(fact)[names(fact)[0]])


@pytest.mark.parametrize("template", ["extreme_dot", "dot_rank"])
def test_dots_against_each_other(template):
    check_keys(facts(DOTS, template, dots(CURVES)), lambda fact: winner(fact, dot_sizes(fact)))


def test_dots_that_cover_each_other_are_declined():
    assert reasons(DOTS, dots({"Ash": CURVES["Ash"], "Elm": CURVES["Ash"]})) == ["series_not_clear"]
