"""Points that are drawn twice, scraps that pass for a series, and what keeps a panel from being complete."""

import numpy as np
import pytest
from matplotlib.patches import Patch

from tests.extractors.drawing import DOWN, NAMES, UP, X, by_name, chart, close, only_panel, read, values


def listed(panel):
    return [(series.name, series.mark, len(series.points)) for series in panel.series]


def test_outlines_painted_over_a_lines_markers_are_no_series():
    figure, axes = chart()
    axes.plot(X, UP, "b^-")
    axes.plot(X, DOWN, "r-")
    axes.plot(X, UP, "k^", fillstyle="none")
    panel = only_panel(figure)
    assert (listed(panel), panel.complete) == ([(None, "line", 5)] * 2, True)


def test_line_and_markers_that_are_drawn_twice_are_listed_once():
    figure, axes = chart()
    for _ in range(2):
        axes.plot(X, UP, "b-")
        axes.plot(X, DOWN, "ro")
    assert listed(only_panel(figure)) == [(None, "line", 5), (None, "scatter", 5)]


@pytest.mark.parametrize("label", ["", "named "])
def test_equal_lines_that_both_show_are_two_series(label):
    figure, axes = chart()
    axes.plot(X, UP, "b-", label=f"{label}a")
    axes.plot(X, UP, "r--", label=f"{label}b")
    if label:
        axes.legend()
    assert len(only_panel(figure).series) == 2


def test_edges_of_a_band_are_no_lines():
    figure, axes = chart()
    low, high = np.subtract(UP, 0.5), np.add(UP, 0.7)
    axes.fill_between(X, low, high, color="b", alpha=0.2, linewidth=0)
    axes.plot(X, low, X, high, color="#8888ff")
    axes.plot(X, UP, "b")
    (series,) = only_panel(figure).series
    assert (values(series), len(series.band)) == (close(UP), 5)


def test_rings_around_some_points_are_no_series():
    figure, axes = chart()
    axes.plot(X, UP, "bo")
    axes.plot(X[:3], UP[:3], "ko", markersize=14, fillstyle="none")
    assert listed(only_panel(figure)) == [(None, "scatter", 5)]


def test_typical_error_beside_a_scatter_is_left_out():
    figure, axes = chart()
    axes.plot(X, UP, "bo")
    axes.errorbar([4.5], [1.6], 0.4, fmt="ko")
    panel = only_panel(figure)
    assert (listed(panel), panel.complete) == ([(None, "scatter", 5)], False)


def test_medians_of_violins_are_no_scatter():
    figure, axes = chart()
    axes.violinplot(np.random.default_rng(0).normal(UP, 1, (50, 5)), showextrema=False)
    axes.plot(X, UP, "ko")
    assert read(figure).status == "abstained"


def test_larger_marker_before_a_text_is_no_point():
    figure, axes = chart()
    axes.scatter([*X, 1.5], [*UP, 4.6], [20] * 5 + [70], "b")
    axes.text(1.65, 4.6, "control", va="center")
    assert list(by_name(only_panel(figure)).values()) == [close(UP)]


def test_error_bar_that_the_frame_cuts_makes_the_panel_incomplete():
    figure, axes = chart()
    axes.errorbar(X, UP, [1.5, 0.5, 0.4, 0.3, 0.6], fmt="bo", capsize=3)
    axes.set_ylim(0, 6)
    panel = only_panel(figure)
    assert (panel.series[0].errors[0], panel.complete) == (None, False)


def test_letters_strewn_among_markers_make_the_panel_incomplete():
    figure, axes = chart()
    axes.plot(X, UP, "bo")
    for x, y in zip(X, DOWN, strict=True):
        axes.text(x * 0.8 + 0.5, y * 0.6 + 0.7, "v")
    assert not only_panel(figure).complete


def test_shares_that_nearly_add_up_are_not_cut_off():
    figure, axes = chart()
    lower = np.multiply(UP, 10)
    axes.bar(NAMES, lower, clip_on=False)
    axes.bar(NAMES, [100, 100, 99.5, 100, 100] - lower, bottom=lower, clip_on=False)
    axes.set_ylim(0, 100)
    assert [series.hidden for series in only_panel(figure).series] == [(), ()]


def test_large_diamonds_are_markers():
    figure, axes = chart()
    axes.plot(X, UP, "rD-", markersize=15)
    (series,) = only_panel(figure).series
    assert (values(series), series.markers, series.hidden) == (close(UP), True, ())


def test_whisker_beyond_the_frame_makes_the_panel_incomplete():
    figure, axes = chart()
    axes.boxplot([[1, 2, 3, 4, 6], [1, 2, 3, 4, 4.5]], tick_labels=NAMES[:2])
    assert only_panel(figure).complete
    axes.set_ylim(0, 5)
    assert not only_panel(figure).complete


def test_legend_of_a_boxs_parts_does_not_name_it():
    figure, axes = chart()
    parts = axes.boxplot([UP, DOWN], tick_labels=NAMES[:2])
    figure.legend([parts["boxes"][0], parts["medians"][0]], ["range", "median"], loc="outside right")
    assert listed(only_panel(figure)) == [(None, "box", 2)]


def test_patches_of_their_colours_name_lines():
    figure, axes = chart()
    axes.plot(X, UP, "b", X, DOWN, "r")
    figure.legend([Patch(facecolor="r"), Patch(facecolor="b")], ["down", "up"], loc="outside right")
    assert by_name(only_panel(figure)) == {"up": close(UP), "down": close(DOWN)}
