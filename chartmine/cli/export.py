"""`chartmine export`."""

from __future__ import annotations

from datetime import datetime
from typing import TYPE_CHECKING, Any

import click
import msgspec

from chartmine.cli.advice import Advising, next_line
from chartmine.cli.filters import filter_options
from chartmine.cli.options import DAY, json_option, lake_option, reviewed_lake
from chartmine.cli.progress import row_bar
from chartmine.settings import load_settings

if TYPE_CHECKING:
    from chartmine.export.job import Exported

format_option = click.option(
    "--format",
    "layouts",
    multiple=True,
    type=click.Choice(["datasets", "jsonl", "lmms-eval", "vlmevalkit", "llava"]),
    help="Also write this layout. Every version has that of `datasets`. Can be repeated.",
)


def print_exported(done: Exported, as_json: bool) -> None:
    from chartmine.export.reasons import left_out_lines

    manifest = done.manifest
    if as_json:
        fields = {name: getattr(manifest, name) for name in ("name", "content", "rows", "splits", "left_out")}
        click.echo(
            msgspec.json.encode({**fields, "folder": done.folder and str(done.folder), "notes": done.notes})
        )
        return
    where = f"in {done.folder}" if done.folder else "(a dry run: nothing was written)"
    click.echo(f"Version {manifest.name}: {manifest.rows:,} {manifest.content} {where}")
    for split, count in manifest.splits.items():
        click.echo(f"  {count.rows:>9,}  {split:<10}  figures {count.figures:,}, papers {count.papers:,}")
    errata = len(manifest.errata) + manifest.hidden_errata
    corrected = [f"Keys of earlier versions that it corrects: {errata:,}."] if errata else []
    for line in (*left_out_lines(manifest.left_out, manifest.content), *corrected, *done.notes):
        click.echo(line)


@click.command(cls=Advising)
@click.argument("name")
@lake_option
@click.option("--out", metavar="DIR", help="A new or empty folder. Default: exports/NAME in the lake.")
@click.option(
    "--selection", metavar="NAME", help="From `chartmine select`. Default: every eligible question."
)
@click.option(
    "--content",
    type=click.Choice(["questions", "triplets", "tables"]),
    default="questions",
    help="Triplets are figure, caption and context. Tables are charts with their recovered data.",
)
@format_option
@click.option("--include-unreviewed", is_flag=True, help="Also questions that no person has checked.")
@click.option(
    "--review-state",
    "review_states",
    multiple=True,
    type=click.Choice(["reviewed", "spot_checked", "unreviewed"]),
    help="Only these. Default: reviewed and spot_checked.",
)
@click.option(
    "--include-unlicensed", is_flag=True, help="Also figures whose licence is unknown or forbids sharing."
)
@click.option("--references-only", is_flag=True, help="No images, captions or context: others rebuild them.")
@filter_options
@click.option(
    "--splits", metavar="TRAIN:VALIDATION:TEST", help="For papers with no split yet. Default: 80:10:10."
)
@click.option("--split-set", metavar="NAME", help="Splits of their own, apart from other versions'.")
@click.option("--hide-test-keys", is_flag=True, help="Keep the test split's keys in the lake.")
@click.option(
    "--balance-formats", metavar="C:T:O", help="Cut back to this mix of choice, true/false and open."
)
@click.option("--balance-kinds", metavar="C:F", help="Cut back to this mix of data charts and flowcharts.")
@click.option("--cutoff", type=DAY, metavar="YYYY-MM-DD", help="Only papers first submitted after this day.")
@click.option("--exclude-papers", multiple=True, metavar="FILE_OR_ID", help="Another benchmark's papers.")
@click.option(
    "--exclude-images", multiple=True, metavar="PATH", help="Its images, as files or Parquet shards."
)
@click.option("--canary", metavar="TEXT", help="Put this in every row, in place of chartmine's own.")
@click.option("--dry-run", is_flag=True, help="Only count what would go in.")
@json_option
def export(
    name: str,
    lake: str | None,
    out: str | None,
    cutoff: datetime | None,
    dry_run: bool,
    as_json: bool,
    layouts: Any,
    **flags: Any,
) -> None:
    """Make an immutable dataset version, which `datasets.load_dataset` opens."""
    from chartmine.export import job
    from chartmine.export.plan import Plan

    plan = Plan(
        formats=layouts,
        cutoff=cutoff and cutoff.date(),
        **{key: value for key, value in flags.items() if value is not None},
    )
    opened = reviewed_lake(load_settings(lake=lake))
    print_exported(job.export(opened, name, plan, out, dry_run=dry_run, watch=row_bar), as_json)
    if plan.content == "questions" and not (dry_run or as_json):
        click.echo(next_line("exam", name))
