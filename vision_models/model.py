"""What callers hold: a run's models, and one of them."""

from __future__ import annotations

import copy
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future

from msgspec import Struct

from storage.records.failures import Cause, Problem
from vision_models.adapters import Role
from vision_models.dry_run import Estimate
from vision_models.endpoint import Endpoint
from vision_models.messages import Request, Response
from vision_models.pacing import Halt
from vision_models.session import Session

_FIRST_POLL_SECONDS, _LONGEST_POLL_SECONDS = 1.0, 60.0


class Model(Struct, frozen=True):
    name: str
    ask: Callable[[Sequence[Request]], list[Response | Problem]]
    """Asks concurrently, and answers in order. Raises `ModelStopped`."""
    role: Role | None = None
    """What `chartmine train` made it for. It does that job in the plain form that it was taught."""


class Models:
    """Safe to share between threads. Close it, or answers that are on their way may be lost."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._endpoints: dict[str, Endpoint] = {}
        self._lock, self._halt = threading.Lock(), Halt()
        self._stage: str | None = None
        self._paper_id: str | None = None
        self.problems: set[Cause] = set()
        """The causes of the problems that `ask` has returned."""

    def __enter__(self) -> Models:
        return self

    def __exit__(self, *_: object) -> None:
        self._halt.set("the run has ended")
        for endpoint in list(self._endpoints.values()):
            endpoint.close()

    def about(self, stage: str, paper_id: str | None = None) -> Models:
        """The same models for one piece of work, with its own `problems` and its own label in `calls`."""
        part = copy.copy(self)
        part._stage, part._paper_id, part.problems = stage, paper_id, set()
        return part

    def open(self, name: str) -> Model:
        """Raises `ModelStopped` if the model lacks its key, its packages, or a price for the budget."""
        with self._lock:
            if name not in self._endpoints:
                self._endpoints[name] = Endpoint(name, self.session, self._halt)
        endpoint = self._endpoints[name]

        def ask(requests: Sequence[Request]) -> list[Response | Problem]:
            started = [endpoint.start(request, self._stage, self._paper_id) for request in requests]
            answers = [answer.result() if isinstance(answer, Future) else answer for answer in started]
            self.problems.update(answer.cause for answer in answers if isinstance(answer, Problem))
            return answers

        return Model(name, ask, endpoint.role)

    def start(self, name: str, request: Request) -> Future[Response | Problem]:
        """One request, for a caller that takes answers as they come. It or its future raises `ModelStopped`."""
        self.open(name)
        answer = self._endpoints[name].start(request, self._stage, self._paper_id)
        if isinstance(answer, Future):
            return answer
        known = Future[Response | Problem]()
        known.set_result(answer)
        return known

    def run_batches(self, seconds: float) -> bool:
        """Send the deferred requests, and wait for their jobs. True: they ended, so ask again.

        No thread may be asking meanwhile.
        """
        batches = [endpoint.batches for endpoint in self._endpoints.values() if endpoint.batches]
        for batch in batches:
            batch.send()
        deadline, pause = time.monotonic() + seconds, _FIRST_POLL_SECONDS
        while waiting := [batch for batch in batches if batch.waiting]:
            if time.monotonic() >= deadline:
                return False
            self._halt.sleep(min(pause, deadline - time.monotonic()))
            pause = min(2 * pause, _LONGEST_POLL_SECONDS)
            for batch in waiting:
                batch.collect()
        return bool(batches)

    def estimates(self) -> list[Estimate]:
        """Of a dry run."""
        return [
            estimate
            for name in sorted(self._endpoints)
            for estimate in self._endpoints[name].tally.estimates()
        ]
