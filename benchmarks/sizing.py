"""The rates behind docs/operations.md: `python -m benchmarks.sizing PAPERS NEW_LAKE [MODEL...]`."""

import json
import resource
import subprocess
import sys
from pathlib import Path
from typing import Any

from chartmine.pipeline.stages import STAGES

TARGET_PAPERS = 54_557


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _run(papers: Path, lake: Path, *flags: str) -> Any:
    command = [sys.executable, "-m", "chartmine", "run", str(papers), "--lake", str(lake), "--json", *flags]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def _bytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def main(papers: Path, lake: Path, models: list[str]) -> None:
    if lake.exists():
        sys.exit(f"{lake} exists, and finished work would be skipped")
    for stage in (stage for stage in STAGES if not stage.needs_model):
        before = _cpu_seconds()
        report = _run(papers, lake, "--until", stage.name)
        each = (_cpu_seconds() - before) / report["papers"]
        print(f"{stage.name}: {each:.2f} CPU s a paper, {each * TARGET_PAPERS / 3600:.1f} CPU h in all")
    count = report["papers"]
    print(f"largest process: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e3:.0f} MB")
    print({name: report["funnel"][name] for name in ("papers", "figures", "graphics", "questions")})
    for folder in (papers, lake / "images", lake / "vectors", lake / "tables"):
        each = _bytes(folder) / count
        print(f"{folder.name}: {each / 1e6:.2f} MB a paper, {each * TARGET_PAPERS / 1e9:.0f} GB in all")
    for model in models:
        for estimate in _run(papers, lake, "--model", model, "--dry-run")["estimates"]:
            print(f"for {count} papers: {estimate}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
