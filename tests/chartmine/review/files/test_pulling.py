import io
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pyarrow.parquet as pq
from click.testing import CliRunner
from msgspec.structs import replace
from PIL import Image

from chartmine.cli import main
from chartmine.review.files import pictures
from chartmine.scheduling.reviewing import pull_batch
from chartmine.settings import Settings
from storage.records.questions import Evidence, EvidencePoint
from tests.chartmine.review.files.batches import FRAGILE, HOSTILE, read_table
from tests.made_up import made_up_lake


def test_a_workbook_holds_every_answer_as_text_and_no_formula(out):
    header, *lines = openpyxl.load_workbook(out.xlsx)["Review"].rows
    answers = [cell.value for cell in header].index("answer")
    assert {line[answers].value.strip() for line in lines} == {*FRAGILE, "x|y"}
    assert {cell.data_type for line in lines for cell in line[1:] if cell.value} == {"s"}
    assert {cell.number_format for line in lines for cell in line[1:]} == {"@"}


def test_a_csv_guards_what_would_be_run_or_converted(out):
    table = read_table(out.csv)
    assert {row["answer"] for row in table if row["answer"][0] != "'"} == {"<r>x</r>", "α ≤ β", "x|y"}
    assert not [cell for row in table for cell in row.values() if cell.startswith(tuple("=+-@"))]
    assert len(out.csv.read_bytes().splitlines()) == len(table) + 1


def test_the_page_shows_hostile_text_as_text_and_needs_nothing_else(out):
    page = out.html.read_text(encoding="utf-8")
    assert "<script" not in page
    assert page.count("&lt;script&gt;") == 2
    assert {link[:5] for link in re.findall(r'(?:href|src)="([^"]*)', page)} == {"data:", "#imag"}
    assert page.count("data:image/png") == 1


def test_a_shard_has_the_images_and_the_exact_text(out):
    records = pq.read_table(out.parquet).to_pylist()
    assert Image.open(io.BytesIO(records[0]["image"]["bytes"])).size == (160, 120)
    assert HOSTILE in {record["question"] for record in records}


def test_each_task_has_what_the_labelling_config_shows(out):
    shown = {
        tag.get("value")[1:]
        for tag in ElementTree.parse(out.xml).iter()
        if tag.get("value", "").startswith("$")
    }
    assert all(set(task["data"]) == {*shown, "item"} for task in json.loads(out.json.read_bytes()))


def test_evidence_is_ringed_and_put_in_words(out):
    evidence = Evidence("max", (EvidencePoint("g", 0, "Adam", "ResNet", 0.25, (40, 30, 50, 40)),))
    task = out.rows[0].task
    row = replace(out.rows[0], task=replace(task, question=replace(task.question, evidence=evidence)))
    assert pictures.marks(row) == [(26, 16, 64, 54)]
    assert pictures.evidence_text(row) == "Adam (ResNet, 0.25)"


def test_the_commands_hand_a_question_to_one_person_and_never_overwrite_work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    made_up_lake(tmp_path / "lake")

    def review(*arguments):
        return CliRunner().invoke(main, ["review", *arguments])

    Path("blocked").touch()
    assert review("pull", "--reviewer", "ann", "--out", "blocked/a.csv").exit_code == 1
    assert review("pull", "--reviewer", "ann", "--out", "a.csv").stdout.split() == ["a.csv", "a.html"]
    assert len(read_table(Path("a.csv"))) == 6
    assert "somebody's work" in review("pull", "--reviewer", "bo", "--out", "a.csv").stderr
    assert "nothing is left for bo" in review("pull", "--reviewer", "bo").stderr
    assert "6  still undecided" in review("push", "a.csv", "--release").stdout
    assert json.loads(review("pull", "--reviewer", "bo", "--json").stdout)["questions"] == 6


def test_a_cleared_task_keeps_its_batch_and_the_work_in_its_file(tmp_path):
    settings = Settings(lake=made_up_lake(tmp_path / "lake").url, review_dir=str(tmp_path / "desk"))
    params = {"selection": None, "size": 4, "format": "csv", "days": 1, "out": None}
    first = pull_batch("ann", params, settings, "run")
    sheet, page = map(Path, first.files)
    sheet.write_text("work")
    page.unlink()
    assert pull_batch("ann", params, settings, "run") == first
    assert (sheet.read_text(), page.exists()) == ("work", True)
    assert (first.questions, pull_batch("ann", params, settings, "next run").questions) == (4, 2)
