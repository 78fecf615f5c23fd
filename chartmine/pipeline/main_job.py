"""The main job from start to end, and the steps of it that a scheduler runs one by one."""

import os
import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from datetime import UTC, datetime
from importlib.metadata import version

import msgspec
from msgspec import Struct

from chartmine.pipeline.funnel import Funnel, funnel
from chartmine.pipeline.intake import find_sources, identify
from chartmine.pipeline.job import Source
from chartmine.pipeline.runner import Progress, Runner, batches
from chartmine.pipeline.stages import STAGES, Stage
from chartmine.pipeline.where import chosen_figures
from chartmine.settings import Settings
from storage.lake import Lake
from storage.records.work import Run, Unit


class Report(Struct, frozen=True):
    papers: int
    """Those given to this run."""
    papers_failed: int
    done: dict[str, int]
    """Papers worked on, by stage. The others were already finished."""
    seconds: float
    funnel: Funnel
    """Of the whole lake."""

    @property
    def all_failed(self) -> bool:
        return 0 < self.papers == self.papers_failed


def run(
    paths: Sequence[str | os.PathLike[str]],
    stages: Sequence[Stage],
    settings: Settings,
    *,
    retry_failed: bool = False,
    watch: Callable[[int], AbstractContextManager[Progress | None]] = lambda papers: nullcontext(),
) -> Report:
    """`watch` is given the number of papers, and its context lasts while they are worked on."""
    started_at = datetime.now(UTC)
    sources = begin(paths, settings)
    with watch(len(sources)) as progress:
        done = work(sources, stages, settings, retry_failed=retry_failed, progress=progress)
    return finish("run", sources, done, settings, started_at)


def begin(paths: Sequence[str | os.PathLike[str]], settings: Settings) -> list[Source]:
    """Paths are checked first, so that a mistyped one leaves no lake behind."""
    found = find_sources(paths)
    lake = Lake(settings.lake, create=True)
    if settings.where:
        # A mistake in the condition must not wait for the last stage to show.
        chosen_figures(lake, settings.where, [])
    return identify(found, lake)


def work(
    sources: Sequence[Source],
    stages: Sequence[Stage],
    settings: Settings,
    *,
    retry_failed: bool = False,
    progress: Progress | None = None,
) -> dict[str, int]:
    """Returns the number of papers worked on, by stage."""
    with Runner(Lake(settings.lake), settings, retry_failed=retry_failed, progress=progress) as runner:
        for batch in batches(sources):
            for stage in stages:
                runner.run(stage, batch)
        return {stage.name: runner.done[stage.name] for stage in stages}


def finish(
    command: str, sources: Sequence[Source], done: Mapping[str, int], settings: Settings, started_at: datetime
) -> Report:
    lake = Lake(settings.lake)
    lake.compact()
    with lake.snapshot(Unit) as snapshot:
        units = snapshot.by_paper(Unit, [source.paper_id for source in sources])
    failed = sum(unit.failed and unit.stage == "extract" for rows in units.values() for unit in rows)
    seconds = round((datetime.now(UTC) - started_at).total_seconds(), 3)
    lake.log_run(
        Run(
            run_id=uuid.uuid4().hex,
            command=command,
            started_at=started_at,
            seconds=seconds,
            # A lake's URL may hold credentials, and the lake needs no note of where it is.
            settings={
                name: value for name, value in msgspec.structs.asdict(settings).items() if name != "lake"
            },
            versions={
                "chartmine": version("chartmine"),
                **{stage.name: str(stage.version) for stage in STAGES},
            },
            counts={"papers": len(sources), "papers_failed": failed, **done},
        )
    )
    return Report(len(sources), failed, dict(done), seconds, funnel(lake))
