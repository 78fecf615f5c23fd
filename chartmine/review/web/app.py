"""The app, put together."""

import logging
import mimetypes
from collections.abc import Collection
from pathlib import Path
from string import Template

import duckdb
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from chartmine.review.desk import Desk
from chartmine.review.records import Gone, NotAllowed, Refused
from chartmine.review.web.browsing import Browsing
from chartmine.review.web.catalogue import Catalogue
from chartmine.review.web.examining import Examining
from chartmine.review.web.guards import Guards
from chartmine.review.web.reviewing import Reviewing
from chartmine.review.web.sessions import Sessions
from chartmine.review.web.tokens import Tokens
from chartmine.review.web.wire import problem
from storage.files import LakeError
from storage.lake import Lake

MAX_BODY_BYTES = 256 * 1024
"""Room for the longest question that the desk takes, with all its options."""
_HERE = Path(__file__).parent
_log = logging.getLogger(__name__)


def _page() -> str:
    texts = {file.stem: file.read_text(encoding="utf-8") for file in (_HERE / "pages").glob("*.html")}
    return Template(texts["index"]).substitute(texts)


def _explained(_: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            return problem(error.status_code, error.detail)
        case NotAllowed():
            return problem(403, str(error))
        case Gone():
            return problem(409, str(error))
        case Refused():
            return problem(400, str(error))
        case LakeError() | OSError() | duckdb.IOException():
            # The message names paths on this machine, so it goes to whoever runs the server.
            _log.error("%s", error)
            return problem(503, "the server cannot reach its files: its terminal says why")
    return problem(500, "the server failed: its terminal says why")


def build_app(
    lake: Lake,
    desk: Desk,
    *,
    tokens: Tokens | None = None,
    hosts: Collection[str] = (),
    blind: bool = False,
    exam: str | None = None,
) -> ASGIApp:
    """With `tokens`, every reviewer needs one. `hosts` are further names that the server may be called by.

    With an `exam`, the app has no route but those for sitting it, since the others show keys.
    """
    # Windows takes this from its registry, where it is often text/plain, which no browser runs as a module.
    mimetypes.add_type("text/javascript", ".js")
    sessions, catalogue, page = Sessions(desk, tokens, blind=blind, exam=exam), Catalogue(lake), _page()
    routes = [
        Route("/", lambda _: HTMLResponse(page)),
        Mount("/static", StaticFiles(directory=_HERE / "static")),
        *sessions.routes(),
        *Examining(lake, sessions).routes(),
    ]
    if exam is None:
        routes += Reviewing(desk, catalogue, sessions).routes()
        routes += Browsing(lake, desk, catalogue, sessions).routes()
    handlers = dict.fromkeys(
        (HTTPException, Refused, LakeError, OSError, duckdb.IOException, Exception), _explained
    )
    return Guards(Starlette(routes=routes, exception_handlers=handlers, max_body_size=MAX_BODY_BYTES), hosts)
