"""The figures that the `where` setting lets questions be written for."""

from collections import defaultdict
from collections.abc import Sequence

import duckdb

from chartmine.errors import UsageError
from storage.lake import Lake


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
