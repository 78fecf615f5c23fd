"""Ink that passes for a series or a name, and series that pass for something else."""

import numpy as np
import pytest
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.patches import Patch, Polygon
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform

from tests.extractors.drawing import DOWN, NAMES, UP, X, by_name, chart, close, only_panel, read, values


def names(panel):
    return [series.name for series in panel.series]


def frozen(figure):
    figure.set_dpi(72)
    figure.draw_without_rendering()
    figure.set_layout_engine("none")


def test_note_beside_the_first_marker_of_a_line_is_no_name():
    figure, axes = chart()
    axes.plot(X, DOWN, "bs-")
    axes.annotate("best run", (X[0], DOWN[0]), (16, 0), textcoords="offset points", va="center")
    assert by_name(only_panel(figure)) == {None: close(DOWN)}


def test_text_that_interrupts_a_level_line_is_no_legend():
    figure, axes = chart()
    axes.plot(X, UP, "b")
    axes.plot([1.2, 1.6], [4.5, 4.5], "k:")
    axes.plot([2.15, 5], [4.5, 4.5], "k:")
    axes.text(1.68, 4.5, "limit", va="center")
    assert by_name(only_panel(figure)) == {None: close(UP)}


def test_markers_that_point_out_the_ends_of_named_lines_are_no_series():
    figure, axes = chart()
    for name, heights in zip("abc", (UP, DOWN, np.add(UP, 3)), strict=True):
        axes.plot(X, heights, label=name)
        axes.plot(X[-1], heights[-1], "rx")
    figure.legend(loc="outside right")
    panel = only_panel(figure)
    assert (names(panel), panel.complete) == (["a", "b", "c"], True)


def test_curves_in_the_dots_of_a_straight_guide_are_no_series():
    figure, axes = chart()
    axes.plot(X, UP, "bo")
    xs = np.linspace(1, 5, 30)
    for ys in (0.8 * xs, xs**0.5, xs**2 / 6):
        axes.plot(xs, ys, "k:")
    assert [series.mark for series in only_panel(figure).series] == ["scatter"]


def test_styles_that_are_explained_in_the_first_colour_name_no_single_line():
    figure, axes = chart()
    for color, heights in (("b", UP), ("r", DOWN)):
        axes.plot(X, heights, color)
        axes.plot(X, np.add(heights, 0.5), f"{color}--")
    styles = [("b", "-", "small"), ("r", "-", "large"), ("b", "-", "test"), ("b", "--", "train")]
    figure.legend(
        handles=[Line2D([], [], c=c, ls=ls, label=name) for c, ls, name in styles], loc="outside right"
    )
    assert names(only_panel(figure)) == [None] * 4


def test_points_under_a_picture_are_hidden_unless_it_shows_them_again():
    def hidden(color):
        figure, axes = chart()
        axes.plot(X, UP, "bo")
        axes.imshow([[color]], extent=(1.5, 4.5, 0, 6), aspect="auto", zorder=5)
        axes.set(xlim=(0, 6), ylim=(0, 7))
        return only_panel(figure).series[0].hidden

    assert (hidden((255, 200, 0)), hidden((0, 0, 255))) == ((1, 2, 3), ())


def test_number_beside_a_wide_patch_in_a_corner_is_a_name():
    figure, axes = chart()
    axes.bar(NAMES, DOWN, label="0.1")
    axes.legend(frameon=False, handlelength=3, loc="upper right")
    assert names(only_panel(figure)) == ["0.1"]


def test_legend_of_two_equal_lines_is_no_data():
    figure, axes = chart()
    axes.plot(X, UP, "bo-", label="first")
    axes.plot(X, DOWN, "bo-", label="second")
    axes.set(ylim=(0, 10))
    axes.legend(frameon=False, handlelength=3)
    panel = only_panel(figure)
    assert (names(panel), panel.complete) == ([None, None], True)


def test_arrow_whose_shaft_is_a_fill_leaves_the_panel_complete():
    figure, axes = chart()
    axes.plot(X, UP)
    frozen(figure)
    x, y = axes.transData.transform((2, 4.5))
    axes.text(2, 4.5, "look", ha="center", va="bottom")
    for corners in ([(-0.4, 0), (-0.4, -20), (0.4, -20), (0.4, 0)], [(-2, -20), (2, -20), (0, -25)]):
        shear = np.array(corners) @ [[0.8, 0.6], [-0.6, 0.8]]
        axes.add_artist(Polygon(shear + np.array([x, y]), fc="k", lw=0, transform=IdentityTransform()))
    assert only_panel(figure).complete


def test_error_bar_as_long_as_the_arm_of_a_plus_sign_is_kept():
    figure, axes = chart()
    axes.set(xlim=(0, 6), ylim=(0, 7))
    frozen(figure)
    unit = 7 / axes.bbox.height
    errors = np.array([10, 3.1, 12, 14, 16]) * unit
    axes.errorbar(X, UP, errors, fmt="k+-", ms=6)
    (series,) = only_panel(figure).series
    assert [high for _, high in series.errors] == close(np.add(UP, errors))


def test_triangle_marks_the_middle_of_its_box_where_the_legend_shows_so():
    figure, axes = chart()
    triangle = MarkerStyle(Path([(-1, 0.866), (1, 0.866), (0, -0.866), (-1, 0.866)], closed=True))
    axes.plot(X, UP, "bo", label="round")
    axes.plot(X, DOWN, "r", ls="", marker=triangle, ms=9, label="pointed")
    figure.legend(loc="outside right")
    assert by_name(only_panel(figure))["pointed"] == close(DOWN)


def test_stacked_area_turns_where_only_its_lower_edge_has_a_corner():
    figure, axes = chart()
    axes.fill_between(X, UP, color="b", lw=0)
    axes.fill([1, 5, *X[::-1]], [8, 8, *UP[::-1]], "r", lw=0)
    axes.set(ylim=(0, 9))
    assert values(only_panel(figure).series[1]) == close(np.subtract(8, UP))


def test_axis_label_is_no_line_of_a_turned_row_label():
    figure, axes = chart()
    axes.pcolormesh(np.arange(9).reshape(3, 3))
    for cell in range(9):
        axes.text(cell % 3 + 0.5, cell // 3 + 0.5, str(cell), ha="center", va="center")
    axes.set_xticks([0.5, 1.5, 2.5], list("ABC"))
    axes.set_yticks([0.5, 1.5, 2.5], NAMES[:3], rotation=90, va="center")
    axes.set_ylabel("Source", labelpad=2)
    assert sorted(names(only_panel(figure))) == NAMES[:3]


def test_title_on_the_middle_line_of_a_slice_is_not_its_name():
    figure, axes = chart()
    axes.pie([30, 30, 40], labels=NAMES[:3], startangle=36)
    axes.set_title("Pets", size=10, pad=8)
    panel = only_panel(figure)
    assert (panel.title, sorted(panel.x.ticks)) == ("Pets", NAMES[:3])


def test_letter_beside_a_lying_error_bar_is_no_legend():
    figure, axes = chart()
    axes.errorbar(UP, X, xerr=[0.3, 0.35, 0.4, 0.25, 0.2], fmt="ko", capsize=4)
    axes.text(3.7, 5, "a", ha="right", va="center")
    (series,) = only_panel(figure).series
    assert (series.name, len(series.points)) == (None, 5)


def test_short_names_that_are_flush_right_keep_their_far_swatches():
    figure, axes = chart()
    axes.set(xlim=(0, 6), ylim=(0, 12))
    for level, color, heights in ((11, "b", UP), (10.4, "r", DOWN)):
        axes.plot(X, heights, color)
        axes.plot([0.3, 0.7], [level, level], color)
    for level, name in ((11, "A rather long name"), (10.4, "Short")):
        axes.text(2.7, level, name, ha="right", va="center_baseline")
    assert by_name(only_panel(figure)) == {"A rather long name": close(UP), "Short": close(DOWN)}


def test_only_visible_marker_of_a_line_is_no_scatter():
    figure, axes = chart()
    axes.plot(X, UP, "bo-")
    axes.plot(X, [2, 7.4, 7.5, 7.4, 7.5], "rs-")
    axes.set(ylim=(0, 7), title="Room\nabove")
    assert [series.mark for series in only_panel(figure).series] == ["line", "line"]


def test_colour_that_comes_in_no_other_style_keeps_its_plain_name():
    figure, axes = chart()
    axes.plot(X, UP, "b", X, np.add(UP, 0.5), "b--", X, DOWN, "r")
    styles = [("b", "-", "ours"), ("r", "-", "bound"), ("k", "-", "test"), ("k", "--", "train")]
    handles = [Line2D([], [], c=c, ls=ls, label=name) for c, ls, name in styles]
    figure.legend(handles=handles, loc="outside right")
    assert names(only_panel(figure)) == ["ours, test", "ours, train", "bound"]


def test_points_where_a_line_is_cut_at_the_frame_are_hidden():
    figure, axes = chart()
    axes.plot([1, 2, 2.5, np.nan, 3.5, 4, 5], [1, 3, 7, np.nan, 7, 4, 3], "b", clip_on=False)
    axes.set(ylim=(0, 7))
    assert only_panel(figure).series[0].hidden == (2, 3)


def test_marker_half_a_point_outside_the_frame_is_visible():
    figure, axes = chart()
    axes.plot(X, UP, "bo-", clip_on=False)
    axes.set(xlim=(1.007, 6))
    assert only_panel(figure).series[0].hidden == ()


def test_filled_contours_around_a_peak_are_no_markers():
    figure, axes = chart()
    xs, ys = np.meshgrid(*[np.linspace(2.85, 3.15, 60)] * 2)
    axes.contourf(xs, ys, np.hypot(xs - 3, ys - 3), np.linspace(0.03, 0.14, 6))
    axes.plot(X, DOWN, "k")
    axes.set(aspect="equal")
    assert [series.mark for series in only_panel(figure).series] == ["line"]


def test_swatch_on_a_grey_tile_of_its_own_size_names_its_bars():
    figure, axes = chart()
    bars = [axes.bar(NAMES, UP, -0.3, align="edge"), axes.bar(NAMES, DOWN, 0.3, align="edge")]
    figure.legend([(Patch(fc="0.95"), one[0]) for one in bars], ["up", "down"], loc="outside right")
    assert names(only_panel(figure)) == ["up", "down"]


def test_contours_whose_levels_a_legend_names_are_no_series():
    figure, axes = chart()
    turn = np.linspace(0, 5, 40)
    for middle in (1, 4, 7):
        axes.plot(middle + np.cos(turn), np.sin(turn) + middle, "r", label="5%" if middle == 1 else None)
    axes.plot(X, DOWN, "bo")
    figure.legend(loc="outside right")
    assert [series.mark for series in only_panel(figure).series] == ["scatter"]


def test_crowded_markers_on_a_simplified_line_are_its_own():
    figure, axes = chart()
    few, many = np.linspace(0, 6, 60), np.linspace(0.01, 5.99, 400)
    axes.plot(few, np.sin(3 * few), "r")
    axes.plot(many, np.interp(many, few, np.sin(3 * few)), "rv", ms=3)
    assert [series.mark for series in only_panel(figure).series] == ["line"]


def test_word_that_only_one_axis_label_has_puts_a_series_on_that_axis():
    figure, axes = chart()
    right = axes.twinx()
    axes.set(ylim=(0, 7), ylabel="Mean throughput")
    right.set(ylim=(0, 70), ylabel="Commit latency")
    right.plot(X, np.multiply(UP, 10), "b", label="Our throughput")
    right.plot(X, np.multiply(DOWN, 10), "r", label="Our lat.")
    axes.plot([], [])
    figure.legend(loc="outside right")
    assert by_name(only_panel(figure)) == {
        "Our throughput": close(UP),
        "Our lat.": close(np.multiply(DOWN, 10)),
    }


def test_values_with_exponents_are_no_names_that_forbid_a_borrowed_legend():
    figure, (left, right) = chart(1, 2, size=(7, 3))
    for axes in (left, right):
        axes.plot(X, UP, label="up")
        axes.plot(X, DOWN, label="down")
    left.legend()
    for x in (2, 3):
        right.text(x, 1.2, f"{x}e+05")
    assert names(read(figure).panels[1]) == ["up", "down"]


def test_white_outline_that_runs_on_below_the_frame_is_no_bar():
    figure, axes = chart()
    axes.bar(NAMES, np.subtract(DOWN, 1), bottom=1)
    axes.bar(NAMES, DOWN, fill=False, ec="w")
    axes.set(ylim=(1, 7))
    assert [values(series) for series in only_panel(figure).series] == [close(DOWN)]


def test_whiskers_of_a_swatch_are_part_of_the_legend():
    figure, axes = chart()
    axes.bar(NAMES, UP, color="r")
    axes.set(xlim=(-1, 5), ylim=(0, 10))
    for ends in ((8.6, 8.8), (9.2, 9.4)):
        axes.plot([-0.6, -0.6], ends, "k", zorder=1)
    axes.fill([-0.75, -0.45, -0.45, -0.75], [8.8, 8.8, 9.2, 9.2], "r", lw=0)
    axes.text(-0.35, 9, "ours", va="center_baseline")
    panel = only_panel(figure)
    assert (names(panel), panel.complete) == (["ours"], True)


def test_axis_line_from_tick_to_tick_is_no_error_bar():
    figure, axes = chart()
    axes.plot([0, 6], [3, 5], "o-", color="black")
    axes.set(xlim=(0, 6), ylim=(0.5, 7.5), yticks=[1, 3, 5, 7])
    axes.plot([0, 0], [1, 7], color="black", linewidth=0.8, clip_on=False)
    assert [series.errors for series in only_panel(figure).series] == [()]


@pytest.mark.parametrize("style", [{"widths": [0.6, 0.6, 0.03, 0.6, 0.6]}, {"side": "low"}])
def test_medians_of_thin_or_split_violins_are_no_series(style):
    figure, axes = chart()
    samples = [np.random.default_rng(0).normal(middle, 0.4, 50) for middle in UP]
    axes.violinplot(samples, X, showextrema=False, **style)
    axes.scatter(X, UP, s=4, color="black")
    assert [series.mark for panel in read(figure).panels for series in panel.series] == []
