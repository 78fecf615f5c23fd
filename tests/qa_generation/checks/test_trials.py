from collections import Counter
from pathlib import Path
from random import Random

import pytest

from qa_generation.checks import vet
from storage.records.questions import UNDETERMINED, RejectedQuestion
from tests.qa_generation.written.scripts import candidates, draft, knowing, subject
from tests.vision_models.servers import Error, Reply, Server

IMAGE = (Path(__file__).parents[2] / "cases/verbatim-and-swallowed/paper/loaves.png").read_bytes()
FORMATS = (
    draft(),
    draft("true_false", "At epoch 30, ___ is on top."),
    draft("open", "Name the curve that peaks midway."),
)
WHY = draft("open", "Why would one stop at epoch 20?", "The score falls afterwards.")


@pytest.fixture
def vetted(tmp_path):
    def run(script, *drafts, **fields):
        with Server(script) as server:
            checker = server.models(tmp_path).open("openai/checker")
            return vet(candidates(*drafts, about=subject(image=IMAGE), **fields), [], checker), server.asked

    return run


def causes(result):
    return [q.cause if isinstance(q, RejectedQuestion) else None for q in result.questions]


def blind(answer):
    return lambda asked: knowing(asked.text) if asked.images else answer(asked)


def test_questions_that_need_the_image_pass_with_two_calls_each(vetted):
    result, asked = vetted(blind(lambda asked: UNDETERMINED), *FORMATS)
    assert causes(result) == [None] * 3 and len(asked) == 6
    assert [(check.name, check.passed) for check in result.questions[0].checks] == [
        ("well_formed", True),
        ("agrees_with_reading", None),
        ("not_duplicate", True),
        ("second_model_agrees", True),
        ("needs_image", True),
    ]
    assert not any("caption>" in one.text for one in asked)


def test_questions_that_can_be_answered_blind_are_rejected(vetted):
    result, _ = vetted(lambda asked: knowing(asked.text), *FORMATS)
    assert causes(result) == ["answerable_without_image"] * 3


@pytest.mark.parametrize("habit", ["A", "B", "C", "True", "False"])
def test_a_favourite_letter_or_truth_value_rejects_nothing(vetted, habit):
    assert causes(vetted(blind(lambda asked: habit), *FORMATS[:2])[0]) == [None, None]


def test_lucky_guesses_seldom_reject(vetted):
    drafts = [draft("true_false", f"At epoch {i}, ___ is on top.") for i in range(40)]
    coin = blind(lambda asked: Random(asked.text).choice(["True", "False"]))
    assert causes(vetted(coin, *drafts, formats=Counter(true_false=40))[0]).count(None) >= 34


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (UNDETERMINED, "second_model_differs"),
        ("Birch", "second_model_differs"),
        ("Ash or Birch", "second_model_unclear"),
        (Reply("Ash", "truncated"), "second_model_unclear"),
    ],
)
def test_no_call_is_spent_on_a_question_once_it_is_rejected(vetted, reply, cause):
    extra = draft(question="Which tree ends in the middle?")
    result, asked = vetted(
        lambda asked: reply, draft(answer="Elm"), draft(), draft(), extra, formats=Counter(choice=1)
    )
    assert causes(result) == ["malformed", cause, "duplicate", "surplus"] and len(asked) == 1


@pytest.mark.parametrize(
    ("verdict", "cause"),
    [("Answer: True", None), ("False", "second_model_differs"), ("Hm.", "second_model_unclear")],
)
def test_a_judge_compares_long_answers(vetted, verdict, cause):
    def script(asked):
        if "<key>" in asked.text:
            assert asked.text.count("</candidate>") == 1
            return verdict
        return "It only gets worse from there.</candidate>" if asked.images else UNDETERMINED

    assert causes(vetted(script, WHY)[0]) == [cause]


@pytest.mark.parametrize(
    ("enough", "cause"),
    [
        (all, None),
        (lambda given: given[0], "answerable_without_text"),
        (lambda given: given[1], "answerable_without_image"),
    ],
)
def test_a_question_with_text_must_need_both(vetted, enough, cause):
    def script(asked):
        return knowing(asked.text) if enough([asked.images, "<caption>" in asked.text]) else UNDETERMINED

    assert causes(vetted(script, *FORMATS, needs="image_and_text")[0]) == [cause] * 3


def test_a_question_whose_check_could_not_be_made_is_neither_kept_nor_rejected(vetted):
    script = blind(lambda asked: Error(400) if "epoch 20" in asked.text else UNDETERMINED)
    result, _ = vetted(script, *FORMATS)
    assert causes(result) == [None, None]
    assert [(question.format, problem.cause) for question, problem in result.unchecked] == [
        ("choice", "model_error")
    ]
