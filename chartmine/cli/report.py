"""`chartmine report`."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

from chartmine.cli.options import DAY, json_option, lake_option, reviewed_lake
from chartmine.cli.reporting import (
    FILE,
    check_outputs,
    html_option,
    print_report,
    shareable_option,
    write_page,
)
from chartmine.errors import UsageError
from chartmine.settings import load_settings
from chartmine.wording import counted

if TYPE_CHECKING:
    from storage.lake import Lake

_MISSES_IN_TERMINAL = 3


def show(
    lake: Lake,
    names: Sequence[str],
    *,
    as_json: bool = False,
    against: str | None = None,
    cutoff: date | None = None,
    judge: str | None = None,
    misses: int | None = None,
    html: Path | None = None,
    shareable: bool = False,
    rows: Path | None = None,
) -> None:
    """Print the report on the named evaluations, and store the difficulty that it measures."""

    from chartmine.evaluation import report as reports
    from chartmine.evaluation.report.forms import as_page, as_text
    from storage.files import LakeError, Location

    sat = reports.sittings(lake, names, against=against, judge=judge)
    found = reports.report(sat, against=against, cutoff=cutoff)
    notes = [f"{one.evaluation.name}: {warning}" for one in found.results for warning in one.warnings]
    if html:
        page = as_page(found, partial(reports.images, sat), shareable=shareable, misses=misses)
        notes += write_page(html, page)
    if rows:
        answers = list(reports.scored_answers(sat))
        Location(str(rows.parent)).write(rows.name, msgspec.json.Encoder().encode_lines(answers))
        notes.append(f"Wrote {rows}: {counted(len(answers), 'answer')}, with their keys.")
    try:
        reports.store_difficulty(lake, sat)
    except (LakeError, OSError) as error:
        notes.append(f"The questions' difficulty was not stored: {error}")
    listed = _MISSES_IN_TERMINAL if misses is None else misses
    print_report(found, partial(as_text, found, listed), notes, as_json=as_json)


@click.command()
@click.argument("names", nargs=-1, required=True, metavar="EVALUATION...")
@lake_option
@json_option
@html_option
@click.option("--rows", type=FILE, metavar="OUT", help="Also write each answer with its score, as JSONL.")
@shareable_option
@click.option(
    "--against", metavar="VERSION", help="Score against this version's keys, such as corrected ones."
)
@click.option(
    "--cutoff", type=DAY, metavar="YYYY-MM-DD", help="The training cut-off. Default: each profile's."
)
@click.option("--judged-by", "judge", metavar="NAME", help="Count only this model or person, or `people`.")
@click.option(
    "--misses",
    type=click.IntRange(0),
    metavar="N",
    help=f"How many missed questions to show. Default: {_MISSES_IN_TERMINAL}, and on the page as many as fit.",
)
def report(
    names: tuple[str, ...],
    lake: str | None,
    as_json: bool,
    html: Path | None,
    rows: Path | None,
    shareable: bool,
    against: str | None,
    cutoff: datetime | None,
    judge: str | None,
    misses: int | None,
) -> None:
    """Score stored evaluations, rank them and compare them.

    An EVALUATION is a name or an id from `chartmine eval --list`. The name of an exam or a version stands for
    all of its evaluations. Each question's difficulty goes back to the lake, for `select --min-difficulty`.
    """
    check_outputs(html, rows, shareable=shareable)
    if html and rows and html.resolve() == rows.resolve():
        raise UsageError("--html and --rows each need a file of their own")
    show(
        reviewed_lake(load_settings(lake=lake)),
        names,
        as_json=as_json,
        against=against,
        cutoff=cutoff.date() if cutoff else None,
        judge=judge,
        misses=misses,
        html=html,
        shareable=shareable,
        rows=rows,
    )
