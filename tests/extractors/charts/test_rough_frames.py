"""Frames, ticks and reference lines that are not quite where a plotting program would put them."""

from datetime import date, timedelta

import pytest

from extractors.charts.scales import fit_scale
from tests.extractors.drawing import (
    DOWN,
    NAMES,
    UP,
    X,
    bare_pdf,
    chart,
    close,
    only_panel,
    read,
    read_pdf,
    values,
)


def test_reference_lines_at_two_levels_do_not_part_a_shared_axis():
    figure, (left, right) = chart(1, 2, sharey=True, size=(7, 3))
    for axes, data, level in ((left, UP, 2.2), (right, DOWN, 3.3)):
        axes.bar(NAMES, data)
        axes.axhline(level, color="grey", linestyle="--")
        axes.tick_params(length=0)
    assert [values(panel.series[0]) for panel in read(figure).panels] == [
        pytest.approx(data, abs=0.03) for data in (UP, DOWN)
    ]


def test_reference_line_that_is_clipped_to_its_last_dash_is_no_data():
    figure, axes = chart()
    axes.bar(NAMES, UP)
    line = axes.axhline(2.2, color="grey", dashes=(4, 4))
    figure.draw_without_rendering()
    line.set_clip_path(None)
    line.set_clip_box(axes.bbox.frozen().shrunk(0.99, 1))
    assert read(figure).status == "read"


def bars_on(ticks, base, tops):
    """Ticks for -10, 0, 10 and so on, and a category axis at `base`."""
    marks = "".join(f"27 {y} m 30 {y} l S " for y in ticks)
    marks += "".join(f"{x} {base} m {x} {base - 4} l S " for x in (30, 80, 130, 180))
    labels = "".join(f"BT /F 5 Tf 17 {y - 1.8} Td ({10 * i - 10}) Tj ET " for i, y in enumerate(ticks))
    labels += "".join(f"BT /F 5 Tf {51 + 50 * i} 4 Td ({name}) Tj ET " for i, name in enumerate(NAMES[:3]))
    bars = "".join(f"{45 + 50 * i} {base} 20 {top - base} re f " for i, top in enumerate(tops))
    spines = f"30 {ticks[0]} m 30 {ticks[-1]} l S 30 {base} m 180 {base} l S "
    return read_pdf(bare_pdf(f"0.5 w {spines}{marks}{labels}0 0 1 rg {bars}"))


def test_category_axis_just_above_the_foot_still_makes_a_frame():
    (panel,) = bars_on([15 + 5 * i for i in range(15)], 20, [30, 60, 45]).panels
    assert values(panel.series[0]) == close([20, 80, 50])


def test_ticks_that_were_moved_to_whole_points_fit_their_scale():
    ticks = [198.5, 163.5, 127.5, 92.5, 58.5, 23.5]
    assert fit_scale(range(6), ticks, (), powers=False) == "linear"
    assert fit_scale(range(6), [*ticks[:2], 126.5, *ticks[3:]], (), powers=False) is None


def test_frame_with_ink_but_no_axes_is_an_unread_panel():
    figure, axes = chart(size=(8, 4))
    figure.set_layout_engine("none")
    axes.set_position((0.1, 0.2, 0.35, 0.6))
    axes.bar(NAMES, UP)
    other = figure.add_axes((0.55, 0.25, 0.35, 0.6), xticks=[], yticks=[])
    other.bar(range(5), DOWN)
    assert read(figure).reason == "unread_panel"


def test_dates_stay_dates_when_a_leap_year_ends():
    figure, axes = chart(size=(8, 3))
    days = [date(2016, 1, 1) + timedelta(200 * step) for step in range(5)]
    axes.plot(days, UP)
    axes.set_xticks(days, map(str, days))
    assert read(figure).panels[0].x.dates


def test_long_tick_marks_of_a_large_frame_are_not_passed_over_for_the_minor_ones_beside_them():
    figure, axes = chart(size=(8, 7.5))
    axes.plot(X, [10**value for value in UP])
    axes.set_yscale("log")
    axes.tick_params(direction="in", length=14, labelsize=18)
    axes.tick_params(which="minor", direction="in", length=7)
    assert values(only_panel(figure).series[0]) == close([10**value for value in UP])


def test_error_bar_half_a_point_outside_the_frame_is_read():
    figure, axes = chart()
    axes.errorbar(X, UP, 0.4, clip_on=False)
    axes.set(xlim=(1.007, 6))
    assert only_panel(figure).series[0].errors[0] == close((0.6, 1.4))


def test_bars_of_an_unread_twin_axis_are_not_measured_on_the_left_one_where_the_sides_are_hidden():
    figure, left = chart()
    right = left.twinx()
    left.bar([x - 0.2 for x in X], UP, 0.4)
    right.bar([x + 0.2 for x in X], [100 * value for value in DOWN], 0.4, color="red")
    left.set_xticks(X, NAMES)
    right.set_yticks([])
    for axes in (left, right):
        axes.spines[["left", "right", "top"]].set_visible(False)
    assert all(values(series) == close(UP) for panel in read(figure).panels for series in panel.series)
