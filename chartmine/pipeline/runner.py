"""Takes papers through stages, committing as it goes."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed

from chartmine.pipeline.job import Source, Tools
from chartmine.pipeline.plan import Pending, load_jobs, plan
from chartmine.pipeline.stages import Stage
from chartmine.pipeline.workers import Workers
from chartmine.settings import Settings
from storage.lake import Attempt, Lake
from vision_models import Models, Session

BATCH_PAPERS = 100
"""Papers that go through all stages together. It bounds memory, and a long run gives questions early."""
# The most finished work that a kill can lose. A commit costs a few tenths of a second.
_COMMIT_SECONDS = 10

Progress = Callable[[str, int], None]
"""Called with a stage's name and a number of papers that have just got past it."""


def batches(sources: Sequence[Source]) -> list[Sequence[Source]]:
    return [sources[start : start + BATCH_PAPERS] for start in range(0, len(sources), BATCH_PAPERS)]


class Runner:
    def __init__(
        self, lake: Lake, settings: Settings, *, retry_failed: bool = False, progress: Progress | None = None
    ) -> None:
        self._lake = lake
        models = Models(Session(lake.location, settings.models))
        self._tools = Tools(settings, lake.blobs, Workers(settings.workers, settings.timeout), models)
        self._retry_failed = retry_failed
        self._progress = progress or (lambda stage, papers: None)
        # One paper more than there are workers, so that none idles while a paper is being unpacked.
        self._papers = ThreadPoolExecutor(self._tools.workers.count + 1)
        self.done: Counter[str] = Counter()
        """Papers worked on, by stage."""

    def __enter__(self) -> Runner:
        return self

    def __exit__(self, *_: object) -> None:
        self._papers.shutdown(wait=False, cancel_futures=True)
        self._tools.workers.__exit__()
        self._papers.shutdown()

    def run(self, stage: Stage, batch: Sequence[Source]) -> None:
        pending = plan(stage, batch, self._lake, self._tools.settings, self._retry_failed)
        self._progress(stage.name, len(batch) - len(pending))
        if pending:
            self._work(stage, pending)

    def _work(self, stage: Stage, pending: Sequence[Pending]) -> None:
        self._tools.workers.preload(stage.module, len(pending))
        function = stage.load()
        jobs = load_jobs(stage, pending, self._lake)
        futures = {
            self._papers.submit(function, job, self._tools): item
            for job, item in zip(jobs, pending, strict=True)
        }
        finished: list[Attempt] = []
        committed_at = time.monotonic()
        try:
            for future in as_completed(futures):
                finished.append(futures.pop(future).attempt(stage, future.result()))
                self.done[stage.name] += 1
                self._progress(stage.name, 1)
                if time.monotonic() - committed_at > _COMMIT_SECONDS:
                    ready, finished = finished, []
                    self._lake.commit(ready)
                    committed_at = time.monotonic()
        finally:
            self._lake.commit(finished)
