"""`chartmine eval`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from chartmine.cli.advice import Advising
from chartmine.cli.options import (
    estimate_option,
    json_option,
    lake_option,
    models_option,
    repeats_option,
    spending_options,
    split_names,
    split_option,
)
from chartmine.cli.progress import answer_bar
from chartmine.cli.report import show
from chartmine.cli.run import format_estimates
from chartmine.cli.status import dollars
from chartmine.errors import UsageError
from chartmine.settings import Settings, load_settings

if TYPE_CHECKING:
    from chartmine.evaluation.running.job import Outcome
    from storage.lake import Lake
    from storage.records.splits import Split


def models_named(flags: Sequence[str], settings: Settings) -> tuple[str, ...]:
    # The settings check each name.
    named = [load_settings(model=model).model for model in flags] or [settings.model]
    if names := tuple(filter(None, named)):
        return names
    raise UsageError(
        "name a model with --model PROVIDER/NAME, such as gemini/gemini-3.5-flash-lite. With --dry-run it needs no key"
    )


def _list(lake: Lake, as_json: bool) -> None:
    import msgspec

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


def _warnings(outcome: Outcome) -> Iterator[str]:
    for one in outcome.progress:
        name = one.evaluation.name
        if one.failed:
            yield (
                f"{name}: {sum(one.failed.values()):,} calls failed ({next(iter(one.failed))}). "
                "They are missing, not wrong: run this again to ask them."
            )
        if one.waiting and not outcome.stopped:
            yield f"{name}: {one.waiting:,} answers wait for batch jobs. Run this again to collect them."
        if one.answered == one.evaluation.expected and not one.new:
            yield f"{name} had all its answers, so nothing was asked. A higher --repeats asks anew."


def conclude(outcome: Outcome, report: Callable[[list[str]], None]) -> None:
    """Says what went wrong in a run. Unless it was stopped, `report` gets the evaluations that have answers."""
    from chartmine.evaluation.report.forms import printable

    for warning in _warnings(outcome):
        click.echo(printable(warning), err=True)
    if outcome.stopped:
        answered = sum(one.answered for one in outcome.progress)
        expected = sum(one.evaluation.expected for one in outcome.progress)
        raise click.ClickException(
            f"{outcome.stopped}. {answered:,} of {expected:,} answers are kept, and the same command carries on"
        )
    report([one.evaluation.evaluation_id for one in outcome.progress if one.answered])
    if lost := [one.evaluation.name for one in outcome.progress if not (one.answered or one.waiting)]:
        raise click.ClickException(f"every call failed in {', '.join(lost)}")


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
    import msgspec

    from chartmine.evaluation.running import job, open_questions
    from chartmine.evaluation.running.conditions import condition_named
    from chartmine.evaluation.running.questions import keyed_version
    from storage.lake import Lake
    from storage.versions.manifest import MANIFEST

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
    opened = Lake(settings.lake, create=Path(target, MANIFEST).is_file())
    questions = open_questions(opened.location, target, split)
    if against:
        keyed_version(opened.location, against)
    outcome = job.evaluate(opened, questions, order, settings, watch=answer_bar)

    def report(begun: list[str]) -> None:
        if begun or as_json:
            show(opened, begun, as_json=as_json, against=against)

    if outcome.estimates is None:
        conclude(outcome, report)
    else:
        click.echo(msgspec.json.encode(outcome) if as_json else format_estimates(outcome.estimates))
