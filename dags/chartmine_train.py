"""Runs one round of `chartmine train`: label, supervise, retrain, examine. A training's first run begins it too.

The worker needs the `train` extra. A retry goes on from the last checkpoint. The task is skipped once the training has
stopped because its rounds no longer help.
"""

from airflow.sdk import DAG, Param

from chartmine.scheduling.tasks import DAG_DEFAULTS, train_round

TEXT = ["null", "string"]

with DAG(
    "chartmine_train",
    description="Run a round of the annotation loop",
    doc_md=__doc__,
    schedule=None,
    params={
        "version": Param("v1", type="string", description="The version whose splits and questions are used."),
        "name": Param(None, type=TEXT, description="For the training. Empty: the version's."),
        "supervisor": Param(None, type=TEXT, description="`provider/name`. Empty: the `checker` setting."),
        "more": Param(
            {},
            type=["null", "object"],
            description='Other options of the command: {"figures": 200, "rank": 32}.',
        ),
        "out": Param(
            None, type=TEXT, description="An absolute path for trainings. Empty: `training` in the lake."
        ),
        "lake": Param(None, type=TEXT, description="An absolute path or a URL. Empty: the `lake` setting."),
    },
    **DAG_DEFAULTS,
):
    train_round()
