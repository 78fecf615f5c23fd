import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from itertools import takewhile
from pathlib import Path

import duckdb
import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake
from moto.server import ThreadedMotoServer

from storage.files import LakeError
from storage.lake import Lake, delta
from storage.records.figures import Classification, Figure, Graphic, GraphicReading, Paper
from storage.records.geometry import PageView
from storage.records.reading import Axis, Panel, Reading, Series
from storage.records.work import Unit
from tests.made_up import attempt, rows


def paper_attempt(paper_id, title=None, generation=1):
    return attempt(paper_id, Paper(paper_id, "sha", title=title), generation=generation)


@pytest.fixture
def lake(tmp_path):
    return Lake(str(tmp_path / "lake"), create=True)


@pytest.mark.parametrize(
    ("table", "columns"),
    {
        "papers": "paper_id version title authors categories submitted venue year license source_sha256",
        "figures": "figure_id paper_id number labels files caption context image_path kind chart_types",
        "graphics": "graphic_id figure_id file box subcaption image_path kind chart_types reading",
        "questions": "question_id figure_id variant_id image_path format needs skill category template "
        "question options answer tolerance answerable origin evidence checks family_id",
        "variants": "variant_id figure_id edit effect image_path reading",
        "reviews": "review_id question_id figure_id reviewer verdict reason edit supersedes seconds decided_at",
        "failures": "paper_id figure_id stage cause message",
        "runs": "settings versions counts seconds spend",
    }.items(),
)
def test_an_empty_lake_has_the_promised_columns(lake, table, columns):
    assert rows(lake, f"SELECT {', '.join(columns.split())} FROM {table}") == []


def test_records_come_back_as_they_went_in(lake):
    axis = Axis("Epoch", "linear", (0.0, 1.5))
    panel = Panel(None, (0, 0, 1, 1), axis, axis, (Series("a'b", "bar", None, (("x", 1.5), (2.0, 3.0))),))
    records = [
        Paper("p", "sha", 2, 'it\'s "λ"', ("A", "B"), submitted=date(2024, 1, 2)),
        Graphic("g", "f", "p", 1, None, box=(0, 1, 2, 3), view=PageView(1, (0, 0, 5.5, 6), 90)),
        GraphicReading("g", Reading("read", panels=(panel,)), "data_chart", ("bar",)),
    ]
    lake.commit([attempt("p", *records)])
    with lake.snapshot() as snapshot:
        assert [snapshot.by_paper(type(record))["p"] for record in records] == [[r] for r in records]


def test_only_the_newest_attempt_is_shown(lake):
    lake.commit([paper_attempt("p", "new", generation=2), paper_attempt("q", "other")])
    lake.commit([paper_attempt("p", "old, and late", generation=1)])
    assert rows(lake, "SELECT title FROM papers ORDER BY paper_id") == [("new",), ("other",)]


def test_rows_whose_unit_never_landed_are_invisible(lake, monkeypatch):
    append = delta.append

    def die_before_units(location, record, batch):
        if record is Unit:
            raise KeyboardInterrupt
        append(location, record, batch)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(delta, "append", die_before_units)
        lake.commit([paper_attempt("p", "lost")])
    assert rows(lake, "SELECT title FROM stored.papers") == [("lost",)]
    assert rows(lake, "FROM papers") == []
    lake.commit([paper_attempt("p", "kept")])
    assert rows(lake, "SELECT title FROM papers") == [("kept",)]


def test_concurrent_writers_lose_and_double_nothing(lake):
    def write(writer):
        for n in range(3):
            lake.commit([paper_attempt(f"{writer}-{n}"), paper_attempt("shared")])
            lake.compact()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(4)))
    assert rows(lake, "SELECT count(*), count(DISTINCT paper_id) FROM papers") == [(13, 13)]


def test_writers_that_race_to_create_a_table_create_it_once(tmp_path):
    for number in range(15):
        lake = Lake(str(tmp_path / str(number)), create=True)
        with ThreadPoolExecutor(6) as pool:
            list(pool.map(lake.commit, [[paper_attempt(str(writer))] for writer in range(6)]))
        history = DeltaTable(f"{lake.url}/tables/papers").history()
        assert sorted(commit["operation"] for commit in history) == ["CREATE TABLE"] + ["WRITE"] * 6


def test_writers_that_race_to_add_an_upgrades_columns_all_commit(lake):
    write_deltalake(f"{lake.url}/tables/papers", pa.table({"paper_id": ["old"]}))
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lake.commit, [[paper_attempt(str(writer))] for writer in range(6)]))
    assert rows(lake, "SELECT count(*) FROM stored.papers") == [(7,)]


def test_a_query_cannot_name_a_python_variable(lake):
    with pytest.raises(duckdb.CatalogException, match="lake does not exist"):
        rows(lake, "FROM lake")


def test_a_slow_query_prints_nothing_among_the_results(lake):
    # DuckDB turns its progress bar on in a Python that runs no script.
    script = "import chartmine, sys; print(chartmine.query(sys.argv[1], lake=sys.argv[2]))"
    query = "SELECT current_setting('enable_progress_bar') AS bar"
    assert subprocess.check_output([sys.executable, "-c", script, query, lake.url]) == b"[{'bar': False}]\n"


def test_compaction_merges_shards_leaves_open_snapshots_whole_and_deletes_old_strays(lake):
    for n in range(9):
        lake.commit([paper_attempt(str(n))])
    shards = delta.shards(lake.location, Paper)
    old, new = (shutil.copy(shards[0], f"{shards[0]}.{age}.parquet") for age in ("old", "new"))
    for shard in (old, *shards):
        os.utime(shard, (0, 0))
    with lake.snapshot() as before:
        lake.compact()
        assert before.database.sql("SELECT count(*) FROM papers").fetchall() == [(9,)]
    assert len(delta.shards(lake.location, Paper)) == 1
    assert (Path(old).exists(), Path(new).exists()) == (False, True)
    assert rows(lake, "SELECT count(*) FROM papers") == [(9,)]


@pytest.mark.parametrize(("doubted", "unsure"), [("large", True), ("small", False), (None, False)])
def test_a_figure_is_unsure_when_its_unsure_graphics_could_change_its_kind(lake, doubted, unsure):
    sides = {"large": 90, "small": 9}
    graphics = (Graphic(name, "f", "p", 1, None, box=(0, 0, side, side)) for name, side in sides.items())
    classes = (Classification(name, "other", 0.5, unsure=name == doubted) for name in sides)
    figure = Figure("f", "p", 1, "1", (), (), "", (), None)
    lake.commit([attempt("p", figure, *graphics), attempt("p", *classes, stage="classify")])
    assert rows(lake, "SELECT unsure FROM figures") == [(unsure,)]


def test_the_picture_adds_the_chart_types_that_a_reading_leaves_open(lake):
    seen = Classification("g", "data_chart", 0.5, ("density", "pie"), unsure=True)
    read = GraphicReading("g", Reading("read"), "data_chart", ("line",), open_types=("density",))
    lake.commit([attempt("p", Graphic("g", "f", "p", 1, None), seen, read)])
    assert rows(lake, "SELECT chart_types, unsure FROM graphics") == [(["density", "line"], False)]


def test_a_reading_overrules_the_classifier_for_graphic_and_figure(lake):
    figure = Figure("f", "p", 1, "1", (), (), "", (), None)
    photo, chart = (
        Graphic("a", "f", "p", 1, None, box=(0, 0, 90, 90)),
        Graphic("b", "f", "p", 2, None, box=(0, 0, 9, 9)),
    )
    classes = Classification("a", "visual_result", 0.9), Classification("b", "other", 0.6)
    lake.commit([attempt("p", figure, photo, chart), attempt("p", *classes, stage="classify")])
    assert rows(lake, "SELECT kind, chart_types FROM figures") == [("visual_result", [])]
    lake.commit([attempt("p", GraphicReading("b", Reading("read"), "data_chart", ("bar",)), stage="read")])
    assert rows(lake, "SELECT kind FROM graphics ORDER BY position") == [("visual_result",), ("data_chart",)]
    assert rows(lake, "SELECT kind, chart_types FROM figures") == [("data_chart", ["bar"])]


def test_the_same_bytes_are_stored_once(lake, tmp_path):
    paths = {lake.blobs.put(b"pixels", ".png") for _ in range(2)}
    stored = [file for file in (tmp_path / "lake" / "images").rglob("*") if file.is_file()]
    assert [str(file.relative_to(tmp_path / "lake")) for file in stored] == list(paths)
    assert lake.blobs.get(paths.pop()) == b"pixels"


@pytest.mark.parametrize("name", ["my lake", "it's", "läke", "year=2024", "a*b", "a#b?", "50%"])
def test_a_lake_works_in_an_oddly_named_folder(tmp_path, name):
    lake = Lake(str(tmp_path / name), create=True)
    lake.commit([paper_attempt("p")])
    assert rows(lake, "SELECT paper_id, year FROM papers") == [("p", None)]
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize("name", ["[old]", "a|b", "a%20b"])
def test_a_path_that_delta_cannot_use_is_refused_at_once(tmp_path, name):
    with pytest.raises(LakeError, match="cannot hold"):
        Lake(str(tmp_path / name), create=True)


def test_a_newer_format_is_refused(lake, tmp_path):
    (tmp_path / "lake" / "chartmine-lake.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(LakeError, match=r"format 99.*upgrade"):
        Lake(lake.url, create=True)


def test_a_missing_lake_is_not_made_by_reading(tmp_path):
    with pytest.raises(LakeError, match="no lake at"):
        Lake(str(tmp_path / "typo"))
    assert not list(tmp_path.iterdir())


def test_a_lake_works_on_an_object_store(monkeypatch, caplog):
    caplog.set_level("INFO", "werkzeug")
    server = ThreadedMotoServer("127.0.0.1", port=0)
    server.start()
    variables = {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.get_host_and_port()[1]}",
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_REGION": "us-east-1",
        "AWS_ALLOW_HTTP": "true",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    script = """
import chartmine, s3fs
from storage.lake import Lake
from storage.lake.repair import repair
s3fs.S3FileSystem().mkdir("papers")
lake = "s3://papers/lake"
first, second = (chartmine.run(lake=lake, until="extract", workers=1) for _ in range(2))
images = [row["image_path"] for row in chartmine.query("FROM figures", lake=lake)]
print(first["done"], second["done"], bool(images), all(s3fs.S3FileSystem().exists(f"{lake}/{i}") for i in images))
s3fs.S3FileSystem().pipe_file(f"{lake}/repair-begins", b"")
s3fs.S3FileSystem().pipe_file(f"{lake}/tables/figures/_delta_log/{1:020}.json", b"{")
lost = [table.lost for table in repair(Lake(lake)).tables]
print(lost, len(chartmine.query("FROM figures", lake=lake)) == len(images))
"""
    try:
        result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    finally:
        server.stop()
    assert result.stdout == "{'extract': 3} {'extract': 0} True True\n[0] True\n", result.stderr
    on_shards = [
        line
        for line in takewhile(lambda line: "repair-begins" not in line, caplog.messages)
        if ".parquet HTTP" in line
    ]
    assert any("GET" in line for line in on_shards)
    assert not [line for line in on_shards if "HEAD" in line], "a listing gives the shards' sizes"
