import json
import shutil
import signal
import subprocess
import sys
import time
from datetime import UTC, datetime
from unittest.mock import Mock

import pytest
from moto.server import ThreadedMotoServer

import chartmine
from chartmine.review import follower
from chartmine.review.pulled import pulled, release
from chartmine.review.records import Gone
from chartmine.selection import Filters, Selection, select
from storage.files import LakeError
from storage.lake import Lake, delta
from storage.records.reviews import Review
from tests.chartmine.review.desks import ACCEPT, REJECT, desk_at, ids, states, work
from tests.command import run_command
from tests.made_up import made_up_lake, paper_attempts, review, rows

# Prints each decision once it is acknowledged, while the desk flushes as fast as it can.
REVIEWER = """
import json, sys, time
from chartmine.review import follower
from storage.lake import Lake
from tests.chartmine.review.desks import ACCEPT, desk_at
follower._TICK_SECONDS = float(sys.argv[2])
desk = desk_at(Lake(sys.argv[1]), follow=True)
while items := desk.next("a"):
    print(json.dumps(desk.decide("a", items[0].item_id, ACCEPT).review_id), flush=True)
    time.sleep(0.01)
"""


@pytest.fixture
def lake(tmp_path):
    return made_up_lake(tmp_path / "lake")


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def killed_after(lake, decisions, tick):
    command = [sys.executable, "-c", REVIEWER, lake.url, str(tick)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        lines = [process.stdout.readline() for _ in range(decisions)]
        process.send_signal(signal.SIGKILL)
        return {json.loads(line) for line in [*lines, *process.stdout]}


def test_decisions_of_a_killed_desk_are_seen_by_the_next_query(tmp_path):
    lake = made_up_lake(tmp_path, figures=1, questions=500)
    acknowledged = killed_after(lake, 5, tick=1000)
    assert delta.shards(lake.location, Review) == []
    assert acknowledged <= {row["review_id"] for row in chartmine.query("FROM reviews", lake=lake.url)}


@pytest.mark.slow
def test_kills_during_flushes_lose_no_decision_and_double_none(tmp_path):
    lake = made_up_lake(tmp_path, papers=5, figures=10, questions=60)
    acknowledged = set().union(*(killed_after(lake, count, tick=0.01) for count in (7, 33, 90, 61, 150)))
    desk_at(lake).close()
    found = dict(rows(lake, "SELECT review_id, question_id FROM reviews"))
    assert acknowledged <= found.keys() and len(set(found.values())) == len(found)


@pytest.mark.slow
def test_a_deleted_file_loses_neither_the_place_nor_the_history(lake, tmp_path):
    with desk_at(lake) as desk:
        done = work(desk, "a", most=2)
    shutil.rmtree(tmp_path / "lake" / "review")
    with desk_at(lake) as desk:
        assert not set(ids(left := desk.next("a", 9))) & set(ids(done)) and len(left) == 4
        last, first = desk.history("a")
        desk.decide("a", first.item.item_id, REJECT)
        assert ids([desk.undo("a", last.review_id)]) == ids(desk.next("a")) == ids(done[1:])
        assert [states(desk)[name] for name in ids(done)] == ["rejected", "unreviewed"]


@pytest.mark.slow
def test_a_running_desk_follows_the_lake_through_an_outage_and_a_compaction(lake, monkeypatch):
    monkeypatch.setattr(follower, "_TICK_SECONDS", 0.1)
    with desk_at(lake, follow=True) as desk:
        held = desk.next("a", 6)
        with monkeypatch.context() as outage:
            outage.setattr(delta, "append", Mock(side_effect=LakeError("no space")))
            desk.decide("a", held[0].item_id, ACCEPT)
            until(lambda: "no space" in (desk.progress("a").trouble or ""))
        until(lambda: rows(lake, "SELECT count(*) FROM reviews") == [(1,)] and not desk.progress("a").trouble)
        for _ in range(8):
            lake.append(
                [review(held[1].question.question_id, reviewer="b", figure_id=held[1].figure.figure_id)]
            )
        lake.commit(paper_attempts(lake, "p1"))
        lake.compact()
        until(lambda: desk.progress("a").left == 10)
        assert ids(desk.next("a")) == ids(held[2:3])
        assert len(work(desk, "a")) == 10


def test_a_selection_is_topped_up_as_its_questions_are_rejected(tmp_path):
    lake = made_up_lake(tmp_path, papers=2)
    select(lake, Selection(name="s", filters=Filters(), size=3, made_at=datetime.now(UTC)))
    with desk_at(lake, "s") as desk:
        work(desk, "a", REJECT, most=2)
        assert len(work(desk, "a")) == 3


@pytest.mark.slow
def test_a_queue_longer_than_the_window_is_worked_to_its_end(tmp_path, monkeypatch):
    monkeypatch.setattr(follower, "WINDOW", 5)
    with desk_at(made_up_lake(tmp_path, figures=5), double_share=1) as desk:
        assert [len(set(ids(work(desk, name)))) for name in "abc"] == [15, 15, 0]


def test_two_machines_never_hand_out_the_same_question(tmp_path):
    lake = made_up_lake(tmp_path / "lake", figures=3)
    with desk_at(lake, batch=3, dir=str(tmp_path / "1")) as app:
        held = app.next("a", 3)
        app.flush()
        with desk_at(Lake(lake.url), dir=str(tmp_path / "2")) as other:
            batch = other.lease("b", 4)
        assert pulled(lake, batch.batch_id) == batch
        app.refresh()
        rest = app.next("c", 9)
        assert len({*ids(held), *ids(batch.tasks), *ids(rest)}) == 9 == len([*held, *batch.tasks, *rest])
        assert release(lake, batch.batch_id)
        assert ids(app.next("d", 9)) == ids(batch.tasks)
    assert rows(lake, "FROM leases") == []


@pytest.mark.slow
def test_the_app_lets_go_of_what_was_pulled_before_it_could_say_so(lake, tmp_path):
    with desk_at(lake, dir=str(tmp_path / "1")) as app, desk_at(lake, dir=str(tmp_path / "2")) as other:
        held = app.next("a", 6)
        assert ids(other.lease("b", 3).tasks) == ids(held[:3])
        app.refresh()
        assert app.next("a", 6) == held[3:]
        with pytest.raises(Gone):
            app.decide("a", held[0].item_id, ACCEPT)


@pytest.mark.slow
def test_of_two_pulls_at_once_the_later_steps_back(lake, tmp_path, monkeypatch):
    rival = []
    with (
        desk_at(Lake(lake.url), dir=str(tmp_path / "1")) as one,
        desk_at(lake, dir=str(tmp_path / "2")) as two,
    ):

        def overtaken(records):
            monkeypatch.undo()
            rival.append(one.lease("a", 3))
            lake.append(records)

        monkeypatch.setattr(lake, "append", overtaken)
        batch = two.lease("b", 3)
    assert len({*ids(batch.tasks), *ids(rival[0].tasks)}) == 6
    assert pulled(lake, batch.batch_id) == batch


@pytest.mark.slow
def test_an_expired_file_returns_to_the_queue_and_can_still_be_looked_up(lake):
    with desk_at(lake, check_share=0.5) as desk:
        batch = desk.lease("a", 6, days=1 / 86_400)
        time.sleep(1)
        desk.refresh()
        assert len(desk.next("b", 9)) == 6
    assert pulled(lake, batch.batch_id) == batch


@pytest.mark.slow
def test_a_lake_on_an_object_store_keeps_its_queue_on_this_machine(tmp_path, monkeypatch):
    server = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    server.start()
    variables = {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.get_host_and_port()[1]}",
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_REGION": "us-east-1",
        "AWS_ALLOW_HTTP": "true",
        "AWS_EC2_METADATA_DISABLED": "true",
        "XDG_STATE_HOME": str(tmp_path),
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    script = """
import os, s3fs
from tests.chartmine.review.desks import desk_at, work
from tests.made_up import made_up_lake
s3fs.S3FileSystem().mkdir("reviewed")
work(desk_at(made_up_lake("s3://reviewed/lake")), "a", most=4)
os._exit(0)
"""
    try:
        subprocess.run([sys.executable, "-c", script], check=True)
        assert (
            json.loads(run_command("status", "--json", "--lake", "s3://reviewed/lake").stdout)["decisions"]
            == 4
        )
    finally:
        server.stop()
    assert list(tmp_path.rglob("*.sqlite")) or sys.platform != "linux"
