"""What a user is told when the disk or the lake fails, and that doing as told works."""

import os
import resource
import signal
import subprocess
from pathlib import Path

import pytest

import chartmine
from tests.chartmine.review.desks import desk_at, work
from tests.command import COMMAND, run_command, tables
from tests.made_up import made_up_lake, rows


def test_repair_and_a_run_give_back_the_tables_and_pictures_of_a_whole_lake(sample_lake, own_sample_lake):
    lake = own_sample_lake
    (row,) = chartmine.query("SELECT min(vector_path) AS path FROM graphics", lake=lake)
    for path in (lake / row["path"], next((lake / "tables/questions").glob("*.parquet"))):
        os.truncate(path, 100)
    assert "Next: `chartmine run`" in run_command("repair", "--lake", lake).stdout
    assert chartmine.run(lake=lake, workers=1)["done"]["read"] == 0
    assert tables(lake) == tables(sample_lake)
    assert (lake / row["path"]).read_bytes() == (sample_lake / row["path"]).read_bytes()


def test_repair_puts_back_decisions_from_the_review_queue_and_logs_that(tmp_path):
    lake = made_up_lake(tmp_path)
    with desk_at(lake) as desk:
        work(desk, "a", most=2)
    decided = rows(lake, "FROM reviews ORDER BY ALL")
    next((tmp_path / "tables/reviews").glob("*.parquet")).unlink()
    run_command("repair", "--lake", tmp_path)
    assert rows(lake, "FROM reviews ORDER BY ALL") == decided
    assert rows(lake, "SELECT notes[-1] FROM runs") == [("Decisions put back from the review queue: 2",)]


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="only Linux can limit another process")
def test_a_disk_that_takes_no_more_gives_one_error_with_its_remedy(tmp_path):
    made_up_lake(tmp_path)
    command = [*COMMAND, "select", "all", "--lake", tmp_path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (4096, 4096))
        error, remedy = process.stderr.read().splitlines()
    assert (process.returncode, "File too large" in error, "ulimit -f" in remedy) == (1, True, True)


def test_ctrl_c_ends_a_query_that_would_never_end(tmp_path):
    made_up_lake(tmp_path)
    query = f"COPY (SELECT 1) TO '{tmp_path}/begun'; SELECT max(hash(i)) FROM range({10**15}) t(i)"
    with subprocess.Popen([*COMMAND, "sql", query, "--lake", tmp_path], stderr=subprocess.PIPE) as process:
        while not Path(tmp_path, "begun").exists():
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.02)
        process.send_signal(signal.SIGINT)
        assert process.stderr.read() == b""
    assert process.returncode == -signal.SIGINT
