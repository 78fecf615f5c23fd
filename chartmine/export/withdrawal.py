"""Taking a paper out of all later versions."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime

from chartmine.crawl.ids import parse_id
from chartmine.errors import UsageError
from storage.lake import Lake
from storage.records.reviews import Ruling
from storage.versions import Version


def withdraw(lake: Lake, names: Sequence[str], note: str | None, *, undo: bool = False) -> list[str]:
    """Returns the papers' ids. An arXiv paper can be withdrawn before the lake has it."""
    with lake.snapshot() as snapshot:
        known = {paper for (paper,) in snapshot.database.sql("SELECT paper_id FROM papers").fetchall()}
    papers = []
    for name in names:
        arxiv = parse_id(name)
        if name not in known and not arxiv:
            raise UsageError(f"{name!r} is neither an arXiv id nor a paper of the lake")
        papers.append(arxiv.paper_id if arxiv and name not in known else name)
    lake.append([Ruling("withdraw_paper", paper, not undo, note, datetime.now(UTC)) for paper in papers])
    return papers


def withdrawn_papers(lake: Lake) -> set[str]:
    with lake.snapshot() as snapshot:
        return {
            paper
            for (paper,) in snapshot.database.sql("SELECT paper_id FROM papers WHERE withdrawn").fetchall()
        }


def held_by(version: Version, papers: Collection[str]) -> list[str]:
    """Those of the papers that the version has."""
    has = {paper for batch in version.batches(["paper_id"]) for paper in batch["paper_id"].to_pylist()}
    return sorted(has.intersection(papers))
