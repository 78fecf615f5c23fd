import numpy as np
import pytest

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


@pytest.mark.parametrize("marker", "os^v<Dd*px+X")
def test_point_is_where_its_marker_is_anchored(marker):
    figure, axes = chart()
    axes.scatter(X, UP, 25 if marker == "+" else 90, marker=marker, label="ours")
    axes.scatter(X, DOWN, marker="h", label="theirs")
    figure.legend(loc="outside upper center", ncols=2)
    panel = only_panel(figure)
    assert by_name(panel) == {"ours": close(UP), "theirs": close(DOWN)}
    assert (positions(panel.series[0]), panel.series[0].mark, panel.complete) == (close(X), "scatter", True)


def test_thousands_of_points_of_their_own_colour_and_size_are_one_series():
    figure, axes = chart()
    x, y, shade = np.random.default_rng(0).random((3, 2000))
    axes.scatter(x, y, 5 + 500 * shade**9, shade)
    (series,) = only_panel(figure).series
    assert series.color is None
    assert sorted(values(series)) == pytest.approx(np.sort(y), abs=0.001)


def test_points_beside_categories_are_lying_and_keep_their_error_bars():
    figure, axes = chart()
    axes.errorbar(UP, NAMES, xerr=0.5, fmt="o", capsize=3)
    (series,) = only_panel(figure).series
    assert (series.lying, positions(series), values(series)) == (True, NAMES, close(UP))
    assert [high for _, high in series.errors] == close([value + 0.5 for value in UP])


def test_cells_of_a_mesh_are_not_markers():
    figure, axes = chart(size=(4, 4))
    axes.pcolor(np.random.default_rng(0).random((30, 30)))
    axes.set_aspect(1)
    assert read(figure).status == "abstained"


def test_points_of_an_inset_without_labels_are_not_measured_on_the_outer_axes():
    figure, axes = chart()
    axes.scatter(X, UP)
    axes.set_ylim(0, 12)
    axes.inset_axes((0.1, 0.55, 0.4, 0.4), xticks=[], yticks=[]).scatter(X, UP)
    panel = only_panel(figure)
    assert ([values(series) for series in panel.series], panel.complete) == ([close(UP)], False)


def test_markers_drawn_apart_from_their_line_are_not_a_second_series():
    figure, axes = chart()
    axes.plot(X, UP, "r")
    axes.scatter(X, UP, [20, 40, 60, 80, 100], "r")
    (series,) = only_panel(figure).series
    assert (series.mark, series.markers, values(series)) == ("line", True, close(UP))


def test_swatch_without_a_readable_name_is_not_a_point():
    figure, axes = chart()
    axes.scatter(X, UP, label=" ")
    axes.legend(loc="upper left", frameon=False)
    assert [values(series) for series in only_panel(figure).series] == [close(UP)]
