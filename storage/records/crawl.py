"""What a crawl knows of papers, and how far each query has got."""

from datetime import date, datetime
from typing import Literal

from msgspec import Struct

State = Literal["fetched", "withdrawn", "hidden", "pdf_only", "too_large", "failed"]


class Listing(Struct, frozen=True):
    """What is known of a paper before its source."""

    paper_id: str
    version: int | None = None
    """None: not known, so the newest is fetched, and any that the lake holds will do."""
    title: str | None = None
    authors: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    submitted: date | None = None
    """The date of version 1."""
    venue: str | None = None
    year: int | None = None
    """The venue's."""
    license: str | None = None
    """The URL of this version's licence."""
    withdrawn: bool = False
    hidden: bool = False
    """Its author keeps the source private."""
    comments: str | None = None
    journal_ref: str | None = None
    changed: date | None = None
    """When arXiv last changed its record."""


class Download(Listing, frozen=True, kw_only=True):
    """What became of one version of a paper. A later row for that version replaces it."""

    state: State
    detail: str | None = None
    source_sha256: str | None = None
    source_bytes: int | None = None
    generation: int
    """One more than that of the paper's last row. It orders rows without trusting any clock."""
    tried_at: datetime
    """When the source was fetched, or found to be unavailable."""


class Description(Struct, frozen=True):
    """What a user says of one version of a paper. The newest holds, and fills only what arXiv left empty."""

    paper_id: str
    version: int | None
    license: str | None = None
    authors: tuple[str, ...] | None = None
    submitted: date | None = None
    venue: str | None = None
    year: int | None = None
    categories: tuple[str, ...] | None = None
    generation: int = 0
    described_at: datetime | None = None


class Watermark(Struct, frozen=True):
    query: str
    """The category, dates and licences, as text."""
    since: date | None
    """The earliest date of submission that the query takes."""
    through: date | None
    """Every paper of the query that last changed before this day is dealt with."""
    recorded_at: datetime


def source_path(sha256: str) -> str:
    """From the lake's root. There is no suffix, since the content tells the format."""
    return f"sources/{sha256[:2]}/{sha256}"
