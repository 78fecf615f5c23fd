"""The main job in a scheduler's steps: list batches, take one through a stage, and sum up."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from chartmine.crawl import crawled_sources
from chartmine.pipeline import main_job
from chartmine.pipeline.funnel import Tally
from chartmine.pipeline.job import Source
from chartmine.pipeline.plan import plan
from chartmine.pipeline.stages import STAGES, Stage
from chartmine.scheduling.batches import load_batch, still_current, store_batches
from chartmine.scheduling.report import StageReport
from chartmine.settings import Settings
from storage.lake import Lake
from storage.records.failures import Cause, Failure
from storage.records.work import Unit
from vision_models import ModelStopped

# Fewer failed papers than this are bad papers, whatever share of a quiet night's batch they make.
_FEWEST_ALARMING_PAPERS = 3
# These may be the machine's fault, where other causes are a paper's.
_BREAKDOWNS = (Cause.CRASH, Cause.TIMEOUT, Cause.INTERNAL_ERROR)


class Summary(Struct, frozen=True):
    report: main_job.Report
    failures: list[Tally]
    """Of this run's papers."""
    spend: float
    """US dollars, in this run."""
    problem: str | None


def folder_batches(folder: str | None, settings: Settings, max_batches: int) -> list[str]:
    sources = main_job.begin([folder] if folder else [], settings)
    return store_batches(Lake(settings.lake), sources, settings.task_papers, max_batches)


def crawled_batches(settings: Settings, max_batches: int) -> list[str]:
    lake = Lake(settings.lake, create=True)
    return store_batches(lake, crawled_sources(settings), settings.task_papers, max_batches)


def _ready(stage: Stage, batch: list[Source], lake: Lake, settings: Settings) -> list[Source]:
    if not stage.needs:
        return still_current(lake, batch)
    # What is asked now might have to be asked differently once an earlier stage has its answers.
    earlier = [other for other in STAGES[: STAGES.index(stage)] if other.needs_model and stage.needs_model]
    waiting = {item.source for item in plan(earlier, batch, lake, settings, False)}
    return [source for source in batch if source not in waiting]


def _too_many_failed(stage: Stage, batch: Sequence[Source], lake: Lake, limit: float) -> str | None:
    ids = [source.paper_id for source in batch]
    with lake.snapshot(Failure) as snapshot:
        units, failures = snapshot.by_paper(Unit, ids), snapshot.by_paper(Failure, ids)
    causes: Counter[str] = Counter()
    for paper_id in ids:
        whole = any(unit.failed and unit.stage == stage.name for unit in units[paper_id])
        own = [f.cause for f in failures[paper_id] if f.stage == stage.name]
        causes.update(sorted(cause for cause in own if whole or cause in _BREAKDOWNS)[:1])
    if causes.total() < _FEWEST_ALARMING_PAPERS or causes.total() <= limit * len(ids):
        return None
    listed = ", ".join(f"{count} {cause}" for cause, count in causes.most_common())
    return (
        f"{causes.total()} of a batch's {len(ids)} papers failed at {stage.name} ({listed}), "
        f"which passes max_failure_share = {limit:g}"
    )


def run_stage(
    name: str, key: str, settings: Settings, run_id: str, variables: Mapping[str, str]
) -> StageReport:
    (stage,) = (stage for stage in STAGES if stage.name == name)
    lake = Lake(settings.lake)
    batch = _ready(stage, load_batch(lake, key), lake, settings)
    try:
        # A task that waited for a provider's batch job would hold the pool. A later run collects the job.
        worked = main_job.work(batch, [stage], replace(settings, batch_wait=0), run_id, variables=variables)
    except ModelStopped as error:
        return StageReport(name, problem=str(error))
    problem = worked.stopped or _too_many_failed(stage, batch, lake, settings.max_failure_share)
    return StageReport(name, worked.done.get(name, 0), worked.deferred, worked.pruned, problem)


def _problem(batches: int, reports: Sequence[StageReport]) -> str | None:
    problems = [report.problem for report in reports if report.problem]
    tasks = batches * len(STAGES)
    if failed := tasks - len(reports) + len(problems):
        return f"{failed} of {tasks} tasks failed: {problems[0] if problems else 'their logs say why'}"
    return None


def summarise(
    keys: Sequence[str], reports: Sequence[StageReport], settings: Settings, run_id: str, started_at: datetime
) -> Summary:
    """Compact the lake and log the run. A task that broke down has left no report."""
    lake = Lake(settings.lake)
    sources = [source for key in keys for source in load_batch(lake, key)]
    done = {
        stage.name: sum(report.done for report in reports if report.stage == stage.name)
        for stage in STAGES
        if settings.model or not stage.needs_model
    }
    problem = _problem(len(keys), reports)
    worked = main_job.Worked(
        done,
        deferred=sum(report.deferred for report in reports),
        pruned=sum(report.pruned for report in reports),
        stopped=problem,
    )
    report = main_job.finish("airflow", run_id, sources, worked, settings, started_at)
    # A night may bring a single bad paper, but a folder with no good one is a mistake.
    if report.all_failed and not sources[0].in_lake:
        problem = problem or "every paper failed: the `failures` table says why"
    with lake.snapshot() as snapshot:
        failures = snapshot.database.execute(
            "SELECT stage, cause, count(*) AS n FROM failures WHERE paper_id IN (SELECT unnest(?::VARCHAR[])) "
            "GROUP BY ALL ORDER BY n DESC, stage, cause",
            [[source.paper_id for source in sources]],
        ).fetchall()
        ((spend,),) = snapshot.database.execute(
            "SELECT spend FROM runs WHERE run_id = ?", [run_id]
        ).fetchall()
    return Summary(report, [Tally(*row) for row in failures], float(spend), problem)
