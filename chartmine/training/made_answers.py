"""A right and a wrong answer to a computed question, which teach the scorer and then test it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from msgspec import Struct

from chartmine.evaluation.scoring import score
from qa_generation.answers import Key, Number, quantity
from qa_generation.computed.numbers import write_number
from storage.records.ids import content_id
from storage.records.questions import UNDETERMINED, Question
from storage.versions import QuestionRow

# Tolerances between a number and a wrong one: beyond doubt, and not absurd.
_WRONG_BY = (3, 4, 5, 6)


class Made(Struct, frozen=True):
    question: Question
    right: str
    wrong: str


def _rivals(question: Question, names: set[str]) -> list[str]:
    """They look like the key, so that nothing but the figure or the key tells them apart."""
    if question.format == "true_false":
        return ["True", "False"]
    if question.options:
        return [option for option in question.options if option != UNDETERMINED]
    key = quantity(question.answer)
    if not isinstance(key, Number):
        return sorted(names)
    steps = [times * question.tolerance for times in _WRONG_BY] if question.tolerance else [1, 2]
    places = len(question.answer.partition(".")[2])
    values = [key.value + sign * step for step in steps for sign in (1, -1)]
    return [
        write_number(float(f"{value:.3g}") if "e" in question.answer else round(value, places))
        for value in values
        if value >= 0 or key.value < 0
    ]


def made_answers(rows: Sequence[QuestionRow], seed: int) -> Iterator[Made]:
    """In an order drawn by lot. The rules of scoring confirm each wrong answer."""
    computed = [row for row in rows if row.origin == "computed" and row.answerable]
    names: dict[tuple[str, str | None], set[str]] = defaultdict(set)
    for row in computed:
        if row.format != "true_false":
            names[row.figure_id, row.template] |= {*row.options, row.answer or ""} - {UNDETERMINED}
    for row in sorted(computed, key=lambda row: content_id(seed, row.question_id)):
        question = row.as_question()
        rivals, key = _rivals(question, names[row.figure_id, row.template]), Key.of(question)
        wrong = [
            one for one in rivals if one != key.answer and (key.options or score(one, key).correct is False)
        ]
        if wrong:
            yield Made(question, question.answer, Random(content_id(seed, row.question_id)).choice(wrong))
