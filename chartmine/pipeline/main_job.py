"""The main job from start to end, and the steps of it that a scheduler runs one by one."""

import logging
import os
import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from datetime import UTC, datetime
from importlib.metadata import version

from msgspec import Struct

from chartmine.pipeline.funnel import Funnel, funnel
from chartmine.pipeline.intake import find_sources, identify
from chartmine.pipeline.job import Source
from chartmine.pipeline.models import check_usage, open_models
from chartmine.pipeline.plan import any_begun
from chartmine.pipeline.runner import Progress, Runner
from chartmine.pipeline.stages import STAGES, TWINS, Stage, with_twins
from chartmine.pipeline.where import chosen_figures
from chartmine.settings import Settings
from storage.lake import Lake
from storage.records.work import Run, Unit
from vision_models import Estimate, ModelStopped

_log = logging.getLogger(__name__)


class Worked(Struct, frozen=True):
    done: dict[str, int]
    """Papers worked on, by stage."""
    deferred: int = 0
    estimates: list[Estimate] | None = None
    stopped: str | None = None
    pruned: int = 0


class Report(Struct, frozen=True):
    papers: int
    """Those given to this run."""
    papers_failed: int
    done: dict[str, int]
    """Papers worked on, by stage. The others were already finished."""
    seconds: float
    funnel: Funnel
    """Of the whole lake."""
    papers_deferred: int = 0
    """They wait for batch jobs, which a later run collects."""
    estimates: list[Estimate] | None = None
    """Of a dry run."""
    papers_pruned: int = 0
    """They need extracting, but their sources are gone. They keep the rows that they had."""

    @property
    def all_failed(self) -> bool:
        return 0 < self.papers <= self.papers_failed + self.papers_pruned


def run(
    paths: Sequence[str | os.PathLike[str]],
    stages: Sequence[Stage],
    settings: Settings,
    *,
    crawled: Sequence[Source] | None = None,
    retry_failed: bool = False,
    dry_run: bool = False,
    watch: Callable[[int], AbstractContextManager[Progress | None]] = lambda papers: nullcontext(),
) -> Report:
    """`watch` is given the number of papers, and its context lasts while they are worked on."""
    check_usage(settings, dry_run)
    run_id, started_at = uuid.uuid4().hex, datetime.now(UTC)
    sources = begin(paths, settings, crawled)
    with watch(len(sources)) as progress:
        worked = work(
            sources, stages, settings, run_id, retry_failed=retry_failed, dry_run=dry_run, progress=progress
        )
    report = finish("run", run_id, sources, worked, settings, started_at)
    if worked.stopped:
        raise ModelStopped(worked.stopped)
    return report


def begin(
    paths: Sequence[str | os.PathLike[str]], settings: Settings, crawled: Sequence[Source] | None = None
) -> list[Source]:
    """Paths are checked first, so that a mistyped one leaves no lake behind."""
    found = find_sources(paths) if paths or crawled is None else []
    lake = Lake(settings.lake, create=True)
    if settings.where:
        # A mistake in the condition must not wait for the last stage to show.
        with lake.snapshot() as snapshot:
            chosen_figures(snapshot, settings.where, [])
    # Of a paper that is both a file and crawled, the newer version wins, and then the file.
    sources = {source.paper_id: source for source in identify(found, lake)}
    for source in crawled or ():
        if source.paper_id not in sources or (source.version or 0) > (sources[source.paper_id].version or 0):
            sources[source.paper_id] = source
    return list(sources.values())


def work(
    sources: Sequence[Source],
    stages: Sequence[Stage],
    settings: Settings,
    run_id: str,
    *,
    retry_failed: bool = False,
    dry_run: bool = False,
    progress: Progress | None = None,
    variables: Mapping[str, str] = os.environ,
) -> Worked:
    """The models' keys are looked up in `variables`."""
    lake = Lake(settings.lake)
    models = open_models(lake, stages, settings, run_id, dry_run, variables)
    stages = [stage for stage in stages if settings.model or not stage.needs_model]
    followed = with_twins(stages)
    twinned = followed != stages and any_begun(TWINS, sources, lake)
    stopped = None
    with Runner(lake, settings, models, retry_failed=retry_failed, progress=progress) as runner:
        try:
            runner.run(followed if twinned else stages, sources)
        except ModelStopped as error:
            stopped = str(error)
    done = {stage.name: 0 for stage in stages} | runner.done
    for paper_id in sorted(runner.sourceless):
        _log.warning(
            "%s: its source was pruned, so it keeps its rows. `chartmine crawl --restore` fetches it",
            paper_id,
        )
    estimates = models.estimates() if dry_run else None
    return Worked(done, len(runner.deferred), estimates, stopped, len(runner.sourceless))


def finish(
    command: str,
    run_id: str,
    sources: Sequence[Source],
    worked: Worked,
    settings: Settings,
    started_at: datetime,
) -> Report:
    lake = Lake(settings.lake)
    lake.compact()
    with lake.snapshot(Unit) as snapshot:
        units = snapshot.by_paper(Unit, [source.paper_id for source in sources])
    failed = sum(unit.failed and unit.stage == "extract" for rows in units.values() for unit in rows)
    seconds = round((datetime.now(UTC) - started_at).total_seconds(), 3)
    lake.log_run(
        Run(
            run_id=run_id,
            command=command,
            started_at=started_at,
            seconds=seconds,
            settings=settings.recorded,
            versions={
                "chartmine": version("chartmine"),
                **{stage.name: str(stage.version) for stage in (*STAGES, TWINS)},
            },
            counts={"papers": len(sources), "papers_failed": failed, **worked.done},
            stopped=worked.stopped,
        )
    )
    return Report(
        len(sources),
        failed,
        worked.done,
        seconds,
        funnel(lake),
        worked.deferred,
        worked.estimates,
        worked.pruned,
    )
