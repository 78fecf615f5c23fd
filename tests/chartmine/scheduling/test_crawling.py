from datetime import UTC, date, datetime

import pytest
from msgspec.structs import replace

from chartmine.crawl import Query
from chartmine.errors import CrawlError, UsageError
from chartmine.scheduling import crawling
from chartmine.settings import Settings
from tests.chartmine.crawl.arxiv_server import ArxivServer, Paper

UNSET = {"categories": None, "licenses": [], "since": None, "limit": None, "restore": False}
BACKFILL = {"venues": ["CVPR", "ACL"], "licenses": None, "limit": 5, "dblp": True}


def test_a_parameter_takes_the_place_of_its_setting():
    settings = Settings(nightly_categories="cs.CV, cs.LG", nightly_licenses="open", nightly_limit=9)
    usual = Query(categories=("cs.CV", "cs.LG"), licenses=("open",), limit=9, recent_days=4)
    assert crawling.nightly_query(settings, UNSET) == usual
    given = crawling.nightly_query(settings, UNSET | {"since": "2024-01-02", "limit": 0})
    assert given == replace(usual, since=date(2024, 1, 2), recent_days=None, limit=0)


@pytest.mark.parametrize("params", [{}, {"categories": ["cs.CV"], "since": "May"}])
def test_a_crawl_with_no_category_or_a_bad_date_is_refused(params):
    with pytest.raises(UsageError):
        crawling.nightly_query(Settings(), UNSET | params)


def test_a_backfill_takes_the_newest_year_first():
    queries = crawling.venue_queries(BACKFILL | {"first_year": 2023, "last_year": 2024})
    named = [(*query["venues"], *query["years"]) for query in queries]
    assert named == [("CVPR", 2024), ("ACL", 2024), ("CVPR", 2023), ("ACL", 2023)]
    with pytest.raises(UsageError, match="after"):
        crawling.venue_queries(BACKFILL | {"first_year": 2024, "last_year": 2023})


def test_a_category_is_stale_unless_it_was_crawled_lately(tmp_path):
    with ArxivServer([Paper("2401.00001", submitted=datetime.now(UTC).date())]) as arxiv:
        settings = Settings(lake=str(tmp_path), nightly_categories="cs.CV", **arxiv.settings)
        assert crawling.fetch(crawling.nightly_query(settings, UNSET), settings)["fetched"] == 1
    crawling.check_freshness(settings)
    with pytest.raises(CrawlError, match=r"with cs\.LG in 30 hours"):
        crawling.check_freshness(replace(settings, nightly_categories="cs.CV,cs.LG"))
    with pytest.raises(CrawlError, match=r"with cs\.CV"):
        crawling.check_freshness(replace(settings, stale_hours=1e-9))
