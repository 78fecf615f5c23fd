"""What the three report commands share: the page's flags, and how a report is put out."""

from __future__ import annotations

import json
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

from chartmine.errors import UsageError

if TYPE_CHECKING:
    from chartmine.evaluation.report.forms import Page

_PIPED_WIDTH = 150
FILE = click.Path(dir_okay=False, path_type=Path)
html_option = click.option("--html", type=FILE, help="Also write one self-contained page.")
shareable_option = click.option(
    "--shareable", is_flag=True, help="Keep unlicensed figures and hidden keys out of the page."
)


def check_outputs(html: Path | None, *others: Path | None, shareable: bool = False) -> None:
    if shareable and not html:
        raise UsageError("--shareable is for --html")
    for file in filter(None, (html, *others)):
        if not file.parent.is_dir():
            raise UsageError(f"no such folder: {file.parent}")


def write_page(path: Path, page: Page) -> list[str]:
    """Returns the notes for the user."""
    from storage.files import Location

    Location(str(path.parent)).write(path.name, page.html)
    cautions = (f"{caution} --shareable leaves them out." for caution in page.cautions)
    return [f"Wrote {path} ({len(page.html) / 1e6:.1f} MB).", *cautions]


def print_report(
    report: object, as_text: Callable[[int], str], notes: Iterable[str], *, as_json: bool
) -> None:
    """`as_text` is given the terminal's width."""
    from chartmine.evaluation.report.forms import printable

    width = shutil.get_terminal_size((_PIPED_WIDTH, 0)).columns
    # As ASCII, since a terminal obeys some characters that JSON need not escape.
    click.echo(json.dumps(msgspec.to_builtins(report)) if as_json else as_text(width))
    for note in notes:
        click.echo(printable(note), err=True)
