"""Crawled sources as the pipeline takes them, and their pruning."""

import logging
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from msgspec import Struct

from chartmine.crawl.client import Client
from chartmine.crawl.download import Downloader
from chartmine.crawl.ledger import Ledger
from chartmine.crawl.query import Found
from chartmine.pipeline.job import Source
from chartmine.pipeline.plan import plan
from chartmine.pipeline.stages import STAGES, Stage
from chartmine.settings import Settings
from storage.lake import Lake
from storage.records.crawl import Download, source_path
from storage.records.figures import Paper
from storage.records.work import Unit

_EXTRACT = STAGES[0]
_CURRENT = """
    SELECT paper_id, v.source_sha256, v.version FROM (
        FROM crawl.versions WHERE state = 'fetched'
        QUALIFY row_number() OVER (PARTITION BY paper_id ORDER BY version DESC NULLS LAST) = 1
    ) v LEFT JOIN won.papers p USING (paper_id)
    WHERE v.source_sha256 IS NOT NULL AND coalesce(v.version, 0) >= coalesce(p.version, 0)
        AND paper_id NOT IN (SELECT paper_id FROM downloads WHERE state = 'withdrawn')
    ORDER BY paper_id
"""

_log = logging.getLogger(__name__)


class Pruned(Struct, frozen=True):
    sources: int
    bytes: int


def current_sources(lake: Lake) -> list[Source]:
    """Each paper's newest source, unless it is withdrawn or a later version came from a file."""
    with lake.snapshot(Paper, Download) as snapshot:
        rows = snapshot.database.sql(_CURRENT).fetchall()
    return [
        Source(paper_id, source_path(sha256), sha256, version, in_lake=True)
        for paper_id, sha256, version in rows
    ]


def crawled_sources(
    settings: Settings, stages: Sequence[Stage] = STAGES, *, retry_failed: bool = False
) -> list[Source]:
    """The crawled papers that still lack one of the stages, in the order of their ids. It sends no request."""
    lake = Lake(settings.lake)
    sources = current_sources(lake)
    lacking = {item.source for item in plan(stages, sources, lake, settings, retry_failed)}
    return [source for source in sources if source in lacking]


def _stored(lake: Lake, paths: set[str]) -> set[str]:
    """Listed by folder, since an object store takes a request for each question."""
    folders = sorted({path.rpartition("/")[0] for path in paths})
    return paths & {path for folder in folders for path in lake.location.files(folder)}


def restore(
    sources: Sequence[Source],
    settings: Settings,
    client: Client,
    *,
    stage: Stage = _EXTRACT,
    retry_failed: bool = False,
    limit: int | None = None,
) -> int:
    """Fetch again those of the sources that were pruned and must be extracted, and return how many came."""
    lake = Lake(settings.lake)
    needed = [item.source for item in plan([stage], sources, lake, settings, retry_failed)]
    stored = _stored(lake, {source.path for source in needed})
    gone = [source for source in needed if source.path not in stored][:limit]
    if not gone:
        return 0
    ledger, downloader, restored = Ledger(lake), Downloader(client, settings, lake.blobs), 0
    for source in gone:
        row = ledger.fetched[source.paper_id]
        result = downloader.fetch(Found(row))
        if result.state == "fetched":
            # arXiv may pack the same version into other bytes.
            ledger.renew(row, result.sha256, result.size)
            restored += 1
        else:
            _log.warning("%s: cannot fetch its pruned source again: %s", source.paper_id, result.detail)
    return restored


def prune(settings: Settings, days: float, *, dry_run: bool = False) -> Pruned:
    """Delete the sources fetched more than `days` ago that extraction no longer needs. Every row stays."""
    lake = Lake(settings.lake)
    with lake.snapshot(Download) as snapshot:
        rows = snapshot.rows(Download, "stored.downloads WHERE source_sha256 IS NOT NULL")
        units = snapshot.by_paper(Unit)
    current = current_sources(lake)
    keep = {item.source.sha256 for item in plan([_EXTRACT], current, lake, settings, retry_failed=False)}
    keep |= {
        source.sha256
        for source in current
        if any(unit.stage == _EXTRACT.name and unit.waiting_for for unit in units[source.paper_id])
    }
    now = datetime.now(UTC)
    keep |= {row.source_sha256 or "" for row in rows if (now - row.tried_at) / timedelta(days=1) < days}
    sizes = {
        source_path(row.source_sha256): row.source_bytes or 0
        for row in rows
        if row.source_sha256 and row.source_sha256 not in keep
    }
    paths = sorted(_stored(lake, set(sizes)))
    if not dry_run:
        for path in paths:
            lake.location.delete(path)
    return Pruned(len(paths), sum(sizes[path] for path in paths))
