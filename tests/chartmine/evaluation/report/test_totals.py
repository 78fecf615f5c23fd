import pytest

from chartmine.evaluation.report import composite
from tests.chartmine.evaluation.report.sitting import (
    choice,
    lake_of,
    perfect,
    printed,
    report_on,
    result_of,
    right_on,
    sit,
)


@pytest.mark.parametrize(
    ("choices", "truths", "points", "published"),
    [
        # SCI-CQA's Table 2, and then its Table 3.
        (50.99, 77.80, 4.45, 72.60),
        (56.93, 74.78, 3.91, 69.97),
        (44.85, 70.34, 3.72, 63.20),
        (48.48, 70.50, 3.14, 60.59),
        (25.13, 68.31, 2.55, 48.15),
        (13.06, 17.29, 1.65, 21.12),
        (49.96, 70.74, 3.89, 66.17),
        (49.43, 66.10, 3.50, 61.84),
        (50.88, 54.42, 2.12, 49.23),
        (19.46, 49.51, 1.60, 33.66),
    ],
)
def test_the_composite_reproduces_the_papers_rows(choices, truths, points, published):
    assert round(composite(choices, truths, points), 2) == published


def test_missing_answers_are_not_wrong_and_earn_no_rank(lake):
    some = sit(lake, "m/some", lambda trial: perfect(trial) if trial.question.paper_id == "p1" else None)
    none = sit(lake, "m/none", lambda trial: None)
    whole = sit(lake, "m/whole", right_on(lambda row: row.format == "choice"))
    first, empty, partial = report_on(lake, some, none, whole).results
    assert (first.evaluation.name, first.rank, first.totals.total) == (whole, 1, None)
    assert (partial.score.value, partial.score.questions, partial.rank) == (1, 9, None)
    assert (partial.totals.composite, empty.score.value) == (None, None)
    assert "99 of 108 answers are missing" in printed(lake, "v1")


def test_a_version_with_one_format_has_no_composite(tmp_path):
    lake = lake_of(tmp_path, {"p0": {"c": choice()}})
    result = result_of(lake, sit(lake, "m/a", perfect))
    assert (result.score.value, result.totals.composite) == (1, None)
    assert result.totals.undefined == "there are no true/false or open questions"
