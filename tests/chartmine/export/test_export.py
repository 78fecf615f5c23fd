import json
import os
import shutil
import subprocess
import sys

import pytest

import chartmine
from chartmine.export import workspace
from storage.files import Location
from storage.lake import Lake
from storage.versions import VersionError, open_version, register, shards
from tests.chartmine.export.making import add_twin, ask, column, command, export, files_of, shard_rows
from tests.made_up import made_up_lake, paper_attempts, png, review, ruling

LOAD = """
import datasets, json, sys
rows = [row for part in datasets.load_dataset(sys.argv[1]).values() for row in part]
print(json.dumps([(row["paper_id"], type(row["image"]).__module__, min(row["image"].size)) for row in rows]))
"""
OFFLINE = {"HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1", "HF_ENDPOINT": "http://127.0.0.1:9"}


def test_the_samples_export_opens_in_datasets_and_shows_images(own_sample_lake, tmp_path):
    lake, out = ("--lake", own_sample_lake), tmp_path / "out"
    (asked,) = chartmine.query("SELECT count(*) AS n FROM questions", lake=own_sample_lake)
    refusal = command("export", "v1", *lake, "--out", out, expect=1)
    assert f"{asked['n']}  not reviewed; --include-unreviewed" in refusal
    assert "--include-unlicensed" in refusal
    assert not out.exists()

    formats = ("--format", "jsonl", "--format", "llava", "--format", "vlmevalkit", "--format", "lmms-eval")
    command("export", "v1", *lake, "--include-unreviewed", "--include-unlicensed", "--out", out, *formats)
    variables = os.environ | OFFLINE | {"HF_HOME": str(tmp_path / "hf")}
    loaded = subprocess.run([sys.executable, "-c", LOAD, out], env=variables, capture_output=True, check=True)
    rows = json.loads(loaded.stdout)
    assert len(rows) == asked["n"]
    assert all(module.startswith("PIL.") and side > 100 for _, module, side in rows)


def test_only_reviewed_and_spot_checked_questions_go_in_unless_asked(lake):
    ask(lake, {"question_id": "sampled", "template": "trusted"})
    lake.append([ruling("accept_template", "trusted")])
    verdicts = [("q0", "accept", "a"), ("q1", "reject", "a"), ("q2", "accept", "a"), ("q2", "reject", "b")]
    lake.append([review(f"p0-f0-{name}", verdict, reviewer) for name, verdict, reviewer in verdicts])
    usual = export(lake, include_unreviewed=False)
    assert {row["question_id"]: row["review_state"] for row in shard_rows(usual.folder)} == {
        "p0-f0-q0": "reviewed",
        "sampled": "spot_checked",
    }
    assert usual.manifest.left_out == {"disputed": 1, "unreviewed": 9}
    assert export(lake, "all").manifest.rows == 11
    strict = export(lake, "strict", include_unreviewed=False, review_states=("reviewed",))
    assert column(strict, "question_id") == ["p0-f0-q0"]


def test_licences_decide_on_figures_and_twins(lake):
    urls = {
        "none": None,
        "arxiv": "http://arxiv.org/licenses/nonexclusive-distrib/1.0/",
        "nd": "http://creativecommons.org/licenses/by-nc-nd/4.0/",
    }
    lake.commit([one for name, url in urls.items() for one in paper_attempts(lake, name, 1, 1, license=url)])
    add_twin(lake)
    add_twin(lake, "nd")
    public = export(lake)
    assert set(column(public, "paper_id")) == {"p0", "p1", "nd"}
    assert public.manifest.left_out == {"no_derivatives": 1, "unlicensed": 2}
    assert [row["question_id"] for row in shard_rows(public.folder) if row["altered"]] == ["p0-twin"]
    own = export(lake, "own", include_unlicensed=True)
    assert (own.manifest.left_out, own.manifest.unlicensed) == ({"no_derivatives": 1}, 2)
    assert "Not for redistribution" in (own.folder / "README.md").read_text()


def test_bytes_depend_on_neither_name_folder_threads_nor_compaction(tmp_path, monkeypatch):
    lake = made_up_lake(tmp_path / "lake", papers=0)
    for number in range(8):
        lake.commit(paper_attempts(lake, f"p{number}"))
    copy = Lake(str(shutil.copytree(lake.url, tmp_path / "copy")))
    plan = {"splits": "2:1:1", "hide_test_keys": True, "formats": ("jsonl", "vlmevalkit")}
    first = export(lake, "one", tmp_path / "a", **plan)
    assert files_of(export(lake, "two", **plan).folder / "data") == files_of(first.folder / "data")
    copy.compact()
    monkeypatch.setattr(workspace, "_MOST_THREADS", 1)
    monkeypatch.setattr("chartmine.export.rows._PART_ROWS", 10)
    assert files_of(export(copy, "one", tmp_path / "b", **plan).folder) == files_of(first.folder)


def test_a_version_is_never_overwritten(lake, tmp_path):
    folder = export(lake, out=tmp_path / "out").folder
    before = files_of(folder)
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "mine.txt").write_text("mine")
    for name, out, said in (
        ("v1", "new", "already exists"),
        ("v2", "out", "already holds"),
        ("v2", "notes", "empty"),
    ):
        with pytest.raises(VersionError, match=said):
            export(lake, name, tmp_path / out)
    assert files_of(folder) == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["lake", "notes", "out"]


@pytest.mark.parametrize("step", ["chartmine.export.folder.write_card", "storage.versions.register.add"])
def test_an_export_that_stops_leaves_no_part_and_can_be_run_again(lake, tmp_path, monkeypatch, step):
    def stop(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(step, stop)
        export(lake, out=tmp_path / "out")
    assert not register.entries(lake.location)
    assert (tmp_path / "out").exists() == step.endswith("add")
    (tmp_path / ".out.chartmine-draft-killed" / "version").mkdir(parents=True)
    export(lake, out=tmp_path / "out")
    assert "intact" in command("versions", "verify", "v1", "--lake", lake.url)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["lake", "out"]


def test_the_reader_streams_the_same_rows_by_name_and_by_folder(lake, monkeypatch):
    monkeypatch.setattr(shards, "_GROUP_ROWS", 2)
    monkeypatch.setattr(shards, "_SHARD_ROWS", 4)
    done = export(lake, splits="1:0:0")
    assert [file.path for file in done.manifest.shards("train")][-1] == "data/train-00002-of-00003.parquet"
    rows = list(open_version("v1", lake.location).questions())
    assert rows == list(open_version(str(done.folder)).questions("train"))
    assert (rows[0].image.data, rows[0].caption, rows[0].kind) == (png("p0-f0"), "Of p0-f0.", "data_chart")
    assert rows[0].as_question().answer == "2"
    assert not list(open_version("v1", lake.location).questions("test"))


def test_a_lake_that_moves_keeps_its_versions(lake, tmp_path):
    export(lake)
    moved = shutil.move(lake.url, tmp_path / "moved")
    assert open_version("v1", Location(str(moved))).folder == tmp_path / "moved" / "exports" / "v1"


def test_a_newer_or_stray_manifest_is_refused(lake):
    path = export(lake).folder / "manifest.json"
    manifest = json.loads(path.read_text())
    stray = manifest | {"files": [{"path": "../../secret", "size": 1, "sha256": ""}]}
    for fields, said in (({"format_version": 2}, "upgrade chartmine"), (stray, "damaged")):
        path.write_text(json.dumps(fields))
        with pytest.raises(VersionError, match=said):
            open_version(str(path.parent))


def test_selections_and_filters_narrow_a_version(lake):
    command("select", "few", "--size", 5, "--lake", lake.url)
    assert export(lake, selection="few").manifest.rows == 5
    said = command(
        "export", "v2", "--paper", "p1", "--include-unreviewed", "--json", "--dry-run", "--lake", lake.url
    )
    assert json.loads(said)["rows"] == 6
    assert [entry.manifest.name for entry in register.entries(lake.location)] == ["v1"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["../up"],
        ["v1", "--splits", "80:20"],
        ["v1", "--balance-kinds", "0:0"],
        ["v1", "--selection", "nosuch"],
        ["v1", "--content", "tables", "--format", "lmms-eval"],
        ["v1", "--content", "triplets", "--where", "answer = '2'"],
        ["v1", "--exclude-papers", "nosuch.txt"],
        ["v1", "--out", "s3://bucket/v1"],
    ],
)
def test_wrong_usage_is_one_line(lake, arguments):
    assert command("export", *arguments, "--lake", lake.url, expect=2).count("\n") == 1
