"""How a run opens models, stops, and counts what it spent."""

import json
import os
import signal
import subprocess
import threading

import pytest

import chartmine
from chartmine.errors import UsageError
from chartmine.pipeline import main_job
from chartmine.pipeline.job import Outcome
from chartmine.pipeline.stages import Stage
from chartmine.settings import load_settings
from tests.command import COMMAND, run_command
from tests.vision_models.asking import all_bytes
from tests.vision_models.servers import KEY, Error, Server
from vision_models import ModelStopped, Request, Response

PROFILE = """
model = "openai/test"
[models."openai/test"]
price = { input = 1000, output = 2000 }
max_tokens = 100
concurrency = 1
retries = 0
"""


def _two_rounds(job, tools):
    model = tools.models.open(tools.settings.model)
    (first,) = model.ask([Request("", job.source.paper_id)])
    if isinstance(first, Response):
        model.ask([Request("Check.", first.text)])
    return Outcome()


class _TwoRounds(Stage):
    def load(self):
        return _two_rounds


@pytest.fixture
def server(own_sample_lake, monkeypatch):
    monkeypatch.chdir(own_sample_lake.parent)
    (own_sample_lake.parent / "chartmine.toml").write_text(PROFILE)
    with Server() as running:
        for name, value in running.variables.items():
            monkeypatch.setenv(name, value)
        yield running


def _run(**flags):
    stage = _TwoRounds("rounds", version=1, needs=("extract",), settings=("model",), needs_model=True)
    return main_job.run([], [stage], load_settings(**flags))


def test_a_run_that_reaches_its_budget_is_logged_and_the_next_carries_on(server):
    with pytest.raises(ModelStopped, match="budget"):
        _run(budget=0.5)
    (stopped,) = chartmine.query("SELECT calls, spend, stopped FROM runs WHERE stopped IS NOT NULL")
    assert (stopped["calls"], stopped["spend"]) == (2, pytest.approx(0.28))
    report = _run()
    assert (len(server.asked), report.funnel.calls, report.funnel.spend) == (6, 6, pytest.approx(0.84))


@pytest.mark.slow
def test_tasks_of_one_run_share_its_budget(server):
    settings = load_settings(budget=0.5)
    stage = _TwoRounds("rounds", version=1, needs=("extract",), needs_model=True)
    sources = main_job.begin([], settings)
    assert [
        bool(main_job.work([source], [stage], settings, "one run").stopped) for source in sources[:2]
    ] == [False, True]


def test_each_night_collects_a_round_of_batch_jobs_and_sends_the_next(server):
    nights = [_run(batch=True, batch_wait=0) for _ in range(3)]
    assert [(night.papers_deferred, night.done["rounds"]) for night in nights] == [(3, 0), (3, 0), (0, 3)]
    assert (len(server.jobs), len(server.asked), nights[-1].funnel.spend) == (2, 6, pytest.approx(0.42))


@pytest.mark.slow
def test_one_run_waits_for_both_rounds(server):
    assert (_run(batch=True).done, len(server.jobs)) == ({"rounds": 3}, 2)


@pytest.mark.slow
def test_a_paper_is_redone_after_a_passing_failure_or_a_changed_profile(server, own_sample_lake):
    server.script = lambda asked: Error(503) if asked.text == "retrieval" else asked.text
    _run()
    server.script = lambda asked: asked.text
    assert [_run().done["rounds"] for _ in range(2)] == [1, 0]
    (own_sample_lake.parent / "chartmine.toml").write_text(PROFILE + "temperature = 1")
    assert _run().done["rounds"] == 3


def test_a_dry_run_sends_nothing_and_foretells_the_calls(server):
    report = json.loads(run_command("run", "--dry-run", "--json", OPENAI_API_KEY="").stdout)
    assert not server.asked
    assert sum(estimate["calls"] for estimate in report["estimates"]) > 0
    assert all(0 < estimate["cost"] < estimate["most_cost"] for estimate in report["estimates"])
    assert not chartmine.query("FROM failures WHERE cause = 'deferred'")


def test_a_refused_key_ends_the_command_with_one_line_and_is_nowhere(server, own_sample_lake):
    server.script = lambda asked: Error(401, f"Incorrect API key provided:\n{KEY}")
    result = run_command("run", expect=1)
    said = "openai/test: the key was refused (HTTP 401: Incorrect API key provided: [key])"
    assert result.stderr.splitlines()[-1] == f"Error: {said}"
    assert chartmine.query("SELECT max(stopped) AS why FROM runs") == [{"why": said}]
    assert KEY not in result.stdout + result.stderr + str(chartmine.query("FROM runs"))
    assert KEY.encode() not in all_bytes(own_sample_lake)


@pytest.mark.parametrize(("stop", "kept"), [(signal.SIGKILL, 2), (signal.SIGINT, 3)])
@pytest.mark.slow
def test_an_interrupted_run_keeps_every_answer_that_arrived(server, stop, kept):
    third, signalled = threading.Event(), threading.Event()

    def script(asked):
        if len(server.asked) == 3:
            third.set()
            signalled.wait()
        return "no JSON"

    server.script = script
    with subprocess.Popen([*COMMAND, "run"], start_new_session=True, stderr=subprocess.DEVNULL) as process:
        try:
            assert third.wait(300)
        finally:
            os.killpg(process.pid, stop)
            threading.Timer(1, signalled.set).start()
    (run,) = chartmine.query("SELECT calls FROM runs WHERE calls > 0")
    lost = len(server.asked) - run["calls"]
    assert (run["calls"] >= kept, lost) == (True, 3 - kept)
    chartmine.run()
    assert len(server.asked) - lost == len({json.dumps(asked.body) for asked in server.asked})


@pytest.mark.parametrize(
    "line",
    [
        'model = "gpt-5"',
        "budget = nan",
        'models."other/x" = {}',
        'models."openai/x".api_key = "sk-secret"',
        'models."openai/x".key_variable = "sk-secret"',
        'models."openai/x".base_url = "https://me:sk-secret@localhost/v1"',
    ],
)
def test_a_bad_model_setting_is_refused_without_quoting_a_key(line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "chartmine.toml").write_text(line)
    with pytest.raises(UsageError) as error:
        load_settings()
    assert "sk-secret" not in str(error.value)


def test_doctor_says_which_keys_are_set():
    result = run_command("doctor", "--json", OPENAI_API_KEY=KEY, GEMINI_API_KEY="", GOOGLE_API_KEY="")
    present = {part["name"]: part["present"] for part in json.loads(result.stdout)}
    assert (present["OPENAI_API_KEY"], present["GEMINI_API_KEY"]) == (True, False)
    assert KEY not in result.stdout
