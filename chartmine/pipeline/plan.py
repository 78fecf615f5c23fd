"""Decides which papers a stage still has to do, and loads their inputs."""

import shutil
from collections.abc import Sequence
from datetime import UTC, datetime

from msgspec import Struct

from chartmine.pipeline.intake import origin_of
from chartmine.pipeline.job import MODEL, Job, Outcome, Source
from chartmine.pipeline.models import voices
from chartmine.pipeline.stages import Stage
from chartmine.pipeline.where import chosen_figures, figure_kinds, unalterable_papers
from chartmine.settings import Settings
from storage.lake import Attempt, Lake
from storage.records.failures import Failure
from storage.records.figures import Classification, Figure, Graphic, GraphicReading, Kind
from storage.records.ids import content_id
from storage.records.questions import Question, RejectedQuestion
from storage.records.work import Unit


class Pending(Struct, frozen=True):
    source: Source
    unit: str
    """The stage's name, and for a stage that `writes` the model's too."""
    key: str
    generation: int
    figure_ids: list[str] | None = None
    """Those to work on. None: all."""
    kinds: dict[str, Kind] = {}
    unalterable: bool = False

    def attempt(self, outcome: Outcome) -> Attempt:
        unit = Unit(
            paper_id=self.source.paper_id,
            stage=self.unit,
            key=self.key,
            generation=self.generation,
            output_hash=content_id(outcome.records),
            failed=outcome.failed,
            troubled=any(isinstance(record, Failure) for record in outcome.records),
            waiting_for=outcome.waiting_for,
            origin=f"lake:{self.source.path}" if self.source.in_lake else origin_of(self.source.path),
            finished_at=datetime.now(UTC),
        )
        return Attempt(unit, outcome.records)


def _worth_retrying(unit: Unit, retry_failed: bool) -> bool:
    """Only trying to download the model tells whether it can be had now."""
    return (retry_failed and unit.troubled) or any(
        name == MODEL or shutil.which(name) for name in unit.waiting_for
    )


def plan(
    stage: Stage, sources: Sequence[Source], lake: Lake, settings: Settings, retry_failed: bool
) -> list[Pending]:
    if stage.needs_model and not settings.model:
        return []
    with lake.snapshot(Unit) as snapshot:
        units = snapshot.by_paper(Unit, [source.paper_id for source in sources])
    chosen = {name: getattr(settings, name) for name in stage.settings}
    if stage.needs_model:
        chosen["profiles"] = voices(stage, settings)
    filtered = stage.filtered and settings.where
    figures = chosen_figures(lake, filtered, [source.paper_id for source in sources]) if filtered else {}
    kinds = figure_kinds(lake, [source.paper_id for source in sources]) if stage.writes else {}
    barred = unalterable_papers(lake, [source.paper_id for source in sources]) if stage.alters else set()
    unit_name = f"{stage.name} {settings.model}" if stage.writes else stage.name
    pending = []
    for source in sources:
        only = figures.get(source.paper_id)
        # A paper that the filter passes over keeps the questions that it has.
        if filtered and not only:
            continue
        done = {unit.stage: unit for unit in units[source.paper_id]}
        if any(name not in done or done[name].failed for name in stage.needs):
            continue
        inputs = [done[name].output_hash for name in stage.needs] or [source.sha256, str(source.version)]
        own_kinds = kinds.get(source.paper_id, {})
        unalterable = source.paper_id in barred
        key = content_id(
            stage.name, stage.version, chosen, inputs, only, *filter(None, [own_kinds, unalterable])
        )
        last = done.get(unit_name)
        if last is None or last.key != key or _worth_retrying(last, retry_failed):
            generation = last.generation + 1 if last else 1
            pending.append(Pending(source, unit_name, key, generation, only, own_kinds, unalterable))
    return pending


def load_jobs(stage: Stage, pending: Sequence[Pending], lake: Lake) -> list[Job]:
    if not stage.needs:
        return [Job(stage.name, item.source) for item in pending]
    ids = [item.source.paper_id for item in pending]
    asked = (Question, RejectedQuestion) if stage.writes else (Question,) if stage.alters else ()
    with lake.snapshot(Figure, Graphic, GraphicReading, Classification, *asked) as snapshot:
        questions = [
            snapshot.by_paper(record, ids, stage="questions" if stage.alters else None) for record in asked
        ]
        figures, graphics = snapshot.by_paper(Figure, ids), snapshot.by_paper(Graphic, ids)
        readings = snapshot.by_paper(GraphicReading, ids) if "read" in stage.needs else {}
        classes = snapshot.by_paper(Classification, ids) if "classify" in stage.needs else {}
    jobs = []
    for item, paper_id in zip(pending, ids, strict=True):
        wanted = (f for f in figures[paper_id] if item.figure_ids is None or f.figure_id in item.figure_ids)
        jobs.append(
            Job(
                stage.name,
                item.source,
                tuple(sorted(wanted, key=lambda figure: figure.position)),
                tuple(sorted(graphics[paper_id], key=lambda graphic: (graphic.figure_id, graphic.position))),
                tuple(readings.get(paper_id, ())),
                item.kinds,
                tuple(sorted((q for some in questions for q in some[paper_id]), key=content_id)),
                tuple(classes.get(paper_id, ())),
                item.unalterable,
            )
        )
    return jobs


def begun(stage: Stage, sources: Sequence[Source], lake: Lake) -> list[Source]:
    """Those that have been through the stage before."""
    with lake.snapshot(Unit) as snapshot:
        units = snapshot.by_paper(Unit, [source.paper_id for source in sources], stage=stage.name)
    return [source for source in sources if units[source.paper_id]]
