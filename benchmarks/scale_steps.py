"""The steps of `benchmarks.scale` that are no command: python -m benchmarks.scale_steps STEP LAKE [ARGUMENT...]"""

import csv
import hashlib
import io
import sys
import tarfile
from datetime import UTC, datetime
from pathlib import Path

import chartmine
from chartmine.pipeline.stages import STAGES
from chartmine.scheduling import processing
from chartmine.scheduling.report import StageReport
from chartmine.settings import Settings
from storage.lake import Lake
from storage.records.crawl import Download, source_path

NEW_PAPERS = 3
_CHART = Path(chartmine.__file__).parent / "samples" / "retrieval" / "figures" / "recall.pdf"
_MOST_BATCHES = 1024


def _archive(paper_id: str) -> bytes:
    """A paper of one chart, so that its own work hides little of the lake's."""
    tex = (
        r"\documentclass{article}\begin{document}\begin{figure}\includegraphics{recall}"
        rf"\caption{{Recall in {paper_id}.}}\end{{figure}}\end{{document}}"
    )
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w") as archive:
        for name, data in {"main.tex": tex.encode(), "recall.pdf": _CHART.read_bytes()}.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return file.getvalue()


def write_papers(settings: Settings, folder: str) -> None:
    Path(folder).mkdir()
    for n in range(NEW_PAPERS):
        Path(folder, f"new-{n}.tar").write_bytes(_archive(f"new-{n}"))


def download(settings: Settings, month: str) -> None:
    """Leaves what a crawl would."""
    lake, rows = Lake(settings.lake), []
    for paper_id in (f"{month}.{n:05}" for n in range(NEW_PAPERS)):
        data = _archive(paper_id)
        sha256 = hashlib.sha256(data).hexdigest()
        lake.location.write(source_path(sha256), data)
        now = datetime.now(UTC)
        rows.append(Download(paper_id, 1, state="fetched", source_sha256=sha256, generation=1, tried_at=now))
    lake.append(rows)


def find_batches(settings: Settings) -> None:
    print(*processing.crawled_batches(settings, _MOST_BATCHES))


def run_stages(settings: Settings, key: str) -> None:
    for stage in (stage for stage in STAGES if not stage.needs_model):
        report = processing.run_stage(stage.name, key, settings, "night", {})
        if report.done != NEW_PAPERS:
            sys.exit(f"{report} is not of the {NEW_PAPERS} new papers")


def summarise(settings: Settings, key: str) -> None:
    reports = [StageReport(stage.name) for stage in STAGES]
    processing.summarise([key], reports, settings, "night", datetime.now(UTC))


def accept_all(settings: Settings, batch: str) -> None:
    with Path(batch).open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with Path(batch).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(row | {"verdict": "accept"} for row in rows)


if __name__ == "__main__":
    step, url, *rest = sys.argv[1:]
    globals()[step](Settings(lake=url, workers=1), *rest)
