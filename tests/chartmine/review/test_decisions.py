import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chartmine.review.checks import wrong_key
from chartmine.review.decisions import answered_right, review_of
from chartmine.review.records import Card, Decision, Draft, Refused, Task
from tests.made_up import question

CARD = Card(figure_id="f", paper_id="p", number="1", caption="", image_path="i", kind="data_chart")


def decided(asked=None, purpose="review", **decision):
    task = Task(figure=CARD, question=asked or question("q", "f"), purpose=purpose)
    return review_of(task, Decision(**decision), "a", review_id="r")


@pytest.mark.parametrize(
    ("decision", "why"),
    [
        ({"verdict": "reject"}, "one of these reasons"),
        ({"verdict": "maybe"}, "not a decision"),
        ({"verdict": "accept", "seconds": float("nan")}, "zero or more"),
        ({"verdict": "accept", "note": "x" * 3000}, "over 2000"),
        ({"verdict": "edit", "draft": Draft(answer=" 2 ")}, "changes nothing"),
        ({"verdict": "edit", "draft": Draft(answer="5")}, "one of the options"),
        ({"verdict": "edit", "draft": Draft(options=("2", "2 "))}, "the same"),
        ({"verdict": "edit", "draft": Draft(format="true_false")}, "True or False"),
        ({"verdict": "edit", "draft": Draft(question="a\x00b")}, "control character"),
        ({"verdict": "edit", "draft": Draft(format="open", tolerance=-1)}, "tolerance"),
        ({"verdict": "write", "draft": Draft(question="Why?")}, "answer is empty"),
        ({"verdict": "correct", "kind": "flowchart", "chart_types": ("pie",)}, "only a data chart"),
    ],
)
def test_a_bad_decision_is_refused_with_its_fault(decision, why):
    with pytest.raises(Refused, match=why):
        decided(**decision)


def test_a_child_differs_from_its_parent_even_when_only_the_tolerance_does():
    parent = decided(
        verdict="write", draft=Draft(question="How high?", answer="7", tolerance=1)
    ).edit.question
    children = [decided(parent, verdict="edit", draft=Draft(tolerance=n)).edit.question for n in (2, 3)]
    assert len({one.question_id for one in (parent, *children)}) == 3


def test_only_the_verdict_on_a_checks_question_is_a_check():
    assert decided(purpose="check", verdict="accept").purpose == "check"
    assert decided(purpose="check", verdict="reject_figure").purpose == "review"


def test_a_blind_answer_in_other_words_is_left_unjudged_and_an_option_is_no_letter():
    worded = question("q", format="open", options=(), answer="the blue line")
    assert [answered_right(text, worded) for text in ("Blue line", "navy")] == [True, None]
    assert answered_right("A", question("q", options=("B", "A"), answer="A"))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.integers(-(10**5), 10**5), st.integers(0, 3), st.none() | st.floats(0, 50), st.text(max_size=3))
def test_a_planted_number_has_the_form_of_the_key_and_lies_outside_its_tolerance(
    digits, places, tolerance, name
):
    key = f"{digits / 10**places:.{places}f}"
    asked = question(f"q{name}", format="open", options=(), answer=key, tolerance=tolerance)
    wrong = wrong_key(asked)
    assert len(wrong.partition(".")[2]) == places and answered_right(wrong, asked) is False


def test_no_check_is_made_of_a_key_that_may_itself_be_wrong():
    assert wrong_key(question("q", origin="some/model")) is None
