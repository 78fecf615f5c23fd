import shutil
from pathlib import Path

import pytest

import chartmine
from tests.command import run_command, sample_pdf, write_paper

EPS = b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 90 60\n10 10 50 30 rectfill showpage\n"

# No file is known to crash PDFium, so a marked one is made to. Python imports this in every process.
FAULTY_RENDERER = """
import ctypes, time, pypdfium2
original = pypdfium2.PdfDocument.__init__
def faulty(self, data, *args, **kwargs):
    if isinstance(data, bytes) and data.endswith(b"%crash"):
        ctypes.string_at(0)
    if isinstance(data, bytes) and data.endswith(b"%hang"):
        time.sleep(600)
    original(self, data, *args, **kwargs)
pypdfium2.PdfDocument.__init__ = faulty
"""


def causes(lake):
    return [
        (row["paper_id"], row["cause"]) for row in chartmine.query("FROM failures ORDER BY ALL", lake=lake)
    ]


def test_bad_sources_are_named_and_the_other_papers_finish(tmp_path):
    papers, lake = tmp_path / "papers", tmp_path / "lake"
    good = write_paper(tmp_path / "good", {"a.pdf": sample_pdf()})
    whole = Path(shutil.make_archive(papers / "good", "gztar", good)).read_bytes()
    (papers / "cut.tar.gz").write_bytes(whole[: len(whole) // 2])
    (papers / "scan.pdf").write_bytes(sample_pdf())
    (papers / "empty").mkdir()
    result = run_command("run", papers, "--lake", lake)
    assert causes(lake) == [("cut", "bad_archive"), ("empty", "empty_source"), ("scan", "pdf_only")]
    assert "3 failed" in result.stdout
    assert chartmine.query("SELECT paper_id FROM figures WHERE kind IS NOT NULL", lake=lake) == [
        {"paper_id": "good"}
    ]


def test_every_paper_failing_is_an_error_each_time(tmp_path):
    (tmp_path / "empty").mkdir()
    for _ in range(2):
        assert "every paper failed" in run_command("run", "empty", cwd=tmp_path, expect=1).stderr
    assert causes(tmp_path / "lake") == [("empty", "empty_source")]


def test_a_graphic_that_crashes_or_hangs_the_renderer_costs_only_itself(tmp_path):
    lake = tmp_path / "lake"
    (tmp_path / "sitecustomize.py").write_text(FAULTY_RENDERER)
    files = {
        "crash.pdf": sample_pdf() + b"%crash",
        "fine.pdf": sample_pdf(),
        "hang.pdf": sample_pdf() + b"%hang",
    }
    graphics = "".join(rf"\includegraphics[width=3cm]{{{name}}}" for name in files)
    paper = write_paper(tmp_path / "p", files, rf"\begin{{figure}}{graphics}\caption{{Three.}}\end{{figure}}")
    arguments = "run", paper, "--lake", lake, "--until", "extract"
    run_command(*arguments, "--timeout", 10, PYTHONPATH=tmp_path)
    crash, hang = chartmine.query("FROM failures ORDER BY cause", lake=lake)
    assert (crash["cause"], hang["cause"]) == ("crash", "timeout")
    assert "crash.pdf" in crash["message"]
    assert "hang.pdf" in hang["message"]
    assert chartmine.query("SELECT file FROM graphics WHERE image_path IS NOT NULL", lake=lake) == [
        {"file": "fine.pdf"}
    ]
    assert "Nothing new" in run_command(*arguments).stdout
    run_command(*arguments, "--retry-failed")
    assert causes(lake) == []


@pytest.mark.skipif(not shutil.which("gs"), reason="Ghostscript is not installed")
def test_what_waited_for_a_program_is_redone_once_it_is_installed(tmp_path):
    lake = tmp_path / "lake"
    papers = (
        write_paper(tmp_path / "old", {"a.eps": EPS}),
        write_paper(tmp_path / "new", {"a.pdf": sample_pdf()}),
    )
    arguments = "run", *papers, "--lake", lake, "--until", "extract"
    assert "chartmine doctor" in run_command(*arguments, PATH=tmp_path).stdout
    assert causes(lake) == [("old", "missing_program")]
    assert chartmine.query("SELECT caption FROM figures WHERE image_path IS NULL", lake=lake) == [
        {"caption": "Of a.eps."}
    ]
    assert "Nothing new" in run_command(*arguments, PATH=tmp_path).stdout
    assert "extract 1." in run_command(*arguments).stdout
    assert causes(lake) == []
    assert chartmine.query("FROM figures WHERE image_path IS NULL", lake=lake) == []


def test_without_the_model_questions_still_come_and_classes_follow_later(tmp_path):
    lake = tmp_path / "lake"
    run_command("run", "--lake", lake, HF_HOME=tmp_path / "empty-cache", HF_HUB_OFFLINE=1)
    assert {cause for _, cause in causes(lake)} == {"missing_model"}
    assert chartmine.query("FROM questions", lake=lake)
    assert {stage: n for stage, n in chartmine.run(lake=lake)["done"].items() if n} == {"classify": 3}
    assert causes(lake) == []
