import numpy as np
import pytest
from matplotlib import rc_context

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


def test_dense_curve_lies_on_its_function():
    figure, axes = chart()
    x = np.linspace(0, 10, 2000)
    axes.plot(x, np.sin(x))
    (series,) = only_panel(figure).series
    assert not series.markers
    assert values(series) == pytest.approx(np.sin(positions(series)), abs=0.005)


def test_every_marker_of_a_simplified_line_is_a_point():
    figure, axes = chart(size=(9, 4))
    axes.plot(range(150), np.abs(np.arange(150) - 70), marker="^", markersize=3)
    (series,) = only_panel(figure).series
    assert positions(series) == pytest.approx(range(150), abs=0.05)


def test_grid_reference_lines_error_bars_and_bands_are_not_data():
    figure, axes = chart()
    axes.errorbar(X, UP, yerr=0.4, capsize=3, marker="o", label="ours")
    axes.plot(X, DOWN, color="red", label="theirs")
    axes.fill_between(X, np.array(DOWN) - 0.3, np.array(DOWN) + 0.3, color="red", alpha=0.2)
    axes.axhline(3.3, linestyle="--")
    axes.axvline(2.5)
    axes.grid()
    axes.legend()
    panel = only_panel(figure)
    assert by_name(panel) == {"ours": close(UP), "theirs": close(DOWN)}
    assert panel.complete


@pytest.mark.parametrize(
    "add",
    [
        lambda axes: axes.axhline(2.4, color="red"),
        lambda axes: axes.fill_between(X, 1, 1.5),
        lambda axes: axes.plot([2, 3, 2.5, 4], [1, 2, 3, 4]),
        lambda axes: axes.imshow(np.eye(2), extent=(1, 2, 4, 5), aspect="auto"),
        lambda axes: axes.axvspan(2, 3, alpha=0.2),
    ],
    ids=["level line", "area", "loop", "image", "span"],
)
def test_other_ink_makes_the_reading_partial(add):
    figure, axes = chart()
    axes.plot(X, UP)
    add(axes)
    axes.set(xlim=(0, 6), ylim=(0, 7))
    reading = read(figure)
    assert (reading.status, reading.reason, reading.panels[0].complete) == (
        "partial",
        "unexplained_ink",
        False,
    )
    assert [values(series) for series in reading.panels[0].series] == [close(UP)]


def test_clipped_and_covered_points_are_hidden():
    figure, axes = chart()
    axes.plot(X, [1, 3, 2, 6.2, 4], marker="o")
    axes.set_ylim(0, 6)
    axes.text(2, 3, "a note", ha="center", va="center", bbox={"facecolor": "white"}, zorder=5)
    assert only_panel(figure).series[0].hidden == (1, 3)


def test_line_under_another_is_hidden_where_they_run_together():
    figure, axes = chart()
    axes.plot(X, UP)
    axes.plot(X, [*UP[:3], 1, 1])
    assert [series.hidden for series in only_panel(figure).series] == [(0, 1, 2), ()]


@pytest.mark.parametrize("lying", [False, True])
def test_stacked_bar_has_its_own_length(lying):
    figure, axes = chart()
    draw = axes.barh if lying else axes.bar
    draw(NAMES, UP, label="low")
    draw(NAMES, DOWN, 0.8, UP, label="high")
    figure.legend(loc="outside upper center", ncols=2)
    panel = only_panel(figure)
    assert by_name(panel) == {"low": close(UP), "high": close(DOWN)}
    assert {(series.stacked, series.lying) for series in panel.series} == {(True, lying)}


def test_negative_and_zero_bars_keep_their_sign_and_place():
    figure, axes = chart()
    axes.bar(NAMES, [2, -3, 0, 1, -1])
    assert only_panel(figure).series[0].points == tuple(zip(NAMES, [2, -3, 0, 1, -1], strict=True))


@pytest.mark.parametrize("settings", [{"ylim": (0.8, 5.5)}, {"yscale": "log"}])
def test_bar_on_an_axis_without_zero_has_the_value_at_its_end(settings):
    figure, axes = chart()
    axes.bar(NAMES, UP)
    axes.set(**settings)
    assert values(only_panel(figure).series[0]) == close(UP)


def test_bars_that_each_have_a_colour_are_one_series():
    figure, axes = chart()
    axes.bar_label(axes.barh(NAMES, UP, color=["C0", "C1", "C2", "C3", "C4"]), padding=3)
    (series,) = only_panel(figure).series
    assert (series.name, positions(series), values(series)) == (None, NAMES, close(UP))


@pytest.mark.parametrize(
    "draw",
    [
        lambda axes: axes.bar(NAMES, UP, bottom=[0, 1, 4, 6, 11]),
        lambda axes: (axes.bar(NAMES, np.array(UP) + 2), axes.bar(NAMES, UP)),
        lambda axes: (axes.bar(range(9), range(1, 10)), axes.set_xticks([0, 3, 6], NAMES[:3])),
    ],
    ids=["waterfall", "overlaid", "skipped labels"],
)
def test_rectangles_that_are_not_plain_bars_abstain(draw):
    figure, axes = chart()
    draw(axes)
    assert read(figure).status == "abstained"


def test_line_in_pieces_is_one_series_and_says_where_it_breaks():
    figure, axes = chart()
    axes.plot(range(7), [1, 2, 3, np.nan, 2, 4, 1], marker="o")
    panel = only_panel(figure)
    assert [positions(series) for series in panel.series] == [[0, 1, 2, 4, 5, 6]]
    assert (panel.series[0].breaks, panel.complete) == ((2,), True)


def test_axis_line_that_looks_like_a_series_is_not_one():
    figure, axes = chart()
    axes.plot(X, UP, "k", linewidth=0.8, label="ours")
    axes.spines["bottom"].set_bounds(1.5, 5)
    axes.legend()
    assert by_name(only_panel(figure)) == {"ours": close(UP)}


def test_poster_sized_chart_is_read_in_its_own_points():
    with rc_context(
        {"font.size": 80, "lines.markersize": 50, "xtick.major.size": 30, "ytick.major.size": 30}
    ):
        figure, axes = chart(size=(40, 30))
        axes.plot(X, UP, marker="o")
        panel = only_panel(figure)
    assert (values(panel.series[0]), panel.series[0].markers, panel.complete) == (close(UP), True, True)
    assert panel.bbox[2] == pytest.approx(axes.get_position().x1 * 40 * 72, abs=0.1)
