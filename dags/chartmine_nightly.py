"""Fetches what is new in the arXiv categories of the `nightly_categories` setting, and starts `chartmine_process`.

Each category goes on from its watermark, so a missed night is caught up. With no category set, it has no schedule.
"""

from typing import Any

from airflow.sdk import DAG, Param

from chartmine.scheduling.declared import nightly
from chartmine.scheduling.tasks import DAG_DEFAULTS, crawl_categories

NAMES: dict[str, Any] = {"type": ["null", "array"], "items": {"type": "string"}}

with DAG(
    "chartmine_nightly",
    description="Crawl arXiv categories",
    doc_md=__doc__,
    schedule=nightly(),
    params={
        "categories": Param(None, description="Such as cs.CV, one to a line. Empty: the setting.", **NAMES),
        "licenses": Param(None, description="Such as cc-by or open. Empty: the setting.", **NAMES),
        "since": Param(
            None, type=["null", "string"], format="date", description="Reach back to this day of submission."
        ),
        "limit": Param(
            None, type=["null", "integer"], minimum=0, description="The most sources. Empty: the setting."
        ),
        "restore": Param(
            False, type="boolean", description="Fetch pruned sources that must be extracted anew."
        ),
    },
    **DAG_DEFAULTS,
):
    crawl_categories()
