import csv
import io
import json
import re
import shutil

import pytest
from PIL import Image

import chartmine
from chartmine.settings import load_settings
from tests.command import SAMPLES, invoke, run_command


def sample_graphic(lake, condition):
    (row,) = chartmine.query(f"FROM graphics WHERE {condition} ORDER BY paper_id, file LIMIT 1", lake=lake)
    return SAMPLES / row["paper_id"] / row["file"]


@pytest.mark.parametrize("command", ["run", "read", "classify"])
def test_a_mistyped_path_is_a_one_line_error_that_leaves_nothing_behind(tmp_path, command):
    result = run_command(command, "papres.tar.gz", cwd=tmp_path, expect=2)
    assert re.fullmatch(r"Error: no such file.*papres\.tar\.gz\n", result.stderr)
    assert not list(tmp_path.iterdir())


def test_status_of_a_missing_lake_says_how_to_make_one(tmp_path):
    assert "chartmine run" in run_command("status", cwd=tmp_path, expect=1).stderr


@pytest.mark.parametrize("command", ["--help", "status"])
def test_quick_commands_import_nothing_heavy(sample_lake, command):
    log = run_command(command, CHARTMINE_LAKE=sample_lake, PYTHONPROFILEIMPORTTIME=1).stderr
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in log.splitlines()}
    assert "click" in imported
    assert not imported & {"airflow", "classifiers", "extractors", "numpy", "onnxruntime", "pyarrow", "torch"}


def test_status_counts_agree_with_the_tables(sample_lake):
    status = json.loads(run_command("status", "--json", "--lake", sample_lake).stdout)
    for table in ("papers", "figures", "graphics", "questions"):
        assert status[table] == len(chartmine.query(f"FROM {table}", lake=sample_lake)) > 0
    assert sum(status["questions_by_format"].values()) == status["questions"]


def test_sql_prints_lists_and_json_columns_as_json(sample_lake):
    query = "SELECT options, evidence FROM questions WHERE format = 'choice' ORDER BY question_id LIMIT 1"
    row = json.loads(run_command("sql", query, "--format", "jsonl", "--lake", sample_lake).stdout)
    (cells,) = csv.DictReader(
        io.StringIO(run_command("sql", query, "--format", "csv", "--lake", sample_lake).stdout)
    )
    assert row["options"]
    assert row["evidence"]["operation"]
    assert {name: json.loads(cell) for name, cell in cells.items()} == row


def test_csv_cells_never_run_as_formulas(sample_lake):
    query = "SELECT '=1+1' a, '@x' b, '-0.5' c, -2 d"
    assert (
        run_command("sql", query, "--format", "csv", "--lake", sample_lake).stdout
        == "a,b,c,d\n'=1+1,'@x,-0.5,-2\n"
    )


def test_a_wrong_query_names_what_is_wrong(sample_lake):
    assert "figurs" in run_command("sql", "FROM figurs", "--lake", sample_lake, expect=2).stderr


def test_read_prints_the_same_points_as_json_and_csv_and_draws_an_overlay(sample_lake, tmp_path):
    chart = sample_graphic(sample_lake, "list_contains(chart_types, 'bar')")
    reading = json.loads(run_command("read", chart, "--overlay", tmp_path / "o.png").stdout)
    values = [y for panel in reading["panels"] for series in panel["series"] for _, y in series["points"]]
    rows = csv.DictReader(io.StringIO(run_command("read", chart, "--csv").stdout))
    assert [float(row["y"]) for row in rows] == values != []
    with Image.open(tmp_path / "o.png") as overlay:
        assert overlay.format == "PNG"


def test_read_abstains_on_a_photograph(sample_lake):
    reading = json.loads(run_command("read", sample_graphic(sample_lake, "kind = 'visual_result'")).stdout)
    assert (reading["status"], reading["reason"]) == ("abstained", "raster")


def test_classify_goes_on_past_a_bad_file(sample_lake, tmp_path):
    kinds = ["data_chart", "flowchart", "visual_result"]
    files = [sample_graphic(sample_lake, f"kind = '{kind}'") for kind in kinds]
    (tmp_path / "bad.png").write_text("not a picture")
    result = run_command("classify", tmp_path / "bad.png", *files, "--json", expect=1)
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(line["file"], line["kind"]) for line in lines] == list(zip(map(str, files), kinds, strict=True))
    assert "bad.png" in result.stderr


def test_doctor_says_how_to_get_what_is_missing(tmp_path):
    assert re.search(
        r"missing +gs .*EPS.*\n.*install ghostscript", run_command("doctor", PATH=tmp_path).stdout
    )


def test_flags_beat_the_environment_which_beats_the_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "chartmine.toml").write_text('lake = "file"\nseed = 1\nworkers = 1\n', encoding="utf-8-sig")
    monkeypatch.setenv("CHARTMINE_LAKE", "environment")
    monkeypatch.setenv("CHARTMINE_SEED", "2")
    settings = load_settings(lake="flag", seed=None)
    assert (settings.lake, settings.seed, settings.workers) == ("flag", 2, 1)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="TeX is not installed")
def test_read_compiles_a_bare_pgfplots_picture(tmp_path):
    (tmp_path / "plot.tikz").write_text(
        r"\begin{tikzpicture}\begin{axis}\addplot coordinates {(0,1) (5,4) (10,2)};\end{axis}\end{tikzpicture}"
    )
    (panel,) = json.loads(run_command("read", tmp_path / "plot.tikz").stdout)["panels"]
    assert [v for point in panel["series"][0]["points"] for v in point] == pytest.approx(
        [0, 1, 5, 4, 10, 2], abs=0.01
    )


@pytest.mark.parametrize("content", [b"not a picture", b"%PDF-1.4 and no more"])
def test_reading_a_damaged_file_is_a_one_line_error(tmp_path, content):
    (tmp_path / "bad.pdf").write_bytes(content)
    assert re.fullmatch(r"Error: .+\n", run_command("read", tmp_path / "bad.pdf", expect=1).stderr)


def test_read_declines_a_figure_that_runs_out_of_time():
    reading = json.loads(run_command("read", next(SAMPLES.rglob("*.pdf")), CHARTMINE_TIMEOUT=1e-6).stdout)
    assert (reading["status"], reading["reason"]) == ("abstained", "timeout")


@pytest.mark.parametrize(
    ("group", "command"), [("versions", "list"), ("twins", "report"), ("literacy", "report")]
)
def test_a_flag_before_the_subcommand_is_not_passed_over(group, command):
    assert f"after `{command}`" in invoke(group, "--json", command, expect=2).stderr
