import pytest
from scipy import stats

from benchmarks.intervals import Design, coverage
from chartmine.evaluation.report.estimates import Difference, Observation, adjusted, difference, rate


def observed(*papers):
    return [Observation(f"p{n}", value) for n, values in enumerate(papers) for value in values]


def test_a_rate_of_no_questions_is_undefined():
    for found in (rate([]), difference([])):
        assert (found.value, found.low, found.high, found.questions) == (None, None, None, 0)


def test_questions_that_go_together_by_paper_widen_the_interval():
    mixed, together = rate(observed(*[[1, 0] * 5] * 20)), rate(observed(*[[1] * 10, [0] * 10] * 10))
    assert (mixed.value, mixed.questions, mixed.papers) == (together.value, 200, 20) == (0.5, 200, 20)
    assert together.high - together.low > 2.5 * (mixed.high - mixed.low)


def test_with_one_question_a_paper_the_interval_is_the_binomial_one():
    found, exact = rate(observed(*[[1]] * 120, *[[0]] * 280)), stats.binomtest(120, 400).proportion_ci()
    assert (found.low, found.high) == pytest.approx(exact, abs=0.003)


def test_a_perfect_score_is_not_certain():
    found = rate(observed(*[[1, 1, 1]] * 10))
    assert (found.value, found.high, found.basis) == (1, 1, "no_spread")
    assert found.low == pytest.approx(stats.binomtest(10, 10).proportion_ci().low)


def test_many_questions_from_two_papers_say_little():
    found = rate(observed([1, 0] * 500, [1, 0] * 500))
    assert found.basis == "few_papers"
    assert found.low < 0.05 and found.high > 0.95


def test_the_order_of_questions_changes_no_interval():
    listed = observed(*([1] * n + [0] * 3 for n in range(9)))
    first, second = rate(listed), rate(reversed(listed))
    assert (first.low, first.high) == pytest.approx((second.low, second.high))


def test_a_difference_is_clear_only_if_it_holds_across_papers():
    across, in_one = observed(*[[1, 0, 0, 0]] * 20), observed([1] * 20, *[[0] * 4] * 15)
    assert difference(across).value == difference(in_one).value == 0.25
    assert difference(across).clear and difference(across).low > 0
    assert not difference(in_one).clear and difference(in_one).low < 0


def test_a_lucky_comparison_among_many_is_not_clear():
    lucky = Difference(value=0.1, p=0.03)
    assert adjusted([lucky])[0].clear
    corrected = adjusted([lucky, Difference(), *[Difference(value=0, p=0.9)] * 9])
    assert [one.p for one in corrected[:2]] == [pytest.approx(0.3), None]


def test_intervals_hold_the_truth_where_those_that_ignore_papers_do_not():
    found = coverage(Design(papers=20, questions=300, truth=0.7, likeness=0.3), trials=150)
    assert min(found.rate, found.difference) >= 0.92
    assert found.independent < 0.8
