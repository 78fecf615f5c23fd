"""What the lake knows of crawled papers, and the rows that a crawl adds to it."""

import time
from datetime import UTC, datetime

from msgspec.structs import asdict, replace

from storage.lake import Lake
from storage.records.crawl import Download, Listing, State, Watermark

# Below arXiv's gap, so each download is committed by itself, while a bulk import shares commits.
_COMMIT_SECONDS = 2
# Each commit adds a shard, and makes the next one slower.
_COMMITS_PER_COMPACTION = 200
# Rows that cost no request come by the thousand. They wait for a download's commit, or for this many.
_MAX_WAITING_ROWS = 1000
WITHDRAWN = "arXiv lists the paper as withdrawn"


def _brought_up_to_date(known: Download, listing: Listing) -> Download:
    """A listing from OAI-PMH corrects its own version's row. Any other only fills gaps and names a venue."""
    facts = {}
    if listing.version == known.version:
        facts = {
            name: value
            for name, value in asdict(listing).items()
            if value and name != "changed" and (listing.changed or not getattr(known, name))
        }
    if listing.venue:
        facts |= {"venue": listing.venue, "year": listing.year}
    if listing.withdrawn and known.state != "withdrawn" and listing.version in (None, known.version):
        facts |= {"withdrawn": True, "state": "withdrawn", "detail": WITHDRAWN}
    return replace(known, **facts)


class Ledger:
    def __init__(self, lake: Lake | None, *, dry_run: bool = False) -> None:
        """A dry run keeps its rows in memory, and may have no lake."""
        self._lake = None if dry_run else lake
        self._waiting: list[Download] = []
        self._committed_at = -float("inf")
        self._commits = 0
        rows: list[Download] = []
        marks: list[Watermark] = []
        if lake:
            with lake.snapshot(Download, Watermark) as snapshot:
                rows = snapshot.rows(Download, "crawl.versions ORDER BY paper_id, version NULLS FIRST")
                marks = snapshot.rows(Watermark, "watermarks")
        self.newest = {row.paper_id: row for row in rows}
        """The row of each paper's newest version."""
        self.fetched = {row.paper_id: row for row in rows if row.state == "fetched"}
        """That of its newest version with a source, as the lake was when it was opened."""
        self.watermarks = {mark.query: mark for mark in marks}

    def add(
        self,
        listing: Listing,
        state: State,
        detail: str | None = None,
        sha256: str | None = None,
        size: int | None = None,
    ) -> None:
        known = self.newest.get(listing.paper_id)
        if known and listing.withdrawn and not listing.version:
            listing = replace(listing, version=known.version)
        if known and not listing.venue:
            listing = replace(listing, venue=known.venue, year=known.year)
        self._queue(
            Download(
                **asdict(listing),
                state=state,
                detail=detail,
                source_sha256=sha256,
                source_bytes=size,
                generation=known.generation + 1 if known else 1,
                tried_at=datetime.now(UTC),
            )
        )

    def update(self, listing: Listing) -> bool:
        """Take in what is new about a known paper, and say whether anything was."""
        known = self.newest[listing.paper_id]
        row = _brought_up_to_date(known, listing)
        if row != known:
            self._queue(replace(row, generation=known.generation + 1))
        return row != known

    def renew(self, row: Download, sha256: str | None, size: int | None) -> None:
        """Commit that a version was fetched again."""
        generation = self.newest[row.paper_id].generation + 1
        now = datetime.now(UTC)
        self._waiting.append(
            replace(row, source_sha256=sha256, source_bytes=size, generation=generation, tried_at=now)
        )
        self.commit()

    def _queue(self, row: Download) -> None:
        self.newest[row.paper_id] = row
        self._waiting.append(row)
        if len(self._waiting) >= _MAX_WAITING_ROWS:
            self.commit()

    def commit_if_due(self) -> None:
        if time.monotonic() - self._committed_at >= _COMMIT_SECONDS:
            self.commit()

    def commit(self) -> None:
        rows, self._waiting = self._waiting, []
        if not self._lake or not rows:
            return
        self._lake.append(rows)
        self._committed_at = time.monotonic()
        self._commits += 1
        if self._commits % _COMMITS_PER_COMPACTION == 0:
            self._lake.compact(Download)

    def mark(self, watermark: Watermark) -> None:
        """The rows go first, so a kill never leaves a watermark ahead of them."""
        self.commit()
        self.watermarks[watermark.query] = watermark
        if self._lake:
            self._lake.append([watermark])
