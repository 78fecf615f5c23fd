"""A crawl from start to end."""

import logging
import uuid
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime

from msgspec import Struct

from chartmine.crawl.by_category import crawl_category
from chartmine.crawl.client import Client, RequestFailed
from chartmine.crawl.collector import Collector, Taken
from chartmine.crawl.criteria import Criteria
from chartmine.crawl.download import Downloader
from chartmine.crawl.finders import find, named_ids
from chartmine.crawl.ids import ArxivId
from chartmine.crawl.ledger import Ledger
from chartmine.crawl.oai import Oai
from chartmine.crawl.query import Found, Query
from chartmine.crawl.sources import crawled_sources, restore
from chartmine.errors import CrawlError, UsageError
from chartmine.settings import Settings
from storage.files import MARKER, Location
from storage.lake import Lake
from storage.records.crawl import Download, Listing, Watermark
from storage.records.work import Run

_log = logging.getLogger(__name__)


class CrawlReport(Struct, frozen=True, kw_only=True):
    fetched: int = 0
    would_fetch: int = 0
    """In a dry run."""
    known: int = 0
    """Listed papers that the lake already had."""
    updated: int = 0
    """Those of them with new metadata, such as a venue."""
    passed_over: int = 0
    """Outside the dates, categories or licences."""
    withdrawn: int = 0
    hidden: int = 0
    pdf_only: int = 0
    too_large: int = 0
    not_found: int = 0
    failed: int = 0
    """The next crawl of this query asks for them again."""
    restored: int = 0
    """Pruned sources that were fetched again."""
    bytes: int = 0
    limited: bool
    """Whether the limit left papers for the next crawl."""
    dry_run: bool
    requests: int
    """To arXiv."""
    seconds: float
    papers: list[Taken]
    """Each paper that was new to the lake."""
    notes: list[str]
    """What the finders had to leave out."""

    @property
    def all_failed(self) -> bool:
        return 0 < self.failed + self.not_found == len(self.papers) and not self.known


def _take_described(listing: Listing, criteria: Criteria, oai: Oai, collector: Collector) -> None:
    if collector.allowance <= 0:
        collector.limited = True
        return
    try:
        described = oai.describe(listing)
    except RequestFailed as error:
        collector.undescribed(listing, str(error))
        return
    if described:
        collector.take(Found(described), criteria)
    else:
        collector.report(listing, "not_found", "arXiv has no such paper or version")


def _take_ids(ids: Sequence[ArxivId], criteria: Criteria, oai: Oai, collector: Collector) -> None:
    """Known papers go last: they are only checked for a new version, and a long list may be cut short."""
    listings = [Listing(name.paper_id, name.version) for name in ids]
    for listing in sorted(listings, key=lambda listing: listing.paper_id in collector.ledger.newest):
        if collector.is_new(listing) or (not listing.version and collector.allowance > 0):
            _take_described(listing, criteria, oai, collector)
        else:
            collector.take(Found(listing), criteria)


def _take_found(papers: Iterable[Found], criteria: Criteria, oai: Oai | None, collector: Collector) -> None:
    """`oai` supplies the licence and whatever else a new paper's listing lacks."""
    for found in papers:
        listing = found.listing
        if (
            oai
            and not found.described
            and collector.is_new(listing)
            and criteria.admit(listing, unknown=True)
        ):
            _take_described(listing, criteria, oai, collector)
        else:
            collector.take(found, criteria)
        if collector.limited:
            return


def _open_lake(settings: Settings, dry_run: bool) -> Lake | None:
    if dry_run and not Location.parse(settings.lake).exists(MARKER):
        return None
    return Lake(settings.lake, create=True)


def _check(query: Query) -> None:
    ways = (query.categories, query.venues, query.ids, query.from_file, query.bulk, query.snapshot)
    if not any(ways) and not query.restore:
        raise UsageError("say what to crawl: --category, --venue, --from-file, --bulk, or arXiv ids")
    if query.limit is not None and query.limit < 0:
        raise UsageError(f"--limit cannot be {query.limit}")


def crawl(
    query: Query,
    settings: Settings,
    dry_run: bool = False,
    progress: Callable[[Taken], object] = lambda taken: None,
) -> CrawlReport:
    """Raises `CrawlError` if a service stops it. What it had fetched by then is kept."""
    _check(query)
    started_at, criteria, ids = datetime.now(UTC), Criteria.of(query), named_ids(query)
    notes: list[str] = []

    def note(text: str) -> None:
        _log.warning("%s", text)
        notes.append(text)

    with Client.arxiv(settings) as client:
        oai, found = Oai(client, settings.arxiv_oai_url), find(query, ids, settings, client, note)
        lake = _open_lake(settings, dry_run)
        downloader = Downloader(client, settings, lake.blobs) if lake and not dry_run else None
        collector = Collector(query, Ledger(lake, dry_run=dry_run), downloader, progress)
        stopped: str | None = "interrupted"
        try:
            if found is not None:
                needless = dry_run and not criteria.licenses
                _take_found(found, criteria, None if needless else oai, collector)
            elif query.ids or query.from_file:
                _take_ids(ids, criteria, oai, collector)
            else:
                # Beside another way of finding papers, a category only narrows it.
                for category in dict.fromkeys(query.categories):
                    crawl_category(category, query, criteria, oai, collector)
            collector.settle()
            if query.restore and downloader:
                left = None if query.limit is None else int(collector.allowance)
                collector.counts["restored"] = restore(
                    crawled_sources(settings), settings, client, limit=left
                )
            stopped = None
        except (CrawlError, UsageError) as error:
            stopped = str(error)
            raise
        finally:
            collector.ledger.commit()
            counts = dict(+collector.counts)
            run = Run.ending_now(
                uuid.uuid4().hex, "crawl", started_at, settings.recorded, counts, stopped, notes=tuple(notes)
            )
            if lake and not dry_run:
                lake.log_run(run)
                lake.compact(Download, Watermark, Run)
    return CrawlReport(
        **collector.counts,
        limited=collector.limited,
        dry_run=dry_run,
        requests=client.requests,
        seconds=run.seconds,
        papers=collector.taken,
        notes=notes,
    )
