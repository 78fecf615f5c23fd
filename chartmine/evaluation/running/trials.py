"""What a condition makes of a question: each time that it is put, with what is shown and what is not."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from msgspec import Struct, structs

from chartmine.evaluation.running.optionless import open_tolerance
from qa_generation.answers import Key
from qa_generation.answers.putting import Instructions, put
from storage.records.evaluations import Answer, Condition, Part
from storage.records.questions import Question
from storage.versions import QuestionRow
from vision_models import Request

Slot = tuple[str, int, int]
"""A question's id, the rotation and the repeat."""


class Trial(Struct, frozen=True):
    question: QuestionRow
    rotation: int
    repeat: int
    options: tuple[str, ...]
    """As they are shown."""
    withheld: tuple[Part, ...]

    @property
    def slot(self) -> Slot:
        return self.question.question_id, self.rotation, self.repeat

    def _as_question(self) -> Question:
        return structs.replace(self.question, evidence=None, checks=None).as_question()

    @property
    def key(self) -> Key:
        """The full key, for the options as they are shown. Without them, that of an open question."""
        key = Key.of(self._as_question(), self.options)
        if "options" in self.withheld:
            return structs.replace(key, tolerance=open_tolerance(self.question))
        return key

    @property
    def lacks_text(self) -> bool:
        """The question needs the paper's words and some were withheld, so to abstain is right too."""
        return self.question.needs == "image_and_text" and bool({"caption", "context"} & {*self.withheld})

    def request(self, instructions: Instructions) -> Request:
        row = self.question
        request = put(
            structs.replace(self._as_question(), format=self.key.format, options=self.options),
            image=None if "image" in self.withheld or not row.image else row.image.data,
            caption=None if "caption" in self.withheld else row.caption,
            context=() if "context" in self.withheld else row.context,
            instructions=instructions,
        )
        if "image" in self.withheld:
            return structs.replace(request, text=f"{instructions.unseen}\n\n{request.text}")
        return request

    def answered(self, evaluation_id: str, response: str, **measured: Any) -> Answer:
        """`measured` has any of the answer's finish, tokens, cost and seconds."""
        return Answer(
            evaluation_id=evaluation_id,
            question_id=self.question.question_id,
            rotation=self.rotation,
            repeat=self.repeat,
            options=self.options,
            withheld=self.withheld,
            response=response,
            answered_at=datetime.now(UTC),
            **measured,
        )


def _withheld(row: QuestionRow, condition: Condition) -> tuple[Part, ...]:
    text = condition.text
    if text == "needed":
        text = "both" if row.needs == "image_and_text" else "none"
    parts: dict[Part, object] = {
        "image": not condition.image,
        "caption": row.caption and text not in ("caption", "both"),
        "context": row.context and text not in ("context", "both"),
        "options": row.options and not condition.options,
    }
    return tuple(part for part, withheld in parts.items() if withheld)


def trials(row: QuestionRow, condition: Condition, repeats: int = 1) -> Iterator[Trial]:
    """None at all for a question that the condition leaves out."""
    withheld = _withheld(row, condition)
    if "options" in withheld and open_tolerance(row) is None:
        return
    options = row.options if condition.options else ()
    for repeat in range(repeats):
        for turn in range(len(options) if options and condition.rotate else 1):
            yield Trial(row, turn, repeat, options[turn:] + options[:turn], withheld)
