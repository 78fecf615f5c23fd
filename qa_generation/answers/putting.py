"""The one way that a question is put to a model."""

from collections.abc import Sequence
from string import ascii_uppercase

from qa_generation.prompts import prompt, quoted
from storage.records.questions import Question
from vision_models import Request


def put(
    question: Question, *, image: bytes | None = None, caption: str | None = None, context: Sequence[str] = ()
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
        prompt(f"answer_{question.format}"),
    ]
    return Request(prompt("answer"), "\n\n".join(filter(None, parts)), (image,) if image else ())
