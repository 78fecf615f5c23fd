import pytest

from tests.chartmine.evaluation.report.sitting import perfect, printed, right_on, sit, wrong
from tests.chartmine.export.making import command
from tests.chartmine.selection.test_selections import ids
from tests.made_up import rows


def difficulty(lake):
    return dict(rows(lake, "SELECT question_id, difficulty FROM difficulty"))


def selected(lake, *flags, expect=0):
    output = command("select", "s", "--lake", lake.location.url, *flags, expect=expect)
    return output if expect else set(ids(lake))


def test_each_model_has_one_say_however_often_it_is_reported(lake):
    sit(lake, "m/a", right_on(lambda row: row.question_id != "p1-o"))
    sit(lake, "m/a", right_on(lambda row: row.question_id != "p1-o"), text="both")
    sit(lake, "m/b", right_on(lambda row: row.question_id not in ("p1-o", "p2-o")))
    printed(lake, "v1")
    printed(lake, "v1")
    assert {one: hard for one, hard in difficulty(lake).items() if hard} == {"p1-o": 1, "p2-o": 0.5}
    assert rows(lake, "SELECT count(*) FROM stored.credits") == [(3 * 108,)]


def test_blind_models_people_and_cut_off_answers_say_nothing_of_difficulty(lake):
    sit(lake, "m/a", wrong, image=False)
    sit(lake, "someone", wrong, source="person")
    sit(
        lake,
        "m/a",
        lambda trial: perfect(trial) if trial.slot[0] == "p1-o" else ("So", {"finish": "truncated"}),
    )
    printed(lake, "v1")
    assert difficulty(lake) == {"p1-o": 0}


@pytest.mark.parametrize(
    ("flags", "expected"), [(("--min-difficulty", 0.8), "p1-o"), (("--max-difficulty", 0), "p2-o")]
)
def test_select_asks_for_hard_or_easy_questions_and_takes_no_unmeasured_one(lake, flags, expected):
    printed(lake, sit(lake, "m/a", lambda trial: {"p1-o": "7", "p2-o": "42"}.get(trial.slot[0])))
    assert selected(lake, *flags) == {expected}


@pytest.mark.parametrize("value", ["80", "-1", "nan"])
def test_a_difficulty_off_the_scale_is_wrong_usage(lake, value):
    assert "from 0 to 1" in selected(lake, "--min-difficulty", value, expect=2)
