"""HTTP at the pace that a service asks for, kept by all the threads and processes of a machine together."""

from __future__ import annotations

import logging
import tempfile
import time
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from pathlib import Path

import httpx2
import tenacity
from filelock import FileLock
from msgspec import Struct

from chartmine.errors import CrawlError
from chartmine.settings import Settings
from storage.records.ids import content_id

_TRIES = 5
_THROTTLED = (429, 503)
# Seconds. A longer Retry-After ends the crawl, which the next one continues.
_LONGEST_WAIT = 900
# Seconds for a whole reply, which a server that drips bytes would otherwise never exceed.
_LONGEST_REPLY = 900
# A page of OAI-PMH can take a minute to begin.
_TIMEOUT = httpx2.Timeout(120, connect=5)
# A full page of OAI-PMH is a few megabytes.
_MAX_PAGE_BYTES = 64 << 20
_MAX_REDIRECTS = 5

_log = logging.getLogger(__name__)


class RequestFailed(CrawlError):
    """One request failed on every try. Others may still work."""


class TooLarge(RequestFailed):
    """The reply is past the size that the caller allows."""


class Reply(Struct, frozen=True):
    status: int
    content_type: str
    body: bytes


class _Passing(Exception):
    """Trouble that another try may not meet."""

    def __init__(self, message: str, *, everywhere: bool = False, retry_after: float = 0) -> None:
        super().__init__(message)
        self.everywhere = everywhere
        self.retry_after = retry_after


def _retry_after(header: str) -> float:
    """The header holds seconds or a date."""
    try:
        if header.isdecimal():
            return float(header)
        return (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds()
    except (ValueError, TypeError):
        return 0


def _body(response: httpx2.Response, max_bytes: int, raw: bool) -> bytes:
    too_large = TooLarge(f"{response.url} is larger than {max_bytes / 2**20:g} MiB")
    declared = response.headers.get("Content-Length", "")
    if declared.isdecimal() and int(declared) > max_bytes:
        raise too_large
    body = bytearray()
    deadline = time.monotonic() + _LONGEST_REPLY
    for chunk in response.iter_raw() if raw else response.iter_bytes():
        body += chunk
        if len(body) > max_bytes:
            raise too_large
        if time.monotonic() > deadline:
            raise RequestFailed(f"{response.url} took more than {_LONGEST_REPLY} s")
    return bytes(body)


def lock_file(base_url: str) -> Path:
    """One for each service. It stays, since another process may be waiting on it."""
    return Path(tempfile.gettempdir(), f"chartmine-{content_id(base_url.rstrip('/'))}.lock")


class Client:
    """Clients made with the same `base_url` take turns, whichever of the service's hosts they ask."""

    def __init__(self, service: str, base_url: str, delay: float, contact: str | None) -> None:
        self._service = service
        self._delay = delay
        self._contact = contact
        self._lock = lock_file(base_url)
        self._reached = False
        self._http = httpx2.Client(
            headers={
                "User-Agent": f"chartmine/{version('chartmine')}"
                + (f" (mailto:{contact})" if contact else "")
            },
            timeout=_TIMEOUT,
            # A connection kept open would be a second one during another process's turn.
            limits=httpx2.Limits(max_keepalive_connections=0),
            follow_redirects=True,
            max_redirects=_MAX_REDIRECTS,
            event_hooks={"response": [self._pause_at_redirect]},
        )
        self.requests = 0

    @classmethod
    def arxiv(cls, settings: Settings) -> Client:
        return cls("arXiv", settings.arxiv_url, settings.arxiv_delay, settings.contact)

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def get(
        self,
        url: str,
        params: Mapping[str, str | int] | None = None,
        *,
        headers: Mapping[str, str] | None = None,
        max_bytes: int = _MAX_PAGE_BYTES,
        raw: bool = False,
    ) -> Reply:
        """Any reply but a 429 or a 5xx, which are retried. `raw` keeps a Content-Encoding as it is.

        Raises `RequestFailed` if this request fails, and a plain `CrawlError` if the next would too.
        """
        headers = {**({"Accept-Encoding": "identity"} if raw else {}), **(headers or {})}
        request = self._http.build_request("GET", url, params=params, headers=headers)
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(_Passing),
            stop=tenacity.stop_after_attempt(_TRIES),
            wait=self._backoff,
            before_sleep=self._announce_wait,
            reraise=True,
        )
        # Every wait is inside the lock, so it holds the others back too. The pause comes after the
        # request, so the gap is also left for another machine that takes over from this one.
        with FileLock(self._lock, mode=0o666):
            try:
                return retrying(self._send, request, max_bytes, raw)
            except _Passing as trouble:
                error = CrawlError if trouble.everywhere else RequestFailed
                raise error(f"{self._service} failed {_TRIES} times at {url}: {trouble}") from trouble
            finally:
                if self._reached:
                    time.sleep(self._delay)

    def _pause_at_redirect(self, response: httpx2.Response) -> None:
        if response.has_redirect_location:
            time.sleep(self._delay)

    def _backoff(self, state: tenacity.RetryCallState) -> float:
        trouble = state.outcome.exception() if state.outcome else None
        asked = trouble.retry_after if isinstance(trouble, _Passing) else 0
        return max(asked, tenacity.wait_exponential(multiplier=self._delay)(state))

    def _announce_wait(self, state: tenacity.RetryCallState) -> None:
        trouble = state.outcome.exception() if state.outcome else None
        _log.warning("%s: %s; trying again in %.0f s", self._service, trouble, state.upcoming_sleep)

    def _send(self, request: httpx2.Request, max_bytes: int, raw: bool) -> Reply:
        self.requests += 1
        try:
            response = self._http.send(request, stream=True)
            try:
                self._note_contact()
                self._check(response)
                body = _body(response, max_bytes, raw)
            finally:
                response.close()
        except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
            if not self._reached:
                raise CrawlError(
                    f"cannot reach {self._service} at {request.url.netloc.decode()} ({error}): check the network"
                ) from error
            raise _Passing(f"no connection ({error})", everywhere=True) from error
        except httpx2.RequestError as error:
            self._note_contact()
            raise _Passing(f"the reply broke off ({error})") from error
        return Reply(response.status_code, response.headers.get("Content-Type", ""), body)

    def _note_contact(self) -> None:
        if not self._reached and not self._contact:
            _log.warning(
                "No contact address is set, so %s cannot warn you before it blocks a crawl. "
                "Set CHARTMINE_CONTACT to your email address.",
                self._service,
            )
        self._reached = True

    def _check(self, response: httpx2.Response) -> None:
        status = response.status_code
        if status not in _THROTTLED and not response.is_server_error:
            return
        wait = _retry_after(response.headers.get("Retry-After", ""))
        if wait > _LONGEST_WAIT:
            raise CrawlError(f"{self._service} asks for a pause of {wait:,.0f} s: crawl again after that")
        raise _Passing(f"HTTP {status}", everywhere=status in _THROTTLED, retry_after=wait)
