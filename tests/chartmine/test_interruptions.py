import contextlib
import os
import random
import signal
import subprocess
import time

import psutil
import pytest

import chartmine
from chartmine.pipeline.workers import Workers
from tests.command import COMMAND, tables


def start(lake):
    return subprocess.Popen(
        [*COMMAND, "run", "--lake", lake],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


def wait_for(process, path):
    while not path.exists():
        assert process.poll() is None, f"the run ended before it wrote {path}"
        time.sleep(0.002)


# Each appears while a stage is in mid-flight: during rendering, or between a table's commit and its units'.
@pytest.mark.parametrize(
    "moment",
    ["tables/figures", *(pytest.param(one, marks=pytest.mark.slow) for one in ("images", "tables/readings"))],
)
def test_a_rerun_after_kill_9_gives_the_tables_of_an_unbroken_run(sample_lake, tmp_path, moment):
    process = start(tmp_path)
    wait_for(process, tmp_path / moment)
    workers = psutil.Process(process.pid).children()
    process.kill()
    process.wait()
    chartmine.run(lake=tmp_path)
    assert tables(tmp_path) == tables(sample_lake)
    assert workers
    assert [w for w in workers if w.is_running() and w.status() != psutil.STATUS_ZOMBIE] == []


def test_ctrl_c_records_no_failure(sample_lake, tmp_path):
    process = start(tmp_path)
    wait_for(process, tmp_path / "images")
    os.killpg(process.pid, signal.SIGINT)
    assert process.wait() != 0
    chartmine.run(lake=tmp_path)
    assert tables(tmp_path) == tables(sample_lake)


def test_workers_killed_from_outside_are_replaced_and_no_paper_is_blamed(sample_lake, tmp_path):
    process = start(tmp_path)
    wait_for(process, tmp_path / "images")
    workers = [
        child
        for child in psutil.Process(process.pid).children()
        if "LokyProcess" in " ".join(child.cmdline())
    ]
    assert workers
    for worker in workers:
        worker.kill()
    assert process.wait() == 0
    assert tables(tmp_path) == tables(sample_lake)


def test_two_runs_at_once_double_no_row(sample_lake, tmp_path):
    assert [process.wait() for process in [start(tmp_path), start(tmp_path)]] == [0, 0]
    assert tables(tmp_path) == tables(sample_lake)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_kills_at_random_moments_change_nothing(sample_lake, tmp_path, seed):
    chance = random.Random(seed)
    (unbroken,) = chartmine.query("SELECT seconds FROM runs", lake=sample_lake)
    for _ in range(3):
        process = start(tmp_path)
        time.sleep(chance.uniform(0, 0.7 * unbroken["seconds"]))
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    chartmine.run(lake=tmp_path)
    assert tables(tmp_path) == tables(sample_lake)


def _blocked_signals():
    return signal.pthread_sigmask(signal.SIG_BLOCK, ())


def test_a_worker_is_deaf_to_ctrl_c_from_its_first_instruction():
    workers = Workers(1, 60)
    try:
        assert signal.SIGINT in workers.call(_blocked_signals)
    finally:
        workers.__exit__()
    assert signal.SIGINT not in _blocked_signals()
