"""Frames, titles and labels in places other than matplotlib's usual ones."""

from datetime import date

import numpy as np
import pytest
from matplotlib.cm import ScalarMappable
from matplotlib.transforms import offset_copy

from extractors.page import load_page
from storage.records.geometry import PageView
from tests.extractors.drawing import (
    DOWN,
    NAMES,
    UP,
    X,
    bare_pdf,
    by_name,
    chart,
    close,
    only_panel,
    positions,
    read,
    values,
)


def test_axis_that_crosses_inside_is_read_from_its_labels_at_the_edge():
    figure, axes = chart()
    axes.plot(X, np.array(UP) - 3)
    axes.set(xlim=(0, 6), ylim=(-3, 3), xticks=[], facecolor="none")
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines["bottom"].set_position("zero")
    axes.set_xticks(range(7), [""] * 7)
    for x in range(7):
        axes.text(x, -3.2, str(x), ha="center", va="top")
    panel = only_panel(figure)
    (series,) = panel.series
    assert (positions(series), values(series), panel.complete) == (close(X), close([-2, 0, -1, 2, 1]), True)


def test_panel_whose_frame_is_not_found_makes_the_reading_partial():
    figure, (left, right) = chart(1, 2, size=(8, 3))
    left.plot(X, UP)
    right.plot(X, DOWN, clip_on=False)
    right.set(frame_on=False, xticks=[])
    figure.get_layout_engine().set(wspace=0.2)
    reading = read(figure)
    assert (reading.status, reading.reason) == ("partial", "unread_panel")


def test_colour_bar_is_no_unread_panel():
    figure, axes = chart()
    axes.plot(X, UP)
    figure.colorbar(ScalarMappable(), ax=axes)
    assert read(figure).status == "read"


def test_bar_panels_with_one_axis_line_each_are_read_apart():
    figure, grid = chart(1, 2, size=(8, 3))
    for axes, data in zip(grid, (UP, DOWN), strict=True):
        axes.bar(NAMES, data, clip_on=False)
        axes.spines[["top", "right", "bottom"]].set_visible(False)
        axes.patch.set_visible(False)
    assert [values(panel.series[0]) for panel in read(figure).panels] == [close(UP), close(DOWN)]


@pytest.mark.parametrize("limits", [(0.0092, 1500), (0.046, 600), (0.01, 1000)])
def test_powers_without_tick_marks_are_placed_by_their_whole_height(limits):
    figure, axes = chart()
    data = [0.1, 30, 2, 100, 0.5]
    axes.semilogy(X, data)
    axes.set_ylim(limits)
    axes.tick_params(which="both", length=0)
    assert values(only_panel(figure).series[0]) == pytest.approx(data, rel=0.03)


def test_panels_without_tick_marks_share_an_axis():
    figure, grid = chart(1, 2, size=(8, 4), sharey=True)
    for axes, data in zip(grid, (UP, DOWN), strict=True):
        axes.plot(X, data)
        axes.tick_params(length=0)
    found = [values(panel.series[0]) for panel in read(figure).panels]
    assert found == [pytest.approx(UP, abs=0.03), pytest.approx(DOWN, abs=0.03)]


def test_steps_at_each_new_year_stay_on_a_time_axis():
    figure, axes = chart(size=(8, 3))
    days = [date(2009 + i, 1, 1) for i in range(5)]
    axes.step(days, UP, where="post")
    axes.set_xticks(days, [f"Jan {day.year}" for day in days])
    assert positions(only_panel(figure).series[0]) == pytest.approx(range(2009, 2014), abs=0.01)


def test_title_at_the_left_of_the_page_is_found():
    figure, axes = chart()
    axes.plot(X, UP)
    figure.suptitle("Results", x=0.01, ha="left", size=14)
    assert only_panel(figure).title == "Results"


def test_numbers_in_a_legend_above_the_plot_are_no_second_axis():
    figure, axes = chart()
    axes.plot(X, UP, label="0.1")
    axes.plot(X, DOWN, label="0.25")
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)
    assert by_name(only_panel(figure)) == {"0.1": close(UP), "0.25": close(DOWN)}


def test_dots_in_a_legend_name_bars_of_their_colour():
    figure, axes = chart()
    axes.bar(NAMES, UP, color="C0")
    axes.bar(NAMES, DOWN, bottom=UP, color="C1")
    dots = [axes.scatter([], [], color=color) for color in ("C1", "C0")]
    figure.legend(dots, ["down", "up"], loc="outside right")
    assert by_name(only_panel(figure)) == {"up": close(UP), "down": close(DOWN)}


def test_small_text_printed_over_a_title_is_not_woven_into_it():
    text = "BT /F 9 Tf 32 46 Td (0.25 0.5) Tj ET BT /F 13 Tf 20 50 Td (Results by setting) Tj ET"
    assert "Results by setting" in [text.text for text in load_page(bare_pdf(text), PageView()).texts]


def test_reference_line_is_no_grid_that_unmarked_labels_miss():
    figure, axes = chart()
    axes.plot(X, UP)
    axes.tick_params(length=0)
    axes.axhline(3.3, color="grey", linestyle=":")
    assert values(only_panel(figure).series[0]) == pytest.approx(UP, abs=0.03)


def test_word_among_the_tick_labels_is_no_tick():
    figure, axes = chart()
    axes.plot(X, UP)
    axes.set_yticks([0, 3, 6])
    axes.text(-0.02, 0.75, "Error", transform=axes.transAxes, ha="right")
    assert values(only_panel(figure).series[0]) == close(UP)


def test_tick_label_that_was_moved_clear_of_the_corner_keeps_its_mark():
    figure, axes = chart()
    axes.plot(X, UP)
    axes.set_yticks([0, 2, 4, 6])
    axes.get_yticklabels()[0].set_transform(offset_copy(axes.get_yaxis_transform(), figure, -7, 5, "points"))
    assert values(only_panel(figure).series[0]) == close(UP)


def test_panels_with_the_same_dividers_share_their_categories():
    figure, grid = chart(1, 2, size=(8, 3), sharey=True)
    for axes, data in zip(grid, (UP, DOWN), strict=True):
        axes.barh(NAMES, data)
        axes.tick_params(axis="y", length=0)
        axes.axhline(1.5, color="lightgrey")
    assert [positions(panel.series[0]) for panel in read(figure).panels] == [NAMES, NAMES]


def test_unmarked_panel_with_its_own_label_does_not_share_an_axis():
    figure, grid = chart(1, 2, size=(8, 4))
    for axes, label in zip(grid, ("Count", "Density"), strict=True):
        axes.plot(X, UP)
        axes.tick_params(length=0)
        axes.set_ylabel(label)
    grid[1].set_yticks([])
    reading = read(figure)
    assert (len(reading.panels), reading.reason) == (1, "unread_panel")


def test_axis_that_goes_on_in_the_plot_above_is_broken_even_without_slashes():
    figure, grid = chart(2, 1, sharex=True)
    for axes, limits in zip(grid, ((90, 100), (0, 10)), strict=True):
        axes.bar(NAMES, [3, 95, 5, 97, 2])
        axes.set_ylim(limits)
    assert read(figure).reason == "broken_axis"


@pytest.mark.parametrize(("xs", "color"), [([0, -0.015, 0.015, 0], "k"), ([-0.02, 0.3, 0.7, 1.02], "w")])
def test_zigzag_on_an_axis_or_a_white_band_across_it_is_a_break(xs, color):
    figure, axes = chart()
    axes.bar(NAMES, UP)
    axes.set_yticks([0, 1, 2, 3])
    axes.plot(xs, [3.3, 3.4, 3.5, 3.6], color, transform=axes.get_yaxis_transform(), clip_on=False)
    assert read(figure).reason == "broken_axis"


@pytest.mark.parametrize(("label", "name"), [("Loss", "ours"), ("Error", None)])
def test_legend_of_one_entry_names_other_panels_only_if_they_show_the_same_quantities(label, name):
    figure, grid = chart(1, 2, size=(8, 3))
    for axes, title, y in zip(grid, ("Small", "Large"), ("Loss", label), strict=True):
        axes.plot(X, UP, label="ours")
        axes.set(title=title, xlabel="Epoch", ylabel=y)
    grid[0].legend()
    assert [panel.series[0].name for panel in read(figure).panels] == ["ours", name]


def test_remark_with_a_leader_line_is_no_legend():
    figure, axes = chart()
    axes.plot(X, UP, "k:")
    axes.plot([3.1, 3.4], [1.9, 1.9], "k:")
    axes.set_ylim(-2, 6)
    axes.text(3.5, 2.02, "loss after\nthe change", va="top")
    assert {series.name for series in only_panel(figure).series} == {None}


def test_first_label_flush_with_the_frame_names_its_edge():
    figure, axes = chart()
    axes.plot(np.array(X) + 2000, UP)
    axes.set(xlim=(2000, 2006), xticks=[2000, 2002, 2004])
    axes.set_xticks([2000.3], minor=True)
    axes.get_xticklabels()[0].set_horizontalalignment("left")
    assert positions(only_panel(figure).series[0]) == pytest.approx(np.array(X) + 2000, abs=0.01)


def test_two_powers_without_tick_marks_make_a_log_axis():
    figure, axes = chart()
    axes.semilogy(X, np.array(UP) / 3)
    axes.set_ylim(0.03, 4)
    axes.tick_params(which="both", length=0)
    assert values(only_panel(figure).series[0]) == pytest.approx(np.array(UP) / 3, rel=0.02)


def test_right_axis_with_few_labels_and_no_marks_is_never_taken_for_the_left_one():
    figure, axes = chart()
    axes.plot(X, UP)
    axes.plot(X, DOWN, color="red")
    for height, label in ((0.3, "1000"), (0.62, "1500")):
        axes.text(1.02, height, label, transform=axes.transAxes, va="center", color="red")
    axes.text(1.17, 0.5, "Memory", transform=axes.transAxes, va="center", rotation=90, color="red")
    assert read(figure).reason == "second_axis"


def test_arms_of_close_plus_markers_are_not_lines():
    figure, axes = chart()
    axes.plot(np.arange(30), [5] * 20 + [*range(10)], marker="+")
    assert len(only_panel(figure).series) == 1


def test_series_that_shows_only_beyond_the_frame_makes_its_panel_incomplete():
    figure, (left, right) = chart(1, 2, size=(8, 3.6))
    for axes in (left, right):
        axes.plot(X, UP, label="cat")
        axes.set_ylim(0, 6)
    left.plot(X, [6.2] * len(X), label="dog", clip_on=False)
    figure.legend(*left.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    assert [panel.complete for panel in read(figure).panels] == [False, True]
