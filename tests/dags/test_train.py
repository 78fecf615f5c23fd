"""`chartmine_train` in a real Airflow process, on a tiny model."""

import pytest

from tests.chartmine.training.conftest import split_lake
from tests.dags.scripted import run_script
from tests.made_up import rows
from tests.tiny_models import needs_training, tiny_model
from tests.vision_models.servers import Server

pytestmark = [pytest.mark.slow, needs_training]

SCRIPT = """
import json, sys
from airflow.dag_processing.dagbag import DagBag
dag = DagBag().dags["chartmine_train"]
runs = [dag.test(run_conf=conf).get_task_instances() for conf in json.loads(sys.argv[1])]
print("\\n" + json.dumps([[task.state, task.try_number] for (task,) in runs]))
"""


def test_a_run_trains_a_round_is_skipped_once_rounds_do_not_help_and_fails_once_on_a_bad_version(tmp_path):
    lake = split_lake(tmp_path / "lake")
    seed = {"base": tiny_model(tmp_path / "base"), "seed_questions": 3, "image_size": 32}
    first = {"lake": lake.url, "supervisor": "openai/test", "more": seed | {"figures": 1, "per_figure": 1}}
    confs = [first, first, first | {"version": "v9"}]
    with Server() as model:
        tries, output = run_script(SCRIPT, confs, tmp_path, model, "key")
    assert tries == [["success", 1], ["skipped", 1], ["failed", 1]], output[-6000:]
    assert rows(lake, "SELECT stage FROM rounds ORDER BY logged_at") == [("base",), ("seed",), ("loop",)]
