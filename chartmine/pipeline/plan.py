"""Decides which papers a stage still has to do, and loads their inputs."""

import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import cache

from msgspec import Struct

from chartmine.pipeline.intake import origin_of
from chartmine.pipeline.job import MODEL, Job, Outcome, Source
from chartmine.pipeline.models import voices
from chartmine.pipeline.stages import Stage
from chartmine.pipeline.where import chosen_figures, figure_kinds, unalterable_papers
from chartmine.settings import Settings
from storage.lake import Attempt, Lake, Snapshot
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


class _Done(Struct, frozen=True, gc=False):
    """What planning needs of a unit. A large lake has hundreds of thousands, and whole records take seconds."""

    key: str
    generation: int
    output_hash: str
    failed: bool
    troubled: bool
    waiting_for: list[str]


def _done(snapshot: Snapshot, paper_ids: Sequence[str]) -> dict[str, dict[str, _Done]]:
    """By paper and stage."""
    rows = snapshot.of_papers("won.units", paper_ids).project("paper_id", "stage", *_Done.__struct_fields__)
    done: dict[str, dict[str, _Done]] = defaultdict(dict)
    for paper_id, stage, *fields in rows.iter_rows():
        done[paper_id][stage] = _Done(*fields)
    return done


def key_of(stage: Stage, chosen: object, inputs: Sequence[str], only: object = None, *more: object) -> str:
    """`chosen` are the stage's settings, and `only` the figures that it is limited to."""
    return content_id(stage.name, stage.version, chosen, inputs, only, *filter(None, more))


def settings_of(stage: Stage, settings: Settings) -> dict[str, object]:
    """Those that change its rows."""
    chosen = {name: getattr(settings, name) for name in stage.settings}
    return chosen | {"profiles": voices(stage, settings)} if stage.needs_model else chosen


def _pending(
    stage: Stage,
    sources: Sequence[Source],
    snapshot: Snapshot,
    units: dict[str, dict[str, _Done]],
    settings: Settings,
    retry_failed: bool,
) -> Iterator[Pending]:
    ids, chosen = [source.paper_id for source in sources], settings_of(stage, settings)
    filtered = stage.filtered and settings.where
    figures = chosen_figures(snapshot, filtered, ids) if filtered else {}
    kinds = figure_kinds(snapshot, ids) if stage.writes else {}
    barred = unalterable_papers(snapshot, ids) if stage.alters else set()
    unit_name = f"{stage.name} {settings.model}" if stage.writes else stage.name
    # Only trying to download the model tells whether it can be had now.
    is_there = cache(lambda name: name == MODEL or shutil.which(name))
    for source in sources:
        done, only = units[source.paper_id], figures.get(source.paper_id)
        last = done.get(unit_name)
        # A paper that the filter passes over keeps the questions that it has.
        if (filtered and not only) or (stage.again_only and last is None):
            continue
        if any(name not in done or done[name].failed for name in stage.needs):
            continue
        inputs = [done[name].output_hash for name in stage.needs] or [source.sha256, str(source.version)]
        own_kinds, unalterable = kinds.get(source.paper_id, {}), source.paper_id in barred
        key = key_of(stage, chosen, inputs, only, own_kinds, unalterable)
        if (
            last is None
            or last.key != key
            or (retry_failed and last.troubled)
            or any(map(is_there, last.waiting_for))
        ):
            generation = last.generation + 1 if last else 1
            yield Pending(source, unit_name, key, generation, only, own_kinds, unalterable)


def plan(
    stages: Sequence[Stage], sources: Sequence[Source], lake: Lake, settings: Settings, retry_failed: bool
) -> list[Pending]:
    """What each of the stages could do now, from one look at the lake."""
    stages = [stage for stage in stages if settings.model or not stage.needs_model]
    if not (stages and sources):
        return []
    needs_views = any(stage.writes or stage.alters or (stage.filtered and settings.where) for stage in stages)
    with lake.snapshot() if needs_views else lake.snapshot(Unit) as snapshot:
        units = _done(snapshot, [source.paper_id for source in sources])
        return [
            item
            for stage in stages
            for item in _pending(stage, sources, snapshot, units, settings, retry_failed)
        ]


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


def any_begun(stage: Stage, sources: Sequence[Source], lake: Lake) -> bool:
    """Whether any of them has been through the stage before."""
    with lake.snapshot(Unit) as snapshot:
        units = snapshot.of_papers("stored.units", [source.paper_id for source in sources])
        return (stage.name,) in units.project("stage").distinct().fetchall()
