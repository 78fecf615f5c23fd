import json
import os
import subprocess
import threading

import httpx2
import pytest
from moto.server import ThreadedMotoServer

from chartmine.crawl import crawl
from tests.chartmine.crawl.arxiv_server import Paper, archive
from tests.chartmine.crawl.test_crawler import VISION, papers
from tests.command import COMMAND, SAMPLES, run_command, tables


def test_crawl_prints_its_report_and_status_shows_the_unavailable(arxiv, tmp_path):
    arxiv.papers = [*papers(2), *papers(1, 3, source=b"%PDF-1.5")]
    flags = ["--category", "cs.cv,stat", "--since", "2024-01-02", "--license", "cc-by", "--json"]
    report = json.loads(run_command("crawl", *flags, cwd=tmp_path, **arxiv.environment).stdout)
    assert (report["fetched"], report["pdf_only"]) == (1, 1)
    status = run_command("status", cwd=tmp_path).stdout
    assert "crawl: pdf_only" in status
    assert "1 waiting" in status


@pytest.mark.slow
def test_running_an_id_gives_the_rows_of_its_file(arxiv, tmp_path):
    source = archive(SAMPLES / "retrieval")
    (tmp_path / "cs0112017v2.tar.gz").write_bytes(source)
    arxiv.papers = [Paper("cs/0112017", source, version=2)]
    run_command("run", "arxiv.org/abs/cs/0112017", "--lake", "id", cwd=tmp_path, **arxiv.environment)
    run_command("run", "cs0112017v2.tar.gz", "--lake", "file", cwd=tmp_path, **arxiv.environment)
    by_id, by_file = tables(tmp_path / "id"), tables(tmp_path / "file")
    assert by_id["questions"]
    assert by_id | {"papers": None} == by_file | {"papers": None}


@pytest.mark.slow
def test_a_killed_crawl_loses_no_paper(arxiv, settings):
    arxiv.papers, reached = papers(4), threading.Event()
    environment = os.environ | arxiv.environment | {"CHARTMINE_ARXIV_DELAY": "2"}
    arxiv.on_request = lambda request: "00003" in request.path and reached.set()
    command = [*COMMAND, "crawl", "--category", "cs.CV", "--lake", settings.lake]
    with subprocess.Popen(command, env=environment) as process:
        reached.wait(120)
        process.kill()
    report = crawl(VISION, settings)
    assert (report.known, report.fetched) == (2, 2)


@pytest.mark.slow
def test_crawling_running_and_pruning_work_on_an_object_store(arxiv):
    store = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    store.start()
    url = f"http://127.0.0.1:{store.get_host_and_port()[1]}"
    variables = arxiv.environment | {
        "CHARTMINE_LAKE": "s3://crawled/lake",
        "AWS_ENDPOINT_URL": url,
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_REGION": "us-east-1",
        "AWS_ALLOW_HTTP": "true",
        "AWS_EC2_METADATA_DISABLED": "true",
    }

    def command(*arguments):
        return json.loads(run_command(*arguments, "--json", **variables).stdout)

    arxiv.papers = papers(2)
    try:
        httpx2.put(f"{url}/crawled").raise_for_status()
        assert [command("crawl", "--category", "cs.CV")["fetched"] for _ in range(2)] == [2, 0]
        assert command("run", "--crawled", "--until", "extract")["funnel"]["figures"] == 2
        assert command("prune", "--days", "0")["sources"] == 2
        assert command("run", "--crawled", "--until", "extract", "--retry-failed")["done"] == {"extract": 2}
    finally:
        store.stop()
    assert len(arxiv.downloads) == 4
