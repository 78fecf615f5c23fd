"""Where a legend ends and the data begins, and which series its entries can vouch for."""

import numpy as np
import pytest
from matplotlib.colors import is_color_like
from matplotlib.lines import Line2D
from matplotlib.transforms import Affine2D

from tests.extractors.drawing import DOWN, NAMES, UP, X, by_name, chart, close, only_panel, read, values


@pytest.mark.parametrize("frameon", [True, False])
@pytest.mark.parametrize("repeats", [2, 3])
def test_markers_that_a_legend_repeats_are_no_data(repeats, frameon):
    figure, axes = chart()
    axes.scatter(X, UP, label="up")
    axes.plot(X, DOWN, "s", color="red", label="down")
    axes.set(ylim=(0, 9))
    axes.legend(scatterpoints=repeats, numpoints=repeats, frameon=frameon, loc="upper right")
    assert by_name(only_panel(figure)) == {"up": close(UP), "down": close(DOWN)}


def test_labelled_point_in_a_corner_is_no_legend():
    figure, axes = chart()
    heights = [3, 4, 0.3, 5, 6]
    axes.scatter([2, 3, 0.2, 4, 5], heights)
    axes.annotate("Cu", (0.2, 0.3), (20, -3), textcoords="offset points")
    axes.set(xlim=(0, 6), ylim=(0, 7))
    (series,) = only_panel(figure).series
    assert (series.name, sorted(values(series))) == (None, close(sorted(heights)))


def test_level_in_the_colour_of_a_shared_entry_leaves_the_panel_incomplete():
    figure, row = chart(1, 2, size=(8, 3.6))
    for axes in row:
        lines = [axes.plot(X, data, "o-")[0] for data in (UP, DOWN)]
        axes.axhline(5.6, color="#666666", linestyle="--", linewidth=0.9)
    solid = Line2D([], [], color="#666666")
    figure.legend([*lines, solid], ["up", "down", "full"], loc="outside upper center", ncols=3)
    assert [panel.complete for panel in read(figure).panels] == [False, False]


def test_markers_that_a_legend_shows_in_one_colour_do_not_name_that_colour_alone():
    figure, axes = chart()
    for shift, color in enumerate(("tab:blue", "tab:red")):
        for marker, data, name in (("o", UP, "up"), ("s", DOWN, "down")):
            heights = np.add(data, 7 * shift)
            axes.scatter(X, heights, color=color, marker=marker, label=None if shift else name)
    figure.legend(loc="outside upper center", ncols=2)
    assert {series.name for series in only_panel(figure).series} == {None}


def test_colour_alone_is_no_name_where_a_style_was_not_made_out():
    figure, axes = chart()
    drawn = [("red", "-"), ("red", "--"), ("blue", "-"), ("blue", ":")]
    for shift, (color, dash) in enumerate(drawn):
        axes.plot(X, np.add(UP, 2 * shift), color=color, linestyle=dash)
    shown = [("red", "-"), ("blue", "-"), ("black", "-"), ("black", "--")]
    swatches = [Line2D([], [], color=color, linestyle=dash) for color, dash in shown]
    figure.legend(swatches, ["Ash", "Elm", "train", "test"], loc="outside right upper")
    assert [series.name for series in only_panel(figure).series] == ["Ash, train", "Ash, test", None, None]


def test_units_that_are_set_apart_stay_with_their_own_names():
    figure, axes = chart()
    axes.set(xlim=(0, 6), ylim=(0, 9))
    for row, (data, color) in enumerate(((UP, "red"), (DOWN, "blue"))):
        axes.plot(X, data, color=color)
        level = 8.5 - 0.47 * row
        axes.plot([3.8, 4.2], [level, level], color=color, zorder=5)
        for x, text in ((4.3, f"dx = {row + 1}"), (5.02, "mm")):
            axes.text(x, level, text, va="center", zorder=5)
    assert set(by_name(only_panel(figure))) == {"dx = 1 mm", "dx = 2 mm"}


def test_markers_in_the_middle_of_the_error_bars_of_bars_are_no_series():
    figure, axes = chart()
    axes.bar(NAMES, UP, color="silver")
    axes.errorbar(NAMES, UP, 0.4, fmt="D", color="black")
    (series,) = only_panel(figure).series
    assert (series.mark, series.errors[0]) == ("bar", close((0.6, 1.4)))


def test_stems_with_what_passes_for_caps_are_no_error_bars():
    figure, axes = chart()
    axes.errorbar(X, UP, [UP, [0] * len(UP)], fmt="o-", capsize=3)
    assert only_panel(figure).series[0].errors == ()


TREES = {"Ash": UP, "Elm": DOWN, "Oak": [2, 2.4, 3, 1, 0.5]}


def names_under_a_row(pieces):
    """Of three lines. Above them stands a row of pieces, each a text or a stroke's colour, with its gap after it."""
    figure, axes = chart(size=(7, 3.6))
    figure.set_layout_engine("none")
    for heights in TREES.values():
        axes.plot(X, heights)
    axes.set(ylim=(0, 9))
    x, y, points = 120, 205, {"transform": Affine2D().scale(1 / 72) + figure.dpi_scale_trans, "zorder": 5}
    for piece, gap in pieces:
        if is_color_like(piece):
            axes.add_artist(Line2D([x, x + 20], [y, y], color=piece, **points))
            x += 20 + gap
        else:
            text = axes.text(x, y, piece, va="center", **points)
            x += text.get_window_extent().width * 72 / figure.dpi + gap
    lines = [series for series in only_panel(figure).series if len(series.points) == len(X)]
    assert [values(series) for series in lines] == [close(heights) for heights in TREES.values()]
    return [series.name for series in lines]


SWATCH_FIRST = [("C0", 8), ("Ash", 14), ("C1", 8), ("Elm", 14), ("C2", 8), ("Oak", 14)]
NAME_FIRST = [("Ash", 8), ("C0", 14), ("Elm", 8), ("C1", 14), ("Oak", 8), ("C2", 14)]


@pytest.mark.parametrize("row", [[*NAME_FIRST, ("peak", 0)], [("peak", 14), *SWATCH_FIRST, ("black", 0)]])
def test_stray_label_in_line_with_a_legend_shifts_no_name(row):
    assert names_under_a_row(row) == [None] * len(TREES)


@pytest.mark.parametrize(
    "row", [SWATCH_FIRST, NAME_FIRST, [("Tree", 14), *SWATCH_FIRST], [("Tree:", 8), *SWATCH_FIRST]]
)
def test_row_of_entries_with_a_sure_side_keeps_its_names(row):
    assert names_under_a_row(row) == list(TREES)
