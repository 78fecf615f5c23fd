from datetime import UTC, datetime

import pytest

import chartmine
from chartmine.crawl import Query, crawl
from chartmine.pipeline.job import Source
from chartmine.pipeline.stages import STAGES
from chartmine.scheduling import processing
from chartmine.scheduling.batches import load_batch, store_batches
from chartmine.scheduling.report import StageReport
from chartmine.settings import Settings
from storage.lake import Lake
from tests.chartmine.crawl.arxiv_server import ArxivServer, Paper, lone_tex

MAX_MAP_LENGTH = 1024


def _folder(tmp_path, good, bad, **settings):
    (tmp_path / "papers").mkdir()
    for number in range(good + bad):
        source = lone_tex(f"Number {number}.") if number < good else b"\x1f\x8b broken %d" % number
        (tmp_path / "papers" / f"paper{number}.gz").write_bytes(source)
    settings = Settings(lake=str(tmp_path / "lake"), workers=1, **settings)
    (key,) = processing.folder_batches(str(tmp_path / "papers"), settings, MAX_MAP_LENGTH)
    return key, settings


def _extract(key, settings):
    return processing.run_stage("extract", key, settings, "run", {})


def _summarise(keys, reports, settings):
    return processing.summarise(keys, reports, settings, "run", datetime(2025, 1, 1, tzinfo=UTC))


@pytest.mark.parametrize(("papers", "batches"), [(0, 0), (54_557, 546), (150_000, 1021)])
def test_batches_hold_every_paper_and_can_all_be_mapped(tmp_path, papers, batches):
    lake, sources = Lake(str(tmp_path), create=True), [Source(str(n), "", "") for n in range(papers)]
    keys = store_batches(lake, sources, Settings().task_papers, MAX_MAP_LENGTH)
    assert len(keys) == batches
    assert [source for key in keys for source in load_batch(lake, key)] == sources


def test_a_batch_fails_only_when_its_failure_share_passes_the_setting(tmp_path):
    key, settings = _folder(tmp_path, good=1, bad=3, max_failure_share=0.75)
    assert _extract(key, settings) == StageReport("extract", done=4)
    report = _extract(key, Settings(lake=settings.lake, max_failure_share=0.7))
    assert "3 of a batch's 4 papers failed at extract (3 bad_archive)" in report.problem
    summary = _summarise([key], [report, *(StageReport(stage.name) for stage in STAGES[1:])], settings)
    assert summary.problem == f"1 of {len(STAGES)} tasks failed: {report.problem}"
    assert {tally.cause: tally.count for tally in summary.failures}["bad_archive"] == 3


def test_a_lone_bad_paper_fails_no_batch_but_a_folder_of_nothing_else_fails_its_run(tmp_path):
    key, settings = _folder(tmp_path, good=0, bad=1)
    reports = [_extract(key, settings), *(StageReport(stage.name) for stage in STAGES[1:])]
    assert reports[0].problem is None
    assert "every paper failed" in _summarise([key], reports, settings).problem


def test_a_lost_task_fails_the_run_and_summing_up_again_replaces_its_row(tmp_path):
    key, settings = _folder(tmp_path, good=1, bad=0)
    reports = [StageReport(stage.name) for stage in STAGES]
    assert "1 of" in _summarise([key], reports[1:], settings).problem
    assert _summarise([key], reports, settings).problem is None
    assert chartmine.query("SELECT stopped FROM runs", lake=settings.lake) == [{"stopped": None}]


def test_a_worker_that_cannot_see_the_folder_blames_no_paper(tmp_path):
    key, settings = _folder(tmp_path, good=1, bad=0)
    (tmp_path / "papers").rename(tmp_path / "elsewhere")
    with pytest.raises(FileNotFoundError, match="this worker cannot see"):
        _extract(key, settings)
    assert chartmine.query("FROM failures", lake=settings.lake) == []


def test_a_missing_key_is_a_problem_that_no_retry_helps(tmp_path):
    key, settings = _folder(tmp_path, good=1, bad=0, model="openai/test")
    assert "need a key" in processing.run_stage("settle", key, settings, "run", {}).problem


def test_clearing_an_old_task_does_not_bring_an_old_version_back(tmp_path):
    keys = []
    with ArxivServer() as arxiv:
        settings = Settings(lake=str(tmp_path), workers=1, **arxiv.settings)
        for version in (1, 2):
            arxiv.papers = [Paper("2401.00001", version=version)]
            crawl(Query(ids=(f"2401.00001v{version}",)), settings)
            keys += processing.crawled_batches(settings, MAX_MAP_LENGTH)
            assert _extract(keys[-1], settings).done == 1
    assert _extract(keys[0], settings).done == 0
    assert chartmine.query("SELECT version FROM papers", lake=tmp_path) == [{"version": 2}]
