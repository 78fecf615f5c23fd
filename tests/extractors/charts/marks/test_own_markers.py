"""A line's markers are never a series of their own."""

import numpy as np

from tests.extractors.drawing import DOWN, UP, X, chart, only_panel


def test_markers_between_the_vertices_of_a_short_line_are_its_own():
    figure, axes = chart()
    places = np.linspace(1.1, 4.9, 8)
    axes.plot(places, np.interp(places, X, UP), "x", color="red")
    axes.plot(X, UP, color="red")
    assert [series.mark for series in only_panel(figure).series] == ["line"]


def test_last_marker_may_lie_a_step_past_its_curve():
    figure, axes = chart()
    fine = np.linspace(0, 6, 1000)
    axes.plot(fine[::333], np.sin(fine[::333]), "o", color="green")
    axes.plot(fine[:-1], np.sin(fine[:-1]), color="green")
    assert [series.mark for series in only_panel(figure).series] == ["line"]


def test_line_that_runs_out_of_the_frame_is_not_given_as_its_first_markers():
    figure, axes = chart()
    figure.set_layout_engine("none")
    axes.set_position((0.15, 0.15, 0.8, 0.5))
    axes.plot(X, DOWN, "-s", label="within")
    axes.plot(X, [1, 2, 4, 6, 10], "-o", label="beyond", clip_on=False)
    axes.set_ylim(0, 7)
    axes.legend(loc="center left")
    panel = only_panel(figure)
    assert ([series.name for series in panel.series], panel.complete) == (["within"], False)
