"""Fetches the papers of venues from arXiv, one task for each venue and year, the newest year first.

`chartmine_process` starts as each one ends. Nothing is fetched twice, so any task can be cleared.
"""

from airflow.sdk import DAG, Param

from chartmine.scheduling.declared import venue_names
from chartmine.scheduling.tasks import DAG_DEFAULTS, crawl_venue, list_venue_years

with DAG(
    "chartmine_backfill",
    description="Crawl venues by year",
    doc_md=__doc__,
    schedule=None,
    params={
        "venues": Param(
            ["CVPR"],
            type="array",
            examples=venue_names(),
            minItems=1,
            uniqueItems=True,
            description="One or more.",
        ),
        "first_year": Param(
            2024, type="integer", minimum=1991, description="Of the venue, not of submission."
        ),
        "last_year": Param(2024, type="integer", minimum=1991, description="It is included."),
        "licenses": Param(None, type=["null", "array"], description="Such as cc-by or open. Empty: any."),
        "limit": Param(
            None, type=["null", "integer"], minimum=0, description="The most sources for each venue and year."
        ),
        "dblp": Param(
            True, type="boolean", description="Off: go by arXiv's comments and journal fields alone."
        ),
        "dry_run": Param(False, type="boolean", description="Count the papers, and fetch none."),
    },
    **DAG_DEFAULTS,
):
    crawl_venue.expand(query=list_venue_years())
