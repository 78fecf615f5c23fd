"""Which listings a query takes."""

from __future__ import annotations

from datetime import UTC, date, datetime, timedelta

from msgspec import Struct

from chartmine.crawl.licenses import licenses_named, short_name
from chartmine.crawl.oai import set_of
from chartmine.crawl.query import Query
from chartmine.errors import UsageError
from storage.records.crawl import Listing

# arXiv is younger than this.
_MAX_DAYS = 36_500


class Criteria(Struct, frozen=True):
    categories: tuple[str, ...] = ()
    since: date | None = None
    until: date | None = None
    licenses: frozenset[str] = frozenset()

    @classmethod
    def of(cls, query: Query) -> Criteria:
        since = query.since
        if query.recent_days is not None:
            if since or not 0 <= query.recent_days <= _MAX_DAYS:
                raise UsageError(f"--recent takes 0 to {_MAX_DAYS:,} days, and stands in place of --since")
            since = datetime.now(UTC).date() - timedelta(query.recent_days)
        if query.since and query.until and query.since > query.until:
            raise UsageError(f"--since {query.since} is after --until {query.until}")
        for category in query.categories:
            set_of(category)
        categories = tuple(dict.fromkeys(map(str.lower, query.categories)))
        return cls(categories, since, query.until, licenses_named(query.licenses))

    def admit(self, listing: Listing, *, unknown: bool = False) -> bool:
        """`unknown` is the verdict on each fact that the listing lacks."""
        verdicts = []
        if self.categories:
            names = {part for name in listing.categories for part in (name.lower(), name.split(".")[0])}
            verdicts.append(not names.isdisjoint(self.categories) if names else unknown)
        if self.since or self.until:
            day = listing.submitted
            verdicts.append((self.since or day) <= day <= (self.until or day) if day else unknown)
        if self.licenses:
            verdicts.append(short_name(listing.license) in self.licenses if listing.license else unknown)
        return all(verdicts)
