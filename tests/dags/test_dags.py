"""One Airflow process parses the installed copies of the DAGs, and runs one of them."""

import pytest

import chartmine
from chartmine.scheduling import pools
from chartmine.scheduling.install import DAGS
from tests.command import SAMPLES, run_command, tables
from tests.dags.receiver import Receiver
from tests.dags.scripted import run_script
from tests.vision_models.servers import Error, Server

# `dag.test()` raises nothing when a task fails, so the script prints the states.
SCRIPT = """
import json, sys
from airflow.dag_processing.dagbag import DagBag
bag = DagBag()
found = {"errors": bag.import_errors, "modules": list(sys.modules), "dags": {}}
for name, dag in bag.dags.items():
    found["dags"][name] = {
        "documented": bool(dag.doc_md and dag.description),
        "params": [[bool(p.description), "type" in p.schema] for p in map(dag.params.get_param, dag.params)],
        "timetable": type(dag.timetable).__name__,
        "tasks": {
            t.task_id: [t.retries, bool(t.execution_timeout), t.pool, [asset.name for asset in t.outlets]]
            for t in dag.tasks
        },
    }
misspelt = bag.dags["chartmine_compact"].test(run_conf={"keep_day": 3}).get_task_instance("compact_tables")
found["misspelt"] = [misspelt.state, misspelt.try_number]
run = bag.dags["chartmine_folder"].test(run_conf=json.loads(sys.argv[1]))
found["tries"] = {i.task_id: [i.state, i.try_number] for i in run.get_task_instances()}
print("\\n" + json.dumps(found | {"state": run.state}))
"""


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    """The run has a model whose key, which only a Connection holds, the server refuses."""
    home = tmp_path_factory.mktemp("airflow")
    with Receiver() as receiver, Server(lambda asked: Error(401, "Incorrect key: wrong-key")) as model:
        conf = {"source": str(SAMPLES), "lake": str(home / "lake"), "openlineage": {}}
        variables = {"AIRFLOW_CONN_CHARTMINE_ALERTS": receiver.connection, "CHARTMINE_MODEL": "openai/test"}
        variables["CHARTMINE_LAKE"] = str(home / "unused")
        printed, output = run_script(SCRIPT, conf, home, model, "wrong-key", **variables)
    assert model.keys == {"wrong-key"}
    return printed | {"lake": home / "lake", "alerts": receiver.alerts, "output": output}


def test_every_dag_parses_without_the_heavy_libraries(found):
    assert found["errors"] == {}
    assert sorted(found["dags"]) == sorted(path.stem for path in DAGS.glob("chartmine_*.py"))
    assert not {"apprise", "deltalake", "duckdb", "extractors", "onnxruntime", "openai"} & set(
        found["modules"]
    )


def test_every_dag_and_parameter_is_described_and_every_task_is_bounded(found):
    for name, dag in found["dags"].items():
        assert dag["documented"] and all(map(all, dag["params"])), name
        assert all(retries > 0 and timeout for retries, timeout, *_ in dag["tasks"].values()), name


def test_crawls_take_turns_and_start_the_processing(found):
    dags = found["dags"]
    for name, task in [("chartmine_nightly", "crawl_categories"), ("chartmine_backfill", "crawl_venue")]:
        assert dags[name]["tasks"][task][2:] == [pools.ARXIV, ["chartmine_sources"]]
    assert dags["chartmine_process"]["timetable"] == "AssetTriggeredTimetable"
    asking = {name for name, task in dags["chartmine_process"]["tasks"].items() if task[2] == pools.MODELS}
    assert asking == {"process.settle", "process.write"}


def test_nothing_is_crawled_until_a_category_is_set(found):
    assert found["dags"]["chartmine_nightly"]["timetable"] == "NullTimetable"


def test_the_dag_gives_the_tables_that_the_command_gives(found, sample_lake):
    assert tables(found["lake"]) == tables(sample_lake)
    (run,) = chartmine.query("FROM runs", lake=found["lake"])
    assert (run["command"], run["counts"]["questions"]) == ("airflow", 3)


def test_a_refused_key_is_not_retried_and_raises_one_alert(found):
    assert found["state"] == "failed"
    assert {tries for _, tries in found["tries"].values()} == {1}
    assert found["tries"]["process.write"][0] == "failed"
    (alert,) = (one for one in found["alerts"] if one["title"].startswith("chartmine_folder"))
    assert alert["title"] == "chartmine_folder: summarise failed"
    assert "[key]" in alert["message"]
    assert "wrong-key" not in found["output"]


def test_a_misspelt_parameter_fails_the_run_at_once(found):
    assert found["misspelt"] == ["failed", 1]
    assert "no parameter 'keep_day': this DAG takes keep_days" in found["alerts"][0]["message"]


def test_installing_before_the_database_is_made_says_what_to_do(tmp_path):
    said = run_command("airflow", "--install", AIRFLOW_HOME=tmp_path, expect=1).stderr
    assert "no such table" in said and "airflow db migrate" in said
