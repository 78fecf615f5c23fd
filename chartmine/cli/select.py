"""`chartmine select`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

import click
import msgspec

from chartmine.cli.filters import filter_options
from chartmine.cli.options import json_option, lake_option, reviewed_lake
from chartmine.cli.status import parts
from chartmine.errors import UsageError
from chartmine.settings import Settings, load_settings
from chartmine.wording import counted
from storage.records.selections import Filters, Selection

if TYPE_CHECKING:
    from chartmine.selection import Standing
    from storage.lake import Lake

_COUNT = click.IntRange(1, 10**9)
_FROM_ARXIV = ("--license", "--category", "--venue", "--year", "--since", "--until")


def _mix(context: click.Context, option: click.Parameter, text: str | None) -> tuple[float, ...] | None:
    try:
        return None if text is None else Settings(formats=text).mix
    except ValueError:
        raise click.BadParameter(f"it is choice:true_false:open, such as 5:4:1, and not {text!r}") from None


def _asked(selection: Selection) -> str:
    from chartmine.selection.filters import flags
    from chartmine.selection.standing import mix_text

    shape = {
        "size": selection.size,
        "per-paper": selection.per_paper,
        "per-figure": selection.per_figure,
        "mix": selection.mix and mix_text(selection.mix),
        "seed": selection.seed,
    }
    given = [f"--{name} {value}" for name, value in shape.items() if value]
    return " ".join([*given, *flags(selection.filters).values()]) or "every question"


def _described(found: Standing) -> str:
    lines = {
        "selection": f"{found.selection.name}: {_asked(found.selection)}",
        "questions": f"{found.questions:,} of {found.matching:,} that match: {parts(found.by_format)}",
        "twins": found.twins and f"{found.twins:,} more",
        "from": f"{counted(found.figures, 'figure')} in {counted(found.papers, 'paper')}",
        "review": parts(found.by_state),
        "dropped": found.dropped and f"{found.dropped:,} rejected or withdrawn since they were drawn",
    }
    return "\n".join(f"{name:<11}{text}" for name, text in lines.items() if text)


def _standings(lake: Lake, known: Iterable[Selection]) -> Iterator[Standing]:
    """One that cannot be drawn does not hide the others."""
    from chartmine.selection import show

    for selection in known:
        try:
            yield show(lake, selection)
        except UsageError as error:
            click.echo(f"Left out: {error}.", err=True)


def _table(standings: list[Standing]) -> str:
    width = max(map(len, ["name", *(found.selection.name for found in standings)]))
    lines = [f"{'name':<{width}}  questions     wanted   reviewed  to review  settings"]
    for found in standings:
        states = found.by_state
        left = states.get("unreviewed", 0) + states.get("disputed", 0)
        counts = (found.questions, found.selection.size or found.questions, states.get("reviewed", 0), left)
        cells = "".join(f"{count:>11,}" for count in counts)
        lines.append(f"{found.selection.name:<{width}}{cells}  {_asked(found.selection)}")
    return "\n".join(lines)


def _shortfall(found: Standing) -> str:
    if not found.available:
        return "The lake has no question that can ship. `chartmine status` shows why."
    matching = f"{found.matching:,} of the lake's {found.available:,} match"
    size = found.selection.size
    lines = [
        f"Only {found.questions:,} of the {size:,} questions asked for could be drawn: {matching}."
        if found.questions
        else f"No question could be drawn: {matching}."
    ]
    for place, cost in enumerate(found.costs):
        effect = f"{cost.gain:,} more without it" if cost.gain else f"it rules out {cost.excludes:,}"
        lines.append(f"  {cost.flag}{'' if place else ' costs most'}: {effect}")
    if any(cost.flag.startswith(_FROM_ARXIV) and cost.excludes == found.available for cost in found.costs):
        lines.append(
            "Papers from local files get a licence, category, venue or date from `chartmine describe`."
        )
    return "\n".join(lines)


def _warn(found: Standing) -> None:
    if found.questions < (found.selection.size or 1):
        click.echo(_shortfall(found), err=True)
    if found.unlicensed_questions:
        click.echo(
            f"A public export would leave out {found.unlicensed_questions:,} of these questions: the licence of their "
            f"{counted(found.unlicensed_papers, 'paper')} is unknown or forbids redistribution. "
            "Select with `--license open`, or export with `--include-unlicensed`.",
            err=True,
        )


@click.command()
@click.argument("name", required=False)
@lake_option
@click.option("--size", type=_COUNT, metavar="N", help="How many questions. Default: all that match.")
@click.option("--per-paper", type=_COUNT, metavar="N", help="The most from one paper.")
@click.option("--per-figure", type=_COUNT, metavar="N", help="The most on one figure.")
@click.option(
    "--mix", callback=_mix, metavar="5:4:1", help="Proportions of choice, true/false and open questions."
)
@click.option(
    "--seed", type=click.IntRange(0, 2**63 - 1), metavar="N", help="Of the random draw. Default: 0."
)
@filter_options
@click.option("--replace", is_flag=True, help="Change an existing selection.")
@click.option("--delete", is_flag=True, help="Forget the selection. Its reviews and exports stay.")
@click.option("--dry-run", is_flag=True, help="Count, and store nothing.")
@json_option
def select(
    name: str | None,
    lake: str | None,
    filters: Filters,
    replace: bool,
    delete: bool,
    dry_run: bool,
    as_json: bool,
    **shape: Any,
) -> None:
    """Name a random sample of questions, for review and export.

    What is rejected is topped up. An existing NAME alone shows its progress, and no NAME lists them all.
    """
    from chartmine import selection as selections

    shape = {field: value for field, value in shape.items() if value is not None}
    defined = bool(shape) or filters != Filters() or replace
    if name is None and (defined or delete):
        raise UsageError("name the selection: chartmine select NAME ...")
    if delete and (defined or dry_run):
        raise UsageError("--delete takes only the selection's name")
    store = reviewed_lake(load_settings(lake=lake))
    known = selections.definitions(store)
    if name is None:
        every = list(_standings(store, known.values()))
        none = "No selection yet. Make one: chartmine select NAME --size 2000 --license open"
        click.echo(msgspec.json.encode(every) if as_json else _table(every) if known else none)
        return
    if delete:
        selections.delete(store, name)
        click.echo(f"Deleted the selection {name}.", err=as_json)
        return
    if name in known and not defined:
        found = selections.show(store, known[name])
    else:
        wanted = Selection(name=name, filters=filters, made_at=datetime.now(UTC), **shape)
        found = selections.select(store, wanted, replace=replace, dry_run=dry_run)
        if not found.questions:
            raise click.ClickException(f"{_shortfall(found)}\nNothing was stored.")
    click.echo(msgspec.json.encode(found) if as_json else _described(found))
    _warn(found)
    if dry_run:
        click.echo("This was a dry run: nothing was stored.", err=True)
