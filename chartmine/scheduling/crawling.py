"""A scheduler's crawls, the check that they keep up, and the lake's upkeep."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

import msgspec

from chartmine.crawl import Pruned, Query, crawl, prune
from chartmine.errors import CrawlError, UsageError
from chartmine.settings import Settings
from storage.lake import Lake
from storage.records.crawl import Download, Watermark

# How far back a category starts. arXiv announces nothing at weekends, so a shorter start may find no paper.
_FIRST_CRAWL_DAYS = 4


def _names(text: str | None) -> list[str]:
    return (text or "").replace(",", " ").split()


def _query(fields: Mapping[str, Any]) -> Query:
    try:
        return msgspec.convert({name: value for name, value in fields.items() if value is not None}, Query)
    except msgspec.ValidationError as error:
        raise UsageError(f"bad parameter: {error}") from error


def nightly_query(settings: Settings, params: Mapping[str, Any]) -> Query:
    """A parameter that is given takes the place of its setting."""
    fields = {
        "categories": _names(settings.nightly_categories),
        "licenses": _names(settings.nightly_licenses),
        "limit": settings.nightly_limit,
        "recent_days": None if params.get("since") else _FIRST_CRAWL_DAYS,
    } | {name: value for name, value in params.items() if value not in (None, [])}
    if not fields["categories"] and not fields.get("restore"):
        raise UsageError("no category to crawl: set nightly_categories, or give the `categories` parameter")
    return _query(fields)


def venue_queries(params: Mapping[str, Any]) -> list[dict[str, Any]]:
    """One for each venue and year, so that the nightly crawl and the processing need not wait for them all."""
    first, last = params["first_year"], params["last_year"]
    if first > last:
        raise UsageError(f"first_year {first} is after last_year {last}")
    shared = {name: params[name] for name in ("licenses", "limit", "dblp")}
    return [
        {"venues": [venue], "years": [year], **shared}
        for year in range(last, first - 1, -1)
        for venue in params["venues"]
    ]


def fetch(query: Query | Mapping[str, Any], settings: Settings, dry_run: bool = False) -> dict[str, Any]:
    """Returns the crawl's counts."""
    report = crawl(query if isinstance(query, Query) else _query(query), settings, dry_run)
    if report.all_failed:
        raise CrawlError("no paper could be fetched: the `downloads` table says why")
    return {name: value for name, value in msgspec.structs.asdict(report).items() if name != "papers"}


def check_freshness(settings: Settings) -> None:
    """A watermark is written when a query is first asked, and then whenever a crawl gets to the end of it."""
    with Lake(settings.lake, create=True).snapshot(Download) as snapshot:
        marks = snapshot.rows(Watermark, "watermarks")
    oldest = datetime.now(UTC) - timedelta(hours=settings.stale_hours)
    fresh = {mark.query.split()[0] for mark in marks if mark.recorded_at > oldest}
    if stale := [name for name in _names(settings.nightly_categories) if name.lower() not in fresh]:
        raise CrawlError(
            f"the crawl is stale: it has not caught up with {', '.join(stale)} in {settings.stale_hours:g} hours"
        )


def compact(settings: Settings) -> None:
    Lake(settings.lake, create=True).compact()


def prune_sources(settings: Settings, days: float | None) -> Pruned:
    days = settings.keep_source_days if days is None else days
    return Pruned(0, 0) if days is None else prune(settings, days)
