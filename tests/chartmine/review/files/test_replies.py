from datetime import UTC, date, datetime

import pytest

from chartmine.review.decisions import review_of
from chartmine.review.files.replies import decision_of, verdict_of
from chartmine.review.files.rows import Entry, rows_of
from chartmine.review.records import Batch, Card, Refused, Task
from tests.made_up import question

CARD = Card(figure_id="f", paper_id="p", number="1", caption="", image_path="", kind="other")


def decided(key, cells, options=(), untyped=True, legacy=False, **fields):
    asked = key and question(
        "q", answer=key, options=options, format="choice" if options else "open", **fields
    )
    (row,) = rows_of(Batch("b", "ann", datetime.now(UTC), (Task(figure=CARD, question=asked),)))
    entry = Entry("line 2", {"verdict": "edit"} | cells, untyped, legacy)
    return review_of(row.task, decision_of(entry, row, verdict_of(entry)), "ann", review_id="r")


@pytest.mark.parametrize(
    ("key", "cell"),
    [
        ("1-2", "02-Jan"),
        ("1-2", "01.02.2026"),
        ("1-2", date(2026, 1, 2)),
        ("1-2", 46024.0),
        ("1.5", "01. Mai"),
        ("007", 7.0),
        ("True", True),
        ("False", "FALSCH"),
        ("1e5", "1,00E+05"),
        ("123456789012345678", "1.23457E+17"),
        ("0.50", "0,5"),
        ("1,234", "1234"),
        ("50%", 0.5),
        ("(5)", "-5"),
        ("-x", "#NAME?"),
        ("α ≤ 2", "a = 2"),
        ("λ", "?"),
        ("α ≤ β", "Î± â‰¤ Î²"),
    ],
)
def test_a_mangled_answer_is_no_change(key, cell):
    review = decided(key, {"verdict": "accept", "answer": cell})
    assert (review.verdict, review.edit) == ("accept", None)


@pytest.mark.parametrize(
    ("key", "cell"),
    [
        ("2", "3"),
        ("1.5", "15"),
        ("-3", "3"),
        ("True", "FALSE"),
        ("α", "β"),
        ("1-2", "1-3"),
        ("20000", "30000"),
        ("Adam", "SGD"),
    ],
)
def test_a_key_that_was_mended_in_place_is_not_accepted_as_it_was(key, cell):
    with pytest.raises(Refused, match="new_answer"):
        decided(key, {"verdict": "accept", "answer": cell})


@pytest.mark.parametrize(
    ("key", "cell", "message"),
    [
        ("4", date(2026, 1, 2), "into a date"),
        ("4", "02-Jan", "rewrites"),
        ("4", "1/2/2026", "rewrites"),
        ("4", "1.00E+05", "rewrites"),
        ("4", "#NAME?", "formula"),
        ("4", "1,234", "either 1234 or 1.234"),
        ("40%", 0.45, "percentage"),
        ("007", "7", "changes nothing"),
        ("True", "WAHR", "changes nothing"),
        ("β = 2", "? = 3", "lost letters"),
    ],
)
def test_a_mangled_new_answer_is_never_an_edit(key, cell, message):
    with pytest.raises(Refused, match=message):
        decided(key, {"new_answer": cell})


@pytest.mark.parametrize(
    ("cell", "key"),
    [
        ("1-2", "1-2"),
        ("'02-Jan", "02-Jan"),
        ("0,35", "0.35"),
        (12.0, "12"),
        ("'007", "007"),
        ("Sant", "Sant"),
    ],
)
def test_a_new_answer_is_kept_as_meant(cell, key):
    assert decided("4", {"new_answer": cell}).edit.question.answer == key


@pytest.mark.parametrize(
    ("cell", "key"), [("c", "Adam"), ("adam", "Adam"), ("7", "007"), ("(B)", "007"), ("C. Adam", "Adam")]
)
def test_an_option_is_named_by_its_letter_or_its_text(cell, key):
    assert decided("x", {"new_answer": cell}, ("B", "007", "Adam", "x")).edit.question.answer == key


def test_a_letter_that_is_also_another_options_text_is_not_guessed():
    with pytest.raises(Refused, match=r"write \(A\) or \(B\)"):
        decided("x", {"new_answer": "B"}, ("B", "007", "x"))


@pytest.mark.parametrize("cell", ["x|y\nz", "A. x|y | B. z", "A. x|y\nB. z"])
def test_options_are_split_at_lines_or_letters_before_bars(cell):
    assert decided("z", {"new_options": cell}, ("w", "z")).edit.question.options == ("x|y", "z")


def test_a_guarded_new_answer_counts_although_it_has_the_old_value():
    assert decided("7", {"new_answer": "'007"}).edit.question.answer == "007"


def test_options_that_a_data_frame_wrote_are_compared_too():
    assert decided("a", {"verdict": "accept", "options": "['a' 'b c']"}, ("a", "b c")).verdict == "accept"
    with pytest.raises(Refused, match="new_options"):
        decided("a", {"verdict": "accept", "options": "['a' 'd']"}, ("a", "b c"))


def test_typing_habits_do_not_change_a_decision():
    review = decided("4", {"verdict": "Ｅｄｉｔ.", "new_question": "Ou\u0300\xa0donc?"})
    assert review.edit.question.question == "Où donc?"


def test_a_reason_is_its_word_or_its_meaning():
    for said in ("Wrong key", "the key is wrong"):
        assert decided("4", {"verdict": "R", "reason": said}).reason == "wrong_key"


def test_a_row_without_a_question_confirms_or_corrects_the_figures_kind():
    assert decided(None, {"verdict": "accept"}).edit.kind == "other"
    assert decided(None, {"new_answer": "Data chart"}).edit.kind == "data_chart"
