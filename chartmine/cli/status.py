"""`chartmine status`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click
import msgspec

from chartmine.cli.options import json_option, lake_option, reviewed_lake
from chartmine.settings import load_settings

if TYPE_CHECKING:
    from chartmine.pipeline.funnel import Funnel, Tally


def parts(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)


def dollars(amount: float) -> str:
    return f"${amount:.4f}" if 0 < amount < 0.1 else f"${amount:,.2f}"


def tallies(heading: str, counts: list[Tally]) -> list[str]:
    rows = [f"  {tally.count:>9,}  {tally.stage}: {tally.cause}" for tally in counts]
    return ["", heading, *rows] if rows else []


def format_funnel(funnel: Funnel) -> str:
    steps = [
        (
            "papers",
            funnel.papers,
            {"failed": funnel.papers_failed, "waiting for `run --crawled`": funnel.papers_waiting},
        ),
        (
            "figures",
            funnel.figures,
            {**funnel.figures_by_kind, "with no image": funnel.figures - funnel.figures_rendered},
        ),
        ("graphics", funnel.graphics, {"vector": funnel.graphics_vector, "read": funnel.graphics_read}),
        ("questions", funnel.questions, funnel.questions_by_format),
    ]
    if funnel.twins:
        counts = {**funnel.twins, "questions on them": funnel.twin_questions}
        steps.append(("twins", sum(funnel.twins.values()), counts))
    if funnel.decisions or funnel.batches_out:
        steps.append(
            ("decisions", funnel.decisions, {**funnel.questions_by_state, "batches out": funnel.batches_out})
        )
    if funnel.downloads:
        steps.insert(0, ("crawled", sum(funnel.downloads.values()), funnel.downloads))
    lines = [f"{name:<10}{count:>9,}  {parts(split)}".rstrip() for name, count, split in steps]
    calls = {
        "model calls": funnel.calls,
        "of them with no known price": funnel.calls_unpriced,
        "tokens in": funnel.input_tokens,
        "tokens out": funnel.output_tokens,
    }
    lines.append(f"{'spend':<10}{dollars(funnel.spend):>9}  {parts(calls)}".rstrip())
    lines += tallies("Rejected questions", funnel.rejections)
    lines += tallies("Abstentions", funnel.abstentions) + tallies("Failures", funnel.failures)
    if any(tally.cause in ("missing_program", "missing_model") for tally in funnel.failures):
        lines.append("`chartmine doctor` says what is missing. The next run then redoes those papers.")
    return "\n".join(lines)


@click.command()
@lake_option
@json_option
def status(lake: str | None, as_json: bool) -> None:
    """Show the funnel, review, failures by cause, and spend."""
    from chartmine.pipeline.funnel import funnel

    counts = funnel(reviewed_lake(load_settings(lake=lake)))
    click.echo(msgspec.json.encode(counts) if as_json else format_funnel(counts))
