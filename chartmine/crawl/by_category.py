"""A category's papers, from where its last crawl ended."""

from datetime import UTC, date, datetime, timedelta

from msgspec.structs import replace

from chartmine.crawl.collector import Collector
from chartmine.crawl.criteria import Criteria
from chartmine.crawl.oai import Oai
from chartmine.crawl.query import Found, Query
from storage.records.crawl import Listing, Watermark

# Dates are whole days and replies are cached, so a change near midnight can show up a day late.
_OVERLAP = timedelta(days=1)


def _name(category: str, query: Query, criteria: Criteria) -> str:
    parts = {
        "since": "first-crawl" if query.recent_days is not None else criteria.since,
        "until": criteria.until,
        "license": ",".join(sorted(criteria.licenses)),
    }
    return " ".join([category, *(f"{name}={value}" for name, value in parts.items() if value)])


def crawl_category(category: str, query: Query, criteria: Criteria, oai: Oai, collector: Collector) -> None:
    ledger, name = collector.ledger, _name(category.lower(), query, criteria)
    if name not in ledger.watermarks:
        # Stored before anything can go wrong, so that a first night that fails is caught up too.
        ledger.mark(Watermark(name, criteria.since, None, datetime.now(UTC)))
    mark = ledger.watermarks[name]
    # The set has chosen the category, and knows its aliases.
    criteria = replace(criteria, categories=(), since=mark.since)
    # No paper changes before it is submitted, so `since` bounds the list. `until` cannot.
    start = mark.through - _OVERLAP if mark.through and not query.retry else None
    start = max(filter(None, [start, mark.since]), default=None)

    # The list is read before any download: its pages are offsets, which shift as records change.
    listings: dict[str, Listing] = {}
    wanted: set[str] = set()
    answered = date.max
    for page in oai.changes(category, start):
        answered = min(answered, page.answered)
        for listing in page.listings:
            if criteria.admit(listing) or listing.paper_id in ledger.newest:
                listings[listing.paper_id] = listing
            else:
                collector.counts["passed_over"] += 1
            if collector.needs_source(listing, criteria):
                wanted.add(listing.paper_id)
        if len(wanted) > collector.allowance:
            break
    whole = len(wanted) <= collector.allowance

    # Papers that failed before go last, so that they never use up a limit that others could.
    for listing in sorted(listings.values(), key=lambda listing: _has_failed(listing, collector)):
        collector.take(Found(listing), criteria)
    collector.settle()
    if whole:
        owed = [
            listing.changed
            for listing in listings.values()
            if _has_failed(listing, collector) and criteria.admit(listing)
        ]
        ledger.mark(
            replace(mark, through=min([answered, *filter(None, owed)]), recorded_at=datetime.now(UTC))
        )


def _has_failed(listing: Listing, collector: Collector) -> bool:
    known = collector.ledger.newest.get(listing.paper_id)
    return known is not None and known.state == "failed"
