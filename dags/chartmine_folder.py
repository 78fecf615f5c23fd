"""Runs chartmine's stages over a folder of paper sources, a batch of papers to a task.

Finished work is skipped, so any task can be cleared. Every worker must see the folder and the lake.
"""

from airflow.sdk import DAG, Param

from chartmine.scheduling.tasks import DAG_DEFAULTS, find_folder_batches, process

with DAG(
    "chartmine_folder",
    description="Turn a folder of papers into questions",
    doc_md=__doc__,
    schedule=None,
    params={
        "source": Param(
            None, type=["null", "string"], description="A folder of papers. Empty: the bundled samples."
        ),
        "lake": Param(
            None, type=["null", "string"], description="An absolute path or a URL. Empty: the `lake` setting."
        ),
    },
    **DAG_DEFAULTS,
):
    process(find_folder_batches())
