from collections import Counter

import pytest

import chartmine
from tests.command import run_command


def rerun(lake, *flags):
    run_command("run", "--lake", lake, *flags)
    return chartmine.query("FROM questions ORDER BY question_id", lake=lake)


def test_the_mix_and_the_cap_for_a_paper_are_kept(own_sample_lake):
    asked = rerun(own_sample_lake, "--formats", "0 : 1 : 0", "--questions-per-paper", 4)
    assert {question["format"] for question in asked} == {"true_false"}
    assert set(Counter(question["paper_id"] for question in asked).values()) == {4}
    assert len({question["figure_id"] for question in asked if question["paper_id"] == "optimisers"}) == 2


def test_where_chooses_figures_and_leaves_other_papers_as_they_were(own_sample_lake):
    before = chartmine.query("FROM questions ORDER BY question_id", lake=own_sample_lake)
    asked = rerun(
        own_sample_lake, "--where", "paper_id = 'optimisers' AND number = '2' AND title IS NOT NULL"
    )
    (figure,) = chartmine.query(
        "FROM figures WHERE paper_id = 'optimisers' AND number = '2'", lake=own_sample_lake
    )
    assert asked == [
        q for q in before if q["paper_id"] != "optimisers" or q["figure_id"] == figure["figure_id"]
    ]
    assert len(asked) < len(before)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--formats", "5,4,1"), "such as 5:4:1"),
        (("--formats", "0:0:0"), "such as 5:4:1"),
        (("--where", "colour = 'red'"), "colour"),
        (("--where", "true; DROP VIEW figures"), "bad `where`"),
    ],
)
def test_a_bad_setting_is_refused_before_any_work(tmp_path, flags, message):
    assert message in run_command("run", *flags, cwd=tmp_path, expect=2).stderr
    assert not (tmp_path / "lake" / "images").exists()
