"""`chartmine repair`."""

from __future__ import annotations

import uuid
from datetime import UTC, datetime
from typing import TYPE_CHECKING

import click

from chartmine.cli.options import lake_option
from chartmine.settings import load_settings

if TYPE_CHECKING:
    from storage.lake.repair import Repair, TableRepair


def _table_lines(table: TableRepair) -> list[str]:
    lost = "an unknown number" if table.lost is None else f"{table.lost:,}"
    if not table.mended:
        outcome = f"left as it is. Rows that would be lost for good: {lost}"
    elif table.lost == 0:
        outcome = "mended, with every row"
    else:
        outcome = f"mended. Rows {'lost for good' if table.for_good else 'that a run makes again'}: {lost}"
    return [f"{table.table}: {outcome}", *(f"  {path}" for path in table.files)]


def _findings(done: Repair) -> list[str]:
    lines = [line for table in done.tables for line in _table_lines(table)]
    if done.pictures:
        lines.append(f"Damaged or missing pictures, which a run makes again: {len(done.pictures):,}")
        lines += [f"  {path}" for path in done.pictures]
    if done.decisions:
        lines.append(f"Decisions put back from the review queue: {done.decisions:,}")
    return lines


def _next_steps(done: Repair) -> list[str]:
    lost = {table.table for table in done.tables if table.mended and table.lost != 0}
    lines = []
    if done.to_redo:
        lines.append("Papers to redo: " + ", ".join(f"{stage} {n:,}" for stage, n in done.to_redo.items()))
    if "downloads" in lost:
        lines.append("Next: repeat your crawls. They list everything again, and fetch what is missing.")
    if done.to_redo or "units" in lost:
        lines.append("Next: `chartmine run`, with the same sources (or --crawled) and settings as before.")
    return lines


@click.command()
@lake_option
@click.option("--accept-loss", is_flag=True, help="Give up rows that cannot be made again, such as reviews.")
def repair(lake: str | None, accept_loss: bool) -> None:
    """Check every table and picture, and mend what is damaged.

    Lost rows come back from older shards where they can, and lost work is left for the next `chartmine run`.
    Damaged files are moved to the lake's damaged/ folder.
    """
    from chartmine.review.store import sent_decisions
    from storage.lake import Lake
    from storage.lake.repair import repair as repair_lake
    from storage.records.work import Run

    settings, started_at = load_settings(lake=lake), datetime.now(UTC)
    opened = Lake(settings.lake)
    click.echo("Reading every table and picture...", err=True)
    done = repair_lake(opened, sent_decisions(opened, settings), accept_loss=accept_loss)
    findings = _findings(done)
    moved = [f"The damaged files are in {opened.location.join(done.aside)}"] * opened.location.exists(
        done.aside
    )
    click.echo("\n".join([*(findings or ["No file is damaged."]), *moved, *_next_steps(done)]))
    if not all(table.mended for table in done.tables):
        raise click.ClickException(
            "some rows cannot be made again. Put those files back from a backup and run this again, "
            "or give the rows up with --accept-loss"
        )
    if findings:
        seconds = round((datetime.now(UTC) - started_at).total_seconds(), 3)
        notes = tuple(map(str.strip, findings))
        opened.log_run(
            Run(uuid.uuid4().hex, "repair", started_at, seconds, {}, {}, done.to_redo, notes=notes)
        )
