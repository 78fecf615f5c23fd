"""From a query to its finders. What a user typed is checked here, before any request."""

from collections.abc import Iterator
from pathlib import Path

from chartmine.crawl.client import Client
from chartmine.crawl.ids import ArxivId, parse_id
from chartmine.crawl.lists import distinct, read_list
from chartmine.crawl.query import Found, Query
from chartmine.errors import UsageError
from chartmine.settings import Settings


def _id(text: str) -> ArxivId:
    if name := parse_id(text):
        return name
    raise UsageError(f"{text!r} is not an arXiv id or URL")


def named_ids(query: Query) -> list[ArxivId]:
    return distinct([*map(_id, query.ids), *(read_list(Path(query.from_file)) if query.from_file else [])])


def find(query: Query, settings: Settings, arxiv: Client) -> Iterator[Found] | None:
    """The papers of a venue or a bulk copy. None if the query names neither."""
    if query.venues or query.years or query.bulk or query.snapshot:
        raise UsageError("this version cannot crawl by venue or from bulk tars")
    return None
