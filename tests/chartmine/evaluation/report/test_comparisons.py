import pytest

from tests.chartmine.evaluation.report.sitting import perfect, printed, report_on, right_on, sit, wrong


def compared(report):
    names = {one.evaluation.evaluation_id: one.evaluation.name for one in report.results}
    return {
        (one.factor, names[one.first], names[one.second]): one
        for one in report.comparisons
        if one.on == "all"
    }


def test_two_models_are_paired_by_question(lake):
    weak = sit(lake, "m/weak", right_on(lambda row: row.format == "open"))
    strong = sit(lake, "m/strong", right_on(lambda row: row.format == "choice"))
    one = compared(report_on(lake, weak, strong))["examinee", strong, weak]
    assert (one.better, one.worse, one.difference.questions) == (48, 12, 108)
    assert one.difference.value == pytest.approx(1 / 3)
    # Each has one format right, so the composite, which ranks them, has them level.
    assert "cannot be told from weak: 0.0" in printed(lake, "v1")
    sit(lake, "m/best", perfect)
    assert "is ahead of strong: +66.7" in printed(lake, "v1")


def test_one_more_right_answer_is_no_clear_lead(lake):
    sit(lake, "m/a", perfect)
    sit(lake, "m/b", right_on(lambda row: row.question_id != "p1-c0"))
    assert "cannot be told from b" in printed(lake, "v1")


def test_only_questions_that_both_answered_are_compared(lake):
    whole = sit(lake, "m/whole", right_on(lambda row: row.format == "open"))
    part = sit(lake, "m/part", lambda trial: perfect(trial) if trial.question.format == "open" else None)
    (one,) = report_on(lake, whole, part).comparisons
    assert (one.first_score.value, one.difference.value, one.difference.questions) == (1, 0, 12)


def test_the_gain_over_no_image_is_each_models_own(lake):
    blind, seeing = sit(lake, "m/a", wrong, image=False), sit(lake, "m/a", perfect)
    rotated, other = sit(lake, "m/a", perfect, rotate=True), sit(lake, "m/b", perfect, rotate=True)
    found = compared(report_on(lake, "v1"))
    assert found.keys() == {("image", seeing, blind), ("examinee", rotated, other)}
    assert found["image", seeing, blind].difference.value == 1
    assert "The image raises the score of a: +100.0 percentage points" in printed(lake, blind, rotated)
