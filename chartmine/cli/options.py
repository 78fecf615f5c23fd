"""Options and argument checks that several commands share."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from chartmine.errors import UsageError

if TYPE_CHECKING:
    from chartmine.settings import Settings
    from storage.lake import Lake

MOST_REPEATS = 1000

lake_option = click.option(
    "--lake", metavar="DIR_OR_URL", help="The lake. Default: CHARTMINE_LAKE, else ./lake."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
split_option = click.option(
    "--split", type=click.Choice(["train", "validation", "test"]), help="Only this split of the version."
)
models_option = click.option(
    "--model", "models", multiple=True, metavar="PROVIDER/NAME", help="Can be repeated."
)
repeats_option = click.option(
    "--repeats", type=click.IntRange(1, MOST_REPEATS), default=1, help="Ask each question anew."
)
estimate_option = click.option(
    "--dry-run", is_flag=True, help="Estimate the calls and their cost, and send nothing."
)
keys_option = click.option(
    "--against", metavar="VERSION_OR_EXAM", help="Take the keys from this: a name in the lake, or a folder."
)
encoding_option = click.option("--encoding", help="Of a file that is not Unicode, such as cp1251.")
_SPENDING = (
    click.option(
        "--budget", type=float, metavar="DOLLARS", help="The most that this run may spend on models."
    ),
    click.option(
        "--batch/--no-batch", default=None, help="Ask hosted models in batch jobs, at half the price."
    ),
    click.option(
        "--batch-wait",
        type=float,
        metavar="SECONDS",
        help="Leave longer batch jobs to a later run. Default: a day.",
    ),
)

DAY = click.DateTime(["%Y-%m-%d"])
_YEARS = re.compile(r"((?:19|20)\d\d)(?:-((?:19|20)\d\d))?")


def spending_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_SPENDING):
        command = option(command)
    return command


def split_names(context: click.Context, option: click.Parameter, values: Sequence[str]) -> tuple[str, ...]:
    """An option may be repeated, or hold several names between commas."""
    return tuple(name.strip() for value in values for name in value.split(","))


def split_years(context: click.Context, option: click.Parameter, values: Sequence[str]) -> tuple[int, ...]:
    years: set[int] = set()
    for name in split_names(context, option, values):
        match = _YEARS.fullmatch(name)
        if not match or match[1] > (match[2] or match[1]):
            raise click.BadParameter(f"{name!r} is not a year or a range such as 2020-2024")
        years.update(range(int(match[1]), int(match[2] or match[1]) + 1))
    return tuple(sorted(years))


def existing_file(name: str) -> Path:
    if not Path(name).is_file():
        raise UsageError(f"no such file: {name}")
    return Path(name)


def reviewed_lake(settings: Settings) -> Lake:
    """The lake, with every decision that the review app on this machine has acknowledged."""
    from chartmine.review.store import deliver
    from storage.lake import Lake

    lake = Lake(settings.lake)
    deliver(lake, settings)
    return lake


def lake_for(version: str | None, settings: Settings) -> Lake:
    """A version that is given as its folder may come from anyone, so a lake is made for it if need be."""
    from storage.lake import Lake
    from storage.versions.manifest import MANIFEST

    return Lake(settings.lake, create=bool(version and Path(version, MANIFEST).is_file()))
