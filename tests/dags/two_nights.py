"""A real scheduler crawls a troubled loopback arXiv for two nights. `scripts/two-nights` runs this."""

import argparse
import os
import signal
import subprocess
import tempfile
import time
from contextlib import ExitStack, suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import psutil

import chartmine
from chartmine.scheduling import pools
from chartmine.scheduling.install import DAGS
from chartmine.scheduling.local import environment_for, family
from tests.chartmine.crawl.arxiv_server import ArxivServer, Fault, Paper, archive
from tests.command import COMMAND, SAMPLES, run_command, tables
from tests.dags import cluster
from tests.dags.receiver import Receiver
from tests.dags.rest import Rest, free_port, wait_for

TODAY = datetime.now(UTC).date()
NIGHTLY, PROCESS = "chartmine_nightly", "chartmine_process"


def say(text):
    print(f"{datetime.now(UTC):%H:%M:%S} {text}", flush=True)


def _nights(folder, most):
    """What arXiv holds on each night. The second adds a quarter of the papers, and a new version of one."""
    paths = sorted(path for path in folder.iterdir() if path.is_dir() or path.name.endswith(".tar.gz"))[:most]
    sources = [archive(path) if path.is_dir() else path.read_bytes() for path in paths]
    papers = [
        Paper(f"2401.{n:05}", source, submitted=TODAY - timedelta(1)) for n, source in enumerate(sources, 1)
    ]
    odd = [
        replace(papers[0], id="2401.90001", source=None),
        replace(papers[0], id="2401.90002", source=b"\x1f\x8b is no archive"),
        replace(papers[0], id="2401.90003", withdrawn=True),
    ]
    old = len(papers) - max(1, len(papers) // 4)
    new = [replace(paper, submitted=TODAY) for paper in papers[old:]]
    return [*papers[:old], *odd], [*papers[:old], *new, replace(odd[0], version=2, changed=TODAY), *odd[1:]]


def _names(papers):
    return {f"{paper.id}v{paper.version}" for paper in papers if not paper.withdrawn}


def _start_airflow(stack, folder, port, environment):
    """Through the real command, which must take all its processes with it."""
    command = [*COMMAND, "airflow", "--category", "cs.CV", "--home", folder / "home", "--port", str(port)]
    process = psutil.Popen(command, env=environment, cwd=folder, stdout=subprocess.PIPE, text=True)

    def stop():
        members = family(process)
        process.terminate()
        assert process.wait(60) == 0
        assert not psutil.wait_procs(members, 10)[1]
        say(f"SIGTERM stopped all {len(members)} processes")

    stack.callback(stop)
    say(process.stdout.readline().strip())
    rest = Rest(folder / "home", port)
    wanted = len(list(DAGS.glob("chartmine_*.py")))
    wait_for("the DAGs", lambda: rest.call("GET", "dags")["total_entries"] == wanted, seconds=300)
    listeners = [c.laddr.ip for p in family(process) for c in _sockets(p) if c.status == psutil.CONN_LISTEN]
    assert set(listeners) == {"127.0.0.1"}
    return rest


def _sockets(process):
    with suppress(psutil.NoSuchProcess):
        return process.net_connections()
    return []


def _crawl(rest):
    """The schedule is every minute, and the DAG is paused between nights."""
    before = len(rest.runs(NIGHTLY))
    rest.pause(NIGHTLY, False)
    run = rest.ended(wait_for("a scheduled crawl", lambda: rest.runs(NIGHTLY)[before:])[0])
    assert (run["run_type"], run["state"]) == ("scheduled", "success"), run
    rest.pause(NIGHTLY, True)
    time.sleep(3)
    # The next minute may have begun a run, which the pause would keep for the next night.
    for extra in rest.runs(NIGHTLY)[before + 1 :]:
        rest.skip(extra)
    return run


def _processed(rest, before):
    run = rest.ended(wait_for("the processing", lambda: rest.runs(PROCESS)[before:])[0])
    assert (run["run_type"], run["state"]) == ("asset_triggered", "success"), run
    summary = rest.xcom(run, "summarise", "summary")
    say(f"processed in {run['duration']:.0f} s: {summary['report']['done']}, failures: {summary['failures']}")
    return run


def _settled(rest):
    """Returns the number of runs, once no crawl's processing is still to come."""
    seen = None
    while seen != (seen := [rest.ended(run)["dag_run_id"] for run in rest.runs(PROCESS)]):
        time.sleep(5)
    return len(seen)


def _kill_a_worker(workers, folder):
    """At a moment when it has a paper unpacked and is rendering its figures."""

    def rendering():
        return [name for name in workers if any((folder / name).glob("chartmine-*/*.rendering"))]

    name = wait_for("a worker in mid-batch", rendering, seconds=600, pause=0.05)[0]
    cluster.kill(workers[name])
    say(f"killed {name} in mid-batch")


def _check_alerts(rest, arxiv, receiver):
    assert receiver.alerts == []
    arxiv.faults = [Fault("/oai", "error", times=1000)]
    assert rest.trigger("chartmine_watch")["state"] == "failed"
    rest.pause("chartmine_watch", True)
    rest.pause(NIGHTLY, False)
    wait_for(
        "the crawl's alert", lambda: any(NIGHTLY in alert["title"] for alert in receiver.alerts), seconds=600
    )
    rest.pause(NIGHTLY, True)
    alerts = {alert["title"]: alert["message"] for alert in receiver.alerts}
    assert "stale" in alerts["chartmine_watch: check_freshness failed"]
    assert "not valid" in alerts[f"{NIGHTLY}: crawl_categories failed"]
    say(f"alerts: {alerts}")


def _check_backfill(rest, arxiv, lake):
    arxiv.papers = [Paper("2401.90004", comments="Accepted to CVPR 2024")]
    before = _settled(rest)
    assert rest.trigger("chartmine_backfill", venues=["CVPR"], dblp=False)["state"] == "success"
    _processed(rest, before)
    found = chartmine.query(
        "SELECT paper_id FROM figures JOIN papers USING (paper_id) WHERE venue = 'CVPR'", lake=lake
    )
    assert found == [{"paper_id": "2401.90004"}]
    say("a backfill was crawled and processed")


def two_nights(papers, folder, *, celery=False, most=None, reference=None):
    first, second = _nights(papers, most)
    with ExitStack() as stack:
        arxiv = stack.enter_context(ArxivServer(first, page_size=3, today=TODAY - timedelta(1)))
        receiver, port = stack.enter_context(Receiver()), free_port()
        environment = (
            os.environ
            | arxiv.environment
            | {
                "CHARTMINE_LAKE": str(folder / "lake"),
                "CHARTMINE_NIGHTLY_CRON": "* * * * *",
                "CHARTMINE_TASK_PAPERS": str(len(first) // 2),
                "CHARTMINE_STALE_HOURS": "0.0001",
                "AIRFLOW_CONN_CHARTMINE_ALERTS": receiver.connection,
                "AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION": "true",
                "AIRFLOW__CORE__DEFAULT_TASK_RETRY_DELAY": "1",
            }
        )
        environment |= cluster.start_backends(stack, folder) if celery else {}
        lake, rest = environment["CHARTMINE_LAKE"], _start_airflow(stack, folder, port, environment)
        shared = environment_for(
            folder / "home", port, environment | {"CHARTMINE_NIGHTLY_CATEGORIES": "cs.CV"}
        )
        workers = {
            name: cluster.start_worker(stack, folder, name, shared) for name in ("one", "two") if celery
        }
        if celery:
            rest.call("PATCH", f"pools/{pools.CPU}", pool=pools.CPU, slots=2, include_deferred=False)

        rest.pause(PROCESS, False)
        arxiv.faults = [
            Fault("/oai", "error"),
            Fault("resumptionToken", "expired"),
            Fault("/oai", "throttle", retry_after="1"),
            Fault(f"/src/{first[0].id}", "cut"),
            Fault(f"/src/{first[1].id}", "rate", retry_after="1"),
        ]
        say(f"night 1: {rest.xcom(_crawl(rest), 'crawl_categories')}")
        assert not any(fault.times for fault in arxiv.faults)
        assert set(arxiv.downloads) == _names(first)
        if celery:
            _kill_a_worker(workers, folder)
        night = _processed(rest, 0)
        retried = [task["task_id"] for task in rest.tasks(night) if task["try_number"] > 1]
        assert retried == (["process.extract"] if celery else []), retried

        before = _settled(rest)
        arxiv.papers, arxiv.today, arxiv.requests = second, TODAY, []
        say(f"night 2: {rest.xcom(_crawl(rest), 'crawl_categories')}")
        assert sorted(arxiv.downloads) == sorted(_names(second) - _names(first))
        _processed(rest, before)
        _settled(rest)

        # This batch holds the version that the second night replaced.
        batch = next(i for i, paper in enumerate(first) if paper.id == "2401.90001") // (len(first) // 2)
        assert rest.clear(night, [["process.extract", batch], "summarise"])["state"] == "success"
        assert rest.trigger("chartmine_compact", keep_days=0)["state"] == "success"
        say("cleared tasks of night 1, compacted and pruned")
        _check_alerts(rest, arxiv, receiver)

        arxiv.faults = []
        reference = reference or folder / "reference"
        run_command("run", *sorted(_names(second)), "--lake", reference, **arxiv.environment)
        run_command("crawl", "2401.90003", "--lake", reference, **arxiv.environment)
        _compare(lake, reference, _settled(rest))
        _check_backfill(rest, arxiv, lake)


def _compare(lake, reference, runs):
    got, wanted = tables(lake), tables(reference)
    for name in wanted:
        assert got[name] == wanted[name], f"`{name}` differs from that of `chartmine run`"
    repeated = "SELECT paper_id, stage FROM stored.units GROUP BY paper_id, stage, key HAVING count(*) > 1"
    assert chartmine.query(repeated, lake=lake) == []
    assert len(chartmine.query("FROM runs WHERE command = 'airflow'", lake=lake)) == runs
    say(f"the tables equal those of `chartmine run`: { {name: len(rows) for name, rows in got.items()} }")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="scripts/two-nights", description=__doc__)
    parser.add_argument("papers", nargs="?", type=Path, default=SAMPLES, help="folders or .tar.gz files")
    parser.add_argument("--celery", action="store_true", help="two workers, PostgreSQL, Redis and S3")
    parser.add_argument("--most", type=int, help="take only this many papers")
    parser.add_argument(
        "--reference", type=Path, help="keep the lake of `chartmine run` here, for the next time"
    )
    arguments = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    scratch = Path(tempfile.mkdtemp(prefix="two-nights-"))
    say(f"the logs are in {scratch}")
    two_nights(folder=scratch, **vars(arguments))
