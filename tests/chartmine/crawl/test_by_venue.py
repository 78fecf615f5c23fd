import json

import pytest

import chartmine
from chartmine.crawl import Query, crawl
from chartmine.crawl.client import Client
from chartmine.crawl.dblp import records
from chartmine.crawl.venues import venue_named
from chartmine.errors import CrawlError, UsageError
from chartmine.settings import Settings
from tests.chartmine.crawl.arxiv_server import ARXIV_LICENSE, Fault, Paper
from tests.chartmine.crawl.dblp_server import Catalogues, Publication
from tests.command import run_command

CHALLENGE = b"<!doctype html><html><title>Making sure you're not a bot!</title></html>"
PAPERS = [
    Paper("2301.00001", title="Seeing in the dark", authors="Mia Roth and W. Wang"),
    Paper("2301.00002", title="Seeing in the dark", authors="Tom Fry"),
    Paper("2301.00003", title="An earlier title"),
    Paper("2301.00004", title="Too new for DBLP", comments="CVPR'23", license=ARXIV_LICENSE),
    Paper("2301.00005", title="Hopeful", comments="Submitted to CVPR 2023"),
    Paper("2301.00006", title="A side event's paper", authors="Mia Roth"),
    Paper("2301.00007", title=r"$\beta$-Nets: Sharper edges for free", authors=r"J\"org M\"uller"),
    Paper("2301.00008", title="By its journal field", journal_ref="Proc. CVPR 2023, pp. 1-9"),
    Paper("2301.00009", title="Of the year before", authors="Mia Roth", comments="CVPR 2022, 23 pages"),
]
PUBLICATIONS = [
    Publication("Seeing in the Dark.", ("Wei Wang 0012", "Mia Roth")),
    Publication("A Later Title.", link="https://arxiv.org/abs/2301.00003"),
    Publication("A Side Event's Paper.", booktitle="CVPR Workshops"),
    Publication("β-Nets: Sharper Edges for Free.", ("Jörg Müller",)),
    Publication('Never on arXiv" OR all:"dark") ANDNOT (x.'),
    Publication("Of the Year Before.", held=2022),
    Publication("Proceedings of CVPR 2023", role="Editor"),
]


def find(server, tmp_path, venue="cvpr", year=2023, dry_run=False, **wanted):
    settings = Settings(lake=str(tmp_path / "lake"), **server.settings)
    return crawl(Query(venues=(venue,), years=(year,), **wanted), settings, dry_run)


def numbers(report):
    return sorted(int(paper.paper_id[5:]) for paper in report.papers)


@pytest.fixture
def server():
    with Catalogues(PAPERS, PUBLICATIONS, page_size=2) as server:
        yield server


def test_the_command_fetches_a_main_conference_and_counts_what_it_could_not_match(server, tmp_path):
    arguments = ["crawl", "--venue", "cvpr", "--year", "2023", "--lake", tmp_path / "lake"]
    result = run_command(*arguments, **server.environment)
    assert sorted(server.downloads) == [f"2301.0000{number}v1" for number in (1, 3, 4, 7, 8)]
    assert (
        "CVPR 2023: DBLP lists 4, of which 3 matched on arXiv and 1 stayed unmatched; 2 found"
        in result.stderr
    )
    rows = chartmine.query("SELECT DISTINCT venue, year FROM downloads", lake=tmp_path / "lake")
    assert rows == [{"venue": "CVPR", "year": 2023}]
    assert find(server, tmp_path).known == 5
    assert len(server.downloads) == 5


def test_licences_are_looked_up_before_they_filter(server, tmp_path):
    assert numbers(find(server, tmp_path, licenses=("cc-by",))) == [1, 3, 7, 8]
    assert len(server.downloads) == 4


def test_a_title_cannot_change_its_search(server, tmp_path):
    find(server, tmp_path, dry_run=True)
    phrases = server.asked("/api/query")[-1]["search_query"].split(" OR ")
    assert phrases == [
        'ti:"seeing in the dark"',
        'ti:"sharper edges for free"',
        'ti:"never on arxiv or all dark andnot x"',
    ]


def test_titles_are_searched_in_batches(tmp_path):
    papers = [Paper(f"2301.{n:05}", title=f"On nets of {n} layers", authors="Mia Roth") for n in range(1, 46)]
    with Catalogues(papers, [Publication(paper.title) for paper in papers]) as server:
        assert find(server, tmp_path, dry_run=True).would_fetch == 45
    assert len(server.requests) == 5


def test_siggraph_includes_its_issue_of_the_journal(tmp_path):
    papers = [Paper(f"2301.0000{n}", title=f"Cloth, part {n}", authors="Mia Roth") for n in range(1, 5)]
    journal = {"stream": "journals/tog", "booktitle": "ACM Trans. Graph."}
    publications = [
        Publication(papers[0].title, issue="4", **journal),
        Publication(papers[1].title, issue="6", **journal),
        Publication(papers[2].title, stream="conf/siggraph", booktitle="SIGGRAPH (Conference Paper Track)"),
        Publication(papers[3].title, stream="conf/siggraph", booktitle="SIGGRAPH Posters"),
    ]
    with Catalogues(papers, publications) as server:
        assert numbers(find(server, tmp_path, "SIGGRAPH", dry_run=True)) == [1, 3]


@pytest.mark.parametrize(
    ("venue", "stream", "main", "others"),
    [
        ("ACL", "acl", ["ACL (1)", "ACL/IJCNLP (2)"], ["ACL (6)", "ACL/IJCNLP (3)", "ACL (Findings)"]),
        ("ICLR", "iclr", ["ICLR", "ICLR (Poster)"], ["ICLR (Workshop)"]),
        ("ICML", "icml", ["ICML (3)", "ICML (Position Papers)"], []),
        ("ICCV", "iccv", ["ICCV"], ["ICCVW"]),
        ("IJCAI", "ijcai", ["IJCAI", "IJCAI/ECAI"], []),
        ("KDD", "kdd", [], ["KDD/Joint"]),
    ],
)
def test_only_main_volumes_count_and_a_year_without_one_is_reported(venue, stream, main, others, caplog):
    volumes = [Publication(name, stream=f"conf/{stream}", booktitle=name) for name in main + others]
    with Catalogues([], volumes) as server, Client("DBLP", server.url, 0, "tests@example.org") as client:
        found = records(client, server.settings["dblp_url"], venue_named(venue), 2023)
        assert [record.title for record in found] == main
    assert ("'KDD/Joint'" in caplog.text) == (not main)


def test_a_search_ends_with_a_warning_where_arxiv_stops_paging(server, tmp_path, monkeypatch, caplog):
    server.reach = 3
    monkeypatch.setattr("chartmine.crawl.search._MAX_RESULTS", server.reach)
    assert numbers(find(server, tmp_path, dblp=False, dry_run=True)) == [4, 8]
    assert "only the oldest 3 of 4 results" in caplog.text


def test_a_refused_search_gives_arxivs_reason(server, tmp_path):
    server.faults.append(Fault("/api/query", "invalid"))
    with pytest.raises(CrawlError, match="answered: Invalid query string"):
        find(server, tmp_path, dry_run=True)


def test_a_challenge_page_stops_the_crawl_and_comments_need_no_dblp(server, tmp_path):
    server.faults.append(Fault("/sparql", "reply", times=9, body=CHALLENGE))
    with pytest.raises(CrawlError, match="does not answer challenges"):
        find(server, tmp_path)
    assert numbers(find(server, tmp_path, dblp=False, dry_run=True)) == [4, 8]
    assert len(server.asked("/sparql")) == 1


@pytest.mark.parametrize(
    ("where", "body", "message"),
    [
        (
            "/sparql",
            json.dumps({"results": {"bindings": []}, "meta": {"result-size-total": 9}}),
            "0 of 9 rows",
        ),
        ("/sparql", '{"results": {"bind', "did not answer with SPARQL results"),
        ("/api/query", "<feed><totalResults>7</totalResults></feed>", "empty page at result 0 of 7"),
    ],
)
def test_an_incomplete_answer_is_not_taken_for_a_short_list(server, tmp_path, where, body, message):
    server.faults.append(Fault(where, "reply", times=9, body=body.encode()))
    with pytest.raises(CrawlError, match=message):
        find(server, tmp_path, dry_run=True)


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        ({"venues": ("CVPR",)}, "needs a --year"),
        ({"categories": ("cs.CV",), "years": (2023,)}, "--year goes with --venue"),
        ({"venues": ("CVPR",), "years": (2023,), "snapshot": "absent.json"}, "no such file"),
    ],
)
def test_a_wrong_query_is_refused_before_any_request(server, tmp_path, wanted, message):
    with pytest.raises(UsageError, match=message):
        crawl(Query(**wanted), Settings(lake=str(tmp_path), **server.settings))
    assert server.requests == []
