"""From a draft to a question whose form tells nothing of its key."""

from __future__ import annotations

from random import Random

from msgspec import Struct
from msgspec.structs import asdict, replace

from qa_generation.answers import quantity
from qa_generation.written.briefs import Brief
from qa_generation.written.drafts import BLANK, Draft
from storage.records.ids import content_id
from storage.records.questions import Check, Question, RejectedQuestion, question_id_of


class Candidate(Struct, frozen=True):
    """A question on its way through the checks."""

    brief: Brief
    draft: Draft
    question: Question
    opposite: Question | None = None
    """For a true/false question, the same statement with the other truth value."""
    cause: str | None = None
    """Why it was rejected, if it was."""

    def checked(self, check: Check, cause: str) -> Candidate:
        """`cause` is recorded if the check failed."""
        question = replace(self.question, checks=(*self.question.checks, check))
        return replace(self, question=question, cause=cause if check.passed is False else None)

    def record(self) -> Question:
        return RejectedQuestion(**asdict(self.question), cause=self.cause) if self.cause else self.question


def candidate_of(draft: Draft, brief: Brief, origin: str, seed: int) -> Candidate:
    """Writers favour some positions and true statements, so the seed orders the options and picks the truth."""
    subject, figure = brief.subject, brief.subject.figure
    rng = Random(content_id(seed, figure.figure_id, draft.question))

    def worded(text: str, answer: str, options: tuple[str, ...] = ()) -> Question:
        question_id = question_id_of(figure.figure_id, text, options, answer)
        return Question(
            question_id=question_id,
            figure_id=figure.figure_id,
            paper_id=figure.paper_id,
            image_path=subject.image_path,
            format=draft.format,
            needs=brief.needs,
            skill=draft.skill,
            category=draft.category,
            template=None,
            question=text,
            options=options,
            answer=answer,
            tolerance=draft.tolerance if draft.format == "open" and quantity(answer) else None,
            origin=origin,
            family_id=question_id,
        )

    def statement(filler: str, truth: bool) -> Question:
        return worded(f"True or false: {filler.join(BLANK.split(draft.question))}", str(truth))

    options = tuple(rng.sample(sorted(draft.options), len(draft.options)))
    wrong = [option for option in options if option != draft.answer]
    if draft.format == "true_false" and wrong:
        asked, opposite = rng.sample([statement(draft.answer, True), statement(wrong[0], False)], 2)
        return Candidate(brief, draft, asked, opposite)
    return Candidate(brief, draft, worded(draft.question, draft.answer, options))
