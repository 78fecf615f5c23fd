"""Half-price batch jobs. Each is noted in the lake before it is sent, and until its answers are in the cache."""

import logging
import threading
import uuid
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import msgspec
from msgspec import Struct

from storage.records.failures import Cause, Problem, Refusal
from storage.records.ids import content_id
from vision_models.books import Books, Ticket
from vision_models.budget import Budget
from vision_models.messages import CallFailed, Request, Response
from vision_models.pacing import Pacer
from vision_models.prompt import prepare
from vision_models.providers.base import BatchProvider

_LOG = logging.getLogger(__name__)
_REQUESTS_A_JOB = 10_000
# JSON spells an image with 4 bytes for 3, and a character with up to 3 times its bytes.
_IMAGE_GROWTH, _TEXT_GROWTH = 4 / 3, 3

DEFERRED = Problem(Cause.DEFERRED, "the answer is to come from a batch job")


class _Job(Struct, frozen=True):
    tag: str
    """Ours. It finds the job again if the run died before the provider's id was stored."""
    tickets: dict[str, Ticket]
    id: str | None = None


def _folder(name: str) -> str:
    return f"batches/{content_id(name)}"


def _size(request: Request) -> float:
    text = msgspec.json.encode([request.system, request.text, request.schema])
    return len(text) * _TEXT_GROWTH + sum(map(len, request.images)) * _IMAGE_GROWTH


def _stored_jobs(books: Books) -> Iterator[_Job]:
    for path in books.location.files(_folder(books.spec.name)):
        # Another run may have collected it since the listing.
        with suppress(FileNotFoundError):
            yield msgspec.json.decode(books.location.read(path), type=_Job)


def awaited_keys(books: Books) -> set[str]:
    return {key for job in _stored_jobs(books) for key in job.tickets}


class Batches:
    def __init__(self, provider: BatchProvider, books: Books, pacer: Pacer, budget: Budget) -> None:
        self._provider, self._books, self._pacer, self._budget = provider, books, pacer, budget
        self._lock = threading.Lock()
        self._queue: dict[str, tuple[Request, Ticket]] = {}
        self._failed: dict[str, Problem] = {}
        """What this run's jobs could not answer. The next run asks again."""
        self._advanced: dict[str, float] = {}
        """Dollars counted against this run's budget, for each request that it has sent."""
        self._jobs = {job.tag: job for job in _stored_jobs(books)}
        self._needed: set[str] = set()
        """Tags of the jobs that a caller is waiting for."""

    @property
    def waiting(self) -> bool:
        return bool(self._needed & self._jobs.keys())

    def look_up(self, key: str) -> Problem | None:
        with self._lock:
            for job in self._jobs.values():
                if key in job.tickets:
                    self._needed.add(job.tag)
                    return DEFERRED
            return self._failed.get(key)

    def enqueue(self, key: str, request: Request, ticket: Ticket) -> Problem:
        with self._lock:
            self._queue.setdefault(key, (request, ticket))
        return DEFERRED

    def send(self) -> None:
        """Send as much of the queue as the budget has room for. The callers ask for the rest again."""
        queue, self._queue = self._queue, {}
        requests: dict[str, Request] = {}
        size = 0.0
        for key, (request, ticket) in queue.items():
            try:
                prepared = prepare(request, self._books.spec.profile)
            except Refusal as refusal:
                self._failed[key] = refusal.problem
                continue
            if requests and (
                size + _size(prepared) > self._provider.job_bytes or len(requests) == _REQUESTS_A_JOB
            ):
                self._submit(requests, {key: queue[key][1] for key in requests})
                requests, size = {}, 0
            worst = self._books.spec.cost(ticket.most, batch=True) or 0.0
            if not self._budget.advance(worst):
                if requests or self.waiting:
                    break
                raise self._budget.refusal(worst)
            self._advanced[key], requests[key] = worst, prepared
            size += _size(prepared)
        if requests:
            self._submit(requests, {key: queue[key][1] for key in requests})

    def _path(self, job: _Job) -> str:
        return f"{_folder(self._books.spec.name)}/{job.tag}.json"

    def _store(self, job: _Job) -> None:
        self._books.location.write(self._path(job), msgspec.json.encode(job))
        self._jobs[job.tag] = job

    def _forget(self, job: _Job) -> None:
        self._books.location.delete(self._path(job))
        del self._jobs[job.tag]

    def _submit(self, requests: dict[str, Request], tickets: dict[str, Ticket]) -> None:
        job = _Job(f"chartmine-{uuid.uuid4().hex}", tickets)
        self._store(job)
        tried = False

        def submit_once() -> str:
            # A try that ended in an error may still have made the job.
            nonlocal tried
            made = self._provider.find(job.tag) if tried else None
            tried = True
            return made or self._provider.submit(job.tag, requests)

        try:
            job_id = self._pacer.retrying(submit_once)
        except CallFailed as failure:
            raise self._pacer.stop(f"the batch job was not accepted ({failure})") from None
        self._store(msgspec.structs.replace(job, id=job_id))
        self._needed.add(job.tag)
        _LOG.warning("%s: sent %d requests as batch job %s", self._books.spec.name, len(requests), job_id)

    def collect(self) -> None:
        """Look once at each job, and file the answers of those that have ended."""
        for job in list(self._jobs.values()):
            try:
                self._collect(job)
            except CallFailed as failure:
                raise self._pacer.stop(f"cannot look up batch job {job.id or job.tag} ({failure})") from None

    def _collect(self, job: _Job) -> None:
        job_id = job.id or self._pacer.retrying(partial(self._provider.find, job.tag))
        if job_id is None:
            self._forget(job)
            return
        if job.id is None:
            self._store(msgspec.structs.replace(job, id=job_id))
        results = self._pacer.retrying(partial(self._provider.results, job_id))
        if results is None:
            return
        fatal = None
        for key, ticket in job.tickets.items():
            result = results.answers.get(key, results.otherwise)
            cost = 0.0
            if isinstance(result, Response):
                cost = self._books.enter(content_id(job.tag, key), ticket, result, batch=True).cost or 0.0
            elif key in self._advanced:
                cause = Cause.MODEL_ERROR if result.remedy == "skip" else Cause.MODEL_UNAVAILABLE
                self._failed[key] = Problem(cause, self._pacer.clean(result))
                fatal = result if result.remedy == "stop" else fatal
            if key in self._advanced:
                self._budget.refund(self._advanced.pop(key) - cost)
        self._forget(job)
        if fatal:
            raise self._pacer.stop(fatal)
