"""Direct calls to one model, from any number of threads."""

import threading
import time
import uuid
from concurrent.futures import Future, ThreadPoolExecutor

import msgspec

from storage.records.failures import Cause, Problem, Refusal
from vision_models.books import Books, Ticket
from vision_models.budget import Budget
from vision_models.cache import Cache
from vision_models.messages import CallFailed, ModelStopped, Request, Response
from vision_models.pacing import Halt, Pacer
from vision_models.prompt import prepare
from vision_models.providers.base import Provider

_FAILURES_IN_AN_OUTAGE = 20
"""Requests in a row that failed every try. Fewer may be those requests' own fault."""


class Line:
    def __init__(self, provider: Provider, books: Books, pacer: Pacer, budget: Budget, halt: Halt) -> None:
        self._provider, self._books, self._pacer = provider, books, pacer
        self._spec, self._budget, self._halt = books.spec, budget, halt
        self._threads = ThreadPoolExecutor(self._spec.profile.concurrency)
        self._lock = threading.Lock()
        self._in_flight: dict[str, Future[Response | Problem]] = {}
        self._failures = 0

    def submit(self, request: Request, ticket: Ticket) -> Future[Response | Problem]:
        """Requests with one key share one call."""
        with self._lock:
            self._halt.sleep(0)
            if ticket.key in self._in_flight:
                return self._in_flight[ticket.key]
            future = self._threads.submit(self._answer, request, ticket)
            if ticket.key:
                self._in_flight[ticket.key] = future
            return future

    def close(self) -> None:
        """After the halt. Calls that were sent are paid for, so their answers are waited for."""
        with self._lock:
            self._threads.shutdown(wait=False)
        self._threads.shutdown()

    def _answer(self, request: Request, ticket: Ticket) -> Response | Problem:
        try:
            self._halt.sleep(0)
            # The same request may have been answered since the caller looked.
            if ticket.key and (found := Cache(self._books.location).get(ticket.key, self._spec.max_tokens)):
                return found
            prepared = prepare(request, self._spec.profile)
            response = self._pacer.retrying(lambda: self._call(prepared, ticket))
        except Refusal as refusal:
            return refusal.problem
        except CallFailed as failure:
            return self._problem(failure)
        except (ModelStopped, OSError) as error:
            # With a full disk, every further answer would be paid for and lost.
            raise self._halt.set(str(error)) from None
        finally:
            with self._lock:
                self._in_flight.pop(ticket.key or "", None)
        self._failures = 0
        return response

    def _problem(self, failure: CallFailed) -> Problem:
        if failure.remedy == "skip":
            return Problem(Cause.MODEL_ERROR, self._pacer.clean(failure))
        self._failures += 1
        if self._failures >= _FAILURES_IN_AN_OUTAGE:
            raise self._pacer.stop(f"{_FAILURES_IN_AN_OUTAGE} requests in a row failed ({failure})") from None
        return Problem(Cause.MODEL_UNAVAILABLE, self._pacer.clean(failure))

    def _call(self, request: Request, ticket: Ticket) -> Response:
        worst = cost = self._spec.cost(ticket.most) or 0.0
        self._budget.hold(worst)
        try:
            # The wait for room in the budget may have outlasted the run.
            self._halt.sleep(0)
            started = time.monotonic()
            response = self._provider.call(request)
            # A local model times itself, since its first call also loads the weights.
            seconds = response.seconds or time.monotonic() - started
            timed = msgspec.structs.replace(response, seconds=round(seconds, 3))
            response = self._books.enter(uuid.uuid4().hex, ticket, timed)
            cost = response.cost or 0.0
            return response
        except CallFailed as failure:
            cost = worst if failure.billed else 0.0
            raise
        finally:
            self._budget.settle(worst, cost)
