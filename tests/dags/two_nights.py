"""A real scheduler crawls a troubled loopback arXiv for two nights. `scripts/two-nights` runs this."""

import argparse
import os
import signal
import tempfile
from contextlib import ExitStack, suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import chartmine
from chartmine.scheduling import pools
from chartmine.scheduling.local import environment_for
from tests.chartmine.crawl.arxiv_server import ArxivServer, Fault, Paper, archive
from tests.command import SAMPLES, run_command, tables
from tests.dags import cluster
from tests.dags.receiver import Receiver
from tests.dags.rest import wait_for
from tests.dags.running import RunningAirflow

TODAY = datetime.now(UTC).date()
NIGHTLY, PROCESS = "chartmine_nightly", "chartmine_process"
# Seconds. A busy machine must not pass for a hung figure or a broken DAG file.
PATIENT = {
    "CHARTMINE_TIMEOUT": "900",
    "AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT": "300",
    "AIRFLOW__DAG_PROCESSOR__DAG_FILE_PROCESSOR_TIMEOUT": "300",
}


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


def _schedule(folder, moment):
    """Once a day. Moving the hour forward brings the next night, when Airflow next parses the DAG."""
    (folder / "chartmine.toml").write_text(f'nightly_cron = "{moment.minute} {moment.hour} * * *"')


def _crawled(rest, night):
    run = rest.ended(wait_for("a scheduled crawl", lambda: rest.runs(NIGHTLY)[night - 1 :])[0])
    assert (run["run_type"], run["state"]) == ("scheduled", "success"), run
    say(f"night {night}: {rest.xcom(run, 'crawl_categories')}")


def _processed(rest, before):
    run = rest.ended(wait_for("the processing", lambda: rest.runs(PROCESS)[before:])[0])
    assert (run["run_type"], run["state"]) == ("asset_triggered", "success"), run
    summary = rest.xcom(run, "summarise", "summary")
    say(f"processed in {run['duration']:.0f} s: {summary['report']['done']}, failures: {summary['failures']}")
    return run


def _in_mid_batch(folders):
    """Returns the temporary folder of a worker that has a paper unpacked and is rendering its figures."""

    def rendering():
        with suppress(FileNotFoundError):
            return [folder for folder in folders if any(folder.glob("chartmine-*/*.rendering"))]
        return []

    return wait_for("a worker in mid-batch", rendering, pause=0.05)[0]


def _interrupt(airflow, workers):
    if workers:
        folder = _in_mid_batch(workers)
        cluster.kill(workers[folder])
        say(f"killed worker {folder.name} in mid-batch")
    else:
        _in_mid_batch([airflow.temporary])
        airflow.stop()
        say("stopped Airflow in mid-batch")
        airflow.start()
        say("started it again")


def _check_alerts(rest, arxiv, receiver):
    assert receiver.alerts == []
    arxiv.faults = [Fault("/oai", "error", times=1000)]
    assert rest.trigger("chartmine_watch")["state"] == "failed"
    assert rest.trigger(NIGHTLY)["state"] == "failed"
    wait_for("the crawl's alert", lambda: any(NIGHTLY in alert["title"] for alert in receiver.alerts))
    alerts = {alert["title"]: alert["message"] for alert in receiver.alerts}
    assert "stale" in alerts["chartmine_watch: check_freshness failed"]
    assert "not valid" in alerts[f"{NIGHTLY}: crawl_categories failed"]
    say(f"alerts: {alerts}")


def _check_backfill(rest, arxiv, lake):
    arxiv.papers = [Paper("2401.90004", comments="Accepted to CVPR 2024")]
    assert rest.trigger("chartmine_backfill", venues=["CVPR"], dblp=False)["state"] == "success"
    _processed(rest, 2)
    found = chartmine.query(
        "SELECT paper_id FROM figures JOIN papers USING (paper_id) WHERE venue = 'CVPR'", lake=lake
    )
    assert found == [{"paper_id": "2401.90004"}]
    say("a backfill was crawled and processed")


def two_nights(papers, folder, *, celery=False, most=None, reference=None):
    first, second = _nights(papers, most)
    with ExitStack() as stack:
        arxiv = stack.enter_context(ArxivServer(first, page_size=3, today=TODAY - timedelta(1)))
        receiver = stack.enter_context(Receiver())
        environment = (
            os.environ
            | arxiv.environment
            | PATIENT
            | {
                "CHARTMINE_LAKE": str(folder / "lake"),
                "CHARTMINE_TASK_PAPERS": str(len(first) // 2),
                "CHARTMINE_STALE_HOURS": "0.0001",
                "AIRFLOW_CONN_CHARTMINE_ALERTS": receiver.connection,
                "AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION": "true",
                "AIRFLOW__CORE__DEFAULT_TASK_RETRY_DELAY": "1",
            }
        )
        environment |= cluster.start_backends(stack, folder) if celery else {}
        lake, airflow = environment["CHARTMINE_LAKE"], RunningAirflow(folder, environment)
        _schedule(folder, datetime.now(UTC) - timedelta(hours=1))
        stack.callback(airflow.stop)
        rest = airflow.start()
        say(f"Airflow is on port {airflow.port}")
        shared = environment_for(airflow.home, airflow.port, environment)
        shared["CHARTMINE_NIGHTLY_CATEGORIES"] = "cs.CV"
        names = ("one", "two") if celery else ()
        workers = {folder / name: cluster.start_worker(stack, folder, name, shared) for name in names}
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
        rest.pause(NIGHTLY, False)
        _crawled(rest, 1)
        assert not any(fault.times for fault in arxiv.faults)
        assert set(arxiv.downloads) == _names(first)
        _interrupt(airflow, workers)
        night = _processed(rest, 0)
        retried = [task["task_id"] for task in rest.tasks(night) if task["try_number"] > 1]
        assert retried == ["process.extract"], retried

        arxiv.papers, arxiv.today, arxiv.requests = second, TODAY, []
        _schedule(folder, datetime.now(UTC))
        _crawled(rest, 2)
        assert sorted(arxiv.downloads) == sorted(_names(second) - _names(first))
        _processed(rest, 1)

        # This batch holds the version that the second night replaced.
        batch = next(i for i, paper in enumerate(first) if paper.id == "2401.90001") // (len(first) // 2)
        assert rest.clear(night, [["process.extract", batch], "summarise"])["state"] == "success"
        assert rest.trigger("chartmine_compact", keep_days=0)["state"] == "success"
        say("cleared tasks of night 1, compacted and pruned")
        _check_alerts(rest, arxiv, receiver)

        arxiv.faults = []
        reference = reference or folder / "reference"
        run_command("run", *sorted(_names(second)), "--lake", reference, **arxiv.environment, **PATIENT)
        run_command("crawl", "2401.90003", "--lake", reference, **arxiv.environment)
        _compare(lake, reference)
        _check_backfill(rest, arxiv, lake)
    say("passed")


def _compare(lake, reference):
    got, wanted = tables(lake), tables(reference)
    for name in wanted:
        assert got[name] == wanted[name], f"`{name}` differs from that of `chartmine run`"
    repeated = "SELECT paper_id, stage FROM stored.units GROUP BY paper_id, stage, key HAVING count(*) > 1"
    assert chartmine.query(repeated, lake=lake) == []
    assert len(chartmine.query("FROM runs WHERE command = 'airflow'", lake=lake)) == 2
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
