"""Compares the TeX scanner with what pdfTeX printed for a corpus: `python -m benchmarks.structure CORPUS`."""

import re
import statistics
import tarfile
import tempfile
import time
from collections import Counter
from pathlib import Path

import click
import msgspec

from extractors.outline import FoundFigure, Outline
from extractors.tex import scan_paper

_MARKUP = re.compile(r"\\[A-Za-z]|\$[^$]*\$|[\x00-\x08]|\w\{|\{\}")
"""A lone dollar sign or the braces of a set are printed text."""
_TIMED_RUNS = 3


class Printed(msgspec.Struct, frozen=True):
    """A line of `truth.jsonl`."""

    paper: str
    number: str
    files: tuple[str, ...]


class Scan(msgspec.Struct, frozen=True):
    outline: Outline
    seconds: float


def scan_archive(archive: Path) -> Scan:
    """The outline, and the least CPU time of a few scans. Unpacking is not timed."""
    with tempfile.TemporaryDirectory() as folder, tarfile.open(archive) as tar:
        tar.extractall(folder, filter="data")
        scans = []
        for _ in range(_TIMED_RUNS):
            start = time.process_time()
            scans.append(Scan(scan_paper(Path(folder)), time.process_time() - start))
    return min(scans, key=lambda scan: scan.seconds)


def compare(printed: list[Printed], found: tuple[FoundFigure, ...]) -> Counter[str]:
    """Pairs figures that have the same files, those with the same number first."""
    tally = Counter(printed=len(printed), found=len(found))
    missed, spare = list(printed), list(found)
    for needs_number in (True, False):
        for truth in list(missed):
            for figure in spare:
                if figure.files == truth.files and (figure.number == truth.number or not needs_number):
                    tally.update(right_files=1, right_number=needs_number)
                    missed.remove(truth)
                    spare.remove(figure)
                    break
    for truth in missed:
        click.echo(f"missed {truth.paper} {truth.number}: {truth.files}", err=True)
    for figure in spare:
        click.echo(f"spurious {printed[0].paper} {figure.number}: {figure.files}", err=True)
    tally.update(spurious=len(spare), clean=sum(not _MARKUP.search(figure.caption) for figure in found))
    return tally


def measure(corpus: Path) -> tuple[Counter[str], list[float]]:
    """The totals over the papers in `truth.jsonl`, and the seconds that each took."""
    truth = msgspec.json.Decoder(Printed).decode_lines((corpus / "truth.jsonl").read_bytes())
    tally: Counter[str] = Counter()
    seconds = []
    for paper in sorted({figure.paper for figure in truth}):
        scan = scan_archive(corpus / f"{paper}.tar.gz")
        tally += compare([figure for figure in truth if figure.paper == paper], scan.outline.figures)
        seconds.append(scan.seconds)
    return tally, seconds


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(corpus: Path) -> None:
    tally, seconds = measure(corpus)
    for title, count, total in (
        ("found with exactly the right files", "right_files", "printed"),
        ("and with the printed number", "right_number", "printed"),
        ("spurious", "spurious", "found"),
        ("captions free of markup", "clean", "found"),
    ):
        click.echo(f"{title}: {tally[count]} of {tally[total]} ({tally[count] / max(tally[total], 1):.1%})")
    median, slowest = statistics.median(seconds) * 1000, max(seconds) * 1000
    click.echo(
        f"CPU time a paper: median {median:.0f} ms, slowest {slowest:.0f} ms, of {len(seconds)} papers"
    )


if __name__ == "__main__":
    main()
