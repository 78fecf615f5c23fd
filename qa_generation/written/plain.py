"""The form in which a trained annotator writes: one question a reply, in lines, since small models break JSON.

Type: counting, perception
Question: How many bars does the left plot have?
A. 3
B. 4
C. 5
Answer: B
"""

import re
from string import ascii_uppercase
from typing import Any

import msgspec

from qa_generation.answers import Choice, Key, Truth, parse
from qa_generation.prompts import prompt, quoted
from qa_generation.written.briefs import Brief, quotable
from qa_generation.written.drafts import Draft, Reply
from storage.records.failures import Cause, Problem
from storage.records.ids import content_id
from storage.records.questions import Format, Question
from vision_models import Request, Response

_FORMAT_WORDS: dict[Format, str] = {"choice": "multiple-choice", "true_false": "true/false", "open": "open"}
_FIELD = re.compile(r"(type|question|answer) ?:(.*)", re.IGNORECASE)
_OPTION = re.compile(r"([A-Z])[.)] (.+)")
# Characters of a reply that a failure's message quotes, and the tokens that a dry run assumes for a reply.
_EXCERPT, _USUAL_TOKENS = 120, 80


def writing_task(form: Format, kind: str, caption: str | None = None, context: tuple[str, ...] = ()) -> str:
    """With the paper's words, it asks for a question that needs them."""
    caption, context = quotable(caption or "", context)
    task = prompt("write_plain").format(format=_FORMAT_WORDS[form], kind=kind.replace("_", " "))
    parts = (caption and quoted("caption", caption), context and quoted("context", context), task)
    return "\n\n".join(part for part in parts if part)


def plain_requests(brief: Brief, seed: object) -> list[tuple[Format, Request]]:
    subject, requests = brief.subject, []
    words = (subject.caption, subject.context) if brief.needs == "image_and_text" else (None, ())
    for turn, form in enumerate(brief.formats.elements()):
        lot, task = content_id(seed, subject.figure.figure_id, turn), writing_task(form, subject.kind, *words)
        request = Request("", task, (subject.image,), answer_tokens=_USUAL_TOKENS, seed=int(lot[:8], 16))
        requests.append((form, request))
    return requests


def answer_line(question: Question) -> str:
    """As the instructions of an exam ask for it."""
    lettered = question.answer in question.options
    return (
        f"Answer: {ascii_uppercase[question.options.index(question.answer)] if lettered else question.answer}"
    )


def as_plain(question: Question) -> str:
    lines = (
        f"Type: {question.category.replace('_', ' ')}, {question.skill}",
        f"Question: {question.question}",
        *(f"{letter}. {option}" for letter, option in zip(ascii_uppercase, question.options, strict=False)),
        answer_line(question),
    )
    return "\n".join(" ".join(line.split()) for line in lines)


def _fields(text: str) -> dict[str, Any]:
    fields: dict[str, Any] = {"options": []}
    for line in filter(None, map(str.strip, text.splitlines())):
        field, option = _FIELD.fullmatch(line), _OPTION.fullmatch(line)
        if field and field[1].lower() not in fields:
            fields[field[1].lower()] = field[2].strip()
        elif option and "answer" not in fields and ord(option[1]) - ord("A") == len(fields["options"]):
            fields["options"].append(option[2])
        else:
            raise ValueError("a line is out of place")
    if lacking := [name for name in ("type", "question", "answer") if name not in fields]:
        raise ValueError(f"no {lacking[0]} line")
    return fields


def _draft(text: str, form: Format) -> Draft:
    fields = _fields(text)
    category, _, skill = (part.strip().replace(" ", "_") for part in fields["type"].lower().partition(","))
    fields |= {"format": form, "category": category, "skill": skill}
    if form != "open":
        match parse(f"Answer: {fields['answer']}", Key(form, "", tuple(fields["options"]), lettered=True)):
            case Choice(index):
                fields["answer"] = fields["options"][index]
            case Truth(value):
                fields["answer"] = str(value)
            case _:
                raise ValueError("the answer is none of those on offer")
    return msgspec.convert(fields, Draft)


def read_plain(response: Response, form: Format) -> Reply:
    if response.finish != "done":
        return Reply((), (Problem(Cause.TRUNCATED, "the reply was cut off"),), response.text)
    try:
        return Reply((_draft(response.text, form),), (), response.text)
    except ValueError as error:
        message = f"{error}, in a reply that begins {response.text[:_EXCERPT]!r}"
        return Reply((), (Problem(Cause.BAD_FORM, message),), response.text)
