"""`chartmine run`."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import click

from chartmine.cli.options import json_option, lake_option, spending_options
from chartmine.cli.progress import stage_bars
from chartmine.cli.status import dollars, format_funnel
from chartmine.pipeline.stages import STAGES, stages_until
from chartmine.settings import load_settings
from chartmine.wording import counted

if TYPE_CHECKING:
    from chartmine.pipeline.main_job import Report
    from vision_models import Estimate


def _next_command(report: Report, lake: str | None) -> str:
    if report.all_failed:
        query = "SELECT paper_id, cause, message FROM failures"
    elif report.funnel.questions:
        query = "SELECT question, answer, image_path FROM questions LIMIT 5"
    else:
        query = "SELECT paper_id, number, kind, caption FROM figures LIMIT 5"
    return shlex.join(["chartmine", "sql", query, *(["--lake", lake] if lake else [])])


def _format_estimate(estimate: Estimate) -> str:
    cost = "price unknown"
    if estimate.cost is not None and estimate.most_cost is not None:
        cost = f"{dollars(estimate.cost)} ({dollars(estimate.most_cost)} if every call ran to its limits)"
    return (
        f"{estimate.stage}, {estimate.model}: {counted(estimate.calls, 'call')}, "
        f"about {estimate.input_tokens:,} tokens in and {estimate.output_tokens:,} out, {cost}"
    )


def format_estimates(estimates: Sequence[Estimate]) -> str:
    lines = "\n".join(map(_format_estimate, estimates)) or "No calls are needed."
    return f"{lines}\nThis was a dry run: nothing was sent."


@click.command()
@click.argument("sources", metavar="[SOURCE]...", nargs=-1)
@lake_option
@click.option("--crawled", is_flag=True, help="Work on every crawled paper that still lacks a stage.")
@click.option(
    "--until",
    type=click.Choice([stage.name for stage in STAGES]),
    default=STAGES[-1].name,
    help="The last stage.",
)
@click.option("--workers", type=int, help="Worker processes. Default: one for each core.")
@click.option(
    "--timeout",
    type=float,
    metavar="SECONDS",
    help="Time allowed for one graphic or one paper's TeX. Default: 90.",
)
@click.option("--seed", type=int, help="Seed for the choice of questions. Default: 0.")
@click.option("--questions-per-figure", type=int, help="The most questions on one figure. Default: 15.")
@click.option(
    "--written-per-figure", type=int, help="The same for a model's questions alone. Default: as above."
)
@click.option("--questions-per-paper", type=int, help="The most questions on one paper. Default: 150.")
@click.option("--formats", metavar="C:T:O", help="Choice, true/false and open questions. Default: 5:4:1.")
@click.option(
    "--where", metavar="SQL", help="Ask only about figures that meet this, such as \"kind = 'flowchart'\"."
)
@click.option(
    "--model", metavar="PROVIDER/NAME", help="A vision model, to settle unsure kinds and write questions."
)
@click.option("--checker", metavar="PROVIDER/NAME", help="The model that checks them. Default: --model.")
@spending_options
@click.option("--dry-run", is_flag=True, help="Do the free stages, and estimate the model's calls and cost.")
@click.option("--retry-failed", is_flag=True, help="Also redo every stage that recorded a failure.")
@json_option
def run(
    sources: tuple[str, ...],
    lake: str | None,
    crawled: bool,
    until: str,
    retry_failed: bool,
    dry_run: bool,
    as_json: bool,
    **flags: object,
) -> None:
    """Extract figures from papers, classify and read them, and write questions.

    A SOURCE is an arXiv id or URL, a .tar.gz, .tar, .zip, .gz or .tex file, a paper's folder, or a folder of
    papers. With none, the bundled samples are used. Finished work is skipped.
    """
    import msgspec

    from chartmine.crawl import gather
    from chartmine.pipeline import main_job

    settings = load_settings(lake=lake, **flags)
    stages = [stage for stage in stages_until(until) if settings.model or not stage.needs_model]
    given = gather(sources, stages, settings, crawled=crawled, retry_failed=retry_failed)
    report = main_job.run(
        given.paths,
        stages,
        settings,
        crawled=given.crawled,
        retry_failed=retry_failed,
        dry_run=dry_run,
        watch=partial(stage_bars, stages),
    )
    if as_json:
        click.echo(msgspec.json.encode(report))
    else:
        worked = ", ".join(f"{stage} {count}" for stage, count in report.done.items() if count)
        click.echo(
            f"Done in {report.seconds:.1f} s. "
            + (f"Papers worked on: {worked}." if worked else "Nothing new to do.")
        )
        click.echo(f"\n{format_funnel(report.funnel)}\n")
        if report.estimates is not None:
            click.echo(format_estimates(report.estimates))
        elif report.papers_deferred:
            click.echo(
                f"Papers waiting for batch jobs: {report.papers_deferred}. Run this again to collect them."
            )
        else:
            click.echo(f"Next: {_next_command(report, lake)}")
    if report.all_failed:
        why = "its source was pruned" if report.papers_pruned else "the `failures` table says why"
        raise click.ClickException(f"every paper failed: {why}")
