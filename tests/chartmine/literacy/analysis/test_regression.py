from collections import Counter

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from chartmine.errors import UsageError
from chartmine.literacy.analysis.fitting import Fit, levels
from chartmine.literacy.analysis.records import Term
from chartmine.literacy.analysis.regression import regression
from chartmine.literacy.analysis.trials import CHART, NO_CHART
from chartmine.literacy.analysis.tuning import tuning
from chartmine.literacy.items import ITEMS
from tests.chartmine.literacy.analysis.simulated import report_of, simulated, trial


def fitted(log_odds, models=("a", "b"), **flags):
    return regression(simulated(log_odds, models=models, **flags), models, 200, tune=False)


def clear(found):
    return {one.term: one.estimate for one in found if one.estimate.clear}


def guessing(model, shown, item):
    return -1


def test_two_models_give_the_papers_629_variables():
    fit = Fit(simulated(guessing), 10)
    assert fit.trials == 25_440
    assert Counter(len(levels(term)) for term in fit.terms) == {1: 24, 2: 133, 3: 276, 4: 196}


def test_the_fit_is_the_one_that_scikit_learn_finds_by_iteration():
    fit = Fit(simulated(lambda model, shown, item: (item.number * ord(model) + shown) % 5 - 2), 10)
    # Firth's half an answer each way goes in as weight.
    counts = np.concatenate([fit.right, fit.wrong]) + 0.5
    solved = LogisticRegression(C=np.inf, tol=1e-10, max_iter=2000)
    solved.fit(np.tile(fit.design, (2, 1)), np.repeat([1, 0], len(fit.cells)), counts)
    ours = fit.intercept + fit.design @ (fit.weights @ fit.log_odds)
    assert ours == pytest.approx(solved.decision_function(fit.design), abs=1e-3)


def test_planted_main_effects_come_back_at_their_size_and_not_as_interactions():
    found = fitted(
        lambda model, shown, item: -1 + 0.8 * (model == "a") + 0.6 * shown - 1.2 * (item.chart_type == "pie")
    )
    value = {one.term: one.estimate.value for one in found.coefficients}
    assert value[Term(model="a")] - value[Term(model="b")] == pytest.approx(0.8, abs=0.1)
    assert value[Term(shown=True)] - value[Term(shown=False)] == pytest.approx(0.6, abs=0.1)
    assert value[Term("pie")] - value[Term("line")] == pytest.approx(-1.2, abs=0.25)
    assert {Term(model="a"), Term(shown=True), Term("pie")} <= clear(found.coefficients).keys()
    assert all(len(levels(term)) == 1 and not term.task for term in clear(found.coefficients))


def test_a_model_that_reads_only_scatter_plots_is_found_out():
    found = fitted(
        lambda model, shown, item: -1 + 2 * ((model, shown, item.chart_type) == ("a", True, "scatter"))
    )
    assert clear(found.coefficients)[Term("scatter", None, "a", True)].value == pytest.approx(
        2 * 42 / 49 / 4, abs=0.1
    )
    effects = clear(found.effects)
    assert effects[Term("scatter", None, "a", True)].value == pytest.approx(2 * 42 / 49, abs=0.2)
    assert all(term.model == "a" and not term.task for term in effects)
    cells = {
        (one.model, one.other): Counter(cell.chart_type for cell in one.cells if cell.estimate.clear)
        for one in found.differences
    }
    assert {who: own.pop("scatter", 0) for who, own in cells.items()} == {
        ("a", None): 7,
        ("b", None): 0,
        ("a", "b"): 7,
    }
    # The correction allows one false finding in twenty.
    assert sum(own.total() for own in cells.values()) <= 1


@pytest.mark.slow
def test_what_a_model_knows_without_the_chart_is_not_put_down_to_the_chart():
    found = fitted(
        lambda model, shown, item: -1 + 3 * (model == "a" and item.chart_type in ("scatter", "bubble"))
    )
    assert Term("bubble", model="a") in clear(found.coefficients)
    assert max(abs(one.estimate.value) for one in found.general if one.term.shown is not None) < 0.05


@pytest.mark.slow
def test_an_effect_in_one_cell_is_the_largest_of_the_four_way_coefficients():
    cell = Term("bar", "find_extremum", "b", True)
    found = fitted(
        lambda model, shown, item: -1 + 3 * (Term(item.chart_type, item.task, model, shown) == cell)
    )
    deepest = {term: one.value for term, one in clear(found.coefficients).items() if len(levels(term)) == 4}
    assert deepest[cell] == pytest.approx(max(deepest.values()))


@pytest.mark.slow
def test_each_hypothesis_measures_what_was_planted_for_it():
    def log_odds(model, shown, item):
        simple = item.chart_type in ("line", "bar", "pie", "scatter", "area")
        hard = item.task not in ("retrieve_value", "find_extremum", "make_comparisons")
        return -1 + shown * (simple if model == "a" else hard)

    found = {(one.name, one.model): one.estimate for one in fitted(log_odds).hypotheses}
    planted = {
        ("H2", "a"): 1,
        ("H3", "b"): -1,
        ("H4", "a"): 23 / 49,
        ("H4", "b"): 14 / 49,
        ("H1", "a"): 9 / 49,
    }
    for name, size in planted.items():
        assert found[name].clear
        assert found[name].value == pytest.approx(size, abs=0.15)


@pytest.mark.parametrize("each", [120, None], ids=["as in the paper", "one pass"])
def test_nothing_is_found_where_nothing_is_planted(each):
    found = fitted(guessing, each=each)
    assert not clear(found.coefficients)
    assert not clear(found.effects)
    assert not any(one.estimate.clear for one in found.hypotheses)
    assert not any(cell.estimate.clear for one in found.differences for cell in one.cells)
    # Which is why no verdict rests on the paper's tests.
    assert sum(one.paper.p < 0.05 for one in found.coefficients) > 500


@pytest.mark.parametrize("each", [30, None], ids=["thirty", "one pass"])
@pytest.mark.slow
def test_over_many_seeds_false_alarms_are_rare_and_intervals_cover(each):
    alarms, covered = 0, []
    for seed in range(40):
        fit = Fit(simulated(guessing, models=("a",), each=each, seed=seed), 200)
        estimates = fit.estimates(fit.weights)
        alarms += any(one.clear for one in estimates)
        covered += [one.low <= 0 <= one.high for one in estimates]
    assert alarms <= 2
    assert 0.94 < np.mean(covered) < 0.995


def test_one_pass_of_one_model_shows_that_it_reads_the_chart():
    found = fitted(lambda model, shown, item: 30 if shown else -1, models=("a",), each=None)
    assert len(found.coefficients) == 209
    # The hierarchy is asked of one chart, so that pair cannot be told from its task.
    assert len(found.effects) == 12 + 8 + 48
    assert not any(one.term.model for one in found.coefficients)
    assert {one.name for one in found.hypotheses if one.estimate.clear} >= {"H4"}
    assert all(np.isfinite([one.estimate.low, one.estimate.high]).all() for one in found.coefficients)


def test_repeats_that_are_copies_add_no_evidence():
    def copied(repeats):
        return [
            trial("a", experiment, item, (item.number + n % item.options + experiment.number) % 3 == 0, n)
            for experiment in (CHART, NO_CHART)
            for item in ITEMS
            for n in range(item.options * repeats)
        ]

    once, often = report_of(copied(1)), report_of(copied(30))
    assert often.regression == once.regression
    assert "every repeat got the same response" in often.warnings[0]
    assert not once.warnings


@pytest.mark.slow
def test_tuning_prefers_a_penalty_only_where_trials_are_few():
    def loss(each):
        trials = simulated(lambda model, shown, item: item.number % 5 - 2, models=("a",), each=each)
        found = tuning(Fit(trials, 10))
        assert len(found) == 22
        best = {one.penalty: one.average_precision for one in reversed(found)}
        assert best["elastic_net"] == pytest.approx(best["l1"], abs=0.03)
        return found[0].average_precision - best["none"]

    assert loss(120) < 0.01 < loss(None)


def test_tuning_without_wrong_answers_is_refused():
    with pytest.raises(UsageError, match="10 right and 10 wrong"):
        tuning(Fit(simulated(lambda model, shown, item: 30, each=None), 10))
