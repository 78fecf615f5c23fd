"""How much faster two workers are than one, on new lakes: python -m benchmarks.workers [PAPERS]

A stage's wall seconds run from its first call to its last. Stages overlap, so they add up to more than the whole.
"""

import json
import sys
import tempfile
from pathlib import Path

import chartmine
from benchmarks.scale import measure

_TABLES = ("papers", "figures", "graphics", "questions", "failures", "abstentions")


def timed_run(papers: list[str], lake: Path, workers: int) -> float:
    """Prints its seconds, and returns those on the wall."""
    cost = measure("benchmarks.workers_run", "run", *papers, "--lake", lake, "--workers", workers)
    clocks = json.loads(cost.printed.splitlines()[-1])
    print(f"{f'--workers {workers}':<24}{'wall s':>8}{'CPU s':>8}")
    for stage, (wall, cpu) in clocks["stages"].items():
        print(f"  {stage:<22}{wall:>8.1f}{cpu:>8.1f}")
    rest = cost.cpu - clocks["parent"] - sum(cpu for _, cpu in clocks["stages"].values())
    print(f"  {'the parent process':<30}{clocks['parent']:>8.1f}")
    print(f"  {'workers, between calls':<30}{rest:>8.1f}")
    print(f"  {'all':<22}{cost.wall:>8.1f}{cost.cpu:>8.1f}", flush=True)
    return cost.wall


def main(papers: list[str]) -> None:
    with tempfile.TemporaryDirectory(prefix="chartmine-") as folder:
        lakes = {workers: Path(folder, str(workers)) for workers in (1, 2)}
        one, two = (timed_run(papers, lake, workers) for workers, lake in lakes.items())
        print(f"two workers are {one / two:.2f} times as fast as one")
        for table in _TABLES:
            first, second = (
                chartmine.query(f"FROM {table} ORDER BY ALL", lake=lake) for lake in lakes.values()
            )
            if first != second:
                sys.exit(f"the `{table}` tables differ")
    print("the tables are equal")


if __name__ == "__main__":
    main(sys.argv[1:])
