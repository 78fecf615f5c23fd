"""Papers by venue and year."""

from collections.abc import Iterator

from chartmine.crawl import dblp
from chartmine.crawl.client import Client
from chartmine.crawl.programme import Programme
from chartmine.crawl.query import Query
from chartmine.crawl.search import TITLES_PER_SEARCH, mentioning, search, with_titles
from chartmine.crawl.venues import venue_named
from chartmine.errors import UsageError
from chartmine.settings import Settings
from storage.records.crawl import Listing

# arXiv opened in the first.
_YEARS = range(1991, 2100)


def programme_of(query: Query, settings: Settings) -> Programme:
    venues = list(dict.fromkeys(map(venue_named, query.venues)))
    years = sorted(set(query.years))
    if not years or any(year not in _YEARS for year in years):
        raise UsageError(f"--venue needs a --year from {_YEARS[0]} on, such as 2023")
    if not query.dblp:
        return Programme(venues, years, None)
    with Client("DBLP", settings.dblp_url, settings.dblp_delay, settings.contact) as client:
        editions = (
            dblp.records(client, settings.dblp_url, venue, year) for venue in venues for year in years
        )
        return Programme(venues, years, [record for edition in editions for record in edition])


def _candidates(programme: Programme, client: Client, url: str) -> Iterator[Listing]:
    """The cheapest first. A search of comments brings a thousand papers a request, and spares their titles."""
    for venue, year in programme.editions:
        yield from search(client, url, mentioning(venue, year))
    yield from (Listing(record.arxiv_id) for record in programme.unmatched() if record.arxiv_id)
    titles = [record.title for record in programme.unmatched()]
    for start in range(0, len(titles), TITLES_PER_SEARCH):
        yield from search(client, url, with_titles(titles[start : start + TITLES_PER_SEARCH]))


def on_arxiv(programme: Programme, client: Client, url: str) -> Iterator[Listing]:
    seen = set()
    for candidate in _candidates(programme, client, url):
        if candidate.paper_id not in seen and (placed := programme.place(candidate)):
            seen.add(placed.paper_id)
            yield placed
