from itertools import pairwise

import numpy as np
import pytest
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from extractors.reading import read_graphics
from storage.records.geometry import PageView
from tests.extractors.drawing import DOWN, NAMES, UP, X, by_name, chart, close, only_panel, pdf_of, read

BOTH = {"ours": close(UP), "theirs": close(DOWN)}


def two_lines(axes, first=None, second=None):
    axes.plot(X, UP, label="ours", **first or {})
    axes.plot(X, DOWN, label="theirs", **second or {})


def names(panel):
    return [series.name for series in panel.series]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"color": "red"}, {"color": "blue"}),
        ({"linestyle": "--"}, {"linestyle": ":"}),
        ({"marker": "^"}, {"marker": "v"}),
        ({"marker": "s"}, {"marker": "D"}),
        ({"marker": "+"}, {"marker": "x"}),
        ({"marker": "o"}, {"marker": "o", "markerfacecolor": "white"}),
        ({"linewidth": 1}, {"linewidth": 3}),
    ],
    ids=str,
)
def test_one_difference_in_look_is_enough_to_bind_names(first, second):
    figure, axes = chart()
    two_lines(axes, {"color": "k"} | first, {"color": "k"} | second)
    axes.legend(reverse=True)
    assert by_name(only_panel(figure)) == BOTH


@pytest.mark.parametrize(
    "options",
    [
        {"ncols": 2},
        {"frameon": False},
        {"markerfirst": False},
        {"title": "Model"},
        {"bbox_to_anchor": (1.4, 1)},
    ],
    ids=str,
)
def test_legend_is_found_in_any_layout(options):
    figure, axes = chart()
    two_lines(axes)
    axes.legend(**options)
    panel = only_panel(figure)
    assert (by_name(panel), panel.complete) == (BOTH, True)


def test_look_alikes_get_no_name():
    figure, axes = chart()
    two_lines(axes, {"color": "red"}, {"color": "red"})
    axes.plot(X, [3] * 5, color="blue", label="flat")
    axes.legend()
    assert names(only_panel(figure)) == [None, None, "flat"]


def test_legend_that_explains_colour_and_dash_apart_gives_both_parts_of_each_name():
    figure, axes = chart()
    axes.plot(X, UP, color="red", label="ours")
    axes.plot(X, DOWN, "--", color="red")
    axes.plot([], [], "k-", label="train")
    axes.plot([], [], "k--", label="test")
    axes.legend()
    assert names(only_panel(figure)) == ["ours, train", "ours, test"]


def test_grey_reference_lines_are_no_part_of_a_name():
    figure, axes = chart()
    two_lines(axes, {"color": "red"}, {"color": "blue"})
    axes.axhline(2, color="k", label="human")
    axes.axhline(1, color="k", linestyle="--", label="chance")
    axes.legend()
    assert names(only_panel(figure))[:2] == list(BOTH)


def test_hatch_binds_the_names_of_bars():
    figure, axes = chart()
    for shift, data, hatch, label in ((-0.2, UP, "//", "ours"), (0.2, DOWN, "..", "theirs")):
        axes.bar(np.array(X) + shift, data, 0.4, color="white", edgecolor="k", hatch=hatch, label=label)
    axes.set_xticks(X, NAMES)
    axes.legend()
    assert by_name(only_panel(figure)) == BOTH


@pytest.mark.parametrize("outline", ["rounded apart", "a side at a time"])
def test_a_swatch_whose_outline_is_drawn_apart_from_its_fill_binds_its_name(outline):
    figure, axes = chart()
    figure.set_layout_engine("none")
    entries = ((-0.2, UP, "red", "ours", 0.83), (0.2, DOWN, "blue", "theirs", 0.77))
    for shift, data, color, label, y in entries:
        axes.bar(np.array(X) + shift, data, 0.4, color=color)
        box = Rectangle((0.7, y), 0.06, 0.03, facecolor=color, transform=figure.transFigure)
        if outline == "rounded apart":
            edges = [Rectangle((0.7, y), 0.0597, 0.03, fill=False, transform=figure.transFigure)]
        else:
            corners = [(0.7, y), (0.76, y), (0.76, y + 0.03), (0.7, y + 0.03), (0.7, y)]
            edges = [Line2D(*zip(*ends, strict=True), color="k") for ends in pairwise(corners)]
        for artist in (box, *edges):
            figure.add_artist(artist)
        figure.text(0.775, y, label)
    axes.set_xticks(X, NAMES)
    assert by_name(only_panel(figure)) == BOTH


@pytest.mark.parametrize("color", ["black", "C1"])
def test_a_value_printed_under_a_legend_is_no_part_of_the_last_name(color):
    figure, axes = chart()
    two_lines(axes)
    last = axes.legend(loc="upper center", frameon=False).get_texts()[-1]
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    corner = axes.transAxes.inverted().transform(last.get_window_extent().p0)
    axes.annotate("58", corner, (0, -9), "axes fraction", "offset points", color=color)
    assert names(only_panel(figure)) == ["ours", "theirs"]


def test_name_of_two_lines_is_whole():
    figure, axes = chart()
    axes.plot(X, UP, label="ours\n(large)")
    axes.plot(X, DOWN, label="theirs")
    axes.legend()
    assert names(only_panel(figure)) == ["ours (large)", "theirs"]


def test_legend_of_one_panel_serves_only_panels_that_fit_it():
    figure, row = chart(1, 3, size=(10, 3))
    two_lines(row[0])
    two_lines(row[1])
    row[2].plot(X, UP)
    row[0].legend()
    assert [names(panel) for panel in read(figure).panels] == [list(BOTH), list(BOTH), [None]]


def test_legend_in_another_graphic_binds_names():
    figure, axes = chart()
    two_lines(axes)
    key, blank = chart(size=(3, 0.6))
    blank.set_axis_off()
    key.legend(*axes.get_legend_handles_labels(), ncols=2, loc="center")
    legend, plot = read_graphics([(pdf_of(key), PageView()), (pdf_of(figure), PageView())])
    assert (legend.status, by_name(plot.panels[0])) == ("abstained", BOTH)


def test_label_beside_the_last_marker_is_no_legend():
    figure, axes = chart()
    two_lines(axes, {"marker": "o"}, {"marker": "s"})
    axes.text(5.1, UP[-1], "peak", va="center")
    axes.text(5.1, UP[-1] + 0.3, "other", va="center")
    axes.plot([4, 4.5, 5], [1, 2, UP[-1] + 0.3], marker="^")
    assert names(only_panel(figure)) == [None] * 3


@pytest.mark.parametrize("colored", [False, True])
def test_names_written_at_the_curves_are_bound(colored):
    figure, axes = chart()
    two_lines(axes, {"color": "red"}, {"color": "blue"})
    axes.set_xlim(0, 7)
    for name, data, color in (("ours", UP, "red"), ("theirs", DOWN, "blue")):
        place = (1, data[0] + 0.2) if colored else (5.1, data[-1])
        axes.text(*place, name, va="center", color=color if colored else "k")
    assert by_name(only_panel(figure)) == BOTH


@pytest.mark.parametrize("texts", [("slope = 1.2", "slope = 0.4"), ("peak", "")])
def test_remarks_in_the_colours_of_curves_are_no_names(texts):
    figure, axes = chart()
    two_lines(axes, {"color": "red"}, {"color": "blue"})
    axes.text(2, 1, texts[0], color="red")
    axes.text(2, 5.5, texts[1], color="blue")
    assert names(only_panel(figure)) == [None, None]


def test_panel_with_words_at_its_curves_borrows_no_legend():
    figure, (top, bottom) = chart(2, 1)
    two_lines(top)
    two_lines(bottom)
    top.legend()
    bottom.text(2, 1.2, "sine")
    bottom.text(4, 5.2, "cosine")
    assert [names(panel) for panel in read(figure).panels] == [list(BOTH), [None, None]]


@pytest.mark.parametrize("legend", [True, False])
def test_lone_entry_in_a_corner_is_told_from_a_labelled_point(legend):
    figure, axes = chart()
    axes.scatter([1, 2, 3, 5], [4, 1, 2, 2 if legend else 5], label="ours")
    axes.set(xlim=(0, 5.6), ylim=(0, 5.3))
    if legend:
        axes.legend(frameon=False, loc="upper right")
    else:
        axes.text(5.1, 5, "ours", va="center")
    (series,) = only_panel(figure).series
    assert (series.name, len(series.points)) == ("ours" if legend else None, 4)


@pytest.mark.parametrize(("anchor", "count"), [((0.5, 0.5), 1), ((1.02, 0.5), 0)])
def test_a_panel_says_where_a_legend_lies_over_it(anchor, count):
    figure, axes = chart()
    two_lines(axes)
    axes.set_position((0.15, 0.15, 0.45, 0.7))
    axes.legend(loc="center left", bbox_to_anchor=anchor)
    panel = only_panel(figure)
    middle = (panel.bbox[1] + panel.bbox[3]) / 2
    assert [top < middle < bottom for _, top, _, bottom in panel.legends] == [True] * count
