"""Evaluations, and the raw answers given in them. No score is stored, so a better key or parser applies at once."""

from datetime import date, datetime
from typing import Any, Literal

from msgspec import Struct

from storage.records.splits import Split
from storage.records.work import Finish

Words = Literal["needed", "none", "caption", "context", "both"]
"""Which of the paper's words come with a question. `needed`: both for a question that needs text, else none."""
Part = Literal["image", "caption", "context", "options"]


class Condition(Struct, frozen=True, kw_only=True):
    image: bool = True
    text: Words = "needed"
    options: bool = True
    """False: choice questions are put as open ones, and those that make no sense so are left out."""
    rotate: bool = False
    """Each choice question is put once for each position of its options."""

    @property
    def labels(self) -> tuple[str, ...]:
        """How it differs from the usual condition."""
        words = {"needed": "", "none": "no-text"}.get(self.text, self.text)
        found = (
            "" if self.image else "no-image",
            words,
            "" if self.options else "no-options",
            "rotated" if self.rotate else "",
        )
        return tuple(filter(None, found))


class Evaluation(Struct, frozen=True, kw_only=True):
    """One examinee on one set of questions, in one condition. The newest row of an id holds."""

    evaluation_id: str
    name: str
    source: Literal["model", "person", "file"]
    examinee: str
    """A model's `provider/name`, a person's name, or what an imported file's responses are called."""
    profile: dict[str, Any] | None = None
    """A model's settings, with the blanks filled in."""
    cutoff: date | None = None
    """The last day of the model's training data."""
    exam: str | None = None
    """None: the whole version, or its `split`."""
    version: str
    """A name in the lake, else a folder."""
    split: Split | None = None
    twin_test: Literal["image", "table", "ocr"] | None = None
    """How the evidence of a twin test was shown. `version` then names that test."""
    questions_id: str
    """Hash of the exam or version. Evaluations that share it were given the same questions."""
    condition: Condition = Condition()
    repeats: int = 1
    expected: int
    """How many answers it has when it is complete."""
    logged_at: datetime


class Answer(Struct, frozen=True, kw_only=True):
    """The first row of an evaluation, question, rotation and repeat holds. A call that failed has none."""

    evaluation_id: str
    question_id: str
    rotation: int = 0
    """How many places the options were moved up."""
    repeat: int = 0
    options: tuple[str, ...] = ()
    """As they were shown."""
    withheld: tuple[Part, ...] = ()
    """What the question has, and the examinee was not shown."""
    response: str
    finish: Finish = "done"
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None
    """US dollars, when it was first asked. None: not known."""
    seconds: float | None = None
    """None: not known, as for a batch job."""
    answered_at: datetime
