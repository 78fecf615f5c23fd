from datetime import date

import numpy as np
import pytest
from matplotlib.ticker import EngFormatter, PercentFormatter

from tests.extractors.drawing import DOWN, NAMES, UP, X, chart, close, only_panel, positions, read, values


def test_labels_title_ticks_and_limits_are_read():
    figure, axes = chart()
    axes.plot(X, UP)
    axes.set(title="CIFAR-10", xlabel="Epoch", ylabel="Accuracy (%)", xlim=(0, 6), yticks=[0, 3, 6])
    panel = only_panel(figure)
    assert (panel.title, panel.x.label, panel.y.label) == ("CIFAR-10", "Epoch", "Accuracy (%)")
    assert (panel.x.limits, panel.y.ticks) == ((0, 6), (0, 3, 6))


@pytest.mark.parametrize("math_text", [False, True])
@pytest.mark.parametrize(("factor", "shift"), [(1e7, 0), (-1e-8, 0), (1e-3, 5000), (1e-3, -5000), (1e-6, 1)])
def test_multiplier_and_offset_are_applied(factor, shift, math_text):
    figure, axes = chart()
    axes.plot(np.array(X) * factor + shift, np.array(UP) * factor + shift)
    axes.ticklabel_format(useMathText=math_text)
    points = (np.array(only_panel(figure).series[0].points) - shift) / factor
    assert np.array(sorted(points.tolist())) == close(np.array([X, UP]).T)


@pytest.mark.parametrize("formatter", [EngFormatter(), PercentFormatter(), "{x:,.0f}"])
def test_formatted_ticks_give_the_plotted_values(formatter):
    figure, axes = chart()
    axes.plot(X, np.array(UP) * 1000)
    axes.yaxis.set_major_formatter(formatter)
    assert values(only_panel(figure).series[0]) == close(np.array(UP) * 1000)


@pytest.mark.parametrize("data", [[1e-4, 1e-2, 3, 0.5, 70], [8, 20, 50, 110, 90], UP])
def test_log_axis_is_told_from_linear(data):
    figure, axes = chart()
    axes.semilogy(X, data)
    panel = only_panel(figure)
    assert (panel.y.scale, values(panel.series[0])) == ("log", close(data))


def test_reversed_axis_keeps_values():
    figure, axes = chart()
    axes.plot(X, UP)
    axes.invert_yaxis()
    assert values(only_panel(figure).series[0]) == close(UP)


@pytest.mark.parametrize(
    ("rotation", "align"), [(0, "center"), (30, "right"), (45, "center"), (90, "center")]
)
def test_categories_are_read_at_any_slant(rotation, align):
    names = ["first one", "two", "the third name", "4th", "fifth"]
    figure, axes = chart(size=(7, 4))
    axes.plot(X, UP, marker="o")
    axes.set_xticks(X, names, rotation=rotation, ha=align)
    assert positions(only_panel(figure).series[0]) == names


@pytest.mark.parametrize("lying", [False, True])
def test_category_of_two_lines_is_one_name(lying):
    figure, axes = chart()
    (axes.barh if lying else axes.bar)(["big\ncat", "dog", "old\nemu"], [1, 2, 3])
    assert positions(only_panel(figure).series[0]) == ["big cat", "dog", "old emu"]


def test_evenly_set_numbers_that_fit_no_scale_are_categories():
    figure, axes = chart()
    axes.plot(["1", "5", "10", "50", "80"], UP)
    panel = only_panel(figure)
    assert (panel.x.scale, positions(panel.series[0])) == ("category", ["1", "5", "10", "50", "80"])


@pytest.mark.parametrize(
    "spoil",
    [
        lambda axes: axes.set_yticks([1, 2, 3, 4, 5], ["1", "2", "3", "40", "50"]),
        lambda axes: axes.set(yscale="symlog", ylim=(-100, 100)),
        lambda axes: axes.set_yscale("function", functions=(np.square, lambda v: np.sqrt(np.abs(v)))),
        lambda axes: axes.set_yticks([]),
    ],
    ids=["jump", "symlog", "square", "unlabelled"],
)
def test_value_axis_without_a_plain_scale_abstains(spoil):
    figure, axes = chart()
    axes.plot(X, UP)
    spoil(axes)
    reading = read(figure)
    assert (reading.status, reading.panels) == ("abstained", ())


def test_axis_broken_across_two_plots_abstains():
    figure, (top, bottom) = chart(2, 1, sharex=True)
    for axes, limits, edge in ((top, (90, 100), 0), (bottom, (0, 10), 1)):
        axes.bar(NAMES, [3, 95, 5, 97, 2])
        axes.set_ylim(limits)
        slash = {"marker": [(-1, -0.5), (1, 0.5)], "markersize": 12, "linestyle": "none", "color": "k"}
        axes.plot([0, 1], [edge, edge], transform=axes.transAxes, clip_on=False, **slash)
    assert read(figure).reason == "broken_axis"


def test_grid_of_panels_shares_axes_in_reading_order():
    figure, grid = chart(2, 2, sharex=True, sharey=True, size=(7, 5))
    for index, axes in enumerate(grid.flat):
        axes.plot(X, np.array(UP) + index)
        axes.set_title(NAMES[index])
    panels = read(figure).panels
    assert [panel.title for panel in panels] == NAMES[:4]
    assert [values(panel.series[0]) for panel in panels] == [close(np.array(UP) + i) for i in range(4)]
    assert {panel.x.label for panel in panels} == {None}


@pytest.mark.parametrize("first", ["plot", "bar"])
def test_each_series_is_measured_on_its_own_twin_axis(first):
    figure, axes = chart()
    getattr(axes, first)(X, UP)
    axes.twinx().plot(X, np.array(DOWN) * 100, color="red")
    found = {series.axis: values(series) for series in only_panel(figure).series}
    assert found == {"y": close(UP), "y2": close(np.array(DOWN) * 100)}


def test_second_horizontal_axis_abstains():
    figure, axes = chart()
    axes.plot(X, UP)
    axes.twiny().plot(np.array(X) * 100, DOWN)
    assert read(figure).reason == "second_axis"


@pytest.mark.parametrize("labelled", [True, False])
def test_inset_data_stays_out_of_its_host(labelled):
    figure, axes = chart()
    axes.plot(X, UP)
    axes.set_ylim(0, 12)
    inset = axes.inset_axes((0.5, 0.6, 0.4, 0.35))
    inset.plot(X, np.array(DOWN) * 100)
    inset.set(xticks=X, yticks=[200, 400, 600])
    inset.tick_params(labelleft=labelled, labelbottom=labelled)
    found = [[values(series) for series in panel.series] for panel in read(figure).panels]
    assert found == [[close(UP)], [close(np.array(DOWN) * 100)]][: 1 + labelled]


@pytest.mark.parametrize("extra", ["unlabelled", "third"])
def test_plot_laid_over_another_on_an_axis_that_is_not_read_abstains(extra):
    figure, axes = chart()
    axes.plot(X, UP)
    if extra == "third":
        axes.twinx().plot(X, DOWN)
    twin = axes.twinx()
    twin.plot(X, np.array(DOWN) * 100)
    twin.set_yticks([])
    assert read(figure).status == "abstained"


def test_two_ticks_that_could_be_on_either_scale_abstain():
    figure, axes = chart()
    axes.semilogy(X, UP)
    axes.minorticks_off()
    axes.set_yticks([2, 4], ["2", "4"])
    assert read(figure).status == "abstained"


@pytest.mark.parametrize("pattern", ["%Y-%m-%d", "%b %Y", "%d/%m/%Y"])
def test_dates_are_read_as_years(pattern):
    figure, axes = chart(size=(8, 3))
    axes.plot([date(2019, 1, 1), date(2019, 7, 2), date(2020, 2, 7), date(2021, 1, 1)], UP[:4])
    ticks = [date(2019, 1, 1), date(2019, 10, 1), date(2020, 4, 1), date(2021, 1, 1)]
    axes.set_xticks(ticks, [tick.strftime(pattern) for tick in ticks])
    panel = only_panel(figure)
    assert panel.x.dates
    assert positions(panel.series[0]) == pytest.approx([2019, 2019.5, 2020.1, 2021], abs=0.004)


@pytest.mark.parametrize(("data", "found"), [([0, 1, 10, 100, 1000], 1), ([0, 3, 30, 300, 1000], 0)])
def test_symlog_positions_are_read_only_where_they_stand_at_ticks(data, found):
    figure, axes = chart()
    axes.plot(data, UP, marker="o")
    axes.set_xscale("symlog")
    places = [positions(series) for panel in read(figure).panels for series in panel.series]
    assert places == [["0", "10^0", "10^1", "10^2", "10^3"]] * found


def test_log_axis_with_digits_between_its_decades_is_read():
    figure, axes = chart()
    axes.semilogy(X, [8, 20, 50, 110, 90])
    axes.set_yticks([5, 10, 20, 50, 100, 200], ["5", "10", "2", "5", "100", "2"])
    assert values(only_panel(figure).series[0]) == close([8, 20, 50, 110, 90])


def test_repeated_categories_take_the_names_of_their_groups():
    figure, axes = chart()
    axes.bar(range(4), UP[:4], tick_label=["S", "L", "S", "L"])
    axes.secondary_xaxis(0).set_xticks([0.5, 2.5], ["\n\ncat", "\n\ndog"])
    assert positions(only_panel(figure).series[0]) == ["cat, S", "cat, L", "dog, S", "dog, L"]


def test_panels_share_the_labels_of_the_figure_and_have_titles_inside():
    figure, grid = chart(2, 2, size=(7, 5))
    for name, axes in zip(NAMES, grid.flat, strict=False):
        axes.plot(X, UP)
        axes.text(0.05, 0.9, name, transform=axes.transAxes)
    figure.supxlabel("Epoch")
    figure.supylabel("Loss")
    found = [(panel.title, panel.x.label, panel.y.label) for panel in read(figure).panels]
    assert found == [(name, "Epoch", "Loss") for name in NAMES[:4]]


def test_two_ticks_with_even_marks_between_them_are_linear():
    figure, axes = chart()
    axes.plot(X, UP)
    axes.set_yticks([2, 4])
    axes.set_yticks([1, 3, 5], minor=True)
    assert values(only_panel(figure).series[0]) == close(UP)


def test_shaded_span_is_not_taken_for_the_plot_area():
    figure, axes = chart()
    axes.plot(["1", "2", "3", "10", "50"], UP)
    axes.set_xlim(-0.5, 4.5)
    axes.axvspan(-0.5, 2.5, facecolor="0.9", edgecolor="k", zorder=0)
    assert values(only_panel(figure).series[0]) == close(UP)


def test_label_near_the_edge_does_not_pull_an_axis_without_marks():
    figure, axes = chart()
    axes.plot(X, UP)
    axes.set(ylim=(0.5, 6.06), yticks=[2, 4, 6])
    axes.tick_params(left=False)
    assert values(only_panel(figure).series[0]) == pytest.approx(UP, abs=0.02)


def test_two_ticks_in_scientific_notation_are_no_sign_of_a_log_scale():
    figure, axes = chart()
    axes.plot(X, np.array(UP) * 2e-4)
    axes.set_yticks([5e-4, 1e-3], [r"$5\times10^{-4}$", "$10^{-3}$"])
    assert only_panel(figure).y.scale == "linear"
