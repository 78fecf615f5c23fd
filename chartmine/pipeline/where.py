"""The figures that questions may be written for, by the `where` setting and by kind, and those that may be altered."""

from collections import defaultdict
from collections.abc import Sequence

import duckdb

from chartmine.errors import UsageError
from storage.lake import Snapshot
from storage.records.figures import Kind
from storage.records.variants import forbids_changes


def chosen_figures(snapshot: Snapshot, where: str, paper_ids: Sequence[str]) -> dict[str, list[str]]:
    """Figure ids by paper. The condition may use any column of `figures` and `papers`."""
    rows = snapshot.of_papers("figures JOIN papers USING (paper_id)", paper_ids)
    try:
        found = rows.filter(where).project("paper_id, figure_id").order("figure_id").fetchall()
    except duckdb.Error as error:
        raise UsageError(f"bad `where` condition: {error}") from error
    chosen = defaultdict(list)
    for paper_id, figure_id in found:
        chosen[paper_id].append(figure_id)
    return chosen


def figure_kinds(snapshot: Snapshot, paper_ids: Sequence[str]) -> dict[str, dict[str, Kind]]:
    """By paper and figure id, for the figures that have a kind."""
    rows = snapshot.of_papers("figures", paper_ids).filter("kind IS NOT NULL")
    kinds: dict[str, dict[str, Kind]] = defaultdict(dict)
    for paper_id, figure_id, kind in rows.project("paper_id, figure_id, kind").fetchall():
        kinds[paper_id][figure_id] = kind
    return kinds


def unalterable_papers(snapshot: Snapshot, paper_ids: Sequence[str]) -> set[str]:
    found = snapshot.of_papers("papers", paper_ids).project("paper_id, license").fetchall()
    return {paper_id for paper_id, url in found if forbids_changes(url)}
