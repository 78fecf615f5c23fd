"""Nothing is asked that a person could not see, or could take two ways."""

import pytest
from msgspec.structs import replace

from tests.qa_generation.charts import (
    BOTTOM,
    CATEGORIES,
    COLORS,
    CURVES,
    DECADES,
    PERCENT,
    TOP,
    ask_panel,
    axis,
    bars,
    changed,
    line,
    lines,
    questions,
)
from tests.qa_generation.series.stated import curves, everything, facts

OF_EVERYTHING = {"extreme_name", "name_of_value", "count_beyond", "leader_elsewhere"}


def used(asked, templates=None):
    chosen = [question for question in asked if templates is None or question.template in templates]
    return {(point.series, point.x) for question in chosen for point in question.points}


def across_series(asked):
    return {q.template for q in asked if len({point.series for point in q.points}) > 1}


def reasons(panel):
    return [abstention.reason for abstention in ask_panel(panel).abstentions]


def test_a_complete_panel_is_asked_about_everything_in_it():
    assert across_series(everything(lines())) >= OF_EVERYTHING


def test_an_incomplete_panel_gets_no_question_about_everything_in_it():
    templates = {question.template for question in everything(replace(lines(), complete=False))}
    assert "value_at" in templates
    assert not templates & {*OF_EVERYTHING, "extreme_value"}


@pytest.mark.parametrize(
    "name", [None, "bad\ufffdglyph", "\\alpha", "lr (0.1", "\ue012", "--", "Loss _test", "x" * 200]
)
def test_a_series_with_no_usable_name_is_left_out_but_still_a_rival(name):
    asked = everything(changed(lines(), 0, name=name))
    assert {series for series, _ in used(asked)} == {"Birch", "Cedar"}
    assert not across_series(asked) & OF_EVERYTHING


def test_series_that_share_a_name_are_left_out():
    assert {series for series, _ in used(everything(changed(lines(), 0, name="birch")))} == {"Cedar"}


def test_braces_in_a_name_stay_text():
    assert any("“{0} %s”" in q.question for q in everything(changed(lines(), 0, name="{0} %s")))


def test_a_lone_series_needs_no_name_unless_others_may_be_there():
    panel = lines({None: CURVES["Ash"]})
    assert any("the Score at Epoch = " in question.question for question in everything(panel))
    assert reasons(replace(panel, complete=False)) == ["series_not_named"]


@pytest.mark.parametrize(("panel", "x"), [(lines(), 20), (bars(), "Code")])
def test_a_hidden_point_is_never_used(panel, x):
    assert ("Ash", x) in used(everything(panel))
    asked = everything(changed(panel, 0, hidden=(2,)))
    assert ("Ash", x) not in used(asked)
    assert "Ash" not in {series for series, _ in used(asked, {"extreme_value"})}


@pytest.mark.parametrize("lying", [False, True])
@pytest.mark.parametrize(("gap", "asked"), [(-3, False), (1, False), (4, True)])
def test_a_bar_that_ends_at_a_legend_is_not_read(lying, gap, asked):
    panel = bars(lying=lying)
    left, top, right, bottom = panel.series[0].boxes[3]
    legend = (right + gap, top, right + 40, bottom) if lying else (left, top - 30, right, top - gap)
    stated = facts("value_at", replace(panel, legends=(legend,)))
    assert (("Ash", "Mail") in {(fact.cited[0].series, fact.cited[0].x) for fact in stated}) == asked


def test_a_point_outside_the_axes_is_never_used():
    assert ("Ash", 20) not in used(everything(lines({**CURVES, "Ash": (10, 35, 130, 70, 50)})))


@pytest.mark.parametrize(
    ("values", "keys"),
    [((10, 30, 50, 70, 90), set()), ((10, 30, 90, 70, 50), {"k=8"})],
    ids=["steady", "turns"],
)
def test_the_ends_of_a_sweep_are_never_its_extreme(values, keys):
    panel = bars({f"k={k}": (value,) * 5 for k, value in zip((2, 4, 8, 16, 32), values, strict=True)})
    assert {fact.answer.key for fact in facts("extreme_name", panel)} == keys
    assert facts("best_of_few", panel) == []


@pytest.mark.parametrize("template", ["first_to_reach", "largest_change"])
def test_the_curves_of_a_sweep_do_not_race(template):
    def race(*names):
        return facts(
            template, curves(**dict(zip(names, (lambda x: 5 + x, lambda x: 15 + 2 * x), strict=True)))
        )

    assert race("Ash", "Birch")
    assert race("k=2", "k=8") == []


@pytest.mark.parametrize(("peak", "asked"), [(0, False), (5, True)])
def test_a_peak_at_zero_is_not_asked_for(peak, asked):
    xs = tuple(i / 4 - 20 for i in range(161))
    panel = lines({"Ash": [90 - 3.3 * abs(x - peak) for x in xs]}, xs=xs, markers=False)
    panel = replace(panel, x=replace(panel.x, ticks=(-20.0, -10.0, 0.0, 10.0, 20.0)))
    assert bool(facts("peak_position", panel)) == asked


def test_near_ties_are_not_ranked():
    asked = everything(bars({"Ash": (50, 51, 50, 51, 50), "Birch": (51, 50, 51, 50, 51), "Cedar": (50,) * 5}))
    assert {question.template for question in asked} <= {"value_at", "extreme_value"}


def test_a_curve_under_another_is_left_out():
    twin = tuple(value + 0.3 for value in CURVES["Ash"])
    assert {series for series, _ in used(everything(lines({**CURVES, "Elm": twin})))} == {"Birch", "Cedar"}


def test_a_value_is_not_read_where_curves_cross():
    asked = everything(lines({"Ash": (10, 30, 50, 70, 90), "Birch": (90, 70, 50, 30, 10)}))
    assert {x for _, x in used(asked, {"value_at"})} == {0, 10, 30, 40}


def test_curves_of_nearly_one_colour_are_left_out():
    assert {series for series, _ in used(everything(changed(lines(), 1, color="#2880b8")))} == {"Cedar"}


def test_a_value_is_not_read_where_the_curve_is_noisy():
    xs = [i / 10 for i in range(401)]
    values = [30 + x + (15 * (-1) ** i if x > 25 else 0) for i, x in enumerate(xs)]
    asked = everything(lines({"Ash": values}, xs=xs, markers=False))
    assert {x for _, x in used(asked, {"value_at"})} == {0, 10, 20}


def test_nothing_is_read_between_sparse_markers():
    asked = everything(lines({"Ash": (10, 80, 30, 60)}, xs=(0.0, 15.0, 25.0, 40.0)))
    assert {x for _, x in used(asked, {"value_at"})} == {0, 40}


def test_a_curve_that_doubles_back_is_not_asked_about():
    assert reasons(lines({"Ash": CURVES["Ash"]}, xs=(0.0, 30.0, 10.0, 20.0, 40.0))) == ["series_not_clear"]


def test_twin_axes_are_named_and_never_compared():
    panel = replace(lines(), y2=axis("Cost", (0.0, 500.0, 1000.0), BOTTOM, TOP))
    cost = line("Elm", (950, 900, 100, 950, 300), color=COLORS[3], axis="y2")
    asked = everything(replace(panel, series=(*panel.series, cost)))
    about_cost = [question for question in asked if "Elm" in {series for series, _ in used([question])}]
    assert about_cost
    assert all("Cost (right axis)" in question.question for question in about_cost)
    assert not across_series(about_cost)


def test_highest_is_spelled_out_on_a_reversed_axis():
    asked = [q for q in everything(lines(ticks=PERCENT[::-1])) if q.template in ("extreme_name", "trend")]
    assert asked
    assert all("numerically" in question.question for question in asked)


def test_differences_are_not_asked_on_a_log_axis():
    data = {name: [10 ** (value / 25 - 3) for value in values] for name, values in CURVES.items()}
    templates = {question.template for question in everything(lines(data, ticks=DECADES, scale="log"))}
    assert "value_at" in templates
    assert not templates & {"gap", "largest_change"}


def test_an_axis_whose_ticks_do_not_fit_its_scale_is_not_used():
    assert reasons(lines(ticks=(0.0, 10.0, 50.0, 100.0))) == ["no_usable_series"]


def test_a_file_that_rounds_to_whole_points_is_asked_about_however_large_it_is_shown():
    panel = bars()
    first, second, *rest = panel.y.tick_positions
    panel = replace(panel, y=replace(panel.y, tick_positions=(first, second + 0.9, *rest)))
    boxes = tuple((left, top + 0.9, right, bottom) for left, top, right, bottom in panel.series[0].boxes)
    assert ("Ash", "Maps") in used(everything(changed(panel, 0, boxes=boxes), tries=10))


def test_a_bar_that_does_not_end_at_its_value_is_not_used():
    panel = bars()
    points = (("Maps", 40.0), *panel.series[0].points[1:])
    assert ("Ash", "Maps") not in used(everything(changed(panel, 0, points=points)))


def test_bars_that_differ_only_in_colour_are_one_series():
    panel = bars({None: CURVES["Ash"]})
    (whole,) = panel.series
    parts = [replace(whole, points=(p,), boxes=(b,)) for p, b in zip(whole.points, whole.boxes, strict=True)]
    panel = replace(panel, series=tuple(replace(part, name=part.points[0][0]) for part in parts))
    assert {fact.answer.key for fact in facts("extreme_name", panel)} == {"Code", "Maps"}
    assert {x for _, x in used(everything(panel))} == set(CATEGORIES)


def test_tolerance_is_a_fifth_of_the_gap_between_ticks():
    def tolerances(ticks):
        return {f.answer.gauge.tolerance(f.answer.value) for f in facts("value_at", lines(ticks=ticks))}

    assert tolerances(PERCENT) == {4}
    assert tolerances(tuple(map(float, range(0, 101, 10)))) == {2}


@pytest.mark.parametrize(
    ("labels", "said"), [(("0", "10k", "20k", "30k", "40k"), "20k"), (("0", "1", "2", "3", "4"), "20000")]
)
def test_a_position_is_named_as_printed_unless_a_multiplier_applies(labels, said):
    xs = tuple(float(x) for x in range(0, 40001, 10000))
    panel = lines(xs=xs)
    panel = replace(panel, x=replace(panel.x, ticks=xs, tick_labels=labels))
    assert any(f"Epoch = {said}" in question.question for question in everything(panel))


def test_a_curve_is_read_between_close_markers():
    xs = [40 * i / 13 for i in range(14)]
    asked = everything(lines({"Ash": [10 + 2 * x for x in xs]}, xs=xs))
    assert {x for _, x in used(asked, {"value_at"})} == {0, 10, 20, 30, 40}


def test_a_few_bars_among_unread_marks_are_not_trusted():
    panel = bars({"Ash": CURVES["Ash"]})
    few = changed(panel, 0, points=panel.series[0].points[:2], boxes=panel.series[0].boxes[:2])
    assert reasons(few) == []
    assert reasons(replace(few, complete=False)) == ["series_not_clear"]


def test_a_claimed_range_stays_above_zero_if_the_axis_does():
    claims = [
        q.question for q in questions(lines({"Ash": (2, 3, 24, 20, 1)}), 3) if "is between" in q.question
    ]
    assert claims
    assert not any("between -" in claim for claim in claims)


@pytest.mark.parametrize("fields", [{"winding": True}, {"mark": "scatter"}])
def test_a_series_that_is_no_plain_curve_is_left_out_but_still_a_rival(fields):
    panel = changed(lines(), 0, **fields)
    asked = everything(panel)
    assert asked
    assert panel.series[0].name not in {name for name, _ in used(asked, {"value_at", "trend"})}
    assert not across_series(asked) & OF_EVERYTHING


def test_a_curve_along_the_frame_is_left_out():
    assert {series for series, _ in used(everything(lines({**CURVES, "Elm": (100,) * 5})))} == set(CURVES)


@pytest.mark.parametrize(("color", "word"), [("#ff00ff", "magenta"), ("#800080", "purple")])
def test_magenta_is_not_called_purple(color, word):
    panel = lines()
    one, other = (
        replace(s, name=None, color=c) for s, c in zip(panel.series, (color, "#008000"), strict=False)
    )
    asked = facts("value_at", replace(panel, series=(one, other)))
    assert any(f"the {word} curve" in fact.question for fact in asked)


def test_an_axis_with_no_label_is_not_called_by_a_letter_that_the_figure_may_use():
    panel = lines()
    asked = facts("value_at", replace(panel, x=replace(panel.x, label=None)))
    assert asked
    assert all("at x-axis position = " in fact.question for fact in asked)


@pytest.mark.parametrize(("end", "asked"), [(10, True), (0, False)])
def test_a_curve_that_runs_out_of_the_frame_has_no_lowest_point(end, asked):
    panel = lines({"Ash": (90, 60, 30, end)}, xs=(0, 10, 20, 30), markers=False)
    operations = {question.evidence.operation for question in questions(panel, seeds=3)}
    assert "series_max" in operations
    assert bool(operations & {"series_min", "position_of_min", "range"}) == asked


def test_nothing_is_compared_where_a_curve_starts_straight_up():
    data = {"Ash": (30, 80, 85, 90), "Birch": (15, 60, 65, 70), "Cedar": (2, 2, 20, 40)}
    found = questions(lines(data, xs=(0, 0.1, 20, 40), markers=False), seeds=3)
    assert {point.x for q in found for point in q.evidence.points if point.series == "Ash"} & {0, 20} == {20}
