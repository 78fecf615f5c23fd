"""Papers from local copies of arXiv: the metadata snapshot chooses them, and the bulk tars hold their sources."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from datetime import date
from pathlib import Path

import msgspec
from msgspec.structs import replace

from chartmine.crawl.criteria import Criteria
from chartmine.crawl.ids import ArxivId
from chartmine.crawl.programme import Programme
from chartmine.crawl.query import Found
from chartmine.crawl.snapshot import Described, Entry, read_snapshot
from chartmine.crawl.tars import Member, members, month_of_paper, month_of_tar
from storage.records.crawl import Listing

_DAY = 86_400
_EPOCH = date(1970, 1, 1)
_MAX_NAMED = 5


def _as_version(listing: Listing, version: int | None) -> Listing:
    """The snapshot has only the newest version's licence."""
    return listing if version in (None, listing.version) else replace(listing, version=version, license=None)


def _version_held(member: Member, dates: Sequence[date]) -> int | None:
    """A tar does not say which version it holds, but a file cannot hold one that was submitted after it."""
    # A day's grace, for time zones.
    earlier = sum((day - _EPOCH).days <= member.modified / _DAY + 1 for day in dates)
    return earlier or None


def _name_missing(ids: Sequence[str], where: str, note: Callable[[str], None]) -> None:
    if ids:
        more = ", ..." if len(ids) > _MAX_NAMED else ""
        note(f"papers not in {where}: {len(ids):,} ({', '.join(ids[:_MAX_NAMED])}{more})")


class Local:
    """The papers that meet all that a query asks."""

    def __init__(
        self,
        criteria: Criteria,
        ids: Sequence[ArxivId],
        programme: Programme | None,
        note: Callable[[str], None],
    ) -> None:
        # Licences are left to the collector, which counts the papers that they rule out.
        self._criteria = replace(criteria, licenses=frozenset())
        self._versions = {found.paper_id: found.version for found in ids}
        self._programme = programme
        self._note = note
        self._unseen = dict.fromkeys(self._versions)

    def _wanted(self, entry: Entry) -> bool:
        if self._versions and entry.id not in self._versions:
            return False
        self._unseen.pop(entry.id, None)
        if self._programme:
            # The criteria wait for the collector, lest a paper outside them count as unmatched.
            return self._programme.may_hold(entry.id, entry.title, entry.comments, entry.journal_ref)
        dated = self._criteria.since or self._criteria.until
        submitted = entry.dates()[0] if dated else None
        return self._criteria.admit(
            Listing(entry.id, categories=tuple(entry.categories.split()), submitted=submitted)
        )

    def _chosen(self, snapshot: Path) -> Iterator[Described]:
        for paper in read_snapshot(snapshot, self._wanted, self._note):
            if listing := self._programme.place(paper.listing) if self._programme else paper.listing:
                yield Described(listing, paper.dates)
        _name_missing(list(self._unseen), "the snapshot", self._note)

    def from_snapshot(self, snapshot: Path) -> Iterator[Found]:
        """For sources that arXiv itself will send."""
        for paper in self._chosen(snapshot):
            yield Found(
                _as_version(paper.listing, self._versions.get(paper.listing.paper_id)), described=True
            )

    def _found(self, member: Member, listing: Listing) -> Iterator[Found]:
        asked = self._versions.get(member.paper_id)
        if asked and listing.version and asked != listing.version:
            self._note(f"skipped {member.paper_id}v{asked}: the tar holds version {listing.version}")
        else:
            yield Found(listing, member.read, described=True, size=member.size)

    def from_tars(self, tars: Sequence[Path]) -> Iterator[Found]:
        """With no snapshot, nothing is known of a paper but its id."""
        months = set(map(month_of_paper, self._versions))
        for tar in tars:
            if months and month_of_tar(tar) not in {*months, None}:
                continue
            for member in members(tar, self._note):
                if not self._versions or member.paper_id in self._versions:
                    self._unseen.pop(member.paper_id, None)
                    yield from self._found(member, Listing(member.paper_id))
        _name_missing(list(self._unseen), "the tars", self._note)

    def from_both(self, snapshot: Path, tars: Sequence[Path]) -> Iterator[Found]:
        """Each is read once, in its own order. The chosen papers wait between them on disk."""
        held = {month_of_tar(tar) for tar in tars}
        chosen_months, absent = set(), 0
        # An empty name makes a temporary database, which SQLite deletes itself.
        with closing(sqlite3.connect("")) as waiting:
            waiting.execute("CREATE TABLE papers (id TEXT PRIMARY KEY, paper BLOB)")
            for paper in self._chosen(snapshot):
                month = month_of_paper(paper.listing.paper_id)
                if month in held or None in held:
                    chosen_months.add(month)
                    row = (paper.listing.paper_id, msgspec.msgpack.encode(paper))
                    waiting.execute("REPLACE INTO papers VALUES (?, ?)", row)
                else:
                    absent += 1
            for tar in tars:
                if month_of_tar(tar) in {*chosen_months, None}:
                    yield from self._join(tar, waiting)
            _name_missing(
                [row[0] for row in waiting.execute("SELECT id FROM papers")], "the tars", self._note
            )
        if absent:
            self._note(f"papers of months that have no tar here: {absent:,}")

    def _join(self, tar: Path, waiting: sqlite3.Connection) -> Iterator[Found]:
        undescribed = 0
        for member in members(tar, self._note):
            if row := waiting.execute("SELECT paper FROM papers WHERE id = ?", (member.paper_id,)).fetchone():
                waiting.execute("DELETE FROM papers WHERE id = ?", (member.paper_id,))
                paper = msgspec.msgpack.decode(row[0], type=Described)
                yield from self._found(member, _as_version(paper.listing, _version_held(member, paper.dates)))
            else:
                undescribed += 1
        if undescribed and self._criteria == Criteria() and not self._programme and not self._versions:
            self._note(f"{tar.name}: papers skipped as repeated or not in the snapshot: {undescribed:,}")
