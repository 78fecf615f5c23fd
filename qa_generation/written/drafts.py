"""What the writer replies with, and how much of a damaged reply can be kept."""

import json
import re
from collections.abc import Iterator
from typing import Any, Literal, get_args

import msgspec
from msgspec import Struct

from storage.records.failures import Cause, Problem
from storage.records.questions import Category, Format, Skill
from vision_models import Response

Askable = Literal["data_chart", "flowchart"]
BLANK = re.compile("_{3,}")
CATEGORIES: dict[Askable, tuple[Category, ...]] = {
    "data_chart": get_args(Category)[:6],
    "flowchart": get_args(Category)[6:],
}
OPERATIONS: dict[Askable, tuple[str, ...]] = {
    "data_chart": (
        *("value", "difference", "max_value", "min_value", "position_of_max", "position_of_min"),
        *("highest_series", "lowest_series", "count_series"),
    ),
    "flowchart": ("next", "previous", "between", "count_inputs", "count_outputs", "edge_label"),
}
_LIST = re.compile(r'"questions"\s*+:\s*+\[|\A\s*+(?:```(?:json)?\s*+)?\[')
_SEPARATOR = re.compile(r"[\s,]*+")
# Characters of a reply that a failure's message quotes.
_EXCERPT = 120


class Claim(Struct, frozen=True):
    """The operation on the reading that is said to give the answer."""

    operation: str
    part: int = 0
    names: tuple[str, ...] = ()
    positions: tuple[str | float, ...] = ()

    def __str__(self) -> str:
        return f"{self.operation}({', '.join(map(str, (*self.names, *self.positions)))})"


class Draft(Struct, frozen=True):
    """A true/false draft is a statement with a blank, and its options are ways to fill it."""

    format: Format
    category: Category
    skill: Skill
    question: str
    answer: str
    options: tuple[str, ...] = ()
    tolerance: float | None = None
    claim: Claim | None = None


class Reply(Struct, frozen=True):
    drafts: tuple[Draft, ...]
    problems: tuple[Problem, ...]
    text: str = ""
    """Of a plain reply, as it came."""


def _object(**properties: object) -> dict[str, Any]:
    """Closed and with nothing optional, as OpenAI's strict mode requires."""
    return {
        "type": "object",
        "properties": properties,
        "required": [*properties],
        "additionalProperties": False,
    }


def reply_schema(kind: Askable) -> dict[str, Any]:
    text, null = {"type": "string"}, {"type": "null"}
    texts = {"type": "array", "items": text}
    claim = _object(
        operation=text | {"enum": [*OPERATIONS[kind]]}, part={"type": "integer"}, names=texts, positions=texts
    )
    draft = _object(
        format=text | {"enum": [*get_args(Format)]},
        category=text | {"enum": [*CATEGORIES[kind]]},
        skill=text | {"enum": [*get_args(Skill)]},
        question=text,
        options=texts,
        answer=text,
        tolerance={"anyOf": [{"type": "number"}, null]},
        claim={"anyOf": [claim, null]},
    )
    return _object(questions={"type": "array", "items": draft})


def _items(text: str) -> Iterator[str]:
    """The JSON of each question, up to where the list ends or breaks. Raises ValueError at a break."""
    opening = _LIST.search(text)
    if opening is None:
        raise ValueError("no list of questions")
    end = opening.end()
    while (gap := _SEPARATOR.match(text, end)) and not text.startswith("]", gap.end()):
        _, end = json.JSONDecoder().raw_decode(text, gap.end())
        yield text[gap.end() : end]


def read_reply(response: Response) -> Reply:
    excerpt = repr(response.text[:_EXCERPT])
    if response.finish == "refused":
        return Reply((), (Problem(Cause.REFUSED, f"the model declined to write questions: {excerpt}"),))
    drafts, problems = [], []
    try:
        for number, item in enumerate(_items(response.text), 1):
            try:
                drafts.append(msgspec.json.decode(item, type=Draft))
            except msgspec.DecodeError as error:
                problems.append(Problem(Cause.BAD_JSON, f"question {number} of the reply: {error}"))
    except (ValueError, RecursionError) as error:
        if response.finish == "done":
            problems.append(Problem(Cause.BAD_JSON, f"{error}, in a reply that begins {excerpt}"))
    if response.finish == "truncated":
        message = f"the reply was cut off after {len(drafts)} questions: raise the model's `max_tokens`"
        problems.append(Problem(Cause.TRUNCATED, message))
    return Reply(tuple(drafts), tuple(problems))
