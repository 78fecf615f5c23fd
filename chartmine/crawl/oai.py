"""arXiv's OAI-PMH interface, in the one format that has both the licence and each version's date."""

import logging
import re
from collections.abc import Iterator
from datetime import UTC, date, datetime
from email.utils import parsedate_to_datetime
from xml.etree.ElementTree import Element

from msgspec import Struct
from msgspec.structs import replace

from chartmine.crawl.client import Client
from chartmine.crawl.markup import parse_xml, text_of
from chartmine.crawl.names import plain_text, split_authors
from chartmine.errors import CrawlError, UsageError
from storage.records.crawl import Listing

_SERVICE = "arXiv's OAI-PMH interface"
_FORMAT = {"metadataPrefix": "arXivRaw"}
_ID_PREFIX = "oai:arXiv.org:"
# An id becomes part of a URL.
_ID = re.compile(r"\d{4}\.\d{4,5}|[a-z-]+/\d{7}")
# arXiv refuses an earlier `from`. Older papers carry this date.
_EARLIEST = date(2005, 9, 16)
# Tokens expire daily, so a list that loses more than this many has another fault.
_MAX_RESTARTS = 2
# The archives that are a group of their own. All others are in the group `physics`.
_GROUPS = ("cs", "econ", "eess", "math", "q-bio", "q-fin", "stat")
_CATEGORY = re.compile(r"([a-z]+(?:-[a-z]+)?)(?:\.([a-z]+(?:-[a-z]+)?))?")

_log = logging.getLogger(__name__)


class Page(Struct, frozen=True):
    listings: list[Listing]
    answered: date
    """By arXiv's clock."""


class _Refused(CrawlError):
    """One of the errors that OAI-PMH reports inside an HTTP 200."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(f"{_SERVICE} answered {code}: {message}")
        self.code = code


def set_of(category: str) -> str:
    """`cs.CV` is the set `cs:cs:CV`, and `hep-th` is `physics:hep-th`."""
    match = _CATEGORY.fullmatch(category.lower())
    if not match:
        raise UsageError(f"{category!r} is not an arXiv category, such as cs.CV, hep-th or stat")
    archive, subject = match.groups()
    parts = [archive if archive in _GROUPS else "physics", archive]
    if subject:
        parts.append(subject.upper() if len(subject) == 2 else subject)
    return ":".join(parts)


def _listing(record: Element, version: int | None = None) -> Listing:
    """Raises ValueError for a record that lacks what the format promises, or that version."""
    paper_id = (text_of(record, "{*}header/{*}identifier") or "").removeprefix(_ID_PREFIX)
    if not _ID.fullmatch(paper_id):
        raise ValueError(f"{paper_id[:40]!r} is not an arXiv id")
    changed = date.fromisoformat((text_of(record, "{*}header/{*}datestamp") or "")[:10])
    if record.find("{*}header[@status='deleted']") is not None:
        return Listing(paper_id, withdrawn=True, changed=changed)
    raw = record.find("{*}metadata/{*}arXivRaw")
    if raw is None:
        raise ValueError(f"{paper_id} has no metadata")
    versions = {int(item.get("version", "").removeprefix("v")): item for item in raw.findall("{*}version")}
    newest = max(versions)
    version = version or newest
    if version not in versions:
        raise ValueError(f"{paper_id} has no version {version}")
    flags = text_of(versions[version], "{*}source_type") or ""
    return Listing(
        paper_id,
        version,
        title=plain_text(text_of(raw, "{*}title") or "") or None,
        authors=split_authors(text_of(raw, "{*}authors") or ""),
        categories=tuple((text_of(raw, "{*}categories") or "").split()),
        submitted=parsedate_to_datetime(text_of(versions[min(versions)], "{*}date") or "").date(),
        # Each version has a licence of its own, and only the newest's is given.
        license=text_of(raw, "{*}license") if version == newest else None,
        withdrawn="I" in flags,
        hidden="S" in flags,
        comments=text_of(raw, "{*}comments"),
        journal_ref=text_of(raw, "{*}journal-ref"),
        changed=changed,
    )


def _listings(root: Element, version: int | None = None) -> Iterator[Listing]:
    for record in root.iterfind("*/{*}record"):
        try:
            yield _listing(record, version)
        except (ValueError, OverflowError) as error:
            _log.warning("skipped a record from arXiv: %s", error)


class Oai(Struct, frozen=True):
    client: Client
    url: str

    def _ask(self, verb: str, params: dict[str, str], *, empty: str) -> Element:
        """`empty` is the error code that only says that there is nothing."""
        root = parse_xml(self.client.get(self.url, {"verb": verb, **params}), _SERVICE)
        error = root.find("{*}error")
        if error is not None and error.get("code") != empty:
            raise _Refused(error.get("code", "an error")[:40], (text_of(error, ".") or "")[:300])
        if error is None and root.find(f"{{*}}{verb}") is None:
            raise CrawlError(f"{self.url} did not answer in OAI-PMH")
        return root

    def describe(self, listing: Listing) -> Listing | None:
        """arXiv's metadata for a paper's version, with the venue kept. None if arXiv has no such paper."""
        params = {"identifier": _ID_PREFIX + listing.paper_id, **_FORMAT}
        found = next(_listings(self._ask("GetRecord", params, empty="idDoesNotExist"), listing.version), None)
        return found and replace(found, venue=listing.venue, year=listing.year)

    def changes(self, category: str, start: date | None) -> Iterator[Page]:
        """The category's records that changed on or after `start`. A paper may come twice."""
        first = {**_FORMAT, "set": set_of(category)}
        if start and start > _EARLIEST:
            first["from"] = min(start, datetime.now(UTC).date()).isoformat()
        for restarts in range(_MAX_RESTARTS + 1):
            try:
                yield from self._pages(first)
                return
            except _Refused as error:
                if error.code == "badArgument" and re.search(r"\bset\b", str(error), re.IGNORECASE):
                    raise UsageError(f"arXiv has no category {category!r}") from error
                if error.code != "badResumptionToken" or restarts == _MAX_RESTARTS:
                    raise
                _log.warning("arXiv's resumption token expired; listing %s again", category)

    def _pages(self, params: dict[str, str]) -> Iterator[Page]:
        tokens = set()
        while True:
            root = self._ask("ListRecords", params, empty="noRecordsMatch")
            try:
                answered = date.fromisoformat((text_of(root, "{*}responseDate") or "")[:10])
            except ValueError as error:
                raise CrawlError(f"{_SERVICE} sent no date with its answer") from error
            yield Page(list(_listings(root)), answered)
            token = text_of(root, "*/{*}resumptionToken")
            if not token:
                return
            if token in tokens:
                raise CrawlError(f"{_SERVICE} sends the same page again and again")
            tokens.add(token)
            params = {"resumptionToken": token}
