"""The main job as a scheduler's tasks. Arguments and results are plain JSON values: keys and counts."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from itertools import chain
from typing import Any

import msgspec

from chartmine.pipeline import main_job
from chartmine.pipeline.job import Source
from chartmine.pipeline.runner import batches
from chartmine.pipeline.stages import STAGES
from chartmine.settings import load_settings
from storage.records.ids import content_id
from vision_models import ModelStopped

Batch = list[dict[str, Any]]


def find_batches(folder: str | None, lake: str | None) -> list[Batch]:
    sources = main_job.begin([folder] if folder else [], load_settings(lake=lake))
    return [msgspec.to_builtins(batch) for batch in batches(sources)]


def _run_id(started_at: datetime) -> str:
    """The same in all of a run's tasks, which therefore share one budget and one row in `runs`."""
    return content_id("airflow", started_at.timestamp())


def run_stage(stage: str, batch: Batch, lake: str | None, started_at: datetime) -> dict[str, int]:
    stages = [known for known in STAGES if known.name == stage]
    worked = main_job.work(
        msgspec.convert(batch, list[Source]), stages, load_settings(lake=lake), _run_id(started_at)
    )
    if worked.stopped:
        raise ModelStopped(worked.stopped)
    return worked.done


def summarise(
    all_batches: Iterable[Batch],
    counts: Iterable[Iterable[dict[str, int]]],
    lake: str | None,
    started_at: datetime,
) -> dict[str, Any]:
    """Compact the lake and log the run. Raises if no paper could be extracted."""
    sources = [source for batch in all_batches for source in msgspec.convert(batch, list[Source])]
    done: Counter[str] = Counter()
    for count in chain.from_iterable(counts):
        done.update(count)
    report = main_job.finish(
        "airflow",
        _run_id(started_at),
        sources,
        main_job.Worked(dict(done)),
        load_settings(lake=lake),
        started_at,
    )
    if report.all_failed:
        raise RuntimeError("every paper failed: the lake's `failures` table says why")
    summary: dict[str, Any] = msgspec.to_builtins(report)
    return summary
