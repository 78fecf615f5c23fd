"""The papers of some conferences, and which arXiv papers they are."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from chartmine.crawl.dblp import Record
from chartmine.crawl.matching import same_authors, title_key
from chartmine.crawl.mentions import years_claimed
from chartmine.crawl.venues import Venue
from storage.records.crawl import Listing


class Programme:
    """Remembers which of DBLP's records have been matched. `records` is None where DBLP was not asked."""

    def __init__(
        self, venues: Sequence[Venue], years: Sequence[int], records: Iterable[Record] | None
    ) -> None:
        self.editions = [(venue, year) for venue in venues for year in years]
        self._venues = venues
        self._years = set(years)
        self._short_years = [f"{year % 100:02}" for year in years]
        self._asked_dblp = records is not None
        self.records = list(records or ())
        self._by_id = {record.arxiv_id: record for record in self.records if record.arxiv_id}
        self._by_title: defaultdict[str, list[Record]] = defaultdict(list)
        for record in self.records:
            if not record.arxiv_id:
                self._by_title[title_key(record.title)].append(record)
        self._matched: set[Record] = set()
        self._claimed: dict[str, tuple[str, int]] = {}

    def _claim(self, comments: str | None, journal_ref: str | None) -> tuple[str, int] | None:
        for text in (journal_ref, comments):
            # Most comments name no wanted year, and are spared the search for each venue.
            if not text or not any(digits in text for digits in self._short_years):
                continue
            for venue in self._venues:
                if years := years_claimed(text, venue) & self._years:
                    return venue.name, min(years)
        return None

    def may_hold(self, paper_id: str, title: str, comments: str | None, journal_ref: str | None) -> bool:
        """A first look that needs no authors, for sifting millions of papers."""
        return bool(
            paper_id in self._by_id
            or (self._by_title and title_key(title) in self._by_title)
            or self._claim(comments, journal_ref)
        )

    def place(self, listing: Listing) -> Listing | None:
        """The listing with its venue and year. DBLP's word counts before the authors' own."""
        namesakes = self._by_title.get(title_key(listing.title), []) if listing.title else []
        record = self._by_id.get(listing.paper_id) or next(
            (record for record in namesakes if same_authors(record.authors, listing.authors)), None
        )
        if record:
            self._matched.add(record)
            return replace(listing, venue=record.venue, year=record.year)
        if claim := self._claim(listing.comments, listing.journal_ref):
            self._claimed[listing.paper_id] = claim
            return replace(listing, venue=claim[0], year=claim[1])
        return None

    def unmatched(self) -> list[Record]:
        return [record for record in self.records if record not in self._matched]

    def summary(self) -> Iterator[str]:
        listed = Counter((record.venue, record.year) for record in self.records)
        left = Counter((record.venue, record.year) for record in self.unmatched())
        claimed = Counter(self._claimed.values())
        for venue, year in self.editions:
            edition = (venue.name, year)
            dblp = (
                f"DBLP lists {listed[edition]:,}, of which {listed[edition] - left[edition]:,} matched on arXiv "
                f"and {left[edition]:,} stayed unmatched; "
            )
            comments = f"{claimed[edition]:,} found by comment or journal reference alone"
            yield f"{venue.name} {year}: {dblp if self._asked_dblp else ''}{comments}"
