"""Adds twins to a lake, from what it holds: no paper's source is needed."""

import uuid
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from datetime import UTC, datetime

from chartmine.errors import UsageError
from chartmine.pipeline.job import Source
from chartmine.pipeline.main_job import Report, finish, work
from chartmine.pipeline.runner import Progress
from chartmine.pipeline.stages import TWINS
from chartmine.settings import Settings
from storage.files import LakeError
from storage.lake import Lake


def _asked_papers(lake: Lake) -> list[Source]:
    with lake.snapshot() as snapshot:
        rows = snapshot.database.sql(
            "SELECT paper_id, source_sha256, version FROM papers "
            "WHERE NOT withdrawn AND paper_id IN (SELECT paper_id FROM units WHERE stage = 'questions') "
            "ORDER BY paper_id"
        ).fetchall()
    return [Source(paper_id, "", sha256, version, in_lake=True) for paper_id, sha256, version in rows]


def add_twins(
    settings: Settings,
    paper_ids: Sequence[str] = (),
    *,
    retry_failed: bool = False,
    watch: Callable[[int], AbstractContextManager[Progress | None]] = lambda papers: nullcontext(),
) -> Report:
    """For the named papers, or for all that have been through the questions stage."""
    run_id, started_at, lake = uuid.uuid4().hex, datetime.now(UTC), Lake(settings.lake)
    if not (sources := _asked_papers(lake)):
        raise LakeError(f"no paper at {lake.url} has questions to make twins of: run `chartmine run` first")
    if unknown := set(paper_ids) - {source.paper_id for source in sources}:
        raise UsageError(f"the lake has no paper with questions called {', '.join(sorted(unknown))}")
    sources = [source for source in sources if not paper_ids or source.paper_id in paper_ids]
    with watch(len(sources)) as progress:
        worked = work(sources, [TWINS], settings, run_id, retry_failed=retry_failed, progress=progress)
    return finish("twins", run_id, sources, worked, settings, started_at)
