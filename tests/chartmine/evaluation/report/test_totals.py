import random

import pytest

from chartmine.evaluation.report import composite
from storage.records.judgements import Judgement, case_id_of
from tests.chartmine.evaluation.report.sitting import (
    as_json,
    choice,
    essay,
    lake_of,
    number,
    perfect,
    printed,
    report_on,
    result_of,
    right_on,
    sit,
    true_false,
)
from tests.chartmine.export.making import command
from tests.made_up import later


def exam(lake, *flags):
    command("exam", "v1", "--name", "e", "--lake", lake.location.url, *flags)
    return "e"


@pytest.mark.parametrize(
    ("choices", "truths", "points", "published"),
    [
        # SCI-CQA's Table 2.
        (50.99, 77.80, 4.45, 72.60),
        (56.93, 74.78, 3.91, 69.97),
        (44.85, 70.34, 3.72, 63.20),
        (48.48, 70.50, 3.14, 60.59),
        (43.47, 35.13, 2.76, 44.60),
        (42.22, 29.42, 2.71, 41.95),
        (40.96, 14.59, 2.64, 36.12),
        (35.62, 12.29, 2.60, 33.30),
        (29.82, 27.36, 2.01, 32.46),
        (27.51, 52.97, 2.51, 43.56),
        (25.13, 68.31, 2.55, 48.15),
        (17.08, 13.16, 1.94, 23.01),
        (13.06, 17.29, 1.65, 21.12),
        # Its Table 3.
        (49.96, 70.74, 3.89, 66.17),
        (49.43, 66.10, 3.50, 61.84),
        (47.05, 56.29, 3.03, 54.65),
        (50.88, 54.42, 2.12, 49.23),
        (38.70, 51.92, 2.32, 45.67),
        (36.17, 55.04, 2.07, 44.20),
        (29.20, 53.08, 1.25, 35.76),
        (33.18, 49.24, 2.19, 42.07),
        (25.44, 53.08, 1.55, 36.51),
        (28.97, 48.35, 2.00, 39.11),
        (25.98, 41.75, 2.33, 38.11),
        (19.46, 49.51, 1.60, 33.66),
    ],
)
def test_the_composite_reproduces_the_papers_rows(choices, truths, points, published):
    assert round(composite(choices, truths, points), 2) == published


def test_the_papers_one_other_row_is_within_the_rounding_of_its_open_score():
    assert composite(37.99, 23.47, 1.225) < 28.67 < composite(37.99, 23.47, 1.235)


def test_each_kind_of_figure_has_its_own_composite(lake):
    def knows(row):
        return row.kind == "data_chart" or row.format == "choice"

    name = sit(lake, "m/a", right_on(knows))
    charts, flows = result_of(lake, name).kinds
    assert (charts.composite, flows.composite) == pytest.approx((100, 100 / 3))
    assert (flows.composite_rate.value, flows.composite_rate.questions) == (pytest.approx(1 / 3), 27)
    assert [rate.value for rate in flows.skills["perception"].values()] == [1, 0, None]
    assert [rate.value for rate in flows.skills["reasoning"].values()] == [None, None, 0]
    assert "5.00 (" in printed(lake, name)
    part = sit(lake, "m/b", lambda trial: None if trial.slot[0] == "p11-o" else perfect(trial))
    assert [one.composite for one in result_of(lake, part).kinds] == [100, None]


def test_on_an_exam_the_perfect_get_100_the_random_chance_and_the_silent_0(lake):
    lot, name = random.Random(0), exam(lake)
    guesses = {"choice": "ABCD", "true_false": ("True", "False"), "open": "123456789"}
    sit(lake, "m/silent", lambda trial: "", name)
    sit(lake, "m/random", lambda trial: lot.choice(guesses[trial.question.format]), name, repeats=20)
    sit(lake, "m/perfect", perfect, name)
    best, guesser, silent = found = as_json(lake, name)["results"]
    assert [(one["evaluation"]["examinee"], one["rank"]) for one in found] == [
        ("m/perfect", 1),
        ("m/random", 2),
        ("m/silent", 3),
    ]
    assert [best["totals"][field] for field in ("total", "out_of", "composite")] == [100, 100, 100]
    assert [silent["totals"][field] for field in ("total", "composite")] == [0, 0]
    assert silent["outcomes"]["unparsed"] == 84
    chance = 100 * guesser["totals"]["total_rate"]["chance"]
    assert 29.5 <= chance <= 30
    assert guesser["totals"]["total"] == pytest.approx(chance, abs=2)
    assert guesser["totals"]["composite"] == pytest.approx(25, abs=2)
    assert guesser["score"]["low"] < guesser["score"]["chance"] < guesser["score"]["high"]
    assert guesser["score"]["questions"] == 84


def test_the_total_weighs_points_and_the_composite_weighs_formats(lake):
    name = exam(lake)
    sit(lake, "m/open", right_on(lambda row: row.format == "open"), name)
    sit(lake, "m/choice", right_on(lambda row: row.format == "choice"), name)
    report = report_on(lake, name)
    assert [(one.rank, one.ranked_by, one.totals.total) for one in report.results] == [
        (1, "total", 40),
        (2, "total", 20),
    ]
    gaps = {one.on: one.difference.value for one in report.comparisons}
    assert gaps == pytest.approx({"total": 0.2, "all": 36 / 84})
    totals = report.results[1].totals
    assert (totals.total, totals.composite) == (20, pytest.approx(100 / 3))
    assert [(one.points, one.out_of) for one in totals.parts.values()] == [(0, 40), (0, 40), (20, 20)]
    assert (totals.total_rate.value, totals.composite_rate.value) == pytest.approx((0.2, 1 / 3))


def test_both_are_undefined_until_open_answers_are_judged(tmp_path):
    asked = {"c": choice(), "t": true_false(), "n": number(), "e": essay(), "f": essay()}
    lake = lake_of(tmp_path, {"p0": asked})
    said = "It goes down as the steps get smaller."
    on = exam(lake, "--choice", 1, "--true-false", 1, "--open", 3)
    name = sit(lake, "m/a", lambda trial: {"p0-e": said, "p0-f": ""}.get(trial.slot[0], perfect(trial)), on)
    waiting = result_of(lake, name)
    assert (waiting.totals.total, waiting.totals.composite) == (None, None)
    assert [(one.points, one.out_of) for one in waiting.totals.parts.values()] == [(1, 1), (1, 1), (None, 15)]
    assert waiting.kinds[0].composite is None
    # The essay left blank is known to be wrong, but to count it alone would bias the rate.
    assert (waiting.formats["open"].value, waiting.formats["open"].questions) == (1, 1)
    assert "1 open answer is unscored" in printed(lake, name)

    key = essay()["answer"]
    case_id = case_id_of("p0-e", "What is p0-e?", key, said)
    fields = {"question_id": "p0-e", "answer": key, "response": said, "rubric": "r", "judged_at": later()}
    lake.append([Judgement(case_id=case_id, judge="m/judge", points=3, **fields)])
    judged = result_of(lake, name)
    assert (judged.totals.total, judged.totals.out_of, judged.judges) == (10, 17, ("m/judge",))
    assert judged.totals.composite == pytest.approx(composite(100, 100, 8 / 3))
    assert as_json(lake, name, "--judged-by", "m/judge")["results"][0]["totals"]["total"] == 10
    assert "m/judge" in printed(lake, name, "--judged-by", "m/jugde", expect=2)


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
