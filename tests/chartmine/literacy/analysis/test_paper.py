"""Against the numbers that the paper prints."""

import numpy as np
import pytest
from scipy import stats

from chartmine.literacy.analysis import paper_tests, published
from chartmine.literacy.analysis.differences import differences
from chartmine.literacy.analysis.fitting import Fit
from chartmine.literacy.analysis.trials import ANONYMOUS, CHART, NO_CHART
from chartmine.literacy.items import ITEMS
from tests.chartmine.literacy.analysis.simulated import trial

FORTY = [item for item in ITEMS if item.anonymous]


def test_the_tables_average_to_the_figures_in_the_text():
    assert published.accuracy(ANONYMOUS, FORTY) == pytest.approx(
        {"GPT-4": 0.4196, "Gemini": 0.4313}, abs=0.002
    )
    assert published.accuracy(CHART, FORTY)["Gemini"] == pytest.approx(0.3898, abs=0.002)
    assert sum(published.ERRORS.values()) == pytest.approx(0.2114, abs=1e-4)


def test_a_figure_that_the_paper_gives_for_some_items_only_is_left_out():
    assert published.accuracy(NO_CHART, ITEMS) == {}
    assert published.accuracy(NO_CHART, ITEMS[:1]) == {"GPT-4": 0.43, "Gemini": 0.28}


@pytest.fixture(scope="module")
def replayed():
    """The paper's 120 trials an item, as nearly as its rounded shares tell."""
    trials = [
        trial(model, experiment, item, n < round(120 * share), n)
        for experiment in (CHART, NO_CHART)
        for item in ITEMS
        for model, share in published.accuracy(experiment, [item]).items()
        if model != "People"
        for n in range(120)
    ]
    return {
        (one.model, one.other, cell.chart_type, cell.task): cell
        for one in differences(Fit(trials, 1000), ("GPT-4", "Gemini"))
        for cell in one.cells
    }


@pytest.mark.parametrize(
    ("chart_type", "task", "bounds"),
    [
        ("line", "retrieve_value", (0.1915, 0.4214)),
        ("bar", "determine_range", (-0.5069, -0.2720)),
        ("area", "find_extremum", (-0.2759, -0.03732)),
        ("pie", "retrieve_value", (-0.4454, -0.2743)),
        ("histogram", "make_comparisons", (0.8306, 0.9464)),
    ],
)
def test_the_bounds_of_its_table_11_are_reproduced(replayed, chart_type, task, bounds):
    found = replayed["GPT-4", "Gemini", chart_type, task]
    assert (found.paper.low, found.paper.high) == pytest.approx(bounds, abs=0.02)
    assert (found.estimate.low, found.estimate.high) == pytest.approx(bounds, abs=0.03)
    assert found.estimate.clear


def test_its_table_12_is_reproduced(replayed):
    found = replayed["GPT-4", None, "line", "retrieve_value"].paper
    assert (found.name, found.high) == ("beta_difference", None)
    assert (found.p, found.low) == pytest.approx((0.0239, 0.0209), abs=0.01)
    assert replayed["Gemini", None, "percent_stacked_bar", "retrieve_value"].paper.low == pytest.approx(
        0.5573, abs=0.02
    )
    # It does far better without the chart, which a one-sided test does not count.
    assert not replayed["GPT-4", None, "pie", "find_extremum"].estimate.clear


def test_a_coefficient_gets_the_t_test_only_if_its_resamples_are_normal():
    shares = np.linspace(0.0005, 0.9995, 1000)
    normal, skewed = (
        paper_tests.against_zero(one.ppf(shares)) for one in (stats.norm(0.1325, 0.0725), stats.expon)
    )
    assert (normal.name, skewed.name) == ("t", "wilcoxon")
    # Both are in its Table 7. The second is what any 1,000 resamples of one sign give.
    assert (normal.low, normal.high) == pytest.approx((0.1280, 0.1370), abs=1e-4)
    assert skewed.p == pytest.approx(3.326e-165, rel=1e-3, abs=0)
