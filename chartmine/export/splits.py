"""Splits by paper. Papers that share a picture share a split, and a paper keeps the split that it was first given."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from itertools import accumulate
from typing import cast

from msgspec import Struct
from networkx.utils import UnionFind

from chartmine.export.plan import Plan
from chartmine.export.workspace import Workspace, script
from storage.lake import Lake
from storage.records.ids import content_id
from storage.records.splits import Placement, Split

_Member = tuple[str, str]
"""`paper` or `picture`, and which one."""


class _Groups:
    """Papers and pictures that must stay together, with the split that a group already has."""

    def __init__(self) -> None:
        self.sets: UnionFind[_Member] = UnionFind()
        self.splits: dict[_Member, set[str]] = defaultdict(set)

    def fix(self, member: _Member, split: str) -> None:
        self.splits[self.sets[member]].add(split)

    def splits_of(self, members: Iterable[_Member]) -> set[str]:
        return {split for member in members for split in self.splits.get(self.sets[member], ())}

    def join(self, members: Sequence[_Member]) -> None:
        splits = self.splits_of(members)
        self.sets.union(*members)
        self.splits[self.sets[members[0]]] = splits


class Placed(Struct, frozen=True):
    fresh: list[Placement]
    """To be stored once the version is sure to be made."""
    papers_held: int
    """Those that keep a split which the proportions asked for have no share of."""


def _by_lot(paper_id: str, split_set: str, shares: Mapping[str, float]) -> str:
    lot = int(content_id(split_set, paper_id)[:12], 16) / 16**12
    possible = {split: share for split, share in shares.items() if share}
    bounds = zip(possible, accumulate(possible.values()), strict=True)
    return next((split for split, bound in bounds if lot < bound), list(possible)[-1])


def _group(work: Workspace) -> tuple[_Groups, list[str]]:
    """The groups, and the new figures that would have joined two splits."""
    work.database.execute(script("links"))
    groups, present, refused = _Groups(), set(), []
    alike = dict(work.fetch("SELECT picture, list(other) FROM links GROUP BY picture"))
    for paper_id, split in work.fetch("SELECT DISTINCT paper_id, split FROM earlier"):
        groups.fix(("paper", paper_id), split)
    linked = work.fetch(
        "SELECT figure_id, p.paper_id, split, list(picture) FROM pictures p SEMI JOIN links USING (picture) "
        "LEFT JOIN earlier USING (figure_id) GROUP BY ALL ORDER BY 3 NULLS LAST, 2, 1"
    )
    for figure_id, paper_id, split, pictures in linked:
        own = [("picture", picture) for picture in pictures]
        touched = [("picture", other) for picture in pictures for other in alike[picture] if other in present]
        if split:
            for member in own:
                groups.fix(member, split)
        elif len(groups.splits_of(members := [("paper", paper_id), *own, *touched])) > 1:
            refused.append(figure_id)
            continue
        else:
            groups.join(members)
        present.update(pictures)
    return groups, refused


def place(work: Workspace, plan: Plan) -> Placed:
    """Leaves the table `placed`."""
    work.database.execute("CREATE TEMP TABLE earlier AS FROM splits WHERE split_set = ?", [plan.split_set])
    groups, refused = _group(work)
    work.load("refused", figure_id=refused)
    work.leave_out("joins_splits", "figure_id IN (FROM refused)", among="kept")
    shares, splits = plan.split_shares, {}
    for (paper_id,) in work.fetch("SELECT DISTINCT paper_id FROM kept ORDER BY paper_id"):
        member = ("paper", paper_id)
        if not groups.splits_of([member]):
            groups.fix(member, _by_lot(paper_id, plan.split_set, shares))
        (splits[paper_id],) = groups.splits_of([member])
    work.load("placed", paper_id=splits, split=splits.values())
    now = datetime.now(UTC)
    new = work.fetch("SELECT DISTINCT paper_id, figure_id FROM kept ANTI JOIN earlier USING (figure_id)")
    fresh = [
        Placement(plan.split_set, paper_id, figure_id, cast(Split, splits[paper_id]), now)
        for paper_id, figure_id in new
    ]
    return Placed(fresh, sum(not shares[split] for split in splits.values()))


def store(lake: Lake, placed: Placed) -> None:
    if placed.fresh:
        lake.append(placed.fresh)
