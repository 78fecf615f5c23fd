import json
from datetime import date

import pytest

import chartmine
from chartmine.crawl import Query, crawl
from chartmine.crawl.descriptions import _authors, _day, describe
from chartmine.crawl.licenses import license_url
from chartmine.errors import BadFile, UsageError
from storage.lake import Lake
from tests.chartmine.crawl.arxiv_server import Paper
from tests.command import run_command

BY = "http://creativecommons.org/licenses/by/4.0/"


def described(lake, text):
    path = lake.parent / "papers.csv"
    path.write_text(text)
    return describe(path, Lake(str(lake)))


def facts(lake, paper_id):
    query = f"SELECT license, submitted, venue, year, categories FROM papers WHERE paper_id = '{paper_id}'"
    return list(chartmine.query(query, lake=lake)[0].values())


def test_a_described_paper_is_exported_for_others_and_the_rest_are_not(own_sample_lake, tmp_path):
    (tmp_path / "papers.csv").write_text(
        "Our papers\n\nPaper ID;Licence;Author\nretrieval;CC BY 4.0;First Group and Second Group\noptimisers;;\n"
    )
    assert "anew: 1." in run_command("describe", "papers.csv", cwd=tmp_path).stdout
    run_command("export", "v1", "--include-unreviewed", "--format", "jsonl", "--out", "v1", cwd=tmp_path)
    rows = [
        json.loads(line) for file in tmp_path.glob("v1/**/*.jsonl") for line in file.read_text().splitlines()
    ]
    assert {(row["paper_id"], row["license"]) for row in rows} == {("retrieval", BY)}
    assert "Not for redistribution" not in (tmp_path / "v1" / "README.md").read_text()
    assert "First Group, Second Group" in (tmp_path / "v1" / "ATTRIBUTION.md").read_text()


@pytest.mark.parametrize(
    "text", ['["A B", "C D"]', "A B; C D", "A B; and C D;", "A B, C D", "A B, and C D", "A B & C D"]
)
def test_authors_may_be_joined_in_any_clear_way(text):
    assert _authors(text) == ("A B", "C D")


@pytest.mark.parametrize("text", ["B, A and D, C", "B, A", "['A B']", "[1]"])
def test_authors_that_read_two_ways_are_refused(text):
    with pytest.raises(BadFile, match="semicolon"):
        _authors(text)


def test_a_listed_author_stays_whole(own_sample_lake):
    described(own_sample_lake, '{"paper_id": "retrieval", "authors": ["B, A"]}')
    rows = chartmine.query("SELECT authors FROM papers WHERE paper_id = 'retrieval'", lake=own_sample_lake)
    assert rows == [{"authors": ["B, A"]}]


def test_an_empty_cell_takes_back_and_an_absent_column_changes_nothing(own_sample_lake):
    whole = 'paper_id,license,submitted,venue,year,categories\nretrieval,cc-by,5 Mar 2024,nips,2024,"cs.cv, hep-th"'
    assert described(own_sample_lake, whole).changed == 1
    assert described(own_sample_lake, whole).changed == 0
    assert facts(own_sample_lake, "retrieval") == [BY, "2024-03-05", "NeurIPS", 2024, ["cs.CV", "hep-th"]]
    described(own_sample_lake, "paper_id,license,venue\nretrieval,,Our workshop")
    assert facts(own_sample_lake, "retrieval") == [
        None,
        "2024-03-05",
        "Our workshop",
        2024,
        ["cs.CV", "hep-th"],
    ]


def test_one_bad_row_stores_nothing_and_each_is_named(own_sample_lake):
    rows = "retrieval,cc-by,\nnowhere,cc-by,\noptimisers,MIT,\ndehazing,,24\nretrieval,cc0,"
    faults = (
        r"(?s)line 3: .*no paper 'nowhere'.*line 4: no licence 'MIT'.*line 5: '24'.*line 6: an earlier row"
    )
    with pytest.raises(BadFile, match=faults):
        described(own_sample_lake, f"paper_id,license,year\n{rows}")
    assert facts(own_sample_lake, "retrieval")[0] is None
    with pytest.raises(BadFile, match="none of the columns"):
        described(own_sample_lake, "paper_id,rights\nretrieval,cc-by")


def test_what_arxiv_says_is_kept(arxiv, settings, tmp_path):
    arxiv.papers.append(Paper("2401.00010"))
    crawl(Query(ids=("2401.00010",)), settings)
    lake = tmp_path / "lake"
    from_arxiv = facts(lake, "2401.00010")[0]
    assert described(lake, "paper_id,license,venue\narXiv:2401.00010v1,cc0,ICML").overruled == ["2401.00010"]
    assert facts(lake, "2401.00010")[::2][:2] == [from_arxiv, "ICML"]
    with pytest.raises(BadFile, match="last zeros"):
        described(lake, "paper_id,venue\n2401.0001,ICML")


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-31",
        "2024/3/31",
        "20240331",
        "31.03.2024",
        "3/31/2024",
        "March 31, 2024",
        "2024-03-31T23:00+09",
    ],
)
def test_a_date_may_be_spelled_in_any_clear_way(text):
    assert _day(text) == date(2024, 3, 31)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("03/04/2024", "2024-03-04 or 2024-04-03"),
        *((t, "whole date") for t in ("2024-03", "45382", "31/3/24", "soon")),
    ],
)
def test_an_unclear_date_is_refused(text, cause):
    with pytest.raises(BadFile, match=cause):
        _day(text)


def test_a_licence_keeps_its_edition():
    assert license_url("CC-BY-4.0") == license_url("creativecommons.org/licenses/by/4.0/") == BY
    assert license_url("CC BY–NC 3.0") == "http://creativecommons.org/licenses/by-nc/3.0/"
    assert license_url("CC0 1.0") == "http://creativecommons.org/publicdomain/zero/1.0/"
    with pytest.raises(UsageError, match="no licence"):
        license_url(f"{BY} (all rights reserved)")
