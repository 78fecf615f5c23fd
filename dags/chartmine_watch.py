"""Fails, and so alerts, when a nightly category has not been crawled to its end within `stale_hours`.

That catches what no failed task reports: a paused DAG, a blocked pool, or a limit below what arXiv adds in a day.
"""

from airflow.sdk import DAG

from chartmine.scheduling.declared import watch
from chartmine.scheduling.tasks import DAG_DEFAULTS, check_freshness

with DAG(
    "chartmine_watch",
    description="Alert when the crawl is stale",
    doc_md=__doc__,
    schedule=watch(),
    **DAG_DEFAULTS,
):
    check_freshness()
