"""The rates behind docs/operations.md: `python -m benchmarks.sizing PAPERS NEW_LAKE`. No model is asked."""

import json
import resource
import subprocess
import sys
from pathlib import Path
from typing import Any

from chartmine.pipeline.stages import STAGES

TARGET_PAPERS = 54_557
_MODEL, _CHEAPER = "gemini/gemini-3.5-flash-lite", "gemini/gemini-3.1-flash-lite"
_CHOICES = (
    ("--model", _MODEL),
    ("--model", _MODEL, "--checker", _CHEAPER),
    ("--model", _CHEAPER),
    ("--model", _MODEL, "--written-per-figure", "4"),
    ("--model", _MODEL, "--checker", _CHEAPER, "--written-per-figure", "4", "--batch"),
)


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _run(papers: Path, lake: Path, *flags: str) -> Any:
    command = [sys.executable, "-m", "chartmine", "run", str(papers), "--lake", str(lake), "--json", *flags]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def _bytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def rates(papers: Path, lake: Path) -> None:
    for stage in (stage for stage in STAGES if not stage.needs_model):
        before = _cpu_seconds()
        report = _run(papers, lake, "--until", stage.name)
        each = (_cpu_seconds() - before) / report["papers"]
        print(f"{stage.name}: {each:.2f} CPU s a paper, {each * TARGET_PAPERS / 3600:.1f} CPU h in all")
    print(f"largest process: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e3:.0f} MB")
    print({name: report["funnel"][name] for name in ("papers", "figures", "graphics", "questions")})
    for folder in (papers, lake / "images", lake / "vectors", lake / "tables"):
        each = _bytes(folder) / report["papers"]
        print(f"{folder.name}: {each / 1e6:.2f} MB a paper, {each * TARGET_PAPERS / 1e9:.0f} GB in all")


def costs(papers: Path, lake: Path) -> None:
    for flags in _CHOICES:
        print(*flags)
        report = _run(papers, lake, *flags, "--dry-run")
        for estimate in report["estimates"]:
            calls, tokens_in, tokens_out, cost, most = (
                estimate[name] / report["papers"]
                for name in ("calls", "input_tokens", "output_tokens", "cost", "most_cost")
            )
            print(
                f"  {estimate['stage']}, {estimate['model']}: {calls:.1f} calls, {tokens_in:,.0f} tokens in and "
                f"{tokens_out:,.0f} out a paper; ${cost * TARGET_PAPERS:,.0f} in all, "
                f"at most ${most * TARGET_PAPERS:,.0f}"
            )


if __name__ == "__main__":
    source, new_lake = map(Path, sys.argv[1:])
    if new_lake.exists():
        sys.exit(f"{new_lake} exists, and finished work would be skipped")
    rates(source, new_lake)
    costs(source, new_lake)
