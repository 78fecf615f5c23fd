"""Merges the lake's small shards each week, and deletes old sources that have been extracted.

Rows and images stay. No source is deleted unless `keep_days` or the `keep_source_days` setting is given.
"""

from airflow.sdk import DAG, Param, chain

from chartmine.scheduling.tasks import DAG_DEFAULTS, compact_tables, prune_sources

with DAG(
    "chartmine_compact",
    description="Compact the lake and prune old sources",
    doc_md=__doc__,
    schedule="0 1 * * 0",
    params={
        "keep_days": Param(
            None,
            type=["null", "number"],
            minimum=0,
            description="Keep the sources fetched in this many days. Empty: the setting.",
        )
    },
    **DAG_DEFAULTS,
):
    chain(compact_tables(), prune_sources())
