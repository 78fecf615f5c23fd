from itertools import pairwise

import numpy as np
import pytest
from matplotlib.patches import Rectangle

from tests.extractors.drawing import (
    DOWN,
    NAMES,
    UP,
    X,
    by_name,
    chart,
    close,
    only_panel,
    positions,
    read,
    values,
)


def test_step_has_a_point_where_each_level_starts():
    figure, axes = chart()
    axes.step(X, UP, where="post")
    (series,) = only_panel(figure).series
    assert (series.mark, positions(series), values(series)) == ("step", close(X), close(UP))


def test_stacked_area_has_its_own_height():
    figure, axes = chart()
    axes.stackplot(X, UP, DOWN, labels=["low", "high"])
    axes.plot(X, np.add(UP, DOWN))
    figure.legend(loc="outside upper center", ncols=2)
    panel = only_panel(figure)
    assert by_name(panel) == {"low": close(UP), "high": close(DOWN)}
    assert {(series.mark, series.stacked) for series in panel.series} == {("area", True)}


def test_area_painted_over_a_higher_one_is_not_read():
    figure, axes = chart()
    axes.fill_between(X, np.add(UP, DOWN))
    axes.fill_between(X, UP)
    assert read(figure).status == "abstained"


def test_band_goes_to_the_line_of_its_colour():
    figure, axes = chart()
    axes.plot(X, UP, "r", X, np.add(UP, 0.3), "b")
    axes.fill_between(X, np.subtract(UP, 1), np.add(UP, 2), color="b", alpha=0.2)
    red, blue = only_panel(figure).series
    assert not red.band
    assert np.ravel(blue.band).tolist() == close(
        np.ravel([(x, y - 1, y + 2) for x, y in zip(X, UP, strict=True)])
    )


def test_error_bars_go_to_the_points_and_not_to_the_curve_through_them():
    figure, axes = chart()
    axes.plot(X, np.add(UP, 0.2), "k")
    axes.errorbar(X, UP, yerr=0.5, xerr=0.2, fmt="ko")
    line, points = only_panel(figure).series
    assert not line.errors
    assert np.ravel(points.errors).tolist() == close(np.ravel([(y - 0.5, y + 0.5) for y in UP]))
    assert [low for low, _ in points.position_errors] == close(np.subtract(X, 0.2))


def test_bars_keep_uneven_error_bars():
    figure, axes = chart()
    axes.bar(NAMES, UP, yerr=[[0.2] * 5, [0.7] * 5], capsize=4)
    (series,) = only_panel(figure).series
    assert np.ravel(series.errors).tolist() == close(np.ravel([(y - 0.2, y + 0.7) for y in UP]))


def test_named_trajectory_keeps_its_order():
    figure, axes = chart()
    axes.plot(UP, DOWN, label="path")
    figure.legend(loc="outside upper center")
    (series,) = only_panel(figure).series
    assert (series.winding, positions(series), values(series)) == (True, close(UP), close(DOWN))


def test_contours_are_not_lines():
    figure, axes = chart()
    x, y = np.meshgrid(np.linspace(-1, 1, 40), np.linspace(-1, 3, 40))
    axes.contour(x, y, x**2 + y**2, [0.2, 0.6, 2, 4, 6])
    assert read(figure).status == "abstained"


def test_straight_grey_guide_is_not_a_series():
    figure, axes = chart()
    axes.plot(X, UP)
    axes.plot(X, np.multiply(X, 0.5), color="grey")
    assert [values(series) for series in only_panel(figure).series] == [close(UP)]


@pytest.mark.parametrize("style", ["->", "-|>"])
def test_note_with_its_arrow_and_box_leaves_the_panel_complete(style):
    figure, axes = chart()
    axes.plot(X, UP)
    axes.annotate("peak", (4, 5), (1.5, 4.5), arrowprops={"arrowstyle": style}, bbox={"facecolor": "wheat"})
    panel = only_panel(figure)
    assert (len(panel.series), panel.complete) == (1, True)


def test_contours_that_never_turn_back_are_not_lines():
    figure, axes = chart()
    x, y = np.meshgrid(np.linspace(0, 2, 30), np.linspace(0, 3, 30))
    axes.contour(x, y, y + 0.4 * x**2, 7)
    assert read(figure).status == "abstained"


@pytest.mark.parametrize(("marker", "mark"), [("", "area"), ("o", "line")])
def test_lone_outlined_area_is_a_line_only_if_it_has_markers(marker, mark):
    figure, axes = chart()
    axes.fill_between(X, UP, alpha=0.4)
    axes.plot(X, UP, marker=marker)
    panel = only_panel(figure)
    assert ([(one.mark, values(one)) for one in panel.series], panel.complete) == ([(mark, close(UP))], True)


def test_translucent_bars_over_each_other_have_their_own_lengths():
    figure, axes = chart()
    axes.bar(NAMES, DOWN, alpha=0.5, label="back")
    axes.bar(NAMES, UP, alpha=0.5, label="front")
    figure.legend(loc="outside upper center", ncols=2)
    assert by_name(only_panel(figure)) == {"back": close(DOWN), "front": close(UP)}


def test_error_bars_of_one_length_are_no_part_of_a_cross():
    figure, axes = chart()
    errors = [0.15, 0.15, 0.5, 0.6, 0.7]
    axes.errorbar(X, UP, errors, marker="x")
    (series,) = only_panel(figure).series
    assert [high for _, high in series.errors] == close(np.add(UP, errors))


def test_segments_that_stop_short_of_their_crosses_are_one_line():
    figure, axes = chart()
    axes.plot(X, UP, "r+")
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    for a, b in pairwise(axes.transData.transform(np.c_[X, UP])):
        step = 9 * (b - a) / np.hypot(*(b - a))
        axes.plot(
            *axes.transData.inverted().transform([a + step, b - step]).T, "r", scalex=False, scaley=False
        )
    assert [(one.mark, values(one)) for one in only_panel(figure).series] == [("line", close(UP))]


def test_area_is_named_by_a_fill_that_hangs_from_a_line():
    figure, axes = chart()
    axes.stackplot(X, UP, DOWN, colors=["r", "b"])
    axes.set(xlim=(1, 5), ylim=(0, 14))
    for name, color, y in (("low", "r", 11), ("high", "b", 12)):
        axes.add_patch(Rectangle((3.9, y - 0.3), 0.35, 0.3, color=color, lw=0))
        axes.plot([3.9, 4.25], [y, y], color)
        axes.text(4.33, y - 0.1, name, va="center")
    assert by_name(only_panel(figure)) == {"low": close(UP), "high": close(DOWN)}
