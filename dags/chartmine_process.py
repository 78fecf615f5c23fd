"""Takes every crawled paper that still lacks a stage through to questions, a batch of papers to a task.

It starts after each crawl. Finished work is skipped, so any task can be cleared.
`summarise` leaves the funnel, the failures by cause and the spend in its log and its XCom.
"""

from airflow.sdk import DAG

from chartmine.scheduling.tasks import DAG_DEFAULTS, SOURCES, find_crawled_batches, process

with DAG(
    "chartmine_process",
    description="Turn crawled papers into questions",
    doc_md=__doc__,
    schedule=[SOURCES],
    **DAG_DEFAULTS,
):
    process(find_crawled_batches())
