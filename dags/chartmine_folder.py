"""Runs chartmine's stages over a folder of paper sources, a batch of papers to a task.

Finished work is skipped, so any task can be cleared or retried. Every worker must see the folder and the lake.
"""

from datetime import timedelta
from typing import Any

from airflow.sdk import Param, chain, dag, get_current_context, task, task_group

from chartmine.pipeline.stages import STAGES

Batch = list[dict[str, Any]]


@task
def find_batches() -> list[Batch]:
    from chartmine.pipeline import tasks

    params = get_current_context()["params"]
    return tasks.find_batches(params["source"], params["lake"])


# A task already uses every core of its machine.
@task(max_active_tis_per_dag=1)
def run_stage(stage: str, batch: Batch) -> dict[str, int]:
    from chartmine.pipeline import tasks

    context = get_current_context()
    return tasks.run_stage(stage, batch, context["params"]["lake"], context["dag_run"].run_after)


@task
def summarise(batches: list[Batch], counts: list[list[dict[str, int]]]) -> dict[str, Any]:
    from chartmine.pipeline import tasks

    context = get_current_context()
    return tasks.summarise(batches, counts, context["params"]["lake"], context["dag_run"].run_after)


@dag(
    schedule=None,
    doc_md=__doc__,
    tags=["chartmine"],
    default_args={"retries": 2, "execution_timeout": timedelta(hours=2)},
    params={
        "source": Param(
            None, type=["null", "string"], description="A folder of papers. Empty: the bundled samples."
        ),
        "lake": Param(
            None, type=["null", "string"], description="An absolute path or a URL. Empty: CHARTMINE_LAKE."
        ),
    },
)
def chartmine_folder() -> None:
    counts: list[Any] = []

    @task_group
    def process(batch: Batch) -> None:
        counts.extend(run_stage.override(task_id=stage.name)(stage.name, batch) for stage in STAGES)
        chain(*counts)

    batches: Any = find_batches()
    process.expand(batch=batches)
    summarise(batches, counts)


chartmine_folder()
