import pytest

from storage.records.questions import Evidence, Question
from storage.records.reviews import REVIEWER, Edit
from tests.made_up import attempt, made_up_lake, question, review, rows, ruling

Q0, Q1, Q2 = (f"p0-f0-q{n}" for n in range(3))


@pytest.fixture
def lake(tmp_path):
    return made_up_lake(tmp_path / "lake", figures=1)


def states(lake):
    found = rows(lake, "SELECT question_id, review_state FROM review_states")
    assert len(dict(found)) == len(found)
    return dict(found)


def edit(parent, child, reviewer="a", **fields):
    return review(parent, "edit", reviewer, edit=Edit(question(child, origin=REVIEWER)), **fields)


def test_reviewers_must_agree_until_someone_adjudicates(lake):
    lake.append([review(Q0), review(Q0, reviewer="b"), review(Q1), review(Q1, "reject", "b")])
    assert states(lake) == {Q0: "reviewed", Q1: "disputed", Q2: "unreviewed"}
    lake.append([review(Q1, "reject", "c", purpose="adjudication"), review(Q1, reviewer="d")])
    assert states(lake)[Q1] == "rejected"


def test_undone_outdated_and_check_decisions_do_not_count(lake):
    first = review(Q0, "reject")
    undo = review(Q0, "undo", supersedes=first.review_id)
    lake.append([first, first, undo, review(Q1, "reject"), review(Q1), review(Q2, "reject", purpose="check")])
    assert states(lake) == {Q0: "unreviewed", Q1: "reviewed", Q2: "unreviewed"}
    assert rows(lake, "SELECT count(*) FROM reviews") == [(5,)]


def test_an_edit_makes_a_child_that_reads_back_whole(lake):
    child = question("child", origin=REVIEWER, answer="007", tolerance=0.5, evidence=Evidence("max"))
    lake.append([review(Q0, "edit", edit=Edit(child)), review("new", "write", edit=Edit(question("new")))])
    assert states(lake).items() >= {Q0: "replaced", "child": "reviewed", "new": "reviewed"}.items()
    with lake.snapshot() as snapshot:
        assert snapshot.rows(
            Question, "questions JOIN review_states USING (question_id) WHERE parent_id > ''"
        ) == [child]


def test_rival_edits_are_disputed_and_only_the_chosen_one_ships(lake):
    lake.append([edit(Q0, "x"), edit(Q0, "y", "b")])
    assert {states(lake)[name] for name in (Q0, "x", "y")} == {"disputed"}
    lake.append([edit(Q0, "y", "c", purpose="adjudication")])
    assert states(lake).items() >= {Q0: "replaced", "x": "rejected", "y": "reviewed"}.items()


def test_voiding_a_reviewer_can_be_taken_back(lake):
    lake.append([review(Q0), edit(Q1, "child")])
    lake.append([ruling("void_reviewer", "a")])
    assert states(lake) == dict.fromkeys((Q0, Q1, Q2), "unreviewed")
    lake.append([ruling("void_reviewer", "a", in_force=False)])
    assert states(lake)["child"] == "reviewed"


@pytest.mark.parametrize(
    ("decision", "written"),
    [
        (review(None, "reject_reading", "b"), "unreviewed"),
        (review(None, "reject_figure", "b"), "rejected"),
        (review(None, "correct", "b", edit=Edit(kind="other")), "rejected"),
    ],
)
def test_a_decision_on_a_figure_reaches_its_questions(lake, decision, written):
    twin, by_model = question("twin", variant_id="v", origin="m"), question("written", origin="m")
    lake.commit([attempt("p0", twin, by_model, stage="write m")])
    lake.append([review(Q0), decision])
    assert states(lake) == {**dict.fromkeys((Q0, Q1, Q2, "twin"), "rejected"), "written": written}


def test_a_correction_outranks_the_classifier(lake):
    lake.append([review(None, "correct", edit=Edit(kind="flowchart", chart_types=()))])
    lake.append([review(None, "correct", "b", edit=Edit(kind="data_chart", chart_types=("violin",)))])
    assert rows(lake, "SELECT kind, chart_types FROM figures") == [("data_chart", ["violin"])]


def test_an_accepted_template_covers_only_what_nobody_read(lake):
    lake.append([review(Q0, "reject", purpose="spot_check"), review(Q1)])
    lake.append([ruling("accept_template", "value")])
    assert states(lake) == {Q0: "rejected", Q1: "reviewed", Q2: "spot_checked"}


def test_a_reviewed_question_outlives_the_run_that_asked_it(lake):
    lake.append([review(Q0), review(Q1)])
    lake.commit([attempt("p0", question(Q1), question("other"), stage="questions", generation=2)])
    assert states(lake) == {Q0: "reviewed", Q1: "reviewed", "other": "unreviewed"}


def test_a_lead_can_withdraw_a_paper(lake):
    assert rows(lake, "SELECT withdrawn FROM papers") == [(False,)]
    lake.append([ruling("withdraw_paper", "p0")])
    assert rows(lake, "SELECT withdrawn FROM papers") == [(True,)]
