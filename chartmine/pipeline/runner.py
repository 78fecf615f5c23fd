"""Takes papers through stages, committing as it goes."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed

from msgspec.structs import replace

from chartmine.pipeline.job import MODEL, Job, Outcome, Source, SourceGone, Tools
from chartmine.pipeline.plan import Pending, load_jobs, plan
from chartmine.pipeline.stages import Stage
from chartmine.pipeline.workers import Workers
from chartmine.settings import Settings
from storage.lake import Attempt, Lake
from storage.records.failures import Cause
from vision_models import Models, ModelStopped

BATCH_PAPERS = 100
"""Papers that go through all stages together. It bounds memory, and a long run gives questions early."""
# The most finished work that a kill can lose. A commit costs a few tenths of a second.
_COMMIT_SECONDS = 10
# These threads only wait. Each model bounds its own calls.
_PAPERS_ASKING = 16

Progress = Callable[[str, int], None]
"""Called with a stage's name and a number of papers that have just got past it."""


def batches(sources: Sequence[Source]) -> list[Sequence[Source]]:
    return [sources[start : start + BATCH_PAPERS] for start in range(0, len(sources), BATCH_PAPERS)]


def _do(function: Callable[[Job, Tools], Outcome], job: Job, tools: Tools) -> Outcome | None:
    """None: some of a model's answers are still to come, so the outcome is not whole."""
    models = tools.models.about(job.stage, job.source.paper_id)
    outcome = function(job, replace(tools, models=models))
    if Cause.DEFERRED in models.problems:
        return None
    if Cause.MODEL_UNAVAILABLE in models.problems:
        return replace(outcome, waiting_for=tuple(sorted({*outcome.waiting_for, MODEL})))
    return outcome


class Runner:
    def __init__(
        self,
        lake: Lake,
        settings: Settings,
        models: Models,
        *,
        retry_failed: bool = False,
        progress: Progress | None = None,
    ) -> None:
        self._lake = lake
        self._tools = Tools(settings, lake.blobs, Workers(settings.workers, settings.timeout), models)
        self._retry_failed = retry_failed
        self._progress = progress or (lambda stage, papers: None)
        # One paper more than there are workers, so that none idles while a paper is being unpacked.
        self._papers = ThreadPoolExecutor(self._tools.workers.count + 1)
        self._asking = ThreadPoolExecutor(_PAPERS_ASKING)
        self._patience = settings.batch_wait
        """Seconds left for waiting on batch jobs."""
        self.done: Counter[str] = Counter()
        """Papers worked on, by stage."""
        self.deferred: set[str] = set()
        """Papers that are left for a later run, which collects their batch jobs."""
        self.sourceless: set[str] = set()
        """Papers that could not be extracted, because their sources were pruned."""

    def __enter__(self) -> Runner:
        return self

    def __exit__(self, *_: object) -> None:
        for threads in (self._papers, self._asking):
            threads.shutdown(wait=False, cancel_futures=True)
        self._tools.models.__exit__()
        self._tools.workers.__exit__()
        for threads in (self._papers, self._asking):
            threads.shutdown()

    def run(self, stage: Stage, batch: Sequence[Source]) -> None:
        pending = plan(stage, batch, self._lake, self._tools.settings, self._retry_failed)
        if stage.needs_model:
            # What is asked now might have to be asked differently once an earlier stage has its answers.
            pending = [item for item in pending if item.source.paper_id not in self.deferred]
        self._progress(stage.name, len(batch) - len(pending))
        if not pending:
            return
        # A stage that asks in rounds is run once for each, and finds the earlier answers in the cache.
        while (pending := self._work(stage, pending)) and self._run_batches():
            pass
        if pending:
            self._progress(stage.name, len(pending))
        if not self._tools.models.session.dry_run:
            self.deferred.update(item.source.paper_id for item in pending)
        if stage.needs_model:
            self._lake.file_calls()

    def _run_batches(self) -> bool:
        started = time.monotonic()
        ended = self._tools.models.run_batches(self._patience)
        self._patience -= time.monotonic() - started
        return ended

    def _work(self, stage: Stage, pending: Sequence[Pending]) -> list[Pending]:
        """Returns the papers whose answers were deferred."""
        if not stage.needs_model:
            self._tools.workers.preload(stage.module, len(pending))
        function, threads = stage.load(), self._asking if stage.needs_model else self._papers
        jobs = load_jobs(stage, pending, self._lake)
        futures = {
            threads.submit(_do, function, job, self._tools): item
            for job, item in zip(jobs, pending, strict=True)
        }
        finished: list[Attempt] = []
        deferred, stop = [], None
        committed_at = time.monotonic()
        try:
            for future in as_completed(futures):
                item = futures.pop(future)
                # The other papers end soon, and those that had all their answers are kept.
                if isinstance(error := future.exception(), ModelStopped):
                    stop = stop or error
                elif isinstance(error, SourceGone):
                    self.sourceless.add(item.source.paper_id)
                    self._progress(stage.name, 1)
                elif (outcome := future.result()) is None:
                    deferred.append(item)
                else:
                    finished.append(item.attempt(outcome))
                    self.done[stage.name] += 1
                    self._progress(stage.name, 1)
                if time.monotonic() - committed_at > _COMMIT_SECONDS:
                    ready, finished = finished, []
                    self._lake.commit(ready)
                    committed_at = time.monotonic()
        finally:
            self._lake.commit(finished)
        if stop:
            raise stop
        return deferred
