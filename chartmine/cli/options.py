"""Options and argument checks that several commands share."""

from pathlib import Path

import click

from chartmine.errors import UsageError

lake_option = click.option(
    "--lake", metavar="DIR_OR_URL", help="The lake. Default: CHARTMINE_LAKE, else ./lake."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def existing_file(name: str) -> Path:
    if not Path(name).is_file():
        raise UsageError(f"no such file: {name}")
    return Path(name)
