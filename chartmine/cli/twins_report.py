"""`chartmine twins report`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from chartmine.cli.options import json_option, lake_option, reviewed_lake
from chartmine.errors import UsageError
from chartmine.settings import load_settings

if TYPE_CHECKING:
    from storage.lake import Lake

_PIPED_WIDTH = 150

html_option = click.option(
    "--html", type=click.Path(dir_okay=False, path_type=Path), help="Also write one self-contained page."
)
responders_option = click.option(
    "--responders", is_flag=True, help="Show a twin test's built-in responders beside the models."
)


def check_page(html: Path | None) -> None:
    if html and not html.parent.is_dir():
        raise UsageError(f"no such folder: {html.parent}")


def show(
    lake: Lake,
    names: Sequence[str],
    *,
    as_json: bool,
    html: Path | None,
    responders: bool,
    shareable: bool = False,
    against: str | None = None,
) -> None:
    import json
    import shutil

    import msgspec

    from chartmine.evaluation.report.forms.terminal import laid_out, printable
    from chartmine.twins.pairs import sections
    from chartmine.twins.pairs.making import make_report
    from chartmine.twins.pairs.page import as_page
    from storage.files import Location

    made = make_report(lake, names, responders=responders, against=against)
    notes = list(sections.warnings(made.report))
    if html:
        page = as_page(made.report, made.images, shareable=shareable)
        Location(str(html.parent)).write(html.name, page.html)
        notes.append(f"Wrote {html} ({len(page.html) / 1e6:.1f} MB).")
        notes += [f"{caution} --shareable leaves them out." for caution in page.cautions]
    if as_json:
        click.echo(json.dumps(msgspec.to_builtins(made.report)))
    else:
        width = shutil.get_terminal_size((_PIPED_WIDTH, 0)).columns
        lines = laid_out(
            sections.findings(made.report), sections.sections(made.report), sections.LEGEND, width
        )
        click.echo("\n".join(lines).lstrip("\n"))
    for note in notes:
        click.echo(printable(note), err=True)


@click.command("report")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@lake_option
@json_option
@html_option
@click.option("--shareable", is_flag=True, help="Keep unlicensed figures and hidden keys out of the page.")
@responders_option
@click.option("--against", metavar="VERSION", help="Score real figures against this version's keys.")
def twin_report(
    names: tuple[str, ...],
    lake: str | None,
    as_json: bool,
    html: Path | None,
    shareable: bool,
    responders: bool,
    against: str | None,
) -> None:
    """Report the share of pairs in which a model followed the picture.

    A NAME is an evaluation, or a twin test, exam or version with all its evaluations. One without twins is shown
    as untouched real figures. Default: the evaluations of every examinee that has answered pairs.
    """
    if shareable and not html:
        raise UsageError("--shareable is for --html")
    check_page(html)
    opened = reviewed_lake(load_settings(lake=lake))
    show(
        opened, names, as_json=as_json, html=html, responders=responders, shareable=shareable, against=against
    )
