"""The figures that questions may be written for, by the `where` setting and by kind, and those that may be altered."""

from collections import defaultdict
from collections.abc import Sequence

import duckdb

from chartmine.errors import UsageError
from storage.lake import Lake
from storage.records.figures import Kind
from storage.records.variants import forbids_changes


def chosen_figures(lake: Lake, where: str, paper_ids: Sequence[str]) -> dict[str, list[str]]:
    """Figure ids by paper. The condition may use any column of `figures` and `papers`."""
    with lake.snapshot() as snapshot:
        rows = snapshot.database.sql(
            "FROM figures JOIN papers USING (paper_id) WHERE paper_id IN (SELECT unnest(?::VARCHAR[]))",
            params=[list(paper_ids)],
        )
        try:
            found = rows.filter(where).project("paper_id, figure_id").order("figure_id").fetchall()
        except duckdb.Error as error:
            raise UsageError(f"bad `where` condition: {error}") from error
    chosen = defaultdict(list)
    for paper_id, figure_id in found:
        chosen[paper_id].append(figure_id)
    return chosen


def figure_kinds(lake: Lake, paper_ids: Sequence[str]) -> dict[str, dict[str, Kind]]:
    """By paper and figure id, for the figures that have a kind."""
    with lake.snapshot() as snapshot:
        found = snapshot.database.execute(
            "SELECT paper_id, figure_id, kind FROM figures "
            "WHERE kind IS NOT NULL AND paper_id IN (SELECT unnest(?::VARCHAR[]))",
            [list(paper_ids)],
        ).fetchall()
    kinds: dict[str, dict[str, Kind]] = defaultdict(dict)
    for paper_id, figure_id, kind in found:
        kinds[paper_id][figure_id] = kind
    return kinds


def unalterable_papers(lake: Lake, paper_ids: Sequence[str]) -> set[str]:
    with lake.snapshot() as snapshot:
        found = snapshot.database.execute(
            "SELECT paper_id, license FROM papers WHERE paper_id IN (SELECT unnest(?::VARCHAR[]))",
            [list(paper_ids)],
        ).fetchall()
    return {paper_id for paper_id, url in found if forbids_changes(url)}
