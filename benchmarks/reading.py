"""Reads a corpus's plain vector charts: `python -m benchmarks.reading CORPUS`."""

import statistics
import tarfile
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import click
import msgspec

from extractors.overlay import draw_overlay
from extractors.reading import read_graphics
from extractors.render import vector_pdf
from storage.records.geometry import PageView
from storage.records.reading import Reading


class Labelled(msgspec.Struct, frozen=True):
    """A line of `graphics.jsonl`."""

    paper: str
    file: str
    vector: bool | None
    plain: bool | None


def plain_charts(corpus: Path) -> Iterator[bytes]:
    rows = msgspec.json.Decoder(Labelled).decode_lines((corpus / "graphics.jsonl").read_bytes())
    for paper, charts in groupby((row for row in rows if row.vector and row.plain), lambda row: row.paper):
        with tempfile.TemporaryDirectory() as folder, tarfile.open(corpus / f"{paper}.tar.gz") as tar:
            tar.extractall(folder, filter="data")
            yield from (vector_pdf(Path(folder, chart.file)) for chart in charts)


def parts(reading: Reading) -> Iterator[str]:
    for series in (series for panel in reading.panels for series in panel.series):
        yield series.mark
        if any(series.errors) or any(series.position_errors):
            yield "with error bars"
        if series.band:
            yield "with a band"


def report(readings: list[Reading], seconds: list[float]) -> None:
    total = len(readings)
    found = sum(any(panel.series for panel in reading.panels) for reading in readings)
    click.echo(f"a panel with both axes and series: {found} of {total} ({found / total:.0%})")
    click.echo("by mark: graphics that have it, and those of them that are read completely")
    kinds = [set(parts(reading)) for reading in readings]
    for kind in sorted(set().union(*kinds)):
        having = [reading for reading, found in zip(readings, kinds, strict=True) if kind in found]
        click.echo(f"{len(having):5} {sum(reading.status == 'read' for reading in having):5} {kind}")
    click.echo("by status and reason:")
    for (status, reason), count in Counter((r.status, r.reason) for r in readings).most_common():
        click.echo(f"{count:5} {status} {reason or ''}")
    median, ninth = statistics.median(seconds), statistics.quantiles(seconds, n=10)[-1]
    click.echo(
        f"CPU time: median {median * 1000:.0f} ms, 90th percentile {ninth * 1000:.0f} ms, most {max(seconds):.1f} s"
    )


@click.command()
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--overlays", type=click.Path(file_okay=False, path_type=Path), help="Save each overlay here.")
def main(corpus: Path, overlays: Path | None) -> None:
    """Each graphic is read alone. Unpacking it and converting EPS are not timed."""
    readings, seconds = [], []
    for number, pdf in enumerate(plain_charts(corpus)):
        start = time.process_time()
        readings += read_graphics([(pdf, PageView())])
        seconds.append(time.process_time() - start)
        if overlays:
            overlays.mkdir(parents=True, exist_ok=True)
            draw_overlay(pdf, PageView(), readings[-1]).save(overlays / f"{number:03}.png")
    report(readings, seconds)


if __name__ == "__main__":
    main()
