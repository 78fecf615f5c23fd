"""The routes for sitting an exam. They send what is in the packet, and so never a key."""

import threading
from functools import lru_cache
from string import ascii_uppercase
from typing import Annotated

from msgspec import Meta, Struct
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.routing import Route

from chartmine.evaluation.exams import Exam, Item, packet_files
from chartmine.evaluation.exams.register import exam_names, find
from chartmine.evaluation.running.people import Reply, Script, hand_in, keep, script_of
from chartmine.review.decisions import checked_text
from chartmine.review.records import Gone, Refused
from chartmine.review.web.sessions import Nothing, Sessions
from storage.lake import Lake
from storage.records.questions import UNDETERMINED, Format

_PACKETS_IN_MEMORY = 4


class _OnExam(Struct):
    name: str


class _OnItem(_OnExam):
    question_id: str


class _Write(_OnItem, forbid_unknown_fields=True):
    response: str
    """Empty takes the answer back."""
    seconds: Annotated[float, Meta(ge=0, le=1e8)] = 0
    """All that has been spent on the question so far."""


class Pick(Struct, frozen=True):
    text: str
    response: str
    """What a model that keeps to the instructions would write for it."""


class Shown(Struct, frozen=True):
    question_id: str
    format: Format
    points: int
    question: str
    caption: str | None
    context: tuple[str, ...]
    picks: list[Pick]


class Booklet(Struct, frozen=True):
    items: list[Shown]
    script: Script


class Listed(Struct, frozen=True):
    name: str
    questions: int
    answered: int
    handed_in: bool


def _picks(item: Item) -> list[Pick]:
    answers = dict(zip(item.options, ascii_uppercase, strict=False))
    if item.format == "true_false":
        answers = {"True": "True", "False": "False"}
    answers.setdefault(UNDETERMINED, UNDETERMINED)
    return [Pick(text, f"Answer: {answer}") for text, answer in answers.items()]


def _shown(item: Item) -> Shown:
    return Shown(
        item.question_id, item.format, item.points, item.question, item.caption, item.context, _picks(item)
    )


class Examining:
    def __init__(self, lake: Lake, sessions: Sessions) -> None:
        self._lake, self._sessions = lake, sessions
        self._writing = threading.Lock()
        # An exam never changes.
        self._exam = lru_cache(self._read_exam)
        self._files = lru_cache(_PACKETS_IN_MEMORY)(
            lambda name: packet_files(lake.location, self._exam(name))
        )

    def routes(self) -> list[Route]:
        route = self._sessions.route
        return [
            route("GET", "/api/exams", Nothing, self._list),
            route("POST", "/api/exams/answer", _Write, self._write),
            route("POST", "/api/exams/hand-in", _OnExam, self._hand_in),
            route("GET", "/api/exams/{name}", _OnExam, self._booklet),
            route("GET", "/api/exams/{name}/{question_id}", _OnItem, self._image),
        ]

    def _read_exam(self, name: str) -> Exam:
        exam = find(self._lake.location, name) if self._sessions.exam in (None, name) else None
        if exam is None:
            raise HTTPException(404, "there is no such exam")
        return exam

    def _item(self, asked: _OnItem) -> Item:
        for item in self._exam(asked.name).items:
            if item.question_id == asked.question_id:
                return item
        raise HTTPException(404, "the exam has no such question")

    def _list(self, person: str, _: Nothing) -> list[Listed]:
        listed = []
        for name in [self._sessions.exam] if self._sessions.exam else exam_names(self._lake.location):
            exam = self._exam(name)
            script = script_of(self._lake.location, exam, person)
            answered = sum(bool(reply.response) for reply in script.replies.values())
            listed.append(Listed(name, len(exam.items), answered, script.evaluation is not None))
        return listed

    def _booklet(self, person: str, asked: _OnExam) -> Booklet:
        exam = self._exam(asked.name)
        self._files(asked.name)
        return Booklet([_shown(item) for item in exam.items], script_of(self._lake.location, exam, person))

    def _image(self, _: str, asked: _OnItem) -> Response:
        return Response(self._files(asked.name)[self._item(asked).image], media_type="image/png")

    def _write(self, person: str, asked: _Write) -> Script:
        exam, item = self._exam(asked.name), self._item(asked)
        response = asked.response.strip() and checked_text(asked.response, "an answer")
        if response and item.format != "open" and all(pick.response != response for pick in _picks(item)):
            raise Refused("that is none of the question's options")
        with self._writing:
            script = script_of(self._lake.location, exam, person)
            if script.evaluation:
                raise Gone("you have handed this exam in")
            replies = script.replies | {item.question_id: Reply(response, asked.seconds)}
            return keep(self._lake.location, exam, person, Script(replies))

    def _hand_in(self, person: str, asked: _OnExam) -> Script:
        with self._writing:
            return hand_in(self._lake, self._exam(asked.name), person)
