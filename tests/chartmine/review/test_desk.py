import time
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby

import pytest

from chartmine.review.records import Decision, Draft, Gone, NotAllowed, Refused
from storage.records.figures import Classification, GraphicReading
from storage.records.questions import Check, Evidence, EvidencePoint
from storage.records.reading import Reading
from tests.chartmine.review.desks import ACCEPT, REJECT, desk_at, ids, states, work
from tests.made_up import attempt, made_up_lake, question, review, rows


@pytest.fixture
def lake(tmp_path):
    return made_up_lake(tmp_path / "lake")


@pytest.mark.slow
def test_reviewers_at_once_share_out_every_question_once_and_by_figure(tmp_path):
    lake = made_up_lake(tmp_path, papers=4, figures=4)
    with desk_at(lake, batch=4) as desk, ThreadPoolExecutor(4) as pool:
        seen = list(pool.map(lambda name: work(desk, name), "abcd"))
        assert desk.progress("a").left == 0 and desk.progress("a").mine == len(seen[0])
    assert rows(lake, "SELECT count(*), count(DISTINCT question_id) FROM reviews") == [(48, 48)]
    runs = [len(list(run)) for items in seen for _, run in groupby(item.figure.figure_id for item in items)]
    assert runs == [3] * 16


def test_the_questions_on_one_panel_come_together(tmp_path):
    lake = made_up_lake(tmp_path, figures=1, questions=0)
    points = [EvidencePoint("p0-f0-g", panel, None, 1, 1, (0, 0, 9, 9)) for panel in (1, 0, 1, 0)]
    asked = [question(f"q{n}", evidence=Evidence("value", (point,))) for n, point in enumerate(points)]
    lake.commit([attempt("p0", *asked, stage="questions", generation=2)])
    with desk_at(lake) as desk:
        assert ids(work(desk, "a")) == ["q1", "q3", "q0", "q2"]


def test_the_doubtful_come_first_and_an_unsure_figure_is_asked_for_its_kind(tmp_path):
    lake = made_up_lake(tmp_path, figures=7, questions=0)
    sure = [Classification(f"p0-f{n}-g", "data_chart", 0.9, unsure=n == 5) for n in range(7)]
    asked = [
        question("plain", "p0-f0"),
        question("partial", "p0-f1"),
        question("checked", "p0-f2", origin="m/x", checks=(Check("reading", True),)),
        question("weak", "p0-f3", origin="m/x", checks=(Check("reading", None),)),
        question("faulty", "p0-f4", template="bad"),
        *(question(f"bad{n}", "p0-f6", template="bad") for n in range(2)),
    ]
    lake.commit(
        [
            attempt("p0", *sure, stage="classify", generation=2),
            attempt("p0", GraphicReading("p0-f1-g", Reading("partial"), partial=True), stage="read"),
            attempt("p0", *asked, stage="questions", generation=2),
        ]
    )
    lake.append([review(f"bad{n}", "reject", "z", "p0-f6") for n in range(2)])
    with desk_at(lake) as desk:
        seen = work(desk, "a")
    assert ids(seen) == ["weak", "checked", "faulty", "partial", "p0-f5", "plain"]
    assert seen[0].doubts == ("written", "weak")
    assert rows(lake, "SELECT kind, unsure FROM figures WHERE figure_id = 'p0-f5'") == [("data_chart", False)]


def test_one_rejection_does_not_put_its_template_in_doubt(lake):
    lake.append([review("p0-f0-q0", "reject", "z")])
    with desk_at(lake) as desk:
        assert {item.doubts for item in work(desk, "a")} == {()}


def test_an_idle_batch_goes_to_someone_else_and_then_cannot_be_decided(lake):
    with desk_at(lake, batch=3, lease_minutes=0.001) as desk:
        first = desk.next("a", 3)
        time.sleep(0.1)
        assert ids(desk.next("b", 3)) == ids(first)
        desk.decide("b", desk.next("b")[0].item_id, ACCEPT)
        with pytest.raises(Gone):
            desk.decide("a", first[0].item_id, ACCEPT)
        desk.leave("b")
        desk.decide("a", first[1].item_id, ACCEPT)
        with pytest.raises(Gone):
            desk.decide("c", first[2].item_id, ACCEPT)


def test_skip_undo_and_going_back(lake):
    with desk_at(lake) as desk:
        one, two, three = desk.next("a", 3)
        desk.skip("a", one.item_id)
        assert desk.next("a") == [two]
        assert desk.undo("a") == one and desk.next("a") == [one]
        desk.skip("a", one.item_id)
        assert ids(desk.next("b", 5)) == ids([one])
        with pytest.raises(Gone):
            desk.undo("a")
        assert desk.undo("a") is None

        assert desk.decide("a", two.item_id, ACCEPT) == desk.decide("a", two.item_id, ACCEPT)
        desk.decide("a", three.item_id, ACCEPT)
        desk.refresh()
        desk.decide("a", two.item_id, REJECT)
        assert [(past.item, past.verdict) for past in desk.history("a")] == [
            (two, "reject"),
            (three, "accept"),
        ]
        assert desk.undo("a", desk.history("a")[1].review_id) == three
        desk.refresh()
        assert desk.next("a") == [three] and desk.progress("a").mine == 1
        assert [states(desk)[name] for name in ids([two, three])] == ["rejected", "unreviewed"]


def test_an_edit_makes_a_child_and_a_written_question_leaves_the_item_open(lake):
    with desk_at(lake) as desk:
        (item,) = desk.next("a")
        new = Decision(verdict="write", draft=Draft(question="Is it rising?", answer="true"))
        written = desk.decide("a", item.item_id, new).made
        assert desk.next("a") == [item]
        child = desk.decide("a", item.item_id, Decision(verdict="edit", draft=Draft(answer="3"))).made
        found = states(desk)
        assert len(work(desk, "a")) == 5
    assert (written.format, written.answer, child.answer) == ("true_false", "True", "3")
    assert [found[one.question_id] for one in (item.question, child, written)] == [
        "replaced",
        "reviewed",
        "reviewed",
    ]


@pytest.mark.parametrize(
    "decision",
    [
        Decision(verdict="reject_figure"),
        pytest.param(Decision(verdict="reject_reading"), marks=pytest.mark.slow),
        pytest.param(Decision(verdict="correct", kind="other"), marks=pytest.mark.slow),
    ],
)
def test_a_figure_falls_once_for_all_its_questions_and_rises_again(tmp_path, decision):
    with desk_at(made_up_lake(tmp_path, figures=1)) as desk:
        items = desk.next("a", 3)
        desk.skip("a", items[2].item_id)
        desk.decide("a", items[0].item_id, decision)
        assert desk.next("b") == desk.next("a") == []
        assert set(states(desk).values()) == {"rejected"}
        desk.undo("a")
        assert ids(desk.next("a", 3)) == ids(items[:2])
        assert ids(desk.next("b", 3)) == ids(items[2:])


def test_a_blind_answer_is_fixed_before_the_key_is_shown(lake):
    with desk_at(lake, blind=True) as desk:
        one, two, three = desk.next("a", 3)
        assert one.hidden and one.question.answer == desk.item("a", one.item_id).question.answer == ""
        with pytest.raises(Refused, match="own answer"):
            desk.decide("a", one.item_id, ACCEPT)
        revealed = desk.answer("a", one.item_id, "3")
        assert (revealed.question.answer, revealed.response_matches) == ("2", False)
        assert desk.answer("a", one.item_id, "2").response == "3"
        desk.decide("a", one.item_id, ACCEPT)
        desk.answer("a", two.item_id, "2")
        desk.skip("a", two.item_id)
        desk.answer("a", three.item_id, "1")
        desk.decide("a", three.item_id, REJECT)
        baseline = desk.statistics().baseline.right
    assert (baseline.count, baseline.of) == (1, 2)


def test_a_share_goes_to_two_reviewers_and_a_lead_settles_their_disputes(lake):
    with desk_at(lake, double_share=1, leads="x, lead") as desk:
        assert len(work(desk, "a")) == 6
        second = work(desk, "b", lambda item: REJECT if item.place == 1 else ACCEPT)
        assert len(second) == 6 and not any(item.votes for item in second) and desk.next("c") == []
        with pytest.raises(NotAllowed):
            desk.next("a", adjudicate=True)
        assert desk.progress("lead").disputed == 2
        disputes = work(desk, "lead", REJECT, adjudicate=True)
        assert [[vote.verdict for vote in item.votes] for item in disputes] == [["accept", "reject"]] * 2
        assert sorted(states(desk).values()) == ["rejected"] * 2 + ["reviewed"] * 4


def test_a_check_looks_like_its_question_and_never_decides_it(tmp_path):
    lake = made_up_lake(tmp_path, questions=20)
    with desk_at(lake, check_share=0.5) as desk:
        seen = work(desk, "a", lambda item: ACCEPT if item.question.answer == "2" else REJECT)
        checks = [item for item in seen if item.question.answer != "2"]
        assert len(seen) == 40 + len(checks) and set(states(desk).values()) == {"reviewed"}
        assert sorted(ids(seen[40:])) == sorted(ids(checks))
        caught = desk.statistics().reviewers[0].checks_caught
    assert caught.count == caught.of == len(checks) > 0
