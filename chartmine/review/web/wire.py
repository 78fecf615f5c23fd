"""Records to and from JSON over HTTP."""

from typing import TypeVar

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

T = TypeVar("T")


def reply(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, media_type="application/json")


def problem(status: int, message: str) -> Response:
    """The page shows `message` as it is."""
    return reply({"error": message[:1].upper() + message[1:].removesuffix(".") + "."}, status)


async def received(request: Request, record: type[T]) -> T:
    """The body of a POST, or the path and query of any other request."""
    try:
        if request.method == "POST":
            return msgspec.json.decode(await request.body(), type=record)
        return msgspec.convert({**request.query_params, **request.path_params}, record, strict=False)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise HTTPException(400, f"the request is not understood: {error}") from error
