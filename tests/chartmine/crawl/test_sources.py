from pathlib import Path
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from chartmine.crawl import Query, crawl, crawled_sources, gather, prune
from chartmine.crawl.collector import Collector
from chartmine.crawl.criteria import Criteria
from chartmine.crawl.ledger import Ledger
from chartmine.crawl.query import Found
from chartmine.errors import CrawlError
from chartmine.pipeline import main_job
from chartmine.pipeline.stages import STAGES
from storage.lake import Lake
from storage.records.crawl import Listing
from tests.chartmine.crawl.arxiv_server import ARXIV_LICENSE, CC_BY, Paper
from tests.chartmine.crawl.test_crawler import VISION, rows

EXTRACT = STAGES[:1]
UPGRADED = [replace(STAGES[0], version=STAGES[0].version + 1)]


def extract(settings, stages=EXTRACT):
    return main_job.run([], stages, settings, crawled=crawled_sources(settings, stages))


@pytest.fixture
def paper(arxiv, settings):
    """Crawled, and not yet extracted."""
    arxiv.papers = [Paper("2401.00001", license=ARXIV_LICENSE)]
    crawl(VISION, settings)
    return arxiv.papers[0]


def test_a_new_version_supersedes_the_old_whose_rows_stay_stored(arxiv, settings, paper):
    extract(settings)
    paper.version, paper.license, paper.changed = 2, CC_BY, arxiv.today
    crawl(VISION, settings)
    shown = "SELECT version, license, caption FROM papers JOIN figures USING (paper_id)"
    assert rows(settings, shown) == [(1, ARXIV_LICENSE, "Of 2401.00001, version 1.")]
    extract(settings)
    assert rows(settings, shown) == [(2, CC_BY, "Of 2401.00001, version 2.")]
    paper.version, paper.withdrawn = 3, True
    crawl(VISION, settings)
    assert rows(settings, "SELECT version, withdrawn, (SELECT count(*) FROM stored.figures) FROM papers") == [
        (2, True, 2)
    ]


def test_a_venue_is_added_with_no_download_or_extraction_and_outlives_a_version(arxiv, settings, paper):
    extract(settings)
    ledger = Ledger(Lake(settings.lake))
    collector = Collector(Query(), ledger, SimpleNamespace(fetch=pytest.fail), print)
    collector.take(Found(Listing(paper.id, venue="CVPR", year=2024)), Criteria())
    ledger.commit()
    assert crawled_sources(settings, EXTRACT) == []
    paper.version, paper.changed = 2, arxiv.today
    assert crawl(VISION, settings).fetched == 1
    assert rows(settings, "SELECT venue, year, license FROM papers") == [("CVPR", 2024, ARXIV_LICENSE)]


def test_a_pruned_paper_keeps_its_rows_until_it_is_fetched_again(arxiv, settings, paper, caplog):
    assert prune(settings, 0).sources == 0
    extract(settings)
    assert [prune(settings, days).sources for days in (1, 0, 0)] == [0, 1, 0]
    report = extract(settings, UPGRADED)
    assert (report.papers_pruned, report.funnel.figures) == (1, 1)
    assert "pruned" in caplog.text
    given = gather([], UPGRADED, settings, crawled=True)
    assert main_job.run([], UPGRADED, settings, crawled=given.crawled).done == {"extract": 1}
    assert len(arxiv.downloads) == 2


def test_a_damaged_source_is_restored(settings, paper):
    (source,) = crawled_sources(settings)
    Path(settings.lake, source.path).write_bytes(b"")
    assert extract(settings).papers_pruned == 1
    assert crawl(Query(restore=True), settings).restored == 1
    assert extract(settings).funnel.figures == 1


def test_an_id_in_the_lake_needs_no_request(arxiv, settings, paper):
    arxiv.requests.clear()
    given = gather(["https://arxiv.org/pdf/2401.00001v1.pdf", paper.id], EXTRACT, settings)
    assert ([source.paper_id for source in given.crawled], arxiv.requests) == ([paper.id], [])
    with pytest.raises(CrawlError, match="no source"):
        gather(["2401.00001v7"], EXTRACT, settings)
