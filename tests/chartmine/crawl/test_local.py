import gzip
import io
import json
import tarfile
import zipfile
from datetime import UTC, date, datetime

import pytest

import chartmine
from chartmine.crawl import Query, crawl
from chartmine.crawl.tars import Member
from chartmine.errors import UsageError
from chartmine.settings import Settings
from tests.chartmine.crawl.arxiv_server import ARXIV_LICENSE, CC_BY, Paper, lone_tex
from tests.chartmine.crawl.dblp_server import Catalogues, Publication
from tests.command import run_command


def line(paper_id, days=("10 Jan 2024",), **fields):
    versions = [{"version": f"v{n}", "created": f"Wed, {day} 12:00:00 GMT"} for n, day in enumerate(days, 1)]
    paper = {"id": paper_id, "title": f"On\n  {paper_id}", "authors": r"Mia Roth and J\"org Lund"}
    return json.dumps(paper | {"categories": "cs.CV", "license": CC_BY, "versions": versions} | fields) + "\n"


def write_tar(path, members):
    with tarfile.open(path, "w", format=tarfile.GNU_FORMAT) as tar:
        for name, content in members.items():
            header = tarfile.TarInfo(name)
            header.size, header.mtime = len(content), datetime(2024, 3, 1, tzinfo=UTC).timestamp()
            tar.addfile(header, io.BytesIO(content))


LINES = [
    line("2401.00001", comments="Accepted at CVPR 2024"),
    line("2401.00002", categories="math.CO cs.LG", license=ARXIV_LICENSE),
    line("2401.00003", days=("20 Jan 2024", "1 Feb 2024", "1 Jun 2024")),
    line("2401.00004"),
    line("2401.00005"),
    line("hep-th/0112017", days=("14 Dec 2001",), categories="hep-th", license=None),
]


@pytest.fixture
def copy(tmp_path):
    (tmp_path / "src").mkdir()
    papers = {f"2401/2401.0000{n}.gz": lone_tex(f"Of paper {n}.") for n in (1, 2, 3)}
    papers |= {"2401/2401.00004.pdf": b"%PDF-1.5", "2401/2401.00005.gz": gzip.compress(b"%auto-ignore\n")}
    write_tar(tmp_path / "src/arXiv_src_2401_001.tar", papers)
    write_tar(tmp_path / "src/arXiv_src_0112_001.tar", {"0112/hep-th0112017.gz": lone_tex("Old.")})
    (tmp_path / "snapshot.json").write_text("".join(LINES))
    return tmp_path


@pytest.fixture
def server():
    publications = [
        Publication("On 2401.00002.", ("Jörg Lund",), year=2024),
        Publication("On 2401.00003.", ("Tom Fry",), year=2024),
    ]
    with Catalogues([Paper("2401.00001")], publications) as server:
        yield server


@pytest.fixture
def take(copy, server):
    def crawled(dry_run=False, max_source_mb=1, **wanted):
        places = {"bulk": str(copy / "src"), "snapshot": str(copy / "snapshot.json")}
        settings = Settings(lake=str(copy / "lake"), max_source_mb=max_source_mb, **server.settings)
        return crawl(Query(**places | wanted), settings, dry_run)

    return crawled


@pytest.fixture
def reads(monkeypatch):
    ids, read = [], Member.read
    monkeypatch.setattr(Member, "read", lambda member: ids.append(member.paper_id) or read(member))
    return ids


def test_the_command_stores_a_bulk_copy_with_no_request_and_a_rerun_reads_nothing(copy, server, take, reads):
    with zipfile.ZipFile(copy / "archive.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(copy / "snapshot.json", "arxiv-metadata-oai-snapshot.json")
    run_command("crawl", "--bulk", "src", "--snapshot", "archive.zip", cwd=copy, **server.environment)
    rows = chartmine.query("FROM downloads ORDER BY paper_id", lake=copy / "lake")
    assert [(row["paper_id"], row["state"], row["version"], row["license"]) for row in rows] == [
        ("2401.00001", "fetched", 1, CC_BY),
        ("2401.00002", "fetched", 1, ARXIV_LICENSE),
        # Version 3, whose licence the snapshot gives, is younger than the tar's file.
        ("2401.00003", "fetched", 2, None),
        ("2401.00004", "pdf_only", 1, CC_BY),
        ("2401.00005", "withdrawn", 1, CC_BY),
        ("hep-th/0112017", "fetched", 1, None),
    ]
    assert (rows[0]["title"], rows[0]["authors"]) == ("On 2401.00001", ["Mia Roth", "Jörg Lund"])
    assert (take().known, reads, server.requests) == (6, [], [])


@pytest.mark.parametrize(
    ("wanted", "expected"),
    [
        ({"categories": ("cs.LG", "hep-th")}, ["hep-th/0112017", "2401.00002"]),
        ({"since": date(2024, 1, 15), "until": date(2024, 1, 20)}, ["2401.00003"]),
        ({"licenses": ("arxiv",)}, ["2401.00002"]),
        ({"venues": ("CVPR",), "years": (2024,)}, ["2401.00001", "2401.00002"]),
        ({"ids": ("2401.00002", "2401.00003v1")}, ["2401.00002"]),
        ({"ids": ("2401.00002",), "snapshot": None}, ["2401.00002"]),
        ({"limit": 1}, ["hep-th/0112017"]),
        ({"dry_run": True}, []),
        ({"max_source_mb": 1e-6}, []),
    ],
)
def test_only_the_chosen_members_are_read(take, reads, server, wanted, expected):
    assert take(**wanted).papers
    assert reads == expected
    assert {request.path for request in server.requests} <= {"/sparql"}


def test_a_snapshot_alone_chooses_what_arxiv_is_asked_for(take, server):
    assert take(bulk=None, venues=("CVPR",), years=(2024,), licenses=("open",), dblp=False).fetched == 1
    assert [request.path for request in server.requests] == ["/src/2401.00001v1"]


@pytest.mark.parametrize(("length", "whole"), [(0, 0), (1024, 1), (1100, 1), (1540, 1), (2048, 2)])
def test_a_truncated_tar_gives_its_whole_papers_and_the_rest_once_mended(copy, take, length, whole):
    tar = copy / "src/arXiv_src_2401_001.tar"
    content = tar.read_bytes()
    tar.write_bytes(content[:length])
    report = take()
    assert report.fetched == 1 + whole
    assert "arXiv_src_2401_001.tar is truncated" in report.notes[0]
    assert report.notes[1].startswith(f"papers not in the tars: {5 - whole} ")
    tar.write_bytes(content)
    assert take().fetched == 3 - whole


def test_bad_lines_are_recorded_and_the_rest_are_used(copy, take):
    bad = [
        '{"id": "2401.00002", "tit\n',
        "\n",
        line("../x"),
        line("2401.00003", days=("soon",)),
        "x" * 5_000_000 + "\n",
    ]
    (copy / "snapshot.json").write_text("".join([*bad, LINES[0]]))
    report = take()
    assert report.fetched == 1
    assert report.notes[0].startswith("snapshot.json: bad lines skipped: 4 (line 1: ")
    assert chartmine.query("SELECT notes FROM runs", lake=copy / "lake") == [{"notes": report.notes}]


def test_what_the_copies_lack_is_named(take):
    assert take(ids=("2401.00001", "2401.00009")).notes == ["papers not in the snapshot: 1 (2401.00009)"]


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        ({"snapshot": None, "licenses": ("open",)}, "add --snapshot"),
        ({"snapshot": __file__}, "is not arXiv's metadata snapshot"),
        ({"bulk": "absent"}, "no such file or folder"),
    ],
)
def test_a_wrong_copy_is_refused(take, wanted, message):
    with pytest.raises(UsageError, match=message):
        take(**wanted)


def test_the_command_crawls_a_list(tmp_path, server):
    (tmp_path / "list.csv").write_text("Reading;\nTitle;Link\nA paper;https://arxiv.org/abs/2401.00001\n")
    run_command("crawl", "--from-file", "list.csv", cwd=tmp_path, **server.environment)
    assert server.downloads == ["2401.00001v1"]
