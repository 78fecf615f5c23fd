"""The forms that an answer takes, and the key that it is held against."""

from __future__ import annotations

from msgspec import Struct

from storage.records.questions import Format, Question


class Choice(Struct, frozen=True, tag="choice"):
    index: int


class Truth(Struct, frozen=True, tag="truth"):
    value: bool


class Number(Struct, frozen=True, tag="number"):
    value: float
    scale: float = 1
    """What a suffix multiplied it by: `1.2k` has the value 1200 and the scale 1000."""


class Range(Struct, frozen=True, tag="range"):
    low: float
    high: float


class Text(Struct, frozen=True, tag="text"):
    text: str


class Undetermined(Struct, frozen=True, tag="undetermined"):
    """The response says that the question cannot be answered."""


Parsed = Choice | Truth | Number | Range | Text | Undetermined
Mentions = set[Parsed | None]
"""The answers that a passage names. None stands for one that is denied or cannot be read."""


class Key(Struct, frozen=True):
    format: Format
    answer: str
    options: tuple[str, ...] = ()
    tolerance: float | None = None
    """Absolute. With None, a number may be off by 5% of the key, and a year not at all."""
    question: str = ""
    """Its numbers are not taken for answers when a response repeats them."""

    @classmethod
    def of(cls, question: Question) -> Key:
        """A question of ours that states no tolerance, such as a count, has none."""
        return cls(
            question.format, question.answer, question.options, question.tolerance or 0, question.question
        )
