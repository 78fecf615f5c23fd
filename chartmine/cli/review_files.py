"""`chartmine review pull` and `push`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click
import msgspec

from chartmine.cli.advice import command_line
from chartmine.cli.options import existing_file, json_option, lake_option, reviewed_lake
from chartmine.cli.status import parts
from chartmine.errors import UsageError
from chartmine.settings import load_settings
from chartmine.wording import counted

if TYPE_CHECKING:
    from chartmine.review.files import Pushed, Written

_MOST_NAMED = 10


def _what_next(written: Written, form: str) -> str:
    first, last = written.files[0], written.files[-1]
    steps = {
        "parquet": f"Fill in the column `verdict` of {first}",
        "label-studio": f"Make a Label Studio project with {last} as its labelling config, import {first}, "
        "and export it as JSON",
    }.get(form, f"Open {last} in a browser, and fill in {first}")
    back = "EXPORT.json" if form == "label-studio" else first
    command = command_line("review", "push", back)
    return (
        f"Batch {written.batch_id}: {counted(written.questions, 'question')} for {written.reviewer}, "
        f"held until {written.expires_at:%Y-%m-%d %H:%M} UTC.\n{steps}.\nThen: {command}"
    )


@click.command()
@lake_option
@click.option("--reviewer", metavar="NAME", help="Who is to review it. Default: your login name.")
@click.option("--selection", metavar="NAME", help="Default: every question.")
@click.option("--size", type=int, default=100, show_default=True, metavar="N", help="The most questions.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["xlsx", "csv", "parquet", "label-studio"], case_sensitive=False),
    help="Default: by the suffix of --out, else xlsx. A spreadsheet comes with a page of pictures.",
)
@click.option("--out", default=".", metavar="DIR_OR_FILE", help="Default: the working folder.")
@click.option(
    "--days",
    type=click.FloatRange(0, 365, min_open=True),
    default=7,
    show_default=True,
    help="How long nobody else is given these questions.",
)
@click.option("--batch", metavar="ID", help="Write an earlier batch again, and lease nothing.")
@json_option
def pull(
    lake: str | None,
    reviewer: str | None,
    selection: str | None,
    size: int,
    form: str | None,
    out: str,
    days: float,
    batch: str | None,
    as_json: bool,
) -> None:
    """Lease a batch of questions to one reviewer, and write it as files.

    It prints their paths.
    """
    import getpass

    from chartmine.review import files

    settings, target = load_settings(lake=lake), files.Target.of(out, form)
    store = reviewed_lake(settings)
    if batch and (reviewer or selection):
        raise UsageError("--batch has its reviewer and its questions already")
    if not days > 0:
        raise UsageError("--days is a number above 0")
    if batch:
        if not (written := files.write_again(store, batch, target)):
            raise UsageError(f"no batch {batch!r} was pulled from this lake")
    else:
        reviewer = getpass.getuser() if reviewer is None else reviewer
        written = files.pull(store, settings, reviewer, target, size=size, days=days, selection=selection)
    if not written:
        raise click.ClickException(
            f"nothing is left for {reviewer}: every question is decided, or out with someone"
        )
    click.echo(msgspec.json.encode(written) if as_json else "\n".join(written.files))
    click.echo(_what_next(written, target.form), err=True)


def _summary(pushed: Pushed, dry_run: bool) -> str:
    count = sum(pushed.new.values())
    lines = [
        f"Decisions {'to store' if dry_run else 'stored'}: {count:,}"
        + (f" ({parts(pushed.new)})" if count else "")
        + f", by {', '.join(dict.fromkeys(pushed.batches.values()))}."
    ]
    counts = {
        "of them replace an earlier one": pushed.superseded,
        "stored before, and unchanged": pushed.unchanged,
        "still undecided": pushed.undecided,
    }
    lines += [f"  {number:>6,}  {name}" for name, number in counts.items() if number]
    lines += [f"{edit.place}, {edit.field}: {edit.before!r} -> {edit.after!r}" for edit in pushed.edits]
    return "\n".join(lines)


@click.command()
@click.argument("file")
@lake_option
@click.option("--release", is_flag=True, help="Give the undecided rows back to the queue.")
@click.option(
    "--encoding", metavar="NAME", help="Of a CSV file that is neither Unicode nor Western: cp1251, gbk."
)
@click.option("--dry-run", is_flag=True, help="Check the file, and store nothing.")
@json_option
def push(
    file: str, lake: str | None, release: bool, encoding: str | None, dry_run: bool, as_json: bool
) -> None:
    """Store the decisions in a file that `review pull` wrote.

    FILE is .xlsx, .xls, .ods, .csv, .parquet or an export from Label Studio. If a row is bad, nothing is stored.
    Push it as often as you like: only what changed counts.
    """
    from chartmine.review import files
    from chartmine.review.records import Refused

    path, store = existing_file(file), reviewed_lake(load_settings(lake=lake))
    try:
        pushed = files.push(store, path, encoding=encoding, dry_run=dry_run, give_back=release)
    except Refused as error:
        raise click.ClickException(f"{file}: {error}") from error
    click.echo(msgspec.json.encode(pushed) if as_json else _summary(pushed, dry_run))
    if pushed.cleared:
        places = ", ".join(pushed.cleared[:_MOST_NAMED]) + (
            " and more" if pushed.cleared[_MOST_NAMED:] else ""
        )
        click.echo(
            f"Blank now, but their earlier decisions stand: {places}. The verdict `undo` takes one back.",
            err=True,
        )
