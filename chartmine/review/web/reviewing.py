"""The routes of the review screen. Each change answers with what to show next, which saves a round trip."""

from typing import Annotated

from msgspec import Meta, Struct
from starlette.routing import Route

from chartmine.review.desk import Desk
from chartmine.review.records import Decision, Item, NotAllowed, Past, Progress
from chartmine.review.statistics import Statistics
from chartmine.review.web.catalogue import Catalogue, placed
from chartmine.review.web.sessions import Nothing, Sessions
from chartmine.review.web.shapes import Shape, cited_arrows

HISTORY_ROWS = 50
LOOK_AHEAD = 4
"""Items whose images the browser loads before it needs them."""


class _Queue(Struct, kw_only=True, forbid_unknown_fields=True):
    blind: bool = False
    adjudicate: bool = False


class _OnItem(_Queue, kw_only=True):
    item_id: str


class _Decide(_OnItem, kw_only=True):
    decision: Decision
    stay: bool = False
    """An earlier decision is being changed, so no next item is wanted."""


class _Answer(_OnItem, kw_only=True):
    response: str


class _Undo(_Queue, kw_only=True):
    review_id: str | None = None
    stay: bool = False


class _Paged(Struct):
    page: Annotated[int, Meta(ge=1, le=10**9)] = 1


class History(Struct, frozen=True):
    rows: list[Past]
    more: bool


class Upcoming(Struct, frozen=True):
    """A figure to load ahead. Its questions are not sent, as they may have to be blind when they are shown."""

    figure_id: str
    kind: str | None
    image_path: str


class Turn(Struct, frozen=True):
    item: Item | None
    progress: Progress
    upcoming: list[Upcoming] = []
    count: int = 0
    """How many things were undone or put back."""


class Reviewing:
    def __init__(self, desk: Desk, catalogue: Catalogue, sessions: Sessions) -> None:
        self._desk, self._catalogue, self._sessions = desk, catalogue, sessions

    def routes(self) -> list[Route]:
        route = self._sessions.route
        return [
            route("POST", "/api/next", _Queue, self._next),
            route("POST", "/api/decide", _Decide, self._decide),
            route("POST", "/api/answer", _Answer, self._answer),
            route("POST", "/api/skip", _OnItem, self._skip),
            route("POST", "/api/unskip", _Queue, self._unskip),
            route("POST", "/api/undo", _Undo, self._undo),
            route("GET", "/api/items/{item_id}", _OnItem, self._item),
            route("GET", "/api/items/{item_id}/arrows", _OnItem, self._arrows),
            route("GET", "/api/history", _Paged, self._history),
            route("GET", "/api/progress", Nothing, lambda reviewer, _: self._desk.progress(reviewer)),
            route("GET", "/api/statistics", Nothing, self._statistics),
        ]

    def _next(self, reviewer: str, queue: _Queue, count: int = 0) -> Turn:
        # The desk notes each key that it gives out, so those further on are asked for blind.
        items = self._desk.next(reviewer, 1 + LOOK_AHEAD, blind=True, adjudicate=queue.adjudicate)
        figures = dict.fromkeys(
            Upcoming(item.figure.figure_id, item.figure.kind, (item.question or item.figure).image_path)
            for item in items
        )
        if items and not queue.blind:
            items = self._desk.next(reviewer, adjudicate=queue.adjudicate)
        return Turn(items[0] if items else None, self._desk.progress(reviewer), list(figures)[1:], count)

    def _decide(self, reviewer: str, asked: _Decide) -> Turn:
        self._desk.decide(reviewer, asked.item_id, asked.decision)
        return Turn(None, self._desk.progress(reviewer)) if asked.stay else self._next(reviewer, asked)

    def _answer(self, reviewer: str, asked: _Answer) -> Turn:
        return Turn(self._desk.answer(reviewer, asked.item_id, asked.response), self._desk.progress(reviewer))

    def _skip(self, reviewer: str, asked: _OnItem) -> Turn:
        self._desk.skip(reviewer, asked.item_id)
        return self._next(reviewer, asked)

    def _unskip(self, reviewer: str, queue: _Queue) -> Turn:
        return self._next(reviewer, queue, self._desk.unskip(reviewer))

    def _undo(self, reviewer: str, asked: _Undo) -> Turn:
        count = int(self._desk.undo(reviewer, asked.review_id) is not None)
        if asked.stay:
            return Turn(None, self._desk.progress(reviewer), count=count)
        return self._next(reviewer, asked, count)

    def _item(self, reviewer: str, asked: _OnItem) -> Turn:
        return Turn(self._desk.item(reviewer, asked.item_id), self._desk.progress(reviewer))

    def _arrows(self, reviewer: str, asked: _OnItem) -> list[Shape]:
        """Apart from the item, because it takes a look into the lake."""
        question = self._desk.item(reviewer, asked.item_id).question
        if question is None or question.evidence is None:
            return []
        return cited_arrows(question.evidence, placed(self._catalogue.parts(question.figure_id)))

    def _history(self, reviewer: str, asked: _Paged) -> History:
        rows = self._desk.history(reviewer, HISTORY_ROWS + 1, (asked.page - 1) * HISTORY_ROWS)
        return History(rows[:HISTORY_ROWS], len(rows) > HISTORY_ROWS)

    def _statistics(self, reviewer: str, _: Nothing) -> Statistics:
        if not self._sessions.oversees(reviewer):
            raise NotAllowed("the dashboard is for leads")
        return self._desk.statistics()
