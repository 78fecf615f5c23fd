from datetime import date

import pytest

from storage.records.questions import UNDETERMINED
from tests.chartmine.evaluation.report.sitting import (
    as_json,
    choice,
    lake_of,
    number,
    perfect,
    printed,
    report_on,
    result_of,
    right_on,
    sit,
    wrong,
)


def counts(rate):
    return rate.value, rate.questions


def test_slices_have_their_own_scores_and_denominators(lake):
    name = sit(lake, "m/a", right_on(lambda row: row.kind == "data_chart"), cutoff=date(2024, 12, 31))
    found = {(one.by, one.name): counts(one.score) for one in result_of(lake, name).slices}
    expected = {
        ("date", "up to the cut-off"): (1, 81),
        ("date", "after the cut-off"): (0, 27),
        ("kind", "flowchart"): (0, 27),
        ("chart_type", "line"): (1, 81),
        ("chart_type", "bar"): (1, 36),
        ("category", "counting"): (0.75, 12),
        ("category", "data_flow"): (None, 0),
        ("skill", "perception"): (0.75, 96),
        ("answerability", "unanswerable"): (1, 1),
    }
    assert {key: found[key] for key in expected} == expected
    rows = [line.split() for line in printed(lake, name, "--cutoff", "2026-01-01").splitlines()]
    assert ["after", "the", "cut-off", "0", "0", "-", "undefined"] in rows


def rates_in(value):
    if isinstance(value, dict) and "low" in value:
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from rates_in(part)


def test_every_rate_has_a_denominator_and_an_interval_or_is_undefined(lake):
    sit(lake, "m/a", right_on(lambda row: row.question_id[-1] in "01o"), rotate=True)
    sit(lake, "m/a", lambda trial: "A", image=False)
    rates = list(rates_in(as_json(lake, "v1")))
    assert {one["basis"] for one in rates} == {None, "bootstrap", "few_papers", "no_spread"}
    for one in rates:
        if one["questions"]:
            assert -1 <= one["low"] <= one["value"] <= one["high"] <= 1
            assert one["low"] < one["high"] and 0 < one["papers"] <= one["questions"]
        else:
            assert (one["value"], one["low"], one["high"]) == (None, None, None)


def test_cut_off_unparsed_refused_and_abstained_answers_are_counted_apart(lake):
    said = {
        "p1-c0": ("Let me think about", {"finish": "truncated"}),
        "p1-c1": ("B", {"finish": "truncated"}),
        "p1-c2": "Hmm.",
        "p1-c3": "A",
        "p1-t0": UNDETERMINED,
        "p1-t1": ("", {"finish": "refused"}),
    }
    name = sit(lake, "m/a", lambda trial: said.get(trial.slot[0], perfect(trial)))
    result = result_of(lake, name)
    apart = dict.fromkeys(("wrong", "abstained", "unparsed", "cut_off", "refused"), 1)
    assert result.outcomes == {"right": 103, "unscored": 0} | apart
    shares = result.score.value, result.unparsed.value, result.cut_off.value
    assert shares == pytest.approx((103 / 108, 1 / 108, 2 / 108))
    assert {miss.question_id for miss in result.misses} == said.keys() - {"p1-c1"}
    assert "2 of 108 answers reached the token limit" in printed(lake, name)


def test_withheld_text_gives_right_abstentions_and_the_score_against_the_full_key(tmp_path):
    asked = {name: number(needs="image_and_text") for name in "abcd"} | {"e": number()}
    lake = lake_of(tmp_path, {"p0": asked})
    said = {"p0-a": UNDETERMINED, "p0-b": UNDETERMINED, "p0-c": "42", "p0-d": "7", "p0-e": UNDETERMINED}
    bare, captioned, whole = (
        sit(lake, "m/a", lambda trial: said[trial.slot[0]], text=text) for text in ("none", "caption", "both")
    )
    result = result_of(lake, bare)
    assert counts(result.withheld_text.abstained) == (0.5, 4)
    assert counts(result.withheld_text.full_key) == (0.25, 4)
    assert (result.score.value, result.withheld_text.all_full_key.value) == (0.4, 0.2)
    # The caption may have held the answer.
    assert result_of(lake, captioned).score.value == 0.6
    assert (result_of(lake, whole).score.value, result_of(lake, whole).withheld_text) == (0.2, None)
    # The same responses gain nothing from more text, although their scores differ.
    gains = [(one.on, *counts(one.difference)) for one in report_on(lake, bare, whole).comparisons]
    assert gains == [("all", 0, 5), ("needs_text", 0, 4)]
    ablation = printed(lake, bare, whole).partition("Open questions that need text")[2].partition("PARTS")[0]
    assert [row.split("  ")[0] for row in ablation.splitlines() if " 1.25 (" in row] == [
        "a (image, caption and context)",
        "a (image, no text)",
    ]


@pytest.mark.parametrize("rotate", [True, False])
def test_a_liking_for_one_position_is_found_and_a_reader_has_none(lake, rotate):
    habit = sit(lake, "m/habit", lambda trial: "B", rotate=rotate)
    positions = result_of(lake, habit).positions
    assert [(one.picked.value, one.picked.chance, one.score.value) for one in positions] == [
        (share, 0.25, share) for share in (0, 1, 0, 0)
    ]
    assert "favours position B: 100.0% of its picks" in printed(lake, habit)
    reader = result_of(lake, sit(lake, "m/reader", perfect, rotate=rotate))
    assert [(one.excess.value, one.excess.clear) for one in reader.positions] == [(0, False)] * 4


def test_consistency_tells_rotations_from_repeats(tmp_path):
    lake = lake_of(tmp_path, {"p0": {"c": choice()}})
    result = result_of(lake, sit(lake, "m/a", lambda trial: "A", rotate=True, repeats=2))
    assert [(one.over, one.same.value) for one in result.consistency] == [("rotations", 0), ("repeats", 1)]
    assert (counts(result.score), result.answers) == ((0.25, 1), 8)


def test_cost_stands_beside_the_score_and_an_unknown_one_is_not_zero(lake):
    measured = {"cost": 0.002, "seconds": 1.5, "input_tokens": 10, "output_tokens": 2}
    paid = sit(lake, "m/paid", lambda trial: (perfect(trial), measured))
    vague = sit(lake, "m/vague", lambda trial: (wrong(trial), measured if trial.options else {}))
    first, second = (one.usage for one in report_on(lake, paid, vague).results)
    assert (first.cost, first.cost_per_1000, first.input_tokens) == pytest.approx((0.216, 2, 1080))
    assert (second.cost, second.median_seconds, second.timed) == (None, 1.5, 48)
    (row,) = (line for line in printed(lake, paid).splitlines() if "$" in line)
    assert "100.0" in row and "$0.2160" in row
