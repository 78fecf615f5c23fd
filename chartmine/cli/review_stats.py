"""`chartmine review stats`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click
import msgspec

from chartmine.cli.columns import table
from chartmine.cli.options import json_option, lake_option, reviewed_lake
from chartmine.settings import load_settings

if TYPE_CHECKING:
    from chartmine.review.spot_checks import Sample
    from chartmine.review.statistics import Acceptance, Out, Statistics

_DAYS_SHOWN = 14


def _acceptance(name: str, rows: Sequence[Acceptance]) -> list[str]:
    return table(
        (name, "Questions", "Accepted", "Edited", "Rejected"),
        (
            (one.name, one.questions, one.accepted, one.edited, one.rejected)
            for one in rows
            if one.accepted.of
        ),
    )


def sample_table(samples: Sequence[Sample]) -> list[str]:
    return table(
        ("Spot check", "Questions", "Sampled", "Wrong", "Accepted"),
        (
            (one.template, one.questions, one.size, one.errors, "yes" if one.accepted else "no")
            for one in samples
        ),
    )


def _batch_table(batches: Sequence[Out]) -> list[str]:
    return table(
        ("Batch that is out", "Reviewer", "As", "Tasks", "Until (UTC)"),
        (
            (
                one.batch_id,
                one.reviewer,
                "file" if one.pulled else "app",
                one.tasks,
                f"{one.expires_at:%F %R}",
            )
            for one in batches
        ),
    )


def format_statistics(found: Statistics) -> str:
    agreement, baseline = found.agreement, found.baseline
    states = ", ".join(f"{count:,} {state}" for state, count in found.states.items())
    lines = [f"Questions       {states or 0}", f"Decisions       {found.decisions:,}"]
    if agreement.agreed.of:
        alpha = "undefined" if agreement.alpha is None else f"{agreement.alpha:.2f}"
        lines.append(f"Agreement       {agreement.agreed}, Krippendorff's alpha {alpha}")
    if baseline.right.of or baseline.unjudged:
        left_out = f", without {baseline.unjudged:,} in other words than the key" if baseline.unjudged else ""
        lines.append(f"Human baseline  {baseline.right}{left_out}")
    lines += table(
        ("Reviewer", "Decisions", "Median s", "An hour", "Accepted", "Checks caught", "Blind answers right"),
        (
            (
                f"{one.name} (voided)" if one.voided else one.name,
                *(one.decisions, one.median_seconds, one.per_hour),
                *(
                    f"{rate.count:,} of {rate.of:,}"
                    for rate in (one.accepted, one.checks_caught, one.baseline)
                ),
            )
            for one in found.reviewers
        ),
    )
    days = found.days[-_DAYS_SHOWN:]
    lines += table(
        ("Day", "Decisions", "Reviewers"), ((one.day, one.decisions, one.reviewers) for one in days)
    )
    lines += _acceptance("Origin", found.by_origin) + _acceptance("Template", found.by_template)
    lines += table(("Reason", "Rejections"), found.reasons.items())
    return "\n".join(lines + sample_table(found.spot_checks) + _batch_table(found.batches))


@click.command()
@lake_option
@json_option
def stats(lake: str | None, as_json: bool) -> None:
    """Show throughput, acceptance, agreement, checks and the batches that are out.

    Brackets hold 95% intervals.
    """
    from chartmine.review.statistics import statistics

    found = statistics(reviewed_lake(load_settings(lake=lake)))
    click.echo(msgspec.json.encode(found) if as_json else format_statistics(found))
