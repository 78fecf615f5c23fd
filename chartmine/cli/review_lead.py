"""The commands of `chartmine review` that are for a lead."""

import click
import msgspec

from chartmine.cli.options import json_option, lake_option, reviewed_lake
from chartmine.cli.review_stats import sample_table
from chartmine.errors import UsageError
from chartmine.settings import load_settings
from chartmine.wording import counted

# With no error in it, a sample of this size supports a rate under 5%; with one error it takes 110.
_SAMPLE = 110
_LARGEST_SAMPLE = 10_000


@click.command()
@click.argument("reviewer")
@click.option("--undo", is_flag=True, help="Let their decisions count again.")
@click.option("--note", help="Why. It is stored with the ruling.")
@lake_option
def void(reviewer: str, undo: bool, note: str | None, lake: str | None) -> None:
    """Stop a reviewer's decisions from counting. Their questions return to the queue."""
    from chartmine.review import rulings, spot_checks

    opened = reviewed_lake(load_settings(lake=lake))
    if undo:
        rulings.take_back(opened, "void_reviewer", [reviewer], note)
        click.echo(f"The decisions of {reviewer} count again.")
    else:
        count = rulings.void(opened, reviewer, note)
        click.echo(f"Voided {reviewer}. Decisions that no longer count: {count:,}. --undo takes this back.")
        with opened.snapshot() as snapshot:
            found = spot_checks.samples(snapshot)
        if shaken := [one.template for one in found if one.accepted and one.errors.of < one.size]:
            click.echo(f"Still accepted, on samples that now wait for review again: {', '.join(shaken)}")


@click.command("spot-check")
@click.argument("templates", nargs=-1, metavar="[TEMPLATE]...")
@click.option(
    "--size",
    type=click.IntRange(1, _LARGEST_SAMPLE),
    default=_SAMPLE,
    show_default=True,
    help="Questions in each sample.",
)
@lake_option
@json_option
def spot_check(templates: tuple[str, ...], size: int, lake: str | None, as_json: bool) -> None:
    """Draw a random sample of each template's questions, and put it first in the queue.

    With no TEMPLATE, of every one. `chartmine review stats` shows the error rates as decisions come in.
    """
    from chartmine.review.spot_checks import draw, samples

    opened = reviewed_lake(load_settings(lake=lake))
    drawn = {one.template for one in draw(opened, templates, size)}
    if not drawn:
        raise click.ClickException("the lake has no computed questions")
    with opened.snapshot() as snapshot:
        found = [one for one in samples(snapshot) if one.template in drawn]
    waiting = f"Waiting for a reviewer: {sum(one.size - one.errors.of for one in found):,}"
    click.echo(msgspec.json.encode(found) if as_json else "\n".join([*sample_table(found)[1:], "", waiting]))


@click.command("accept-template")
@click.argument("templates", nargs=-1, required=True, metavar="TEMPLATE...")
@click.option(
    "--max-error",
    type=float,
    default=0.05,
    show_default=True,
    help="The most that the error rate may be, at the top of its 95% interval.",
)
@click.option("--undo", is_flag=True, help="Return its questions to the queue.")
@lake_option
def accept_template(templates: tuple[str, ...], max_error: float, undo: bool, lake: str | None) -> None:
    """Accept a template on its spot check. Its unreviewed questions become spot_checked."""
    from chartmine.review import rulings, spot_checks

    if not 0 <= max_error < 1:
        raise UsageError("--max-error is a share below 1, such as 0.05")
    opened = reviewed_lake(load_settings(lake=lake))
    if undo:
        rulings.take_back(opened, "accept_template", templates)
        click.echo(f"No longer accepted: {', '.join(templates)}")
        return
    for one in spot_checks.accept(opened, templates, max_error):
        click.echo(
            f"Accepted {one.template}, with {counted(one.questions, 'question')}. Wrong in its sample: {one.errors}"
        )


@click.command()
@click.argument("batch")
@lake_option
def release(batch: str, lake: str | None) -> None:
    """Return what is undecided of a pulled batch to the queue, before it expires."""
    from chartmine.review import pulled

    if not pulled.release(reviewed_lake(load_settings(lake=lake)), batch):
        raise click.ClickException(
            f"no batch {batch!r} is out: `chartmine review stats` lists those that are"
        )
    click.echo(f"Released {batch}.")
