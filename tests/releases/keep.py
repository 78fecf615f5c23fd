"""Keeps what this release stores, for later ones to open: python -m tests.releases.keep NAME

It works on the bundled samples with the real commands. arXiv, the hosted model and the reviewers are scripted.
"""

import csv
import json
import shutil
import sys
import tempfile
from pathlib import Path

import pyarrow.parquet as pq

import chartmine
from storage.lake import Lake
from tests.chartmine.crawl.arxiv_server import ArxivServer, Paper, archive
from tests.chartmine.test_written_questions import diligent
from tests.command import SAMPLES, run_command, sample_pdf, write_paper
from tests.releases.surface import table_names
from tests.tiny_models import tiny_model
from tests.vision_models.servers import Server

KEPT = Path(__file__).with_name("kept")
MODEL = "openai/test"
PRINTS = {
    "versions": ("versions", "list", "--json"),
    "report": ("report", "final", "--json", "--misses", 0),
    "twins": ("twins", "report", "pairs", "--json"),
    "stats": ("review", "stats", "--json"),
}
"""Commands whose output is kept too."""


def scripted(asked):
    return "Score: 4" if "Downhill" in asked.text else diligent(asked)


def fill(sheet, decide):
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row | decide(number, row) for number, row in enumerate(rows))
    return len(rows)


def _verdict(number, row):
    edit = {"verdict": "edit", "new_question": f"In this figure: {row['question']}"}
    return {0: {"verdict": "reject", "reason": "ambiguous"}, 1: edit}.get(number, {"verdict": "accept"})


def _mine(run, arxiv):
    folders = [SAMPLES / name for name in ("retrieval", "optimisers", "dehazing")]
    sources = [*map(archive, folders), b"%PDF-1.4"]
    arxiv.papers += [Paper(f"2401.0000{n}", source, authors="") for n, source in enumerate(sources, 1)]
    run("crawl", "--category", "cs.CV", "--since", "2024-01-01")
    run("run", "--crawled", "--questions-per-figure", 5, "--written-per-figure", 1, "--model", MODEL)
    run("twins", "--paper", "2401.00001")


def _add_local_paper(run, folder):
    run("run", write_paper(folder / "own", {"plot.pdf": sample_pdf()}).name, "--until", "extract")
    (folder / "own.csv").write_text("paper_id,license,authors,submitted\nown,cc-by,chartmine,2024-02-01\n")
    run("describe", "own.csv")


def _review(run, folder):
    run("select", "some", "--size", 12)
    run("review", "spot-check", "--size", 1)
    run("review", "pull", "--reviewer", "first", "--selection", "some", "--size", 8, "--out", "done.csv")
    fill(folder / "done.csv", _verdict)
    run("review", "push", "done.csv", "--release")
    run("versions", "withdraw", "2401.00004")
    run("review", "pull", "--reviewer", "second", "--size", 3, "--out", "pending.csv")
    return fill(folder / "pending.csv", lambda number, row: {"verdict": "accept"})


def _examine(run, folder):
    run("export", "v1", "--include-unreviewed", "--splits", "1:1:1", "--hide-test-keys", "--out", "export")
    run("exam", "v1", "--name", "final", "--choice", 4, "--true-false", 3, "--open", 2, "--allow-related")
    run("eval", "final", "--model", MODEL, "--condition", "standard,no-image")
    worded = {"question_id": "q", "format": "open", "answer": "It falls", "response": "Downhill"}
    (folder / "worded.jsonl").write_text(json.dumps(worded))
    run("judge", "run", "worded.jsonl", "--model", MODEL)
    run("twins", "exam", "v1", "--name", "pairs", "--pairs", 2)
    run("eval", "pairs", "--model", MODEL)
    flags = ("--image-size", 32, "--seed-questions", 3, "--rounds", 1, "--figures", 1, "--per-figure", 1)
    run("train", "v1", "--base", tiny_model(folder / "base"), "--supervisor", MODEL, *flags)


def keep(name):
    with tempfile.TemporaryDirectory() as scratch, ArxivServer() as arxiv, Server(scripted) as server:
        folder = Path(scratch)

        def run(*arguments):
            return run_command(*arguments, cwd=folder, **arxiv.environment, **server.variables).stdout

        _mine(run, arxiv)
        _add_local_paper(run, folder)
        pending = _review(run, folder)
        _examine(run, folder)
        printed = {key: json.loads(run(*command)) for key, command in PRINTS.items()}
        with Lake(str(folder / "lake")).snapshot() as snapshot:
            names = table_names(snapshot)
        tables = {table: chartmine.query(f"FROM {table}", lake=folder / "lake") for table in names}
        exported = sum(pq.read_metadata(shard).num_rows for shard in folder.glob("export/data/*.parquet"))
        expected = {"tables": tables, "printed": printed, "pending": pending, "exported": exported}
        (folder / "expected.json").write_text(json.dumps(expected))
        for path in (
            *folder.glob("*.html"),
            *(folder / name for name in ("own.csv", "done.csv", "worded.jsonl")),
        ):
            path.unlink()
        shutil.make_archive(str(KEPT / name), "xztar", folder, owner="root", group="root")


if __name__ == "__main__":
    keep(sys.argv[1])
