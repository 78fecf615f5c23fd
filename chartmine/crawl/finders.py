"""From a query to its finders. What a user typed is checked here, before any request."""

from collections.abc import Callable, Iterator
from pathlib import Path

from chartmine.crawl.client import Client
from chartmine.crawl.ids import ArxivId
from chartmine.crawl.lists import distinct, read_ids, read_list
from chartmine.crawl.query import Found, Query
from chartmine.errors import UsageError
from chartmine.settings import Settings


def named_ids(query: Query) -> list[ArxivId]:
    return distinct([*read_ids(query.ids), *(read_list(Path(query.from_file)) if query.from_file else [])])


def find(
    query: Query, settings: Settings, arxiv: Client, note: Callable[[str], None]
) -> Iterator[Found] | None:
    """The papers of a venue or a bulk copy. None if the query names neither."""
    if query.venues or query.years or query.bulk or query.snapshot:
        raise UsageError("this version cannot crawl by venue or from bulk tars")
    return None
