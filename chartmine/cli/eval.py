"""`chartmine eval`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click
import msgspec

from chartmine.cli.advice import Advising
from chartmine.cli.asking import conclude, models_named
from chartmine.cli.options import (
    estimate_option,
    json_option,
    lake_for,
    lake_option,
    models_option,
    repeats_option,
    spending_options,
    split_names,
    split_option,
)
from chartmine.cli.progress import answer_bar
from chartmine.cli.report import show
from chartmine.cli.status import dollars
from chartmine.errors import UsageError
from chartmine.settings import load_settings

if TYPE_CHECKING:
    from storage.lake import Lake
    from storage.records.splits import Split


def _list(lake: Lake, as_json: bool) -> None:
    from chartmine.evaluation.running.register import standings

    found = standings(lake)
    if as_json:
        click.echo(msgspec.json.encode(found))
        return
    if not found:
        click.echo("No evaluations.")
    for one in found:
        evaluation = one.evaluation
        facts = (
            f"{evaluation.source} {evaluation.examinee}",
            f"{one.answered:,} of {evaluation.expected:,} answers",
            f"{one.truncated:,} cut off" if one.truncated else "",
            dollars(one.cost) if one.cost else "",
        )
        click.echo(f"{evaluation.name}: {', '.join(filter(None, facts))}")


@click.command("eval", cls=Advising)
@click.argument("target", metavar="EXAM_OR_VERSION", required=False)
@lake_option
@models_option
@click.option(
    "--condition",
    "conditions",
    multiple=True,
    callback=split_names,
    metavar="NAME",
    help="Each makes an evaluation. See above. Default: standard.",
)
@repeats_option
@split_option
@click.option("--name", help="For the evaluation. Default: the exam, the model and the condition.")
@click.option("--against", metavar="VERSION", help="Score with the keys of this corrected version.")
@spending_options
@estimate_option
@click.option("--list", "listing", is_flag=True, help="List the lake's evaluations.")
@json_option
def evaluate(
    target: str | None,
    lake: str | None,
    models: Sequence[str],
    conditions: Sequence[str],
    repeats: int,
    split: Split | None,
    name: str | None,
    against: str | None,
    dry_run: bool,
    listing: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """Have models answer an exam or a whole version, and print the report. Stored answers are not asked again.

    \b
    Conditions, which can be joined, as in no-image+no-options:
      standard    the image, and the caption and context where a question needs them
      image       the image alone. Evaluations name it no-text
      caption     with the caption
      context     with the paragraphs that cite the figure
      both        with the caption and the context
      no-image    without the image
      no-options  choice questions as open ones, where they make sense so
      rotated     each option in every position
    """
    from chartmine.evaluation.running import job, open_questions
    from chartmine.evaluation.running.conditions import condition_named
    from chartmine.evaluation.running.questions import keyed_version
    from storage.lake import Lake

    if listing == (target is not None):
        raise UsageError("name an exam or a version, or pass --list alone")
    settings = load_settings(lake=lake, **flags)
    if target is None:
        _list(Lake(settings.lake), as_json)
        return
    order = job.Order(
        models=models_named(models, settings),
        conditions=tuple(map(condition_named, conditions or ["standard"])),
        repeats=repeats,
        name=name,
        dry_run=dry_run,
    )
    opened = lake_for(target, settings)
    questions = open_questions(opened.location, target, split)
    if against:
        keyed_version(opened.location, against)
    outcome = job.evaluate(opened, questions, order, settings, watch=answer_bar)

    def report(begun: list[str]) -> None:
        if begun or as_json:
            show(opened, begun, as_json=as_json, against=against)

    conclude(outcome, report, as_json=as_json)
