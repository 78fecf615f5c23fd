import numpy as np

from tests.extractors.drawing import UP, X, chart, only_panel


def test_crosses_that_nearly_coincide_are_points_of_one_series():
    figure, axes = chart()
    axes.plot([1, 1.001, 2, 3, 3.001, 4, 5], [1, 1, 3, 2, 2, 5, 4], "bx")
    assert [len(series.points) for series in only_panel(figure).series] == [7]


def test_marker_that_shows_beyond_the_frame_makes_the_panel_incomplete():
    figure, axes = chart()
    axes.plot(np.add(X, 0.5), UP, "bo", ms=3, clip_on=False)
    axes.set(ylim=(1.1, 6))
    assert not only_panel(figure).complete
