"""What a crawl is asked for, and what a finder gives."""

from collections.abc import Callable
from datetime import date

from msgspec import Struct

from storage.records.crawl import Listing


class Query(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    categories: tuple[str, ...] = ()
    since: date | None = None
    """The first date of submission (of version 1) to take."""
    until: date | None = None
    """The last."""
    recent_days: int | None = None
    """In place of `since`: a category's first crawl starts this many days back, and the lake remembers that day."""
    venues: tuple[str, ...] = ()
    years: tuple[int, ...] = ()
    dblp: bool = True
    """False: find a venue's papers by their arXiv comments and journal references alone."""
    ids: tuple[str, ...] = ()
    """arXiv ids or URLs."""
    from_file: str | None = None
    """A text or CSV file of them."""
    bulk: str | None = None
    """A folder of arXiv's bulk tars."""
    snapshot: str | None = None
    """arXiv's metadata snapshot, which describes the papers in `bulk`."""
    licenses: tuple[str, ...] = ()
    """Short names such as `cc-by`, or `open`. Empty: any."""
    limit: int | None = None
    """The most sources to fetch. Papers that the lake already has do not count."""
    retry: bool = False
    """Whether to ask again for papers that were recorded as unavailable."""
    restore: bool = False
    """Whether to fetch again the pruned sources whose extraction must be redone."""


class Found(Struct, frozen=True):
    listing: Listing
    read: Callable[[], bytes] | None = None
    """Gives the source from a local copy. It is called before the next paper is asked for, or not at all."""
    described: bool = False
    """Whether the listing is all there is to know, so that arXiv is not asked even for a missing licence."""
    size: int | None = None
    """Bytes that `read` would give."""
