"""The one way that a question is put to a model."""

from collections.abc import Sequence
from string import ascii_uppercase

from msgspec import Struct

from qa_generation.prompts import prompt, quoted
from storage.records.questions import Question
from vision_models import Request


class Instructions(Struct, frozen=True):
    """The words around every question. An exam keeps those that it was made with."""

    system: str = prompt("answer")
    choice: str = prompt("answer_choice")
    true_false: str = prompt("answer_true_false")
    open: str = prompt("answer_open")
    unseen: str = prompt("answer_unseen")
    """For an evaluation without images. A careful model would else abstain, and hide what the words give away."""


_CURRENT = Instructions()


def put(
    question: Question,
    *,
    image: bytes | None = None,
    caption: str | None = None,
    context: Sequence[str] = (),
    instructions: Instructions = _CURRENT,
) -> Request:
    """The model sees the question, its options in their order, and whatever else is passed. Never the key."""
    if len(question.options) > len(ascii_uppercase):
        raise ValueError(f"a question can have 26 options, and this has {len(question.options)}")
    options = (
        f"{letter}. {option}" for letter, option in zip(ascii_uppercase, question.options, strict=False)
    )
    parts = [
        quoted("caption", caption) if caption else "",
        quoted("context", context) if context else "",
        "\n".join((question.question, *options)),
        getattr(instructions, question.format),
    ]
    return Request(instructions.system, "\n\n".join(filter(None, parts)), (image,) if image else ())
