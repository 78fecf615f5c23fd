"""Text that is left over beside an axis shows that what was read of it is not the whole story."""

import pytest
from matplotlib.figure import Figure

from extractors.charts import lay_out
from extractors.page import load_page
from storage.records.geometry import PageView
from tests.extractors.drawing import DOWN, UP, X, chart, only_panel, pdf_of, read


def line_chart(label="Throughput"):
    figure, axes = chart()
    axes.plot(X, UP)
    axes.set_ylabel(label)
    return figure, axes


@pytest.mark.parametrize("note", [r"$\times10^6$", "Millions"])
def test_multiplier_that_no_axis_took_withholds_the_values(note):
    figure, axes = line_chart()
    axes.text(-0.05, -0.13, note, transform=axes.transAxes)
    assert read(figure).reason == "unsure_multiplier"


@pytest.mark.parametrize(("height", "tops"), [(1.01, [5, 6e6]), (1.09, [])])
def test_multiplier_between_stacked_panels_must_sit_on_its_own(height, tops):
    figure = Figure((5, 3.6))
    upper, lower = figure.subplots(2, 1, sharex=True, subplot_kw={"yticks": [2, 4, 6], "ylim": (0, 7)})
    upper.plot(X, UP)
    lower.plot(X, DOWN)
    lower.text(0, height, r"$\times10^6$", va="bottom", transform=lower.transAxes)
    found = [max(value for _, value in panel.series[0].points) for panel in read(figure).panels]
    assert found == pytest.approx(tops, rel=1e-2)


def test_label_with_widely_spaced_lines_is_read_whole():
    figure, axes = line_chart()
    axes.set_ylabel("Mean reward\nper step", linespacing=1.8)
    assert only_panel(figure).y.label == "Mean reward per step"


def test_label_and_title_with_words_left_beside_them_are_withheld():
    figure, axes = line_chart()
    axes.set_xlabel("Time since\nthe start", linespacing=1.8)
    axes.set_title("Reward of\nthe agent", linespacing=1.8)
    panel = only_panel(figure)
    assert (panel.x.label, panel.title, panel.y.label) == (None, None, "Throughput")


@pytest.mark.parametrize(("own", "found"), [("", "Loss"), ("Error", "Error"), ("Error (top", None)])
def test_panel_on_shared_ticks_borrows_a_label_only_if_it_has_none(own, found):
    figure, (left, right) = chart(1, 2, sharey=True)
    for axes, label in ((left, "Loss"), (right, own)):
        axes.plot(X, UP)
        axes.set(ylabel=label, xticks=X)
    assert [panel.y.label for panel in read(figure).panels] == ["Loss", found]


def test_second_label_on_the_right_withholds_the_first():
    figure, axes = line_chart()
    axes.text(1.03, 0.5, "Latency (ms)", rotation=90, va="center", transform=axes.transAxes)
    assert only_panel(figure).y.label is None


def test_name_of_a_colour_bar_is_no_second_label():
    figure, axes = chart()
    figure.colorbar(axes.scatter(X, UP, c=DOWN), label="Depth")
    axes.set_ylabel("Throughput")
    assert only_panel(figure).y.label == "Throughput"


@pytest.mark.parametrize(("factor", "reason"), [(1, None), (10, "second_axis")])
def test_other_numbers_beyond_a_strip_are_a_second_axis(factor, reason):
    figure, axes = line_chart()
    axes.set_yticks(X)
    place = {"transform": axes.transAxes, "clip_on": False}
    axes.bar(1, 1, 0.08, align="edge", color="0.85", **place)
    axes.set(xlim=(0.5, 5.5), ylim=(0.5, 5.5))
    axes.text(1.04, 0.5, "Bundler", rotation=270, ha="center", va="center", **place)
    for tick in X:
        axes.text(1.1, tick, str(tick * factor), va="center", transform=axes.get_yaxis_transform())
    assert read(figure).reason == reason


def test_title_that_hugs_the_ticks_of_the_panel_above_is_not_their_label():
    figure = Figure((4, 5))
    for axes, title in zip(
        figure.subplots(2, 1, gridspec_kw={"hspace": 0.24}), ("Gym", "Arena"), strict=True
    ):
        axes.plot(X, UP)
        axes.set_title(title)
    assert [(panel.title, panel.x.label) for panel in read(figure).panels] == [("Gym", None), ("Arena", None)]


def test_label_nearer_to_the_next_panel_is_known_by_its_place():
    figure = Figure((7, 3))
    for axes, label in zip(
        figure.subplots(1, 2, gridspec_kw={"wspace": 0.3}), ("Loss", "Error"), strict=True
    ):
        axes.plot(X, UP)
        axes.set(xticks=X, yticks=X)
        axes.set_ylabel(label, labelpad=22)
    assert [panel.y.label for panel in read(figure).panels] == ["Loss", "Error"]


def test_marks_of_a_right_axis_that_only_the_last_panel_numbers_withhold_the_others():
    figure, row = chart(1, 2, size=(7, 3))
    for axes in row:
        axes.plot(X, UP)
        axes.set(xticks=X, yticks=X)
    row[1].twinx().set(ylim=(0, 70), yticks=[10, 30, 50])
    row[0].secondary_yaxis("right").set_yticks([0.8 + 4.4 * tick / 70 for tick in (10, 30, 50)], [""] * 3)
    assert lay_out(load_page(pdf_of(figure), PageView())).plots[0].fault == "second_axis"


@pytest.mark.parametrize(("height", "complete"), [(3.55, False), (4.5, True)])
def test_reference_line_with_a_name_along_it_is_a_series_that_was_left_out(height, complete):
    figure, axes = chart()
    axes.plot(X, UP)
    axes.axhline(3.5, color="black", linestyle="--")
    axes.text(1, height, "Oracle")
    assert only_panel(figure).complete is complete


@pytest.mark.parametrize(("spare", "reason"), [([], None), (["unseen"], "unused_name")])
def test_name_in_a_shared_legend_that_no_panel_has_leaves_the_reading_partial(spare, reason):
    figure, panels = chart(1, 2, size=(7, 3))
    for axes in panels:
        axes.plot(X, UP, label="ours")
        axes.plot(X, DOWN, label="theirs")
    for name in spare:
        panels[0].plot([], [], label=name)
    figure.legend(handles=panels[0].lines, loc="outside lower center", ncols=3)
    reading = read(figure)
    assert (reading.reason, [panel.complete for panel in reading.panels]) == (reason, [True, True])


def test_note_that_runs_out_of_a_panel_is_not_the_label_of_the_next():
    figure = Figure((6, 3))
    left, right = figure.subplots(1, 2, sharey=True, gridspec_kw={"wspace": 0})
    for axes in (left, right):
        axes.plot(X, UP)
    left.text(1.005, 0.5, "AUC of ours", transform=left.transAxes, ha="right", va="center")
    assert [panel.y.label for panel in read(figure).panels] == [None, None]
