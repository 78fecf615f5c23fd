"""What a provider does, and what HTTP statuses mean at all of them."""

import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Protocol

from msgspec import Struct

from vision_models.messages import CallFailed, Request, Response

RECENT_JOBS = 1000
"""How far back to look for a batch job whose id was not stored."""


class Provider(Protocol):
    def call(self, request: Request) -> Response:
        """One try. Raises `CallFailed`. The request's images are PNG files of the profile's size."""
        ...


class Results(Struct, frozen=True):
    """Of a batch job that has ended."""

    answers: Mapping[str, Response | CallFailed]
    otherwise: CallFailed
    """Why any other request has no answer."""

    @classmethod
    def lost(cls, job_id: str) -> "Results":
        return cls({}, CallFailed("retry", f"the provider no longer has batch job {job_id}"))


class BatchProvider(Protocol):
    """Each method is one try, and raises `CallFailed`."""

    job_bytes: int

    def submit(self, tag: str, requests: Mapping[str, Request]) -> str:
        """Returns the job's id."""
        ...

    def find(self, tag: str) -> str | None: ...

    def results(self, job_id: str) -> Results | None:
        """None while the job runs."""
        ...


def _retry_after(headers: Mapping[str, str]) -> float:
    with suppress(KeyError, ValueError):
        return float(headers["retry-after-ms"]) / 1000
    with suppress(KeyError, ValueError):
        return float(headers["retry-after"])
    with suppress(KeyError, ValueError):
        return parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time()
    return 0


def http_failure(status: int, message: str, headers: Mapping[str, str], wait: float = 0) -> CallFailed:
    """The statuses that are retried are those that the SDKs would retry."""
    said = f"HTTP {status}: {message}"
    if status in (401, 403):
        return CallFailed("stop", f"the key was refused ({said})")
    if status == 402:
        return CallFailed("stop", f"the quota is spent ({said})")
    if status == 404:
        return CallFailed("stop", f"not found, so check the model's name and base URL ({said})")
    if status in (408, 409, 429) or status >= 500:
        return CallFailed("retry", said, wait=max(0, wait, _retry_after(headers)))
    return CallFailed("skip", said)


def transport_failure(error: BaseException) -> CallFailed:
    """`error` comes from httpx2, which both SDKs use."""
    import httpx2

    if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout):
        return CallFailed("reconnect", f"cannot connect: {error}")
    if isinstance(error, httpx2.TimeoutException):
        return CallFailed("retry", "no answer within the profile's timeout", billed=True)
    return CallFailed("retry", f"the connection broke: {error}", billed=True)
