"""The routes of the gallery, and the lake's images."""

import re
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import asdict
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.routing import Route

from chartmine.review.desk import Desk
from chartmine.review.records import NotAllowed
from chartmine.review.showing import keyless
from chartmine.review.web.catalogue import Asked, Catalogue, Listing, Page, Part, Row, placed
from chartmine.review.web.sessions import Nothing, Sessions
from chartmine.review.web.shapes import Point, Shape, cited_arrows, panel_boxes, reading_shapes
from chartmine.review.web.wire import reply
from storage.lake import Lake

_IMAGE = re.compile(r"[0-9a-f]{2}/[0-9a-f]{64}\.(png|jpg)")
_MEDIA = {"png": "image/png", "jpg": "image/jpeg"}


class _Search(Struct):
    listing: Listing
    search: Annotated[str, Meta(max_length=500)] = ""
    page: Annotated[int, Meta(ge=1, le=10**9)] = 1
    kind: str | None = None
    chart_types: str | None = None
    reading: str | None = None
    review_state: str | None = None
    format: str | None = None
    origin: str | None = None
    template: str | None = None
    stage: str | None = None
    cause: str | None = None
    reason: str | None = None


class _OnFigure(Struct):
    figure_id: str
    blind: bool = False
    variant: str | None = None


class _OnImage(Struct):
    name: str


class Detail(Struct, frozen=True):
    figure: Row
    questions: list[Asked]
    arrows: dict[str, list[Shape]]
    """By question."""
    parts: list[Part]
    troubles: list[Row]
    blind: bool


class Browsing:
    def __init__(self, lake: Lake, desk: Desk, catalogue: Catalogue, sessions: Sessions) -> None:
        self._lake, self._desk, self._catalogue, self._sessions = lake, desk, catalogue, sessions

    def routes(self) -> list[Route]:
        route = self._sessions.route
        return [
            route("POST", "/api/gallery/refresh", Nothing, self._refresh),
            route("GET", "/api/gallery/{listing}", _Search, self._page),
            route("GET", "/api/figures/{figure_id}", _OnFigure, self._figure),
            route("GET", "/api/figures/{figure_id}/shapes", _OnFigure, self._shapes),
            route("GET", "/api/figures/{figure_id}/panels", _OnFigure, self._panels),
            route("GET", "/images/{name:path}", _OnImage, self._image),
        ]

    def _refresh(self, _: str, __: Nothing) -> Response:
        self._desk.flush()
        self._catalogue.refresh()
        return reply({})

    def _page(self, _: str, asked: _Search) -> Page:
        return self._catalogue.page(asked.listing, asked.search, asdict(asked), asked.page)

    def _figure(self, reviewer: str, asked: _OnFigure) -> Detail:
        figure = self._catalogue.figure(asked.figure_id)
        if figure is None:
            raise HTTPException(404, "the lake has no such figure")
        blind = asked.blind or self._sessions.must_be_blind(reviewer)
        questions = self._catalogue.questions(asked.figure_id)
        parts = [] if blind else self._catalogue.parts(asked.figure_id, asked.variant)
        if blind:
            questions = [keyless(question) for question in questions]
        arrows = {q.question_id: cited_arrows(q.evidence, placed(parts)) for q in questions if q.evidence}
        return Detail(figure, questions, arrows, parts, self._catalogue.troubles(asked.figure_id), blind)

    def _shapes(self, reviewer: str, asked: _OnFigure) -> list[Shape]:
        if self._sessions.must_be_blind(reviewer):
            raise NotAllowed("readings are not shown in blind mode")
        parts = self._catalogue.parts(asked.figure_id, asked.variant)
        return [shape for one in placed(parts) for shape in reading_shapes(one)]

    def _panels(self, _: str, asked: _OnFigure) -> dict[str, list[tuple[Point, ...]]]:
        return {one.graphic_id: panel_boxes(one) for one in placed(self._catalogue.parts(asked.figure_id))}

    def _image(self, _: str, asked: _OnImage) -> Response:
        """Only names of the form that the lake gives its images, so no other file can be reached."""
        if found := _IMAGE.fullmatch(asked.name):
            try:
                image = self._lake.blobs.get(f"images/{asked.name}")
            except FileNotFoundError:
                pass
            else:
                headers = {"Cache-Control": "private, max-age=31536000, immutable"}
                return Response(image, media_type=_MEDIA[found[1]], headers=headers)
        raise HTTPException(404, "the lake has no such image")
