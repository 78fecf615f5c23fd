"""A series that is drawn in several parts, and a name that covers several series."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from tests.extractors.drawing import DOWN, UP, X, by_name, chart, close, only_panel, read


def names(panel):
    return sorted(series.name for series in panel.series if series.name)


def test_paths_that_repeat_a_segment_are_one_named_line():
    figure, axes = chart()
    axes.plot(X[:3], UP[:3], "b", label="ours")
    axes.plot(X[1:], UP[1:], "b")
    axes.legend()
    (line,) = only_panel(figure).series
    assert (line.name, line.breaks, [y for _, y in line.points]) == ("ours", (), close(UP))


def test_colour_entry_does_not_name_one_of_the_markers_in_its_colour():
    figure, axes = chart()
    for shift, color in enumerate("rb"):
        axes.scatter(X, np.add(UP, 7 * shift), c=color, marker="o", label=f"model {color}")
        axes.scatter(X, np.add(DOWN, 7 * shift), c=color, marker="^")
    figure.legend(loc="outside right upper")
    panel = only_panel(figure)
    assert (len(panel.series), names(panel), panel.complete) == (4, [], False)


def test_dash_that_is_shown_in_the_first_colour_does_not_name_that_colours_line():
    figure, axes = chart()
    for shift, color in enumerate("rb"):
        axes.plot(X, np.add(UP, 7 * shift), color, label=f"model {color}")
        axes.plot([1, 5], [5.5 + 7 * shift] * 2, color, ls="--", label=None if shift else "best")
    figure.legend(loc="outside right upper")
    assert names(only_panel(figure)) == ["model b", "model r"]


def test_markers_at_every_few_points_belong_to_their_line_though_the_legend_shows_them_alone():
    figure, axes = chart()
    xs = np.arange(401)
    for slope, style in ((1, "ro"), (2, "bs")):
        ys = np.interp(xs, range(0, 401, 25), slope * np.arange(17) ** 1.5 + np.arange(17) % 2)
        axes.plot(xs, ys, f"{style}-", markevery=(7, 40))
    keys = [Line2D([], [], color=color, marker=marker, ls="") for color, marker in ("ro", "bs")]
    axes.legend(keys, ["slow", "fast"])
    assert [(s.name, s.mark) for s in only_panel(figure).series] == [("slow", "line"), ("fast", "line")]


def test_thin_line_under_a_wide_one_is_no_series():
    figure, axes = chart()
    axes.plot(X, UP, "b--", lw=0.5)
    axes.plot(X, UP, "ro-", lw=3, label="ours")
    axes.legend()
    assert by_name(only_panel(figure)) == {"ours": close(UP)}


def test_nameless_dots_and_outlines_are_left_out_of_an_incomplete_panel_with_names():
    figure, axes = chart()
    axes.plot(X, UP, "r", label="ours")
    axes.plot([], [], "b", label="unread")
    axes.plot(X, np.add(UP, 0.7), "k", lw=0.5)
    axes.scatter([1.5, 2.5, 3.5, 4.5], [4, 4.5, 1.5, 2], c="k", marker="s")
    axes.legend()
    panel = only_panel(figure)
    assert (by_name(panel), panel.complete) == ({"ours": close(UP)}, False)


def test_heading_beyond_the_border_of_a_block_is_no_shared_label():
    def labels(bordered):
        figure = Figure((5, 3.6))
        row = figure.subplots(1, 2)
        figure.subplots_adjust(left=0.1, right=0.9, bottom=0.25)
        for axes in row:
            axes.plot(X, UP)
            axes.set_xticks(X)
        figure.text(0.5, 0.1, "Stage two", ha="center")
        if bordered:
            figure.add_artist(Rectangle((0.02, 0.16), 0.96, 0.8, fill=False))
        return [panel.x.label for panel in read(figure).panels]

    assert (labels(False), labels(True)) == (["Stage two"] * 2, [None] * 2)
