import pytest
from msgspec.structs import astuple

from chartmine.evaluation.scoring import score
from chartmine.evaluation.scoring.keys import key_of
from chartmine.evaluation.scoring.metrics import overlaps
from qa_generation.answers import Key, Range

LETTERS = {"format": "choice", "options": ["SGD", "Adam", "Lion"]}


def opened(answer, **cells):
    return {"format": "open", "answer": answer} | cells


@pytest.mark.parametrize(
    ("cells", "right", "wrong"),
    [
        (LETTERS | {"answer": "Adam"}, "(b)", "(a)"),
        (LETTERS | {"answer": "Adam"}, "\x1b[32mB\x1b[0m", "\x1b[32mA or B\x1b[0m"),
        ({"format": "choice", "options": ["ResNet", "ViT"], "answer": "A"}, "It is ResNet.", "ResNet-152"),
        (LETTERS | {"answer": "b"}, "Adam", "Adam or Lion"),
        (LETTERS | {"answer": "Cannot be determined"}, "It cannot be determined.", "B"),
        ({"format": "choice", "options": ["B", "A"], "answer": "A"}, "(b)", "(a)"),
        ({"format": "choice", "options": ["A. 1", "B. 2"], "answer": "B"}, "2", "1"),
        ({"format": "choice", "options": {"B": "y", "A": "x"}, "answer": "y"}, "B", "A"),
        ({"format": "choice", "options": "['x', 'y']", "answer": "y"}, "B", "A"),
        ({"format": "True/False", "answer": False}, "No.", "Yes."),
        ({"format": "true_false", "options": ["True", "False"], "answer": "B"}, "(b)", "(a)"),
        (opened("100"), "105", "105.1"),
        (opened("100", tolerance="0.5"), "99.5", "99.4"),
        (opened("100", tolerance=0), "1e2", "100.01"),
        (opened("0"), "zero", "0.001"),
        (opened(2015.0), "In 2015.", "2016"),
        (opened("2000", tolerance=50), "2,030", "2,060"),
        (opened("2015", tolerance=5, question="In which year is it highest?"), "2015", "2016"),
        (opened("60-140"), "60 kg to 140 kg", "60-180kg"),
        (opened("-5 to 3"), "between -5 and 3", "between 5 and 3"),
        (opened("Adam"), "The Adam optimizer", "AdamW"),
        (opened("Increasing"), "It rises.", "decreasing"),
        (opened("500 ms"), "0.5 s", "500 s"),
        (opened("the second of the encoders", origin="computed"), "The second of the encoders.", "The first"),
        (opened("Cannot be determined"), "The figure does not show this.", "42"),
    ],
)
def test_each_rule_passes_one_record_and_fails_another(cells, right, wrong):
    key = key_of(cells)
    assert (score(right, key).correct, score(wrong, key).correct) == (True, False)


@pytest.mark.parametrize(
    ("first", "second", "wanted"),
    [
        ((0, 4), (2, 6), (1 / 3, 1 / 3, 0.5, 0.5)),
        ((1, 4), (3, 6), (0.2, 0.2, 1 / 3, 1 / 3)),
        ((1, 3), (2, 8), (1 / 7, 1 / 7, 0.25, 0.5)),
        ((0, 10), (0, 1000), (1, 0.01, 20 / 1010, 1)),
        ((0, 1), (2, 3), (0, 0, 0, 0)),
        ((0, 1), (1, 2), (0, 0, 0, 0)),
        ((2, 2), (2, 2), (1, 1, 1, 1)),
        ((-1e308, 1e308), (0, 1e308), (1, 0.5, 2 / 3, 1)),
    ],
)
def test_overlaps_are_those_of_the_literacy_paper_with_dice_mended(first, second, wanted):
    assert astuple(overlaps(Range(*first), Range(*second))) == pytest.approx(wanted)
    assert astuple(overlaps(Range(*second), Range(*first))) == pytest.approx(wanted)


@pytest.mark.parametrize(
    ("answer", "response", "error"), [("-40", "-50", 0.25), ("0", "1", None), ("4", "1-2", None)]
)
def test_relative_error_needs_a_number_and_a_key_other_than_zero(answer, response, error):
    assert score(response, Key("open", answer)).relative_error == error


@pytest.mark.parametrize(
    ("response", "error"),
    [
        ("#@!?", "random"),
        ("the the " * 40, "random"),
        ("fast", "vague"),
        ("170 or 180", "vague"),
        ("", "unknown"),
        ("unsure", "unknown"),
        ("indeterminate", "unknown"),
        ("Height", "unknown"),
        ("Please provide the image.", "prompt"),
        ("A number, a name, or a few sentences.", "prompt"),
        ("150", None),
    ],
)
def test_a_wrong_answer_is_classed(response, error):
    found = score(response, Key("open", "180", question="What is the height of the tallest person?"))
    assert (found.correct, found.error) == (False, error)


def test_other_words_than_a_written_key_are_unscored_and_silence_is_zero():
    key = key_of(opened("The loss falls and then levels off"))
    responses = ("It goes down, then is flat.", key.answer, "")
    assert [score(response, key).points for response in responses] == [None, 5, 0]
