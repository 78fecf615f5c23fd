"""From a query to its finders. What a user typed is checked here, before any request."""

from collections.abc import Callable, Iterator
from pathlib import Path

from chartmine.crawl.by_venue import on_arxiv, programme_of
from chartmine.crawl.client import Client
from chartmine.crawl.criteria import Criteria
from chartmine.crawl.ids import ArxivId
from chartmine.crawl.lists import distinct, read_ids, read_list
from chartmine.crawl.local import Local
from chartmine.crawl.programme import Programme
from chartmine.crawl.query import Found, Query
from chartmine.crawl.tars import find_tars
from chartmine.errors import UsageError
from chartmine.settings import Settings


def named_ids(query: Query) -> list[ArxivId]:
    return distinct([*read_ids(query.ids), *(read_list(Path(query.from_file)) if query.from_file else [])])


def _check(query: Query, criteria: Criteria) -> None:
    if query.years and not query.venues:
        raise UsageError("--year goes with --venue. For dates of submission, use --since and --until")
    if query.snapshot and not Path(query.snapshot).exists():
        raise UsageError(f"no such file: {query.snapshot}")
    if query.bulk and not query.snapshot and (query.venues or criteria != Criteria()):
        raise UsageError("the tars hold no categories, dates, venues or licences: add --snapshot")
    if query.venues and not query.snapshot and (query.ids or query.from_file):
        raise UsageError("crawl a venue and a list of ids one after the other")
    narrowed = (
        query.venues or query.ids or query.from_file or query.limit is not None or criteria != Criteria()
    )
    if query.snapshot and not query.bulk and not narrowed:
        raise UsageError("that would download all of arXiv: add --bulk, a filter or --limit")


def _then_summary(
    papers: Iterator[Found], programme: Programme, note: Callable[[str], None]
) -> Iterator[Found]:
    """A crawl that ends early has none, since it has not looked for every paper."""
    yield from papers
    for line in programme.summary():
        note(line)


def find(
    query: Query, ids: list[ArxivId], settings: Settings, arxiv: Client, note: Callable[[str], None]
) -> Iterator[Found] | None:
    """The papers of a venue or a local copy. None if the query names neither."""
    criteria = Criteria.of(query)
    _check(query, criteria)
    tars = find_tars(Path(query.bulk)) if query.bulk else []
    programme = programme_of(query, settings) if query.venues else None
    local = Local(criteria, ids, programme, note)
    if query.snapshot:
        snapshot = Path(query.snapshot)
        papers = local.from_both(snapshot, tars) if tars else local.from_snapshot(snapshot)
    elif programme:
        papers = map(Found, on_arxiv(programme, arxiv, settings.arxiv_api_url))
    else:
        return local.from_tars(tars) if tars else None
    return _then_summary(papers, programme, note) if programme else papers
