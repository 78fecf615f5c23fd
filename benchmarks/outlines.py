"""Reads text from outlines: `python -m benchmarks.outlines PDF...`.

Ghostscript redraws each file with its letters as shapes. The texts of the file itself are the truth.
"""

import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import click

from extractors.page import Page, Text, boxes, load_page
from extractors.page.model import UNKNOWN
from storage.records.geometry import PageView


def as_outlines(file: Path) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        target = Path(folder, "outlines.pdf")
        options = ["-q", "-dSAFER", "-sDEVICE=pdfwrite", "-dNoOutputFonts", "-dAutoRotatePages=/None"]
        subprocess.run(["gs", *options, "-o", target, file.resolve()], check=True, capture_output=True)
        return target.read_bytes()


def verdict(found: Text, truth: Page) -> tuple[str, str]:
    """A word for it, and the true text at its place."""
    there = [text.text for text in truth.texts if boxes.meets(text.box, found.box, -0.1 * text.size)]
    if UNKNOWN in found.text or any(UNKNOWN in text for text in there):
        word = "unknown"
    elif found.text in there:
        word = "right"
    elif found.text.replace(" ", "") in (
        "".join(there).replace(" ", ""),
        *(t.replace(" ", "") for t in there),
    ):
        word = "right but for spaces"
    else:
        word = "a part" if any(found.text in text for text in there) else "wrong" if there else "invented"
    return word, " | ".join(there)


@click.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--misses", is_flag=True, help="Print each text that is not right.")
def main(files: tuple[Path, ...], misses: bool) -> None:
    counts: Counter[str] = Counter()
    for file in files:
        truth, found = load_page(file.read_bytes(), PageView()), load_page(as_outlines(file), PageView())
        counts["texts in the files"] += len(truth.texts)
        for text in found.texts:
            word, true = verdict(text, truth)
            counts[word] += 1
            if misses and word != "right":
                click.echo(f"{file.stem[:12]}: {word}: {text.text!r} for {true!r}")
    for word, count in counts.most_common():
        click.echo(f"{count:6} {word}")


if __name__ == "__main__":
    main()
