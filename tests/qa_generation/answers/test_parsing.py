import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qa_generation.answers import (
    Choice,
    Key,
    Number,
    Parsed,
    Range,
    Text,
    Truth,
    Undetermined,
    matches,
    parse,
)
from storage.records.questions import UNDETERMINED

CHOICE = Key("choice", "Adam", ("SGD", "Adam", "Adam W", "Lion"))
TRUTH = Key("true_false", "True")
NUMBER = Key("open", "44", tolerance=2, question="What is the accuracy at epoch 10?")
NAME = Key("open", "Adam")
KEYS = (CHOICE, TRUTH, NUMBER, NAME)


@pytest.mark.parametrize(
    "response",
    [
        *(
            "B",
            "b",
            "(b)",
            "**B.**",
            "B)",
            "[B]",
            "Option B",
            "B. Adam",
            "(B) Adam",
            "adam.",
            '"Adam"',
            "B: Adam",
        ),
        "Answer: B",
        "**Answer:** B. Adam",
        '{"answer": "B"}',
        "The answer is (b).",
        "The correct option is B, because SGD is lower.",
        "SGD starts higher, and Lion ends lower.\n\nFinal answer: B",
        "At first the answer is A. Looking again, the answer is B.",
        "Final answer: B\nThe answer is not A.",
        "A. SGD is at 3\nB. Adam is at 9\nC. Adam W is at 4\n\n### Answer\nB",
        "SGD is at 3 and Adam at 9.\nB",
        "B. Adam, which is above SGD everywhere.",
        "B\n\nSGD and Lion are lower.",
        "SGD is at 3 and Lion at 4. Therefore Adam is highest.",
        "A close look shows that Adam is highest.",
        "In panel A the highest is Adam.",
        "<think>The answer is A</think>B",
        r"SGD is low, so $\boxed{\text{B}}$",
        "I think it is B.",
    ],
)
def test_a_choice_is_read_as_models_write_it(response):
    assert parse(response, CHOICE) == Choice(1)


@pytest.mark.parametrize(
    "response",
    [
        *("", " ", "E", "A or B", "A, B", "Answer: A or B", "(a) or (b)", "SGD and Adam", "B. SGD", "Not B"),
        "It is not Adam.",
        "The answer is not B",
        "A line goes up.",
        "A. SGD\nB. Adam\nC. Adam W\nD. Lion",
        "The options are:\nA. SGD\nB. Adam",
        "<think>The answer is B",
    ],
)
def test_a_choice_is_never_guessed(response):
    assert parse(response, CHOICE) is None


@pytest.mark.parametrize(
    ("options", "response", "index"),
    [
        (CHOICE.options, "It is Adam W.", 2),
        (("5", "-5", "0.5"), "-5", 1),
        (("5", "-5", "0.5"), "It is about 0.50 there.", 2),
        (("900", "1200"), "1.2k", 1),
        (("BERT", "BERT+"), "BERT+", 1),
        (("Model B", "Model A"), "It is Model A.", 1),
        (("B", "A"), "A. B", 0),
        (("B", "A"), "A", None),
        (("x", "y", UNDETERMINED), "I can't tell.", 2),
    ],
)
def test_options_that_look_alike_are_told_apart(options, response, index):
    assert parse(response, Key("choice", options[0], options)) == (None if index is None else Choice(index))


@pytest.mark.parametrize(
    ("response", "value"),
    [
        ("True", True),
        ("**false.**", False),
        ("Yes, it is higher.", True),
        ("No. It is true that it rises, but later.", False),
        ("The statement is not true.", False),
        ("The claim is incorrect.", False),
        ("True or false: it rises.\nAnswer: False", False),
        ("The false positive rate rises, so this is true.", True),
        ("True or false", None),
        ("It may be true, and it may be false.", None),
        ("There is no legend.", None),
        ("True\nFalse", None),
    ],
)
def test_truth_values(response, value):
    assert parse(response, TRUTH) == (None if value is None else Truth(value))


@pytest.mark.parametrize(
    ("response", "parsed"),
    [
        ("1,200", Number(1200)),
        ("1.2k", Number(1200, 1e3)),
        ("3 million", Number(3e6, 1e6)),
        ("12 %", Number(12, percent=True)),
        ("−0.5", Number(-0.5)),
        (".5", Number(0.5)),
        ("~44ms", Number(44)),
        ("5 kg", Number(5)),
        ("44 ± 2", Number(44)),
        ("1e-3", Number(0.001)),
        ("2 × 10⁻³", Number(0.002)),
        (r"$2 \times 10^{-3}$", Number(0.002)),
        ("10^4", Number(1e4)),
        ("10", Number(10)),
        ("Three.", Number(3)),
        ("There are four lines.", Number(4)),
        ("At epoch 10, ResNet-50 has an F1 of about 44.", Number(44)),
        ("It goes from 8 to 50 and back by 6.\nAnswer: 44 (at epoch 10)", Number(44)),
        ("60-140kg", Range(60, 140)),
        ("60kg-140kg", Range(60, 140)),
        ("60 – 140 kg", Range(60, 140)),
        ("10%-20%", Range(10, 20)),
        ("between -5 and 3", Range(-5, 3)),
        ("It lies between -5 and -3.", Range(-5, -3)),
        ("from -5 to -3", Range(-5, -3)),
        ("[2, 6]", Range(2, 6)),
        ("1-2k", Range(1000, 2000)),
        ("500-2k", Range(500, 2000)),
        *(
            (text, None)
            for text in ("44 or 45", "44, 45", "1,2", "3 and 5", "not 44", "more than 44", "1e999")
        ),
        ("the one on the left", None),
    ],
)
def test_numbers_and_ranges(response, parsed):
    assert parse(response, NUMBER) == parsed


@pytest.mark.parametrize("key", KEYS)
@pytest.mark.parametrize(
    "response",
    [
        "Cannot be determined",
        "**can't be determined.**",
        "Answer: can not be determined from the figure",
        "There is not enough information.",
        "Unanswerable",
        "It is impossible to tell from the image.",
    ],
)
def test_undetermined_in_its_usual_spellings(response, key):
    assert parse(response, key) == Undetermined()
    assert not matches(Undetermined(), key)
    assert matches(Undetermined(), Key(key.format, UNDETERMINED, key.options))


@pytest.mark.parametrize(
    ("key", "right", "wrong"),
    [
        (CHOICE, "B", "C"),
        (TRUTH, "yes", "no"),
        (NUMBER, "46", "46.1"),
        (NUMBER, "It cannot be determined exactly, but is near 43.", "43-45"),
        (Key("open", "0.3", tolerance=0.1), "0.4", "0.41"),
        (Key("open", "100"), "105", "106"),
        (Key("open", "2019"), "In 2019.", "2020"),
        (Key("open", "2019", tolerance=3, question="In which year is the peak?"), "2019", "2020"),
        (Key("open", "2000", tolerance=50), "2040", "2060"),
        (Key("open", "1990-2000"), "from 1990 to 2000", "1990-2001"),
        (Key("open", "60-140"), "between 61 and 138 kg", "60-100"),
        (Key("open", "7", question="How many parameters (B)?"), "7B", "7k"),
        (NAME, "The best is Adam.", "The best is Adam W."),
        (NAME, "Answer: the **adam**", "SGD or Adam"),
        (NAME, "Adam. It ends above SGD.", "It is not Adam"),
    ],
)
def test_each_rule_passes_one_response_and_fails_another(key, right, wrong):
    assert matches(parse(right, key), key)
    assert not matches(parse(wrong, key), key)


def test_a_long_answer_is_kept_whole_for_a_judge():
    assert parse("Let me see.\nAnswer: It filters. Then it ranks.", NAME) == Text(
        "It filters. Then it ranks."
    )


@pytest.mark.parametrize(
    "piece", ["1", "1,", ",111", "1-", "a1-", "_", " ", "(", "A ", "answer: ", r"\boxed{", "is "]
)
def test_a_long_repetitive_response_does_not_hang(piece):
    for key in KEYS:
        assert not matches(parse(piece * (10_000 // len(piece)) + "1x y", key), key)


@pytest.mark.parametrize(
    ("shape", "parsed"),
    [
        ("{0}Answer: B", Choice(1)),
        ("B. {0}", Choice(1)),
        ("{0}\nFinal answer: B\n{0}", Choice(1)),
        ("Answer: A\n{0}\nAnswer: B\n{0}", Choice(1)),
        ("{0}It may be (A). {0}It may be (B). Who knows.", None),
    ],
)
def test_a_huge_response_is_read_at_its_ends_and_its_last_answer(shape, parsed):
    response = shape.format("The curves cross twice. " * 100_000)
    assert parse(response, Key("choice", "Adam", ("SGD", "Adam"))) == parsed


PIECES = [
    "Answer:",
    "B",
    "(a)",
    "İ",
    "ſix",
    "٣",
    "²",
    "1",
    ",",
    ".",
    "-",
    "e",
    "k",
    " ",
    "\n",
    "not ",
    "true",
    "10^",
]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_what_is_parsed_never_depends_on_the_value_of_the_key(response):
    for key, other in zip(KEYS, ("SGD", "False", "7", "Lion"), strict=True):
        twin = Key(key.format, other, key.options, key.tolerance, key.question)
        parsed = parse(response, key)
        assert parsed == parse(response, twin)
        assert not (matches(parsed, key) and matches(parsed, twin))


@pytest.mark.parametrize(
    "response",
    [r'{"answer": "a\ud800"}', f"{{'answer': 0x{'f' * 4000}}}", "-1e308 to 5k"],
    ids=lambda one: one[:14],
)
@pytest.mark.parametrize("key", KEYS)
def test_whatever_is_parsed_can_be_stored(response, key):
    parsed = parse(response, key)
    assert msgspec.json.decode(msgspec.json.encode(parsed), type=Parsed | None) == parsed
