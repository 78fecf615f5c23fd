"""The forms that an answer takes, and the key that it is held against."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import Struct, structs

from storage.records.questions import UNDETERMINED, Format, Question


class Choice(Struct, frozen=True, tag="choice"):
    index: int


class Truth(Struct, frozen=True, tag="truth"):
    value: bool


class Number(Struct, frozen=True, tag="number"):
    value: float
    scale: float = 1
    """What a suffix multiplied it by: `1.2k` has the value 1200 and the scale 1000."""
    percent: bool = False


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
    computed: bool = False
    """The key is a name or a value from the figure, so other words than its own are wrong, and need no judge."""
    rivals: tuple[str, ...] = ()
    """For a choice that was put without its options: those options, the key among them."""
    lettered: bool = False
    """The prompt asked for a letter, so `Answer: A` is the first option even where another option reads `A`."""
    binned: bool = False
    """A range in the key is the bin or colour class that holds the answer, so a number in it is right too."""

    @classmethod
    def of(cls, question: Question, options: Sequence[str] | None = None) -> Key:
        """`options` are those that were shown, in their order. With none shown, a choice is an open question.

        An open question of ours that states no tolerance, such as a count, has none.
        """
        shown = question.options if options is None else tuple(options)
        stripped = question.format == "choice" and not shown
        return cls(
            "open" if stripped else question.format,
            question.answer,
            shown,
            question.tolerance if stripped else question.tolerance or 0,
            question.question,
            question.origin == "computed",
            question.options if stripped else (),
            lettered=True,
            binned=stripped and question.task in ("retrieve_value", "find_extremum"),
        )

    def unanswerable(self) -> Key:
        """The key when the text that the question needs was withheld."""
        return structs.replace(self, answer=UNDETERMINED)
