"""What the commands that put questions to models share."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

import click
import msgspec

from chartmine.cli.run import format_estimates
from chartmine.errors import UsageError
from chartmine.settings import Settings, load_settings

if TYPE_CHECKING:
    from chartmine.evaluation.running.job import Outcome


def checked_models(flags: Sequence[str]) -> tuple[str, ...]:
    return tuple(filter(None, (load_settings(model=model).model for model in flags)))


def models_named(flags: Sequence[str], settings: Settings) -> tuple[str, ...]:
    if names := checked_models(flags):
        return names
    if settings.model:
        return (settings.model,)
    raise UsageError(
        "name a model with --model PROVIDER/NAME, such as gemini/gemini-3.5-flash-lite. With --dry-run it needs no key"
    )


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


def conclude(outcome: Outcome, report: Callable[[list[str]], None], *, as_json: bool) -> None:
    """Prints the estimates, or what went wrong. Unless it stopped, `report` gets the evaluations with answers."""
    from chartmine.evaluation.report.forms import printable

    if outcome.estimates is not None:
        click.echo(msgspec.json.encode(outcome) if as_json else format_estimates(outcome.estimates))
        return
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
