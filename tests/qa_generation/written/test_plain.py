import pytest
from msgspec.structs import replace

from qa_generation.written.plain import as_plain, read_plain
from tests.made_up import question
from vision_models import Response

CHOICE = question("q", options=("B", "A", "C. elegans"), answer="A", question="Which is\nhighest?")
HEAD = "Type: counting, perception\nQuestion: How many bars are there?\n"


@pytest.mark.parametrize(
    "asked",
    [
        CHOICE,
        question("q", format="true_false", options=(), answer="False", question="Answer: is it so?"),
        question("q", format="open", options=(), answer="Question: 0.5", category="data_flow"),
    ],
)
def test_a_question_comes_back_as_it_was_written(asked):
    (draft,) = read_plain(Response(as_plain(asked), "done"), asked.format).drafts
    assert (draft.options, draft.answer, draft.category) == (asked.options, asked.answer, asked.category)
    assert draft.question == " ".join(asked.question.split())


def test_letter_case_blank_lines_and_an_answer_in_words_are_read():
    text = "TYPE : Counting,Perception\r\n\r\n question: How many?\nA) three\nB) four\nC) five\nanswer: four"
    assert read_plain(Response(text, "done"), "choice").drafts[0].answer == "four"


@pytest.mark.parametrize(
    ("text", "form", "why"),
    [
        ("", "open", "no type line"),
        (HEAD, "open", "no answer line"),
        (HEAD + "Answer: 3\nAnswer: 4", "open", "out of place"),
        (HEAD + "A. 1\nC. 2\nAnswer: A", "choice", "out of place"),
        (HEAD + "A. 1\nB. 2\nAnswer: D", "choice", "none of those"),
        (HEAD + "Answer: A", "choice", "none of those"),
        (HEAD + "Answer: maybe", "true_false", "none of those"),
        (as_plain(replace(CHOICE, category="cooking")), "choice", "cooking"),
    ],
)
def test_a_reply_out_of_form_gives_no_question_and_says_why(text, form, why):
    reply = read_plain(Response(text, "done"), form)
    assert not reply.drafts
    assert why in reply.problems[0].message


def test_a_reply_that_was_cut_off_is_not_used():
    assert not read_plain(Response(HEAD + "Answer: 1", "truncated"), "open").drafts
