"""Decides what each listing calls for, fetches it, and keeps count."""

import logging
from collections import Counter
from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import asdict

from chartmine.crawl.criteria import Criteria
from chartmine.crawl.download import Downloader, Result
from chartmine.crawl.ledger import WITHDRAWN, Ledger
from chartmine.crawl.query import Found, Query
from chartmine.errors import CrawlError
from storage.records.crawl import Listing

# Hidden and broken papers are rare, so this many in a row may mean a ban or an outage.
_MAX_REFUSALS_IN_A_ROW = 5

_log = logging.getLogger(__name__)


class Taken(Struct, frozen=True):
    paper_id: str
    version: int | None
    state: str
    """A download's state, or `would_fetch` in a dry run, or `not_found` for an id that arXiv does not know."""
    title: str | None
    license: str | None
    detail: str | None


def _without_request(listing: Listing) -> Result | None:
    if listing.withdrawn:
        return Result("withdrawn", WITHDRAWN)
    if listing.hidden:
        return Result("hidden", "arXiv lists the source as private")
    return None


class Collector:
    def __init__(
        self,
        query: Query,
        ledger: Ledger,
        downloader: Downloader | None,
        progress: Callable[[Taken], object],
    ) -> None:
        """Without a downloader it is a dry run."""
        self.ledger = ledger
        self._retry = query.retry
        self._downloader = downloader
        self._progress = progress
        self._refusals = 0
        self._doubted: list[tuple[Listing, Result]] = []
        """Those with a 403, which wait for a sign that it was not a ban."""
        self._tried: set[tuple[str, int | None]] = set()
        self.allowance = float("inf") if query.limit is None else query.limit
        """Sources that may still be fetched."""
        self.limited = False
        """Whether the limit left a paper unfetched."""
        self.counts: Counter[str] = Counter()
        self.taken: list[Taken] = []

    def is_new(self, listing: Listing) -> bool:
        """Whether the lake has nothing final on this version or a later one."""
        known = self.ledger.newest.get(listing.paper_id)
        if (listing.paper_id, listing.version) in self._tried:
            return False
        if not known or (listing.version or 0) > (known.version or 0):
            return True
        again = known.state == "failed" or (self._retry and known.state != "fetched")
        return again and listing.version in (None, known.version)

    def needs_source(self, listing: Listing, criteria: Criteria) -> bool:
        return self.is_new(listing) and criteria.admit(listing) and not _without_request(listing)

    def take(self, found: Found, criteria: Criteria) -> None:
        listing = found.listing
        known = listing.paper_id in self.ledger.newest
        if not self.is_new(listing):
            self.counts["known"] += 1
            self.counts["updated"] += known and self.ledger.update(listing)
        # A withdrawal matters for a paper in the lake, whatever this query is after.
        elif not criteria.admit(listing) and not (known and listing.withdrawn):
            self.counts["passed_over"] += 1
        elif result := _without_request(listing):
            self._record(listing, result)
        elif self.allowance <= 0:
            self.limited = True
        else:
            self.allowance -= 1
            self._tried.add((listing.paper_id, listing.version))
            if self._downloader:
                self._judge(found, self._downloader.fetch(found))
                self.ledger.commit_if_due()
            else:
                self.report(listing, "would_fetch")

    def _judge(self, found: Found, result: Result) -> None:
        listing = found.listing
        if result.state == "hidden":
            self._doubted.append((listing, result))
        else:
            self._record(listing, result)
        if found.read or result.state not in ("hidden", "failed"):
            self._accept_doubted()
            return
        # A paper that failed before says nothing of arXiv today, and must not block those behind it.
        if result.state == "hidden" or self.ledger.newest[listing.paper_id].generation == 1:
            self._count_refusal()

    def undescribed(self, listing: Listing, why: str) -> None:
        """The request for its metadata failed."""
        self.report(listing, "failed", why)
        self._count_refusal()

    def _count_refusal(self) -> None:
        self._refusals += 1
        if self._refusals < _MAX_REFUSALS_IN_A_ROW:
            return
        if not self._doubted:
            raise CrawlError(
                f"arXiv failed on {self._refusals} papers in a row, so it may be down. "
                "The next crawl asks for them again"
            )
        self.settle()

    def settle(self) -> None:
        """Decide on the 403s that no download has followed: they are hidden sources, or a ban."""
        if not self._doubted:
            return
        if not (self._downloader and self._downloader.is_let_in()):
            self._doubted.clear()
            raise CrawlError(
                "arXiv refuses even a public source, so it may be down or may have blocked this address. "
                "The next crawl asks for the refused papers again"
            )
        self._accept_doubted()

    def _accept_doubted(self) -> None:
        self._refusals = 0
        doubted, self._doubted = self._doubted, []
        for listing, result in doubted:
            self._record(listing, result)

    def _record(self, listing: Listing, result: Result) -> None:
        self._tried.add((listing.paper_id, listing.version))
        self.ledger.add(listing, **asdict(result))
        self.counts["bytes"] += result.size or 0
        self.report(listing, result.state, result.detail)

    def report(self, listing: Listing, state: str, detail: str | None = None) -> None:
        if state in ("failed", "not_found"):
            _log.warning("%s: %s", listing.paper_id, detail)
        self.counts[state] += 1
        self.taken.append(
            Taken(listing.paper_id, listing.version, state, listing.title, listing.license, detail)
        )
        self._progress(self.taken[-1])
