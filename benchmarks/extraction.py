"""Times `chartmine run --until extract`: `python -m benchmarks.extraction PAPERS [WORKERS]`.

It runs twice. The first run cannot find pdflatex, so inline drawings are timed apart, as the difference.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from msgspec import Struct

import chartmine

_COUNTS = """
    SELECT (SELECT count(*) FROM papers) AS papers, (SELECT count(image_path) FROM figures) AS figures,
        (SELECT count(image_path) FROM graphics) AS graphics
"""
_ALL_BUT_TEX = ("gs", "pdftoppm", "pdfinfo")


class Timing(Struct, frozen=True):
    seconds: float
    peak_megabytes: float
    """Of the largest single process."""
    counts: dict[str, int]


def measure(arguments: list[str], path: str) -> Timing:
    with tempfile.TemporaryDirectory() as lake:
        command = [sys.executable, "-m", "chartmine", "run", *arguments, "--lake", lake, "--until", "extract"]
        start = time.perf_counter()
        quiet = subprocess.DEVNULL
        process = subprocess.Popen(command, env=os.environ | {"PATH": path}, stdout=quiet, stderr=quiet)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            sys.exit(f"this failed: {' '.join(command)}")
        peak = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
        return Timing(seconds, peak, chartmine.query(_COUNTS, lake=lake)[0])


def main(papers: str, workers: str | None = None) -> None:
    arguments = [papers, *(["--workers", workers] if workers else [])]
    with tempfile.TemporaryDirectory() as path:
        for program in filter(None, map(shutil.which, _ALL_BUT_TEX)):
            (Path(path) / Path(program).name).symlink_to(program)
        files = measure(arguments, path)
    rates = ", ".join(
        f"{count} {name} ({count / files.seconds:.1f}/s)" for name, count in files.counts.items()
    )
    print(f"files only: {files.seconds:.1f} s, {rates}, peak {files.peak_megabytes:.0f} MB", flush=True)
    if shutil.which("pdflatex"):
        whole = measure(arguments, os.environ["PATH"])
        drawings = whole.counts["graphics"] - files.counts["graphics"]
        extra = whole.seconds - files.seconds
        print(f"inline drawings: {extra:.1f} s more for {drawings}, peak {whole.peak_megabytes:.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
