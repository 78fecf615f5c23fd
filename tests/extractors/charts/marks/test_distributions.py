import numpy as np
import pytest
from matplotlib.cbook import boxplot_stats

from extractors.charts.marks.patches import baselines
from extractors.charts.marks.trace import Scene
from storage.records.reading import Axis
from tests.extractors.drawing import UP, by_name, chart, close, only_panel, positions, read, values

SAMPLES = [np.append(np.random.default_rng(seed).normal(seed, 1, 60), 9) for seed in range(3)]
EDGES = [0, 1, 2, 4, 5, 8]


@pytest.mark.parametrize(
    "style", [{}, {"histtype": "step"}, {"histtype": "stepfilled"}, {"orientation": "horizontal"}]
)
def test_histogram_has_its_uneven_bins(style):
    figure, axes = chart()
    axes.hist(EDGES[:-1], EDGES, weights=UP, **style)
    (series,) = only_panel(figure).series
    assert (series.mark, values(series)) == ("histogram", close(UP))
    assert [low for low, _ in series.bins] == close(EDGES[:-1])


def test_stacked_histogram_gives_each_part_its_own_count():
    figure, axes = chart()
    counts, _, _ = axes.hist(SAMPLES[:2], 13, stacked=True, label=["low", "high"])
    axes.legend()
    assert by_name(only_panel(figure)) == {"low": close(counts[0]), "high": close(counts[1] - counts[0])}


@pytest.mark.parametrize(
    "style", [{}, {"patch_artist": True}, {"notch": True}, {"orientation": "horizontal"}]
)
def test_box_has_its_quartiles_whiskers_and_outliers(style):
    figure, axes = chart()
    axes.boxplot(SAMPLES, tick_labels=["a", "b", "c"], **style)
    panel = only_panel(figure)
    (series,) = panel.series
    assert (positions(series), panel.complete) == (["a", "b", "c"], True)
    for median, box, true in zip(values(series), series.box_plots, boxplot_stats(SAMPLES), strict=True):
        expected = [true[key] for key in ("med", "q1", "q3", "whislo", "whishi")] + sorted(true["fliers"])
        assert [median, *box.quartiles, *box.whiskers, *box.outliers] == close(expected)


def test_box_that_stands_on_zero_is_not_a_bar():
    figure, axes = chart()
    axes.boxplot([[0, 0, 0, 1, 2], [0, 0, 1, 4, 5]], patch_artist=True)
    assert [(series.mark, values(series)) for series in only_panel(figure).series] == [("box", [0, 1])]


def test_box_with_a_line_for_its_mean_is_not_read():
    figure, axes = chart()
    axes.boxplot(SAMPLES, showmeans=True, meanline=True)
    assert read(figure).status != "read"


def test_bins_that_are_centred_on_the_ticks_are_a_histogram():
    figure, axes = chart()
    axes.bar(range(5), UP, width=1)
    assert [(one.mark, values(one)) for one in only_panel(figure).series] == [("histogram", close(UP))]


def test_outline_of_a_filled_histogram_is_not_a_second_series():
    figure, axes = chart()
    axes.stairs(UP, EDGES, fill=True, alpha=0.3)
    axes.stairs(UP, EDGES, baseline=None, color="k")
    assert [(one.mark, values(one)) for one in only_panel(figure).series] == [("histogram", close(UP))]


def test_lowest_row_of_a_mesh_is_not_a_histogram():
    figure, axes = chart()
    axes.pcolor([[0, 0, 0, 0], [1, 2, 3, 4], [5, 6, 7, 8]])
    assert read(figure).status == "abstained"


def test_bars_stand_on_the_frame_when_the_fitted_zero_is_just_outside():
    axis = Axis(None, "linear", (0.0, 10.0), (100.7, 0.7), ("0", "10"))
    (base,) = baselines(Scene((0, 0.5, 100, 100.5), axis, axis, None, (), ()), 0)
    assert base.holds(100.0)
