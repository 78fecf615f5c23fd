import json

import msgspec
import pytest

from chartmine.literacy.analysis.forms import as_page, as_text
from chartmine.literacy.analysis.trials import ANONYMOUS, CHART, NO_CHART, OPEN
from chartmine.literacy.experiments import EXPERIMENTS
from chartmine.literacy.items import ITEMS
from tests.chartmine.literacy.analysis.simulated import free, report_of, simulated, trial

NUMBERS = [item for item in ITEMS if item.sort == "number"]
RANGES = [item for item in ITEMS if item.sort == "range"]


def slices(report, experiment):
    return {one.name: one for one in report.accuracy[EXPERIMENTS.index(experiment)].slices}


def test_each_item_counts_alike_however_many_options_it_has():
    report = report_of(simulated(lambda model, shown, item: 99 if item.sort == "truth" else -99, each=None))
    found = slices(report, CHART)
    assert found["all"].models["a"].value == pytest.approx(16 / 53)
    assert found["pie"].models["a"].value == pytest.approx(1 / 3)
    assert found["pie"].chance == pytest.approx((0.25 + 0.25 + 0.5) / 3)
    assert found["pie"].published == pytest.approx({"People": 0.9, "GPT-4": 0, "Gemini": 1.09 / 3})
    assert found["find_clusters"].models["b"].value == 1
    # People got all of the pie's comparison right too.
    assert (report.standings[0].above_chance, report.standings[0].above_people) == (16, 15)


def test_a_gain_is_paired_on_the_items_that_both_experiments_have():
    trials = [trial("a", CHART, item, item.anonymous) for item in ITEMS]
    trials += [trial("a", ANONYMOUS, item, False) for item in ITEMS if item.anonymous]
    gains = {one.name: one.models["a"] for one in report_of(trials).gains}
    assert (gains["names"].value, gains["names"].questions, gains["names"].clear) == (1, 40, True)
    assert gains["chart"].value is None


@pytest.mark.parametrize("experiment", [CHART, NO_CHART, OPEN, ANONYMOUS], ids=lambda one: one.label)
def test_with_one_experiment_the_others_are_undefined_and_not_zero(experiment):
    report = report_of(simulated(lambda *_: 0, models=("a",), experiments=(experiment,), each=None), 100)
    for other in EXPERIMENTS:
        assert (slices(report, other)["all"].models["a"].value is None) == (other != experiment)
    assert all(one.models["a"].value is None for one in report.gains)
    assert (report.regression is None) == (experiment not in (CHART, NO_CHART))
    assert "undefined" in as_text(report, 100)
    assert b"nan" not in as_page(report).html.split(b"</style>")[1]
    json.dumps(msgspec.to_builtins(report), allow_nan=False)


@pytest.mark.parametrize("count", [1, 2, 7])
def test_a_run_that_has_hardly_begun_has_a_report(count):
    report = report_of([trial("a", CHART, item, True, seconds=0) for item in ITEMS[:count]], 100)
    assert slices(report, CHART)["all"].models["a"].questions == count
    assert slices(report, CHART)["pie"].models["a"].value is None
    assert "right 100.0% of the time" in as_text(report, 200).replace("\n", " ")
    assert as_page(report).html


@pytest.mark.slow
def test_models_that_took_different_experiments_are_compared_where_they_can_be():
    trials = simulated(lambda *_: 0, models=("a",), each=None)
    alone = report_of(trials, 100).regression
    trials += simulated(lambda *_: 2, models=("b",), experiments=(CHART,), each=None)
    both = report_of(
        trials + simulated(lambda *_: 0, models=("c",), experiments=(OPEN,), each=1), 100
    ).regression
    assert [(one.model, one.other) for one in both.differences] == [("a", None), ("a", "b")]
    own = [one.estimate.value for one in both.effects if one.term.model == "a"]
    assert own == pytest.approx([one.estimate.value for one in alone.effects])


def test_relative_error_is_of_the_numbers_that_were_given():
    said = zip(NUMBERS, ("110", "50", "400", "fast"), strict=False)
    (found,) = report_of([free(OPEN, item, response, "100") for item, response in said]).free_answers
    error = found.relative_error
    assert (error.numbers, error.mean, error.median) == pytest.approx((3, 1.2, 0.5))
    assert 0.1 <= error.low < error.mean < error.high <= 3


def test_a_number_without_end_spoils_nothing_else():
    report = report_of([free(OPEN, item, "1e308", "1") for item in NUMBERS])
    assert report.free_answers[0].relative_error.median > 1e50
    json.dumps(msgspec.to_builtins(report), allow_nan=False)
    assert as_page(report).html


def test_ranges_get_the_four_metrics_and_a_box_for_their_chart():
    trials = [free(OPEN, RANGES[0], response, "10 to 30") for response in ("20 to 40", "10 to 30", "wide")]
    (found,) = report_of([*trials, free(OPEN, RANGES[1], "0 to 100", "10 to 30")]).free_answers
    assert {name: one.value for name, one in found.ranges.items()} == pytest.approx(
        {
            "percent_overlap": (2 / 3 + 1) / 2,
            "jaccard": (2 / 3 + 0.2) / 2,
            "dice": (0.75 + 1 / 3) / 2,
            "overlap": (0.75 + 1) / 2,
        }
    )
    box = next(one for one in found.boxes if (one.metric, one.chart_type) == ("dice", "line"))
    assert (box.ranges, box.quartiles) == (2, (0.5, 0.625, 0.75, 0.875, 1))


def test_error_classes_are_shares_of_all_the_answers():
    said = ("100", "7", "asdfgh", "tall", "big", "I don't know", "Please provide the chart.", "100")
    (found,) = report_of(
        [free(OPEN, item, one, "100") for item, one in zip(NUMBERS, said, strict=False)]
    ).free_answers
    shares = {name: 8 * one.value for name, one in found.errors.items()}
    assert shares.pop("vague") + shares.pop("unknown") == 3
    assert shares == {"random": 1, "prompt": 1, "any": 5}
    assert found.ranges["jaccard"].value is None


def test_the_mean_time_leaves_out_the_papers_outliers_and_an_unknown_cost_is_not_zero():
    timed = [trial("a", OPEN, ITEMS[n], True, -n, seconds=s, cost=0.01) for n, s in enumerate((2, 10_018, 4))]
    paid, local = report_of([*timed, trial("b", OPEN, ITEMS[0], True)]).spending
    assert (paid.mean_seconds, paid.outliers, paid.timeline) == (3, 1, (4, 2))
    assert paid.cost_per_test == pytest.approx(0.53)
    assert (local.cost_per_test, local.mean_seconds, local.timeline) == (None, None, ())
