"""Takes papers through stages, committing as it goes."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import groupby

from msgspec.structs import replace

from chartmine.pipeline.job import MODEL, Job, Outcome, Source, SourceGone, Tools
from chartmine.pipeline.line import Line
from chartmine.pipeline.plan import Pending, load_jobs, plan
from chartmine.pipeline.stages import Stage
from chartmine.pipeline.workers import Workers
from chartmine.settings import Settings
from storage.lake import Attempt, Lake
from storage.records.failures import Cause
from vision_models import Models, ModelStopped

# Papers that are started together. It bounds memory, and a long run gives questions early.
_BATCH_PAPERS = 100
# The most finished work that a kill can lose. A commit costs a few tenths of a second.
_COMMIT_SECONDS = 10
# The same while a worker may be idle, and the papers that could occupy it wait for a commit.
_DRY_COMMIT_SECONDS = 2
# These threads only wait. Each model bounds its own calls.
_PAPERS_ASKING = 16

Progress = Callable[[str, int], None]
"""Called with a stage's name and a number of papers that have just got past it."""


def _batches(sources: Sequence[Source]) -> list[Sequence[Source]]:
    return [sources[start : start + _BATCH_PAPERS] for start in range(0, len(sources), _BATCH_PAPERS)]


def _do(function: Callable[[Job, Tools], Outcome], job: Job, item: Pending, tools: Tools) -> Attempt | None:
    """None: some of a model's answers are still to come, so the outcome is not whole."""
    models = tools.models.about(job.stage, job.source.paper_id)
    outcome = function(job, replace(tools, models=models))
    if Cause.DEFERRED in models.problems:
        return None
    if Cause.MODEL_UNAVAILABLE in models.problems:
        outcome = replace(outcome, waiting_for=tuple(sorted({*outcome.waiting_for, MODEL})))
    return item.attempt(outcome)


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

    def run(self, stages: Sequence[Stage], sources: Sequence[Source]) -> None:
        if not any(stage.needs_model for stage in stages):
            self._flow(stages, sources)
            return
        # A provider's batch job holds the requests of many papers, so those wait for each other.
        for batch in _batches(sources):
            for asks, group in groupby(stages, lambda stage: stage.needs_model):
                if asks:
                    for stage in group:
                        self._ask(stage, batch)
                else:
                    self._flow(list(group), batch)

    def _ask(self, stage: Stage, batch: Sequence[Source]) -> None:
        # What is asked now might have to be asked differently once an earlier stage has its answers.
        asked = [source for source in batch if source.paper_id not in self.deferred]
        self._progress(stage.name, len(batch) - len(asked))
        # A stage that asks in rounds is run once for each, and finds the earlier answers in the cache.
        while (asked := self._flow([stage], asked)) and self._run_batches():
            pass
        if asked:
            self._progress(stage.name, len(asked))
        if not self._tools.models.session.dry_run:
            self.deferred.update(source.paper_id for source in asked)
        self._lake.file_calls()

    def _run_batches(self) -> bool:
        started = time.monotonic()
        ended = self._tools.models.run_batches(self._patience)
        self._patience -= time.monotonic() - started
        return ended

    def _start(self, stage: Stage, sources: Sequence[Source]) -> dict[Future[Attempt | None], Source]:
        """For those of the papers that the stage still has to do."""
        pending = plan([stage], sources, self._lake, self._tools.settings, self._retry_failed)
        self._progress(stage.name, len(sources) - len(pending))
        if not pending:
            return {}
        if not stage.needs_model:
            self._tools.workers.preload(stage.module, len(pending))
        function, threads = stage.load(), self._asking if stage.needs_model else self._papers
        jobs = zip(load_jobs(stage, pending, self._lake), pending, strict=True)
        return {threads.submit(_do, function, job, item, self._tools): item.source for job, item in jobs}

    def _flow(self, stages: Sequence[Stage], sources: Sequence[Source]) -> list[Source]:
        """A paper goes on without waiting for the slowest. Returns those whose answers were deferred."""
        line = Line(stages, _batches(sources))
        running: dict[Future[Attempt | None], tuple[Stage, Source]] = {}
        finished: list[Attempt] = []
        deferred, stop = [], None
        committed_at = time.monotonic()
        try:
            while running or line:
                # Each paper keeps at least one worker busy.
                spare = len(running) - self._tools.workers.count
                patience = _DRY_COMMIT_SECONDS if spare < 0 and line.held else _COMMIT_SECONDS
                left = committed_at + patience - time.monotonic()
                if finished and (left <= 0 or not running):
                    ready, finished = finished, []
                    self._lake.commit(ready)
                    line.release()
                    committed_at = time.monotonic()
                elif spare <= 0 and (step := line.take()):
                    stage, papers = step
                    started = self._start(stage, papers)
                    running |= {future: (stage, source) for future, source in started.items()}
                    busy = set(started.values())
                    line.advance(stage, [source for source in papers if source not in busy])
                else:
                    for future in wait(running, left if finished else None, FIRST_COMPLETED).done:
                        stage, source = running.pop(future)
                        # The other papers end soon, and those that had all their answers are kept.
                        if isinstance(error := future.exception(), ModelStopped):
                            stop = stop or error
                        elif isinstance(error, SourceGone):
                            self.sourceless.add(source.paper_id)
                            self._progress(stage.name, 1)
                            line.advance(stage, [source])
                        elif (attempt := future.result()) is None:
                            deferred.append(source)
                        else:
                            finished.append(attempt)
                            self.done[stage.name] += 1
                            self._progress(stage.name, 1)
                            line.hold(stage, source)
        finally:
            self._lake.commit(finished)
        if stop:
            raise stop
        return deferred
