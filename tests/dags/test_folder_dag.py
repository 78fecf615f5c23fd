import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import chartmine
import dags
from tests.command import SAMPLES, tables

# `dag.test()` raises nothing when a task fails, so the script prints the states.
SCRIPT = """
import json, sys
from airflow.dag_processing.dagbag import DagBag
from chartmine.pipeline import runner
runner.BATCH_PAPERS = 2
dag = DagBag().dags["chartmine_folder"]
for task in dag.tasks:
    task.retries = 0
run = dag.test(run_conf=json.loads(sys.argv[1]))
print("\\n" + json.dumps([run.state, sorted((i.task_id, i.state) for i in run.get_task_instances())]))
"""


@pytest.fixture(scope="module")
def run_dag(tmp_path_factory):
    environment = os.environ | {
        "AIRFLOW_HOME": str(tmp_path_factory.mktemp("airflow")),
        "AIRFLOW__CORE__DAGS_FOLDER": str(Path(dags.__file__).parent),
        "AIRFLOW__CORE__LOAD_EXAMPLES": "false",
    }

    def python(*arguments):
        result = subprocess.run(
            [sys.executable, *arguments], env=environment, capture_output=True, text=True, check=False
        )
        assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-3000:]
        return result.stdout

    python("-m", "airflow", "db", "migrate")
    return lambda **conf: json.loads(python("-c", SCRIPT, json.dumps(conf)).splitlines()[-1])


def test_the_dag_gives_the_tables_that_the_command_gives(run_dag, sample_lake, tmp_path):
    state, tasks = run_dag(source=str(SAMPLES), lake=str(tmp_path))
    assert state == "success", tasks
    assert tasks.count(["process.questions", "success"]) == 2
    assert tables(tmp_path) == tables(sample_lake)
    (run,) = chartmine.query("FROM runs", lake=tmp_path)
    assert (run["command"], run["counts"]["questions"]) == ("airflow", 3)


def test_the_run_fails_when_every_paper_does(run_dag, tmp_path):
    empty = tmp_path / "{{ not_a_template }}"
    empty.mkdir()
    state, tasks = run_dag(source=str(empty), lake=str(tmp_path / "lake"))
    assert state == "failed"
    assert [task for task, task_state in tasks if task_state != "success"] == ["summarise"]
    assert chartmine.query("SELECT paper_id FROM failures", lake=tmp_path / "lake") == [
        {"paper_id": empty.name}
    ]
