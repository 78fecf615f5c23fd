"""`chartmine twins`."""

from __future__ import annotations

from functools import partial

import click
import msgspec

from chartmine.cli.options import json_option, lake_option, split_names
from chartmine.cli.progress import stage_bars
from chartmine.cli.status import parts, tallies
from chartmine.cli.twins_exam import exam
from chartmine.cli.twins_report import twin_report
from chartmine.cli.twins_test import twin_test
from chartmine.errors import UsageError
from chartmine.pipeline.stages import TWINS
from chartmine.settings import load_settings


@click.group(invoke_without_command=True, commands=[twin_test, exam, twin_report])
@lake_option
@click.option(
    "--paper", "papers", multiple=True, callback=split_names, metavar="ID", help="Only these papers."
)
@click.option("--workers", type=int, help="Worker processes. Default: one for each core.")
@click.option(
    "--timeout", type=float, metavar="SECONDS", help="Time allowed for one twin of a figure. Default: 90."
)
@click.option("--retry-failed", is_flag=True, help="Also redo every paper that recorded a failure.")
@json_option
@click.pass_context
def twins(
    context: click.Context, /, papers: tuple[str, ...], retry_failed: bool, as_json: bool, **flags: object
) -> None:
    """Add edited twins of the read figures, to test whether a model follows the picture.

    Each twin has some of its figure's questions, in the same words, with the keys computed again. Finished work
    is skipped. With a subcommand, only that is run.
    """
    if context.invoked_subcommand:
        if papers or retry_failed or as_json or any(value is not None for value in flags.values()):
            raise UsageError(f"put the flags after `{context.invoked_subcommand}`")
        return
    from chartmine.pipeline.twinning import add_twins

    report = add_twins(
        load_settings(**flags), papers, retry_failed=retry_failed, watch=partial(stage_bars, [TWINS])
    )
    funnel = report.funnel
    if as_json:
        click.echo(msgspec.json.encode(report))
        return
    worked = report.done[TWINS.name]
    lines = [
        f"Done in {report.seconds:.1f} s. "
        + (f"Papers worked on: {worked}." if worked else "Nothing new to do."),
        "",
        f"twins     {sum(funnel.twins.values()):>9,}  {parts(funnel.twins)}".rstrip(),
        f"questions {funnel.twin_questions:>9,}  on twins",
        *tallies("Abstentions", [one for one in funnel.abstentions if one.stage == TWINS.name]),
        *tallies("Failures", [one for one in funnel.failures if one.stage == TWINS.name]),
    ]
    click.echo("\n".join(lines))
