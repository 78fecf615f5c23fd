"""`chartmine twins report`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from chartmine.cli.options import json_option, lake_option, reviewed_lake
from chartmine.cli.reporting import (
    check_outputs,
    html_option,
    print_report,
    shareable_option,
    write_page,
)
from chartmine.settings import load_settings

if TYPE_CHECKING:
    from storage.lake import Lake


responders_option = click.option(
    "--responders", is_flag=True, help="Show a twin test's built-in responders beside the models."
)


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

    from chartmine.twins.pairs import sections
    from chartmine.twins.pairs.making import make_report
    from chartmine.twins.pairs.page import as_page

    made = make_report(lake, names, responders=responders, against=against)
    notes = list(sections.warnings(made.report))
    if html:
        notes += write_page(html, as_page(made.report, made.images, shareable=shareable))
    print_report(made.report, partial(sections.as_text, made.report), notes, as_json=as_json)


@click.command("report")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@lake_option
@json_option
@html_option
@shareable_option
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
    check_outputs(html, shareable=shareable)
    opened = reviewed_lake(load_settings(lake=lake))
    show(
        opened, names, as_json=as_json, html=html, responders=responders, shareable=shareable, against=against
    )
