"""Reads scatter plots with very many points: `python -m benchmarks.crowded FOLDER`.

The plots are drawn into the folder once. Each is read in a fresh process, whose peak memory is reported.
"""

import re
import shutil
import subprocess
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import click
import numpy as np

from extractors.reading import read_graphics
from storage.records.geometry import PageView


def with_matplotlib(target: Path, count: int, *, reuse: bool) -> None:
    from matplotlib.figure import Figure

    figure, (xs, ys) = Figure(), np.random.default_rng(0).normal(size=(2, count))
    # A size for each point makes matplotlib write out every marker.
    figure.subplots().scatter(
        xs, ys, s=4 if reuse else np.linspace(3, 5, count), marker="o" if reuse else "s"
    )
    figure.savefig(target)


def with_r(target: Path, count: int) -> None:
    script = f"set.seed(0); pdf('{target.name}'); plot(rnorm({count}), rnorm({count})); invisible(dev.off())"
    subprocess.run(["Rscript", "-e", script], cwd=target.parent, check=True)


def measure(file: Path) -> str:
    start = time.process_time()
    (reading,) = read_graphics([(file.read_bytes(), PageView())])
    seconds = time.process_time() - start
    # Unlike getrusage, this does not count the parent's memory at the fork.
    peak = int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024
    points = sum(len(series.points) for panel in reading.panels for series in panel.series)
    return (
        f"{reading.status} {reading.reason or ''}, {points:,} points, {seconds:.2f} s of CPU, {peak:.0f} MB"
    )


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--points", "counts", multiple=True, type=int, default=(10_000, 1_000_000))
def main(folder: Path, counts: tuple[int, ...]) -> None:
    programs = {
        "matplotlib-reused": partial(with_matplotlib, reuse=True),
        "matplotlib-written-out": partial(with_matplotlib, reuse=False),
    }
    if shutil.which("Rscript"):
        programs["r"] = partial(with_r)
    folder.mkdir(parents=True, exist_ok=True)
    for count in counts:
        for name, draw in programs.items():
            file = folder / f"{name}-{count}.pdf"
            if not file.exists():
                draw(file, count)
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                click.echo(
                    f"{file.stem} ({file.stat().st_size / 1e6:.1f} MB): {pool.submit(measure, file).result()}"
                )


if __name__ == "__main__":
    main()
