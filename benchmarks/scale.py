"""Everyday commands on a lake the size of SCI-CQA's collection, and on smaller ones: python -m benchmarks.scale

The smallest lake shows what a step costs anyway, with the new papers' own work. The rest is the lake's overhead.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

PAPERS, FIGURES, QUESTIONS_EACH = 54_557, 202_760, 5


class Cost(NamedTuple):
    cpu: float
    """Seconds, with its workers'."""
    wall: float
    megabytes: float
    """At the peak of its largest process."""
    printed: str


def measure(module: str, *arguments: object) -> Cost:
    """A child starts with its parent's peak, so this process imports nothing of chartmine."""
    command = [sys.executable, "-m", module, *map(str, arguments)]
    started = time.perf_counter()
    with tempfile.TemporaryFile("w+") as log:
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as process:
            assert process.stdout
            printed = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            log.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{log.read()}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - started, peak, printed.strip())


def day(lake: Path, folder: Path) -> Iterator[tuple[str, Cost]]:
    def command(*arguments: object) -> Cost:
        return measure("chartmine", *arguments, "--lake", lake, "--json")

    def step(name: str, *arguments: object) -> Cost:
        return measure("benchmarks.scale_steps", name, lake, *arguments)

    yield "status", command("status")
    step("write_papers", folder / "papers")
    yield "run PAPERS", command("run", folder / "papers", "--workers", 1)
    step("download", "2701")
    yield "run --crawled", command("run", "--crawled", "--workers", 1)
    step("download", "2702")
    yield "DAG: find_batches", (found := step("find_batches"))
    yield "DAG: four stages", step("run_stages", found.printed)
    yield "DAG: summarise", step("summarise", found.printed)
    yield "review pull", (pulled := command("review", "pull", "--reviewer", "new", "--out", folder / "b.csv"))
    batch = json.loads(pulled.printed)["files"][0]
    step("accept_all", batch)
    yield "review push", command("review", "push", batch)


def main(shares: list[float]) -> None:
    for share in shares:
        papers, figures = round(share * PAPERS), round(share * FIGURES)
        with tempfile.TemporaryDirectory(prefix="chartmine-") as name:
            lake = Path(name, "lake")
            measure("benchmarks.big_lake", lake, figures, QUESTIONS_EACH, papers)
            size = sum(path.stat().st_size for path in lake.rglob("*.parquet")) / 1e6
            print(
                f"{papers:,} papers, {figures:,} figures, {figures * QUESTIONS_EACH:,} questions, {size:,.0f} MB"
            )
            print(f"  {'':<20}{'CPU s':>8}{'wall s':>8}{'peak MB':>9}", flush=True)
            for step, cost in day(lake, Path(name)):
                print(f"  {step:<20}{cost.cpu:>8.1f}{cost.wall:>8.1f}{cost.megabytes:>9,.0f}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shares", nargs="*", type=float, default=[0.001, 0.1, 1], help="of the whole size")
    main(parser.parse_args().shares)
