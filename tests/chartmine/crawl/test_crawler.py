from datetime import UTC, date, datetime, timedelta

import pytest
from msgspec.structs import replace

import chartmine
from chartmine.crawl import Query, crawl, crawled_sources
from chartmine.crawl.download import WITNESS
from chartmine.errors import CrawlError, UsageError
from tests.chartmine.crawl.arxiv_server import ARXIV_LICENSE, CC_BY, Fault, Paper

VISION = Query(categories=("cs.CV",))


def papers(count, first=1, **facts):
    return [Paper(f"2401.{n:05}", submitted=date(2024, 1, n), **facts) for n in range(first, first + count)]


def rows(settings, sql):
    return [tuple(row.values()) for row in chartmine.query(sql, lake=settings.lake)]


def test_dates_are_those_of_the_first_version(arxiv, settings):
    arxiv.papers = [
        *papers(5),
        Paper("2301.00001", submitted=date(2023, 1, 1), changed=date(2024, 1, 3), version=2),
        Paper("2401.00010", submitted=date(2024, 1, 3), changed=date(2024, 1, 30), version=3),
        Paper("2401.00011", submitted=date(2024, 1, 3), categories="cs.CL"),
    ]
    crawl(replace(VISION, since=date(2024, 1, 2), until=date(2024, 1, 3)), settings)
    assert arxiv.downloads == ["2401.00002v1", "2401.00003v1", "2401.00010v3"]
    assert rows(settings, "SELECT version, submitted, categories, license FROM papers ORDER BY paper_id")[
        -1
    ] == (3, "2024-01-03", ["cs.CV"], CC_BY)


def test_missed_nights_are_caught_up_and_nothing_comes_twice(arxiv, settings):
    arxiv.papers = papers(3)
    arxiv.faults = [Fault("skip", "expired"), Fault("00002", "cut"), Fault("/oai", "throttle")]
    assert crawl(VISION, settings).fetched == 3
    arxiv.papers += [Paper(f"2402.0000{day}", submitted=date(2024, 2, day)) for day in (1, 2, 5)]
    arxiv.today, arxiv.requests = date(2024, 2, 6), []
    crawl(VISION, settings)
    assert arxiv.requests[0].params["from"] == "2024-01-31"
    assert arxiv.downloads == ["2402.00001v1", "2402.00002v1", "2402.00005v1"]
    assert crawl(VISION, settings).requests == 1
    assert len(crawled_sources(settings)) == 6


def test_a_limit_leaves_the_rest_for_the_next_crawl(arxiv, settings):
    arxiv.papers = papers(5)
    reports = [crawl(replace(VISION, limit=2), settings) for _ in range(3)]
    assert [(report.fetched, report.limited) for report in reports] == [(2, True), (2, True), (1, False)]
    assert len(arxiv.downloads) == 5


def test_a_failed_paper_holds_the_watermark(arxiv, settings):
    arxiv.papers, arxiv.faults = papers(3), [Fault("/src/2401.00002", "broken", times=5)]
    assert crawl(VISION, settings).failed == 1
    assert rows(settings, "SELECT through FROM watermarks") == [("2024-01-02",)]
    assert crawl(VISION, settings).fetched == 1
    assert rows(settings, "SELECT through, (SELECT count(*) FROM failures) FROM watermarks") == [
        ("2024-02-01", 0)
    ]


def test_a_first_night_that_fails_keeps_its_start(arxiv, settings):
    arxiv.papers = [
        Paper("2401.00001", submitted=datetime.now(UTC).date() - timedelta(3)),
        *papers(1, first=2),
    ]
    arxiv.faults = [Fault("/oai", "error")]
    with pytest.raises(CrawlError, match="badArgument"):
        crawl(replace(VISION, recent_days=4), settings)
    crawl(replace(VISION, recent_days=1), settings)
    assert arxiv.downloads == ["2401.00001v1"]


def test_a_dry_run_applies_licence_and_limit_and_stores_nothing(arxiv, settings, tmp_path):
    noncommercial = "http://creativecommons.org/licenses/by-nc-sa/4.0/"
    arxiv.papers = [*papers(1, license=ARXIV_LICENSE), *papers(1, 2, license=noncommercial)]
    arxiv.papers += [*papers(1, 3, license=None), *papers(3, 4)]
    report = crawl(replace(VISION, licenses=("open",), limit=2), settings, dry_run=True)
    assert [paper.paper_id for paper in report.papers] == ["2401.00004", "2401.00005"]
    assert not arxiv.downloads
    assert not (tmp_path / "lake").exists()


def test_a_wider_query_has_its_own_watermark(arxiv, settings):
    arxiv.papers = [*papers(1, license=ARXIV_LICENSE), *papers(1, 2)]
    crawl(replace(VISION, licenses=("cc-by",)), settings)
    crawl(replace(VISION, since=date(1995, 1, 1)), settings)
    assert arxiv.downloads == ["2401.00002v1", "2401.00001v1"]


def test_unavailable_papers_are_recorded_and_not_asked_for_again(arxiv, settings):
    kinds = [
        {"withdrawn": True},
        {"hidden": True},
        {"flags": "AS"},
        {"source": b"%PDF-1.5"},
        {"deleted": True},
    ]
    kinds.append({"source": b"\x1f\x8b" + bytes(5000)})
    arxiv.papers = [paper for n, facts in enumerate(kinds, 1) for paper in papers(1, n, **facts)]
    small = replace(settings, max_source_mb=0.001)
    crawl(VISION, small)
    crawl(Query(categories=("cs",)), small)
    assert arxiv.downloads == ["2401.00002v1", "2401.00004v1", "2401.00006v1"]
    causes = [cause for (cause,) in rows(settings, "SELECT cause FROM failures ORDER BY paper_id")]
    assert causes == ["withdrawn", "hidden", "hidden", "pdf_only", "withdrawn", "too_large"]
    assert crawl(replace(VISION, retry=True), settings).fetched == 1


@pytest.mark.parametrize("count", [2, 20])
@pytest.mark.parametrize("witness", ["forbidden", "broken", "reply"])
def test_a_ban_stops_the_crawl_and_is_not_taken_for_hidden_papers(arxiv, settings, count, witness):
    arxiv.papers = papers(count)
    arxiv.faults = [
        Fault(str(WITNESS), witness, times=99, body=b"<html>Are you a robot?</html>"),
        Fault("/src/", "forbidden", times=99),
    ]
    with pytest.raises(CrawlError, match="blocked"):
        crawl(VISION, settings)
    assert len(set(arxiv.downloads)) == min(count, 5) + 1
    arxiv.faults = []
    assert crawl(VISION, settings).fetched == count


@pytest.mark.parametrize("has_witness", [True, False])
def test_a_run_of_hidden_papers_does_not_stop_the_crawl(arxiv, settings, has_witness):
    arxiv.papers = [*papers(11, hidden=True), *papers(1, 12), *papers(1, 13, hidden=True)]
    arxiv.papers += [Paper(WITNESS.paper_id, version=WITNESS.version, categories="cs.CL")] * has_witness
    report = crawl(VISION, settings)
    assert (report.hidden, report.fetched) == (12, 1)
    assert arxiv.downloads.count(str(WITNESS)) == 3
    assert crawl(VISION, settings).requests == 1


def test_an_outage_stops_the_crawl(arxiv, settings):
    arxiv.papers, arxiv.faults = papers(9), [Fault("/src/", "broken", times=999)]
    with pytest.raises(CrawlError, match="5 papers in a row"):
        crawl(VISION, settings)


def test_a_web_page_is_not_stored_as_a_source(arxiv, settings):
    arxiv.papers, arxiv.faults = papers(1), [Fault("/src/", "reply", body=b"<html>Are you a robot?</html>")]
    assert crawl(VISION, settings).all_failed
    assert crawled_sources(settings) == []


def test_a_paper_that_is_deleted_later_is_no_longer_offered(arxiv, settings):
    arxiv.papers = papers(2)
    query = replace(VISION, since=date(2024, 1, 1), licenses=("open",))
    crawl(query, settings)
    arxiv.papers[0].deleted, arxiv.papers[0].changed = True, arxiv.today
    crawl(query, settings)
    assert [source.paper_id for source in crawled_sources(settings)] == ["2401.00002"]


def test_ids_get_their_metadata_and_an_old_version_no_licence(arxiv, settings):
    arxiv.papers = [Paper("cs/0112017", authors=r"J. M\"uller (1) and {\L}. Nowak, Jr. ((1) MIT, US)")]
    arxiv.papers += papers(1, version=2)
    report = crawl(Query(ids=("https://arxiv.org/abs/cs/0112017", "2401.00001v1", "2401.09999")), settings)
    assert (report.fetched, report.not_found) == (2, 1)
    assert rows(settings, "SELECT paper_id, authors, license FROM papers ORDER BY 1") == [
        ("2401.00001", ["A. Author", "B. Author"], None),
        ("cs/0112017", ["J. Müller", "Ł. Nowak, Jr."], CC_BY),
    ]


@pytest.mark.parametrize(
    "body",
    [
        b'<!DOCTYPE a [<!ENTITY b "bb"><!ENTITY c "&b;&b;">]><a>&c;</a>',
        b'<!DOCTYPE a [<!ENTITY b SYSTEM "no-such-file">]><a>&b;</a>',
        b"<html><body>Maintenance</body></html>",
        b"<OAI-PMH><ListRec",
    ],
)
def test_hostile_or_foreign_xml_is_refused(arxiv, settings, body):
    arxiv.faults = [Fault("/oai", "reply", body=body)]
    with pytest.raises(CrawlError, match="OAI-PMH"):
        crawl(VISION, settings, dry_run=True)


@pytest.mark.parametrize(
    "query",
    [
        Query(),
        Query(categories=("computer vision",)),
        Query(categories=("nosuch.XX",)),
        Query(ids=("nonsense",)),
        replace(VISION, licenses=("mit",)),
        replace(VISION, limit=-1),
        replace(VISION, since=date(2024, 2, 1), until=date(2024, 1, 1)),
    ],
)
def test_a_wrong_query_is_a_usage_error(settings, query):
    with pytest.raises(UsageError):
        crawl(query, settings, dry_run=True)


def test_one_broken_record_does_not_stop_a_list(arxiv, settings):
    arxiv.papers, arxiv.faults = papers(2), [Fault("arXiv.org:2401.00001", "broken", times=5)]
    report = crawl(Query(ids=("2401.00001", "2401.00002")), settings)
    assert (report.failed, report.fetched) == (1, 1)
