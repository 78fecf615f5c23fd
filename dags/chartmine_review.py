"""Leases a batch of questions to each reviewer and writes it as files, as `chartmine review pull` does.

Each task returns its files' paths, and is skipped if nothing is left. `chartmine review push` takes a file back.
A task that is cleared keeps its batch, and writes only the files that are missing.
"""

from airflow.sdk import DAG, Param

from chartmine.scheduling.tasks import DAG_DEFAULTS, list_reviewers, pull_review_batch

with DAG(
    "chartmine_review",
    description="Pull review batches as files",
    doc_md=__doc__,
    schedule=None,
    params={
        "reviewers": Param(
            ["reviewer"],
            type="array",
            items={"type": "string", "minLength": 1},
            minItems=1,
            uniqueItems=True,
            description="Names. Each gets one batch.",
        ),
        "selection": Param(
            None, type=["null", "string"], description="From `chartmine select`. Empty: every question."
        ),
        "size": Param(
            100, type="integer", minimum=1, maximum=2000, description="The most questions in a batch."
        ),
        "format": Param(
            "parquet",
            type="string",
            enum=["parquet", "xlsx", "csv", "label-studio"],
            description="A spreadsheet comes with a page of pictures.",
        ),
        "days": Param(7, type="integer", minimum=1, maximum=365, description="How long a batch is held."),
        "out": Param(
            None,
            type=["null", "string"],
            description="A folder's absolute path, or a URL. Empty: `review_batches` in the lake.",
        ),
        "lake": Param(
            None, type=["null", "string"], description="An absolute path or a URL. Empty: the `lake` setting."
        ),
    },
    **DAG_DEFAULTS,
):
    pull_review_batch.expand(reviewer=list_reviewers())
