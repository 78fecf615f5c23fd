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
_SECTIONS = 12
"""In the smaller of the two papers that growth is measured on, which scans about as fast as a usual one."""
_SECTION = r"""\section{Part N}\newcommand{\model}{\textsc{Net}\xspace}
As \cref{f:N} and Fig.~N show, $x_{N}^2 \leq \alpha$ holds~\cite{a}. % Not printed.
\iffalse Nor is this. \fi TEXT

\begin{figure}\subfloat[One]{\includegraphics[width=.4\linewidth]{a}}\hfill
\subfloat[Two]{\includegraphics[width=.4\linewidth]{a}}\caption{Chart N.}\label{f:N}\end{figure}

""".replace("TEXT", r"Words \emph{and} $y_i$ of \model. " * 30)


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
        return _timed(Path(folder))


def _timed(root: Path) -> Scan:
    scans = []
    for _ in range(_TIMED_RUNS):
        start = time.process_time()
        scans.append(Scan(scan_paper(root), time.process_time() - start))
    return min(scans, key=lambda scan: scan.seconds)


def scan_generated(sections: int) -> Scan:
    """Of a paper with a figure and a citing paragraph in each section."""
    body = "".join(re.sub(r"\bN\b", str(number + 1), _SECTION) for number in range(sections))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.pdf").touch()
        Path(folder, "main.tex").write_text(
            rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}", encoding="utf-8"
        )
        return _timed(Path(folder))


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
    small, large = scan_generated(_SECTIONS), scan_generated(10 * _SECTIONS)
    sizes = (
        f"{len(each.outline.figures)} figures in {each.seconds * 1000:.0f} ms" for each in (small, large)
    )
    click.echo(
        f"at ten times the size: {large.seconds / small.seconds:.1f} times the time ({', '.join(sizes)})"
    )


if __name__ == "__main__":
    main()
