"""arXiv's search API. It knows titles and comments, but no licences."""

import html
import logging
import re
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import groupby
from xml.etree.ElementTree import Element

from chartmine.crawl.client import Client
from chartmine.crawl.ids import parse_id
from chartmine.crawl.markup import parse_xml, text_of
from chartmine.crawl.matching import words
from chartmine.crawl.venues import Venue
from chartmine.errors import CrawlError
from storage.records.crawl import Listing

_SERVICE = "arXiv's search API"
# The manual allows 2,000 results a page, and asks for no more than 1,000.
_PAGE = 1000
# Results of one search. The manual says 30,000, but the service answers 500 to a page that reaches past this.
_MAX_RESULTS = 10_000
# Requests for one page that comes back empty although the total promises more.
_TRIES = 3
# Characters of a title that are searched for. Twenty such phrases keep a URL under 4 KB.
_PHRASE_LENGTH = 120
TITLES_PER_SEARCH = 20
# Words. A shorter part of a title would find too many other papers.
_MIN_PHRASE = 3
_PLAIN_WORD = re.compile(r"[A-Za-z(][A-Za-z()/-]*[.,:;?!]?|\d+")

_log = logging.getLogger(__name__)


def _phrase(title: str) -> str:
    """The longest stretch that both catalogues spell alike, which leaves out formulas and accents."""
    parts = groupby(html.unescape(title).split(), lambda word: bool(_PLAIN_WORD.fullmatch(word)))
    longest = max((words(" ".join(run)) for plain, run in parts if plain), key=len, default=[])
    phrase = " ".join(longest if len(longest) >= _MIN_PHRASE else words(title))
    return phrase if len(phrase) <= _PHRASE_LENGTH else phrase[:_PHRASE_LENGTH].rpartition(" ")[0]


def _any_of(field: str, phrases: Sequence[str]) -> str:
    """Only lower-case letters and digits go between the quotes, so no text can become an operator."""
    return " OR ".join(f'{field}:"{" ".join(words(phrase))}"' for phrase in phrases if phrase)


def with_titles(titles: Sequence[str]) -> str:
    return _any_of("ti", [_phrase(title) for title in titles])


def mentioning(venue: Venue, year: int) -> str:
    """More than is wanted, since a search cannot tell "accepted at" from "submitted to"."""
    years = [str(year), f"{year % 100:02}"]
    short = [name.replace(" ", "") for name in venue.names if name.count(" ") <= 1]
    names = list(dict.fromkeys([*venue.names, *short]))
    joined = [name + digits for name in short for digits in years]
    return " OR ".join(
        f"(({_any_of(field, names)}) AND ({_any_of(field, years)})) OR {_any_of(field, joined)}"
        for field in ("co", "jr")
    )


def _listing(entry: Element) -> Listing:
    found = parse_id(text_of(entry, "{*}id") or "")
    if not found:
        # An error is a feed with one entry, whose id is a link to the manual.
        raise CrawlError(
            f"{_SERVICE} answered: {(text_of(entry, '{*}summary') or 'an entry with no id')[:300]}"
        )
    published = re.match(r"\d{4}-\d\d-\d\d", text_of(entry, "{*}published") or "")
    return Listing(
        found.paper_id,
        found.version,
        title=text_of(entry, "{*}title"),
        authors=tuple(text_of(author, "{*}name") or "" for author in entry.iterfind("{*}author")),
        categories=tuple(category.get("term", "") for category in entry.iterfind("{*}category")),
        submitted=date.fromisoformat(published[0]) if published else None,
        comments=text_of(entry, "{*}comment"),
        journal_ref=text_of(entry, "{*}journal_ref"),
    )


def _page(client: Client, url: str, query: str, start: int) -> tuple[list[Listing], int]:
    """With the total. Oldest first, so that a paper announced meanwhile shifts no page."""
    order = {"sortBy": "submittedDate", "sortOrder": "ascending"}
    size = min(_PAGE, _MAX_RESULTS - start)
    for _ in range(_TRIES):
        reply = client.get(url, {"search_query": query, "start": start, "max_results": size, **order})
        feed = parse_xml(reply, _SERVICE, explained=reply.status == 400 and "atom" in reply.content_type)
        try:
            listings = [_listing(entry) for entry in feed.iterfind("{*}entry")]
            total = int(text_of(feed, "{*}totalResults") or "")
        except ValueError as error:
            raise CrawlError(f"{_SERVICE} sent a feed that cannot be read: {error}") from error
        if listings or total <= start:
            return listings, total
    raise CrawlError(f"{_SERVICE} keeps sending an empty page at result {start:,} of {total:,}")


def search(client: Client, url: str, query: str) -> Iterator[Listing]:
    start, total = 0, 1 if query else 0
    while start < min(total, _MAX_RESULTS):
        listings, total = _page(client, url, query, start)
        yield from listings
        start += len(listings)
    if start < total:
        _log.warning(
            "%s gives only the oldest %d of %d results, so papers may be missed. --snapshot has no such limit",
            *(_SERVICE, start, total),
        )
