"""A conference's papers, from DBLP's SPARQL endpoint."""

import logging
import re
from collections.abc import Iterator
from importlib.resources import files
from itertools import groupby
from string import Template

import msgspec
from msgspec import Struct, field

from chartmine.crawl.client import Client, Reply
from chartmine.crawl.ids import parse_id
from chartmine.crawl.venues import Stream, Venue
from chartmine.errors import CrawlError

_QUERY = Template(files("chartmine.crawl").joinpath("dblp.sparql").read_text())
# The main conference may fill several volumes, which DBLP names like "ECCV (12)" or "ICLR (Poster)".
_VOLUME = r"(?: \((?:\d+|Poster|Oral|Spotlight|Position Papers|Conference Paper Track)\))?"
_WITHOUT_DBLP = "--no-dblp finds papers by their arXiv comments alone"

_log = logging.getLogger(__name__)


class Record(Struct, frozen=True):
    venue: str
    year: int
    title: str
    authors: tuple[str, ...]
    arxiv_id: str | None


class _Term(Struct, frozen=True):
    value: str = ""


class _Row(Struct, frozen=True):
    paper: _Term
    title: _Term
    booktitle: _Term
    author: _Term
    issue: _Term = _Term()
    link: _Term = _Term()


class _Results(Struct, frozen=True):
    bindings: list[_Row]


class _Meta(Struct, frozen=True):
    total: int = field(default=0, name="result-size-total")


class _Answer(Struct, frozen=True):
    results: _Results
    meta: _Meta = _Meta()


def _rows(reply: Reply) -> list[_Row]:
    is_page = "html" in reply.content_type or re.match(
        rb"\s*<(?:!doctype\s+)?html", reply.body, re.IGNORECASE
    )
    if is_page and reply.status in (200, 401, 403):
        raise CrawlError(
            "DBLP sent a web page in place of data, as it does to challenge programs. chartmine does not answer "
            f"challenges: try later, or check that dblp_url is the SPARQL endpoint. {_WITHOUT_DBLP}"
        )
    if reply.status != 200:
        raise CrawlError(f"DBLP answered HTTP {reply.status}. {_WITHOUT_DBLP}")
    try:
        answer = msgspec.json.decode(reply.body, type=_Answer)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise CrawlError(f"DBLP did not answer with SPARQL results: {error}") from error
    if answer.meta.total > len(answer.results.bindings):
        raise CrawlError(f"DBLP sent only {len(answer.results.bindings):,} of {answer.meta.total:,} rows")
    return answer.results.bindings


def _is_main(row: _Row, stream: Stream, year: int) -> bool:
    if stream.issues:
        return [row.issue.value] == [issue.issue for issue in stream.issues if issue.since <= year][-1:]
    return bool(re.fullmatch(f"(?:{stream.booktitle}){_VOLUME}", row.booktitle.value))


def records(client: Client, url: str, venue: Venue, year: int) -> Iterator[Record]:
    """The main conference's papers, at one request for each of the venue's streams."""
    for stream in venue.dblp:
        query = _QUERY.substitute(stream=stream.stream, year=year)
        reply = client.get(url, {"query": query}, headers={"Accept": "application/sparql-results+json"})
        listed = _rows(reply)
        main = sorted((row for row in listed if _is_main(row, stream, year)), key=lambda row: row.paper.value)
        # DBLP may name one year's volume in a new way, as for a joint conference.
        if listed and not main and stream.booktitle:
            names = ", ".join(sorted({repr(row.booktitle.value) for row in listed}))
            _log.warning(
                "%s %d: none of DBLP's volumes is known as the main one: %s", venue.name, year, names
            )
        for _, group in groupby(main, lambda row: row.paper.value):
            rows = list(group)
            linked = (found.paper_id for row in rows if (found := parse_id(row.link.value)))
            authors = tuple(sorted({row.author.value for row in rows}))
            yield Record(venue.name, year, rows[0].title.value, authors, min(linked, default=None))
