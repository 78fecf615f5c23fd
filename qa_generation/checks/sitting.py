"""Has the checker answer questions, all of a round at once, and grades what it says."""

from collections.abc import Sequence

from msgspec import Struct

from qa_generation.answers import Choice, Key, Text, Truth, matches, parse
from qa_generation.answers.putting import put
from qa_generation.prompts import prompt, quoted
from qa_generation.written import Subject
from storage.records.failures import Problem
from storage.records.questions import Question
from vision_models import Model, Request, Response

# Characters of a response that a check's detail quotes, and that the judge is shown.
_EXCERPT = 160
_JUDGED = 2_000
_VERDICT = Key("true_false", "True")


class Attempt(Struct, frozen=True):
    question: Question
    subject: Subject
    image: bool
    text: bool

    def request(self) -> Request:
        subject = self.subject
        image = subject.image if self.image else None
        if self.text:
            return put(self.question, image=image, caption=subject.caption, context=subject.context)
        return put(self.question, image=image)


class Grade(Struct, frozen=True):
    right: bool | None
    """None: the checker or the judge gave no usable answer."""
    said: str


def _judging(question: Question, answer: str) -> Request:
    parts = (("question", question.question), ("key", question.answer), ("candidate", answer[:_JUDGED]))
    return Request(prompt("judge"), "\n".join(quoted(tag, text) for tag, text in parts))


def _grade(question: Question, response: Response) -> Grade | Text:
    """A text that is not the key's own words is left for the judge."""
    if response.finish != "done":
        return Grade(None, f"the response was {response.finish}")
    key = Key.of(question)
    parsed = parse(response.text, key)
    if parsed is None:
        return Grade(None, f"no one answer in {response.text[-_EXCERPT:]!r}")
    if isinstance(parsed, Text) and not matches(parsed, key):
        return parsed
    said = key.options[parsed.index] if isinstance(parsed, Choice) else response.text[-_EXCERPT:]
    return Grade(matches(parsed, key), f"answered {said!r}")


def _judged(answer: Text, response: Response) -> Grade:
    verdict = parse(response.text, _VERDICT) if response.finish == "done" else None
    said = f"answered {answer.text[:_EXCERPT]!r}"
    if isinstance(verdict, Truth):
        return Grade(verdict.value, f"{said}, judged {'alike' if verdict.value else 'different'}")
    return Grade(None, f"{said}, and the judge gave no verdict")


def sit(attempts: Sequence[Attempt], checker: Model) -> list[Grade | Problem]:
    """Two rounds at most: the answers, then the judge."""
    responses = checker.ask([attempt.request() for attempt in attempts]) if attempts else []
    graded = [
        response if isinstance(response, Problem) else _grade(attempt.question, response)
        for attempt, response in zip(attempts, responses, strict=True)
    ]
    unsure = [
        _judging(a.question, g.text) for a, g in zip(attempts, graded, strict=True) if isinstance(g, Text)
    ]
    verdicts = iter(checker.ask(unsure) if unsure else ())

    def settled(answer: Text) -> Grade | Problem:
        verdict = next(verdicts)
        return verdict if isinstance(verdict, Problem) else _judged(answer, verdict)

    return [settled(grade) if isinstance(grade, Text) else grade for grade in graded]
