"""Which rows may go into a version: by the selection, review and licence."""

import duckdb
from msgspec import structs

from chartmine.crawl.ids import parse_id
from chartmine.crawl.licenses import may_share
from chartmine.errors import UsageError
from chartmine.export.plan import Plan
from chartmine.export.workspace import Workspace, script
from chartmine.selection import chosen
from chartmine.selection.filters import conditions, unless_set_apart
from storage.records.variants import forbids_changes


def _want_figures(work: Workspace, plan: Plan) -> None:
    """A selection, or a filter that only questions can meet, stands for the figures of its questions."""
    filters = plan.filters
    measured = (filters.min_difficulty, filters.max_difficulty) != (None, None)
    if any((plan.selection, filters.origins, filters.formats, filters.skills, filters.templates, measured)):
        chosen(work.snapshot, plan.selection, filters)
        source = "questions SEMI JOIN chosen USING (question_id)"
        work.database.execute(f"CREATE TEMP TABLE wanted AS SELECT DISTINCT figure_id FROM {source}")
        return
    tests = conditions(work.snapshot, structs.replace(filters, where=None), "unused")
    passing = " AND ".join((*(f"({test.sql})" for test in tests), unless_set_apart(filters.papers)))
    figures = work.database.sql(f"FROM figures q JOIN papers USING (paper_id) WHERE {passing}")
    try:
        figures.filter(filters.where or "true").project("figure_id").create("wanted")
    except duckdb.Error as error:
        raise UsageError(
            f"bad --where condition on figures and papers: {str(error).splitlines()[0]}"
        ) from error


def find_candidates(work: Workspace, plan: Plan) -> None:
    if plan.content == "questions":
        chosen(work.snapshot, plan.selection, plan.filters)
        work.database.execute(script("question_candidates"))
        work.database.execute("DROP TABLE chosen")
    else:
        _want_figures(work, plan)
        work.database.execute(script("figure_candidates"))
        work.database.execute(f"INSERT INTO candidates BY NAME FROM candidate_{plan.content}")


def leave_out_by_review(work: Workspace, plan: Plan) -> None:
    for (state,) in work.fetch("SELECT DISTINCT review_state FROM candidates WHERE review_state IS NOT NULL"):
        if state not in plan.states:
            work.leave_out(
                state if state in ("unreviewed", "disputed") else "review_state", "review_state = ?", state
            )


def leave_out_by_license(work: Workspace, plan: Plan) -> None:
    """Also leaves the table `unlicensed` of papers."""
    papers = work.fetch("SELECT paper_id, license, version FROM x_papers")
    work.load("unlicensed", paper_id=(paper for paper, url, _ in papers if not may_share(url)))
    work.load("unalterable", paper_id=(paper for paper, url, _ in papers if forbids_changes(url)))
    work.leave_out("no_derivatives", "twin AND paper_id IN (FROM unalterable)")
    if plan.references_only:
        work.load("on_arxiv", paper_id=(paper for paper, _, version in papers if version and parse_id(paper)))
        work.leave_out("not_rebuildable", "twin OR paper_id NOT IN (FROM on_arxiv)")
    elif not plan.include_unlicensed:
        work.leave_out("unlicensed", "paper_id IN (FROM unlicensed)")
