"""Who is asking. A cookie holds their name on loopback, and their token anywhere else."""

from collections.abc import Callable
from typing import TypeVar, get_args
from urllib.parse import quote, unquote

from msgspec import Struct
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from chartmine.review.decisions import REASONS, reviewer_name
from chartmine.review.desk import Desk
from chartmine.review.due import DOUBTS
from chartmine.review.records import Refused
from chartmine.review.web.tokens import Tokens
from chartmine.review.web.wire import received, reply
from storage.records.figures import ChartType
from storage.records.questions import Category

T = TypeVar("T")

COOKIE_SECONDS = 30 * 86_400


class Nothing(Struct):
    pass


class _SignIn(Struct):
    name: str = ""
    token: str = ""


def _cookie(request: Request) -> str:
    """Browsers share cookies between ports, and two lakes may be served side by side."""
    return f"chartmine-{(request.scope.get('server') or ('', ''))[1]}"


class Sessions:
    def __init__(self, desk: Desk, tokens: Tokens | None, *, blind: bool, exam: str | None = None) -> None:
        """Without `tokens`, a reviewer is who they say. `blind` holds everyone to blind mode."""
        self._desk, self._tokens, self._blind = desk, tokens, blind
        self.exam = exam
        """The one exam of a server that serves nothing else."""

    def oversees(self, reviewer: str) -> bool:
        """Whether they may see how others do. Where anyone can take any name, there is nothing to keep."""
        return self._tokens is None or self._desk.is_lead(reviewer)

    def must_be_blind(self, reviewer: str) -> bool:
        return self._blind and not self._desk.is_lead(reviewer)

    def reviewer(self, request: Request) -> str:
        found = self._holder(self._credential(request))
        if found is None:
            raise HTTPException(401, "you are not signed in")
        if unquote(request.headers.get("x-reviewer", quote(found))) != found:
            raise HTTPException(401, "another tab has signed in as someone else")
        return found

    def route(self, method: str, path: str, asked: type[T], answer: Callable[[str, T], object]) -> Route:
        """A route for those who are signed in. `answer` takes the reviewer and the request, and may block."""

        async def endpoint(request: Request) -> Response:
            reviewer = self.reviewer(request)
            record = await received(request, asked)
            result = await run_in_threadpool(answer, reviewer, record)
            return result if isinstance(result, Response) else reply(result)

        return Route(path, endpoint, methods=[method])

    def routes(self) -> list[Route]:
        return [
            Route("/api/session", self._show),
            Route("/api/session", self._sign_in, methods=["POST"]),
            Route("/api/leave", self._sign_out, methods=["POST"]),
        ]

    def _credential(self, request: Request) -> str:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        return unquote(given if scheme.lower() == "bearer" else request.cookies.get(_cookie(request), ""))

    def _holder(self, credential: str) -> str | None:
        if self._tokens:
            return self._tokens.holder_of(credential)
        try:
            return reviewer_name(credential)
        except Refused:
            return None

    def _described(self, reviewer: str | None) -> Response:
        if reviewer is None:
            return reply({"reviewer": None, "tokens": self._tokens is not None, "exam": self.exam})
        return reply(
            {
                "reviewer": reviewer,
                "oversees": self.oversees(reviewer),
                "blind": self._blind,
                "exam": self.exam,
                "reasons": REASONS,
                "doubts": DOUBTS,
                "chart_types": sorted(get_args(ChartType)),
                "categories": get_args(Category),
            }
        )

    def _show(self, request: Request) -> Response:
        return self._described(self._holder(self._credential(request)))

    async def _sign_in(self, request: Request) -> Response:
        given = await received(request, _SignIn)
        credential = given.token.strip() if self._tokens else reviewer_name(given.name)
        reviewer = self._holder(credential)
        if reviewer is None:
            raise HTTPException(401, "that token is not known, or was revoked")
        response = self._described(reviewer)
        response.set_cookie(
            _cookie(request),
            quote(credential, safe=""),
            max_age=COOKIE_SECONDS,
            httponly=True,
            samesite="strict",
            secure=request.url.scheme == "https",
        )
        return response

    def _sign_out(self, request: Request) -> Response:
        self._desk.leave(self.reviewer(request))
        response = reply({})
        response.delete_cookie(_cookie(request))
        return response
