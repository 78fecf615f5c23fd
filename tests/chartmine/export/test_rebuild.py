import chartmine
from storage.lake import Lake
from storage.versions import open_version
from tests.chartmine.crawl.arxiv_server import ARXIV_LICENSE, ArxivServer, Paper, archive
from tests.chartmine.export.making import command, export, shard_rows
from tests.command import write_paper
from tests.made_up import attempt, paper_attempts, png, question


def test_references_are_rebuilt_from_arxiv(tmp_path, monkeypatch):
    papers = [
        Paper(name, archive(write_paper(tmp_path / name, {"a.png": png(name)})), license=ARXIV_LICENSE)
        for name in ("2401.00001", "2401.00002")
    ]
    with ArxivServer(papers) as arxiv:
        for name, value in (arxiv.environment | {"CHARTMINE_WORKERS": 1}).items():
            monkeypatch.setenv(name, str(value))
        chartmine.run("2401.00001", "2401.00002", lake=tmp_path / "lake", until="extract")
        lake = Lake(str(tmp_path / "lake"))
        figures = chartmine.query("SELECT figure_id, paper_id, image_path FROM figures", lake=lake.url)
        asked = [
            attempt(row["paper_id"], question(row["paper_id"], **row), stage="questions") for row in figures
        ]
        lake.commit(asked + paper_attempts(lake, "local", 1, 1))

        references = export(lake, references_only=True)
        assert references.manifest.left_out == {"not_rebuildable": 1}
        shown = [(row["image"], row["caption"], row["context"]) for row in shard_rows(references.folder)]
        assert shown == [(None, None, [])] * 2

        papers[1].hidden = True
        out = tmp_path / "out"
        said = command("versions", "rebuild", references.folder, "--out", out, "--lake", tmp_path / "theirs")
    assert "1  the figure could not be fetched" in said
    (rebuilt,) = open_version(str(out)).questions()
    (made,) = (row for row in open_version("v1", lake.location).questions() if row.paper_id == "2401.00001")
    assert rebuilt == made
    assert rebuilt.caption == "Of a.png."
    assert "Not for redistribution" in (out / "README.md").read_text()
