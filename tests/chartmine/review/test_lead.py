import json

import pytest

from chartmine.review.rates import rate
from chartmine.review.records import NotAllowed
from chartmine.review.spot_checks import Sample, draw, objection
from chartmine.review.statistics import statistics
from classifiers.corrections import Correction, reviewers_corrections
from storage.records.reviews import Edit
from tests.chartmine.review.desks import ACCEPT, REJECT, desk_at, ids, states, work
from tests.command import invoke
from tests.made_up import made_up_lake, review, ruling


def command(lake, *arguments, expect=0):
    return invoke(*arguments, "--lake", lake.url, expect=expect).output


def test_a_voided_reviewers_questions_return_until_that_is_taken_back(tmp_path):
    lake = made_up_lake(tmp_path)
    with desk_at(lake) as desk:
        done = work(desk, "a", most=2)
        assert "It has: a" in command(lake, "review", "void", "nobody", expect=1)
        assert "count: 2." in command(lake, "review", "void", "a")
        desk.refresh()
        with pytest.raises(NotAllowed, match="voided"):
            desk.next("a")
        assert set(ids(done)) < set(ids(held := desk.next("b", 9))) and len(held) == 6
        command(lake, "review", "void", "a", "--undo")
        desk.refresh()
        assert len(desk.next("b", 9)) == 4
    status = json.loads(command(lake, "status", "--json"))
    assert (status["decisions"], status["questions_by_state"]) == (2, {"unreviewed": 4, "reviewed": 2})


@pytest.mark.slow
def test_a_template_is_accepted_only_on_a_whole_sample_that_supports_it(tmp_path):
    lake = made_up_lake(tmp_path, figures=10, questions=4)
    accept = ("review", "accept-template", "value")
    assert "Waiting for a reviewer: 20" in command(lake, "review", "spot-check", "--size", "20")
    with desk_at(lake) as desk:
        work(desk, "a", REJECT, most=1)
        assert "only 1 of the 20" in command(lake, *accept, "--max-error", "0.9", expect=1)
        work(desk, "a", ACCEPT, most=19)
        assert "as high as 24.9%" in command(lake, *accept, expect=1)
        command(lake, *accept, "--max-error", "0.25")
        desk.refresh()
        assert desk.next("a") == []
        assert sorted(states(desk).values()) == ["rejected"] + ["reviewed"] * 19 + ["spot_checked"] * 20
    assert "1 of 20 = 5.0% (0.1% to 24.9%)  yes" in command(lake, "review", "stats")
    assert "wait for review again: value" in command(lake, "review", "void", "a")


def test_a_sample_ignores_earlier_decisions_and_a_larger_one_holds_the_smaller(tmp_path):
    lake = made_up_lake(tmp_path, figures=1, questions=60)
    (small,) = draw(lake, [], 10)
    lake.append([review(question_id, "reject") for question_id in small.question_ids])
    (large,) = draw(lake, ["value"], 20)
    assert set(small.question_ids) < set(large.question_ids) and large.population == 60


@pytest.mark.parametrize(
    ("questions", "drawn_from", "size", "errors", "why"),
    [
        (1000, 1000, 110, 1, None),
        (1000, 1000, 109, 1, "larger sample"),
        (1000, 400, 110, 0, "draw again"),
        (10, 10, 10, 0, None),
        (10, 10, 10, 1, "1 of its 10"),
        (0, 10, 0, 0, "only 0"),
    ],
)
def test_what_a_sample_supports(questions, drawn_from, size, errors, why):
    found = objection(Sample("t", questions, drawn_from, size, rate(errors, size), False), 0.05)
    assert why in found if why else found is None


def test_statistics_leave_out_checks_adjudications_and_voided_reviewers(tmp_path):
    lake = made_up_lake(tmp_path, figures=1, questions=10)
    # Four disagreements, and 14 and 6 of each verdict: alpha = 1 - 19 * 4 / (14 * 6).
    given = {"a": "0100000010", "b": "1110010000", "careless": "1111111111"}
    lake.append(
        [
            *(
                review(f"p0-f0-q{n}", ("accept", "reject")[int(mark)], name, seconds=4)
                for name, marks in given.items()
                for n, mark in enumerate(marks)
            ),
            review("p0-f0-q0", "accept", "lead", purpose="adjudication"),
            review("p0-f0-q3", "reject", "a", purpose="check"),
            review("p0-f0-q4", "accept", "a", purpose="check"),
        ]
    )
    lake.append([ruling("void_reviewer", "careless")])
    found = statistics(lake)
    a, accepted = found.reviewers[0], found.by_template[0].accepted
    assert found.agreement.alpha == pytest.approx(0.095, abs=0.001)
    assert (found.agreement.agreed.count, found.agreement.agreed.of) == (6, 10)
    assert (a.per_hour, a.accepted.of, a.checks_caught.count, a.checks_caught.of) == (900, 10, 1, 2)
    assert (accepted.count, accepted.of, found.states["disputed"], found.decisions) == (6, 7, 3, 23)


def test_retraining_takes_the_corrections_that_stand(tmp_path):
    lake = made_up_lake(tmp_path)
    lake.append(
        [
            review(
                None,
                "correct",
                figure_id=figure_id,
                reviewer=name,
                edit=Edit(kind="data_chart", chart_types=("pie",)),
            )
            for figure_id, name in (("p0-f0", "a"), ("p0-f1", "careless"), ("gone", "a"))
        ]
    )
    lake.append([ruling("void_reviewer", "careless")])
    assert reviewers_corrections(lake) == [Correction("p0-f0", "data_chart", ("pie",))]
