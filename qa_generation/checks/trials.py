"""The checks that cost calls: the checker must find the key with all that the question needs, and not with less."""

import re
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from qa_generation.checks.sitting import Attempt, Grade, sit
from qa_generation.written import Brief, Candidate, Draft, candidate_of
from storage.records.failures import Problem
from storage.records.questions import Check, Question
from vision_models import Model, Request

# Orders in which the options are tried. Guessing among four is right in all of them once in 64 times.
_ROTATIONS = 3
# As long as a question with its options.
_USUAL_QUESTION = "word " * 50
_TRUE_OR_FALSE = re.compile(r"(?:is this )?true or false[:?] ", re.IGNORECASE)


class _Handicap(Struct, frozen=True):
    check: str
    cause: str


_NO_IMAGE = _Handicap("needs_image", "answerable_without_image")
_NO_TEXT = _Handicap("needs_text", "answerable_without_text")


def _in_full(candidate: Candidate) -> Attempt:
    brief = candidate.brief
    return Attempt(candidate.question, brief.subject, image=True, text=brief.needs == "image_and_text")


def _with_less(candidate: Candidate) -> dict[_Handicap, Attempt]:
    full = _in_full(candidate)
    return {_NO_IMAGE: replace(full, image=False)} | (
        {_NO_TEXT: replace(full, text=False)} if full.text else {}
    )


def stand_ins(brief: Brief) -> list[Request]:
    """Requests like those that checking a brief's questions would take, for a dry run to count.

    Each trial with less counts twice, for the further tries after a lucky guess or for the judge.
    """
    requests = []
    for form in brief.formats.elements():
        draft = Draft(form, "structure", "reasoning", _USUAL_QUESTION, "")
        candidate = candidate_of(draft, brief, origin="", seed=0)
        attempts = [_in_full(candidate), *2 * list(_with_less(candidate).values())]
        requests += [replace(attempt.request(), cached=False) for attempt in attempts]
    return requests


def second_model(candidates: Sequence[Candidate], checker: Model) -> list[Candidate | Problem]:
    def checked(candidate: Candidate, grade: Grade) -> Candidate:
        check = Check("second_model_agrees", bool(grade.right), f"{checker.name}: {grade.said}")
        return candidate.checked(
            check, "second_model_unclear" if grade.right is None else "second_model_differs"
        )

    attempts = [_in_full(candidate) for candidate in candidates]
    return [
        grade if isinstance(grade, Problem) else checked(candidate, grade)
        for candidate, grade in zip(candidates, sit(attempts, checker), strict=True)
    ]


def _negated(question: Question) -> Question:
    statement = _TRUE_OR_FALSE.sub("", question.question, count=1)
    text = f"True or false: the following statement is wrong. {statement}"
    return replace(question, question=text, answer=str(question.answer != "True"))


def _variants(candidate: Candidate) -> list[Question]:
    """The question, and then forms of it that a favourite letter or truth value cannot get right as well."""
    question, options = candidate.question, candidate.question.options
    if candidate.opposite:
        return [question, candidate.opposite, _negated(question), _negated(candidate.opposite)]
    if question.format == "true_false":
        return [question, _negated(question)]
    turns = range(_ROTATIONS if options else 1)
    return [replace(question, options=options[turn:] + options[:turn]) for turn in turns]


def _concluded(candidate: Candidate, handicap: _Handicap, grades: Sequence[Grade], checker: str) -> Candidate:
    right = sum(bool(grade.right) for grade in grades)
    detail = f"{checker}: right in {right} of {len(grades)} tries; first {grades[0].said}"
    # A checker that gave no usable answer has not shown that there is none to give.
    passed = (
        True if any(grade.right is False for grade in grades) else False if right == len(grades) else None
    )
    return candidate.checked(Check(handicap.check, passed, detail), handicap.cause)


def handicapped(candidates: Sequence[Candidate], checker: Model) -> list[Candidate | Problem]:
    """Only a question that is answered rightly at the first try is tried in its other forms."""
    trials = [
        (index, handicap, [replace(attempt, question=question) for question in _variants(candidate)])
        for index, candidate in enumerate(candidates)
        for handicap, attempt in _with_less(candidate).items()
    ]
    firsts = sit([attempts[0] for _, _, attempts in trials], checker)
    further = [
        attempts[1:] if isinstance(first, Grade) and first.right else []
        for (_, _, attempts), first in zip(trials, firsts, strict=True)
    ]
    later = iter(sit([attempt for attempts in further for attempt in attempts], checker))
    results: list[Candidate | Problem] = [*candidates]
    for (index, handicap, _), first, attempts in zip(trials, firsts, further, strict=True):
        outcomes, candidate = [first, *(next(later) for _ in attempts)], results[index]
        if isinstance(candidate, Candidate) and not candidate.cause:
            grades = [outcome for outcome in outcomes if isinstance(outcome, Grade)]
            problem = next((outcome for outcome in outcomes if isinstance(outcome, Problem)), None)
            results[index] = problem or _concluded(candidate, handicap, grades, checker.name)
    return results
