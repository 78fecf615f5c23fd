"""`chartmine versions`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import msgspec

from chartmine.cli.export import format_option, print_exported
from chartmine.cli.options import json_option, lake_option
from chartmine.cli.progress import row_bar
from chartmine.errors import UsageError
from chartmine.settings import Settings, load_settings

if TYPE_CHECKING:
    from storage.lake import Lake
    from storage.versions import Version
    from storage.versions.diff import Difference

_MOST_SHOWN = 10
_out_option = click.option("--out", metavar="DIR", required=True, help="A new or empty folder.")


def _settings(lake: str | None) -> Settings:
    """`--lake` may come before the subcommand too."""
    parent = click.get_current_context().parent
    return load_settings(lake=lake or (parent.params.get("lake") if parent else None))


def _lake(lake: str | None) -> Lake:
    from storage.lake import Lake

    return Lake(_settings(lake).lake)


def lake_and_version(lake: str | None, name: str) -> tuple[Lake | None, Version]:
    """A version's folder opens without a lake."""
    from storage.files import MARKER, Location
    from storage.versions import open_version

    alone = not lake and Path(name).is_dir() and not Location.parse(_settings(lake).lake).exists(MARKER)
    opened = None if alone else _lake(lake)
    return opened, open_version(name, opened.location if opened else None)


def _all(lake: Lake) -> list[Version]:
    from storage.versions import register
    from storage.versions.reader import registered

    return [registered(lake.location, entry) for entry in register.entries(lake.location)]


def _print_list(lake: str | None, as_json: bool) -> None:
    rows: list[dict[str, Any]] = [
        {
            "made_at": version.entry and version.entry.made_at,
            **{
                name: getattr(version.manifest, name)
                for name in ("name", "content", "rows", "splits", "hidden_keys")
            },
            "errata": len(version.manifest.errata) + version.manifest.hidden_errata,
            "folder": str(version.folder),
        }
        for version in _all(_lake(lake))
    ]
    if as_json:
        click.echo(msgspec.json.encode(rows))
        return
    width = max((len(row["name"]) for row in rows), default=0)
    for row in rows:
        click.echo(
            "{name:<{0}}  {made_at:%Y-%m-%d %H:%M}  {rows:>9,} {content:<9}  {folder}".format(width, **row)
        )
    if not rows:
        click.echo("No versions yet: `chartmine export NAME` makes one.")


@click.group(invoke_without_command=True)
@lake_option
@json_option
@click.pass_context
def versions(context: click.Context, lake: str | None, as_json: bool) -> None:
    """List, verify and compare dataset versions.

    A VERSION is a name in the lake, or a version's folder.
    """
    if not context.invoked_subcommand:
        _print_list(lake, as_json)
    elif as_json:
        raise UsageError(f"put --json after `{context.invoked_subcommand}`")


@versions.command("list")
@lake_option
@json_option
def list_versions(lake: str | None, as_json: bool) -> None:
    """List the lake's versions, the oldest first."""
    _print_list(lake, as_json)


@versions.command()
@click.argument("names", metavar="[VERSION]...", nargs=-1)
@lake_option
def verify(names: tuple[str, ...], lake: str | None) -> None:
    """Check every file against its hash. With no VERSION, check them all."""
    from storage.versions.verify import folder_faults, lake_faults

    damaged = []
    for version in [lake_and_version(lake, name)[1] for name in names] or _all(_lake(lake)):
        name, faults = version.manifest.name, [*folder_faults(version), *lake_faults(version)]
        for line in faults or [f"intact, {len(version.manifest.files):,} files in {version.folder}"]:
            click.echo(f"{name}: {line}")
        damaged += [name] if faults else []
    if damaged:
        raise click.ClickException(f"not as it was made: {', '.join(damaged)}")


def _some(ids: list[str]) -> str:
    return " ".join(ids[:3]) + (" ..." if len(ids) > 3 else "")


def _difference_lines(found: Difference) -> list[str]:
    groups = {"added": found.added, "removed": found.removed}
    groups |= {f"with another {column}": ids for column, ids in found.changed.items()}
    lines = [f"{len(ids):>9,}  {what}: {_some(ids)}" for what, ids in groups.items() if ids]
    if found.corrected:
        lines.append(f"{len(found.corrected):>9,}  with a corrected key:")
        lines += [
            f"{'':11}{e.old_id}: {e.old_answer!r} is now {e.new_answer!r}"
            for e in found.corrected[:_MOST_SHOWN]
        ]
    return lines + [
        f"{name}: {json.dumps(old)} is now {json.dumps(new)}" for name, (old, new) in found.settings.items()
    ]


@versions.command()
@click.argument("old", metavar="OLD_VERSION")
@click.argument("new", metavar="NEW_VERSION")
@lake_option
@json_option
def diff(old: str, new: str, lake: str | None, as_json: bool) -> None:
    """Show the rows added, removed, corrected and changed, and the settings that differ. --json has every id."""
    from storage.versions.diff import difference

    found = difference(*(lake_and_version(lake, name)[1] for name in (old, new)))
    click.echo(
        msgspec.json.encode(found) if as_json else "\n".join(_difference_lines(found)) or "No differences."
    )


@versions.command()
@click.argument("name")
@_out_option
@format_option
@lake_option
@json_option
def write(name: str, out: str, layouts: Any, lake: str | None, as_json: bool) -> None:
    """Write a version's folder again from the lake, perhaps in other formats."""
    from chartmine.export.job import write_again

    print_exported(write_again(_lake(lake), name, out, layouts, row_bar), as_json)


@versions.command()
@click.argument("folder", metavar="DIR", type=click.Path(exists=True, file_okay=False))
@_out_option
@format_option
@lake_option
@json_option
def rebuild(folder: str, out: str, layouts: Any, lake: str | None, as_json: bool) -> None:
    """Fetch the figures of a references-only version from arXiv, and write the whole version."""
    from chartmine.export import rebuild
    from storage.versions import open_version

    print_exported(rebuild.rebuild(open_version(folder), out, layouts, _settings(lake), row_bar), as_json)


@versions.command()
@click.argument("papers", metavar="PAPER...", nargs=-1, required=True)
@click.option("--note", help="Why, for the lake's `rulings`.")
@click.option("--undo", is_flag=True, help="Let them in again.")
@lake_option
def withdraw(papers: tuple[str, ...], note: str | None, undo: bool, lake: str | None) -> None:
    """Keep papers out of all later versions, and out of review."""
    from chartmine.export import withdrawal

    opened = _lake(lake)
    ids = withdrawal.withdraw(opened, papers, note, undo=undo)
    click.echo(f"{'No longer withdrawn' if undo else 'Withdrawn'}: {', '.join(ids)}")
    for version in [] if undo else _all(opened):
        if held := withdrawal.held_by(version, ids):
            click.echo(
                f"Version {version.manifest.name} still has {', '.join(held)}, and `publish` now refuses it."
            )
