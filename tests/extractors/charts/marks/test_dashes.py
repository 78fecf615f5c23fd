from itertools import pairwise

import numpy as np
import pytest
import shapely
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform
from shapely.ops import substring

from tests.extractors.drawing import DOWN, UP, X, chart, close, only_panel, values

DASH = 6


def dashed_as_fills(points):
    """One path that holds each dash's outline: forward along one side and back along the other."""
    line, outlines = shapely.LineString(points), []
    for start in np.arange(0, line.length, 2 * DASH):
        dash = substring(line, start, start + DASH)
        left, right = (dash.offset_curve(side, join_style="bevel").coords for side in (0.7, -0.7))
        outlines.append(Path([*left, *right[::-1], left[0]], closed=True))
    return PathPatch(Path.make_compound_path(*outlines), fc="r", lw=0, transform=IdentityTransform())


def panel_with(curves):
    figure, axes = chart()
    figure.set_dpi(72)
    axes.plot(X, DOWN, "b")
    axes.set(xlim=(0.5, 5.5), ylim=(0, 7))
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    for curve in curves:
        axes.add_artist(dashed_as_fills(axes.transData.transform(curve)))
    return only_panel(figure)


@pytest.mark.parametrize("last", [4, 3.5, 3])
def test_line_of_filled_dashes_has_its_vertices_also_in_the_gaps(last):
    heights = [*UP[:-1], last]
    dashed = next(one for one in panel_with([np.c_[X, heights]]).series if one.dashed)
    assert (dashed.mark, values(dashed)) == ("line", close(heights))


def test_dashes_whose_gaps_hide_the_course_are_not_read():
    spike = [(1, 3), (1.095, 3.02), (1.1, 3.09), (1.105, 3.02), (5, 3.5)]
    panel = panel_with([spike])
    assert ([values(one) for one in panel.series], panel.complete) == ([close(DOWN)], False)


def test_level_of_filled_dashes_is_a_reference_line():
    panel = panel_with([[(0.5, 3), (5.5, 3)]])
    assert (len(panel.series), panel.complete) == (1, True)


def test_markers_joined_by_single_dashes_are_a_dashed_line():
    figure, axes = chart()
    for a, b in pairwise(np.c_[X, UP]):
        for share in np.arange(0, 1, 0.1):
            axes.plot(*np.c_[a + share * (b - a), a + (share + 0.06) * (b - a)], "r")
    axes.plot(X, UP, "ro")
    (series,) = only_panel(figure).series
    assert (series.mark, series.dashed, values(series)) == ("line", True, close(UP))
