"""`chartmine publish`."""

import os

import click

from chartmine.cli.options import lake_option
from chartmine.cli.versions import lake_and_version
from chartmine.errors import UsageError


@click.command()
@click.argument("name", metavar="VERSION")
@click.argument("repo", metavar="OWNER/NAME")
@lake_option
@click.option("--public", is_flag=True, help="Make a new repository public. One that exists stays as it is.")
@click.option("--endpoint", metavar="URL", help="The hub. Default: HF_ENDPOINT, else Hugging Face's.")
@click.option(
    "--include-unlicensed", is_flag=True, help="You hold the rights to figures with no open licence."
)
@click.option("--show-test-keys", is_flag=True, help="Upload test keys that another version hides.")
def publish(
    name: str,
    repo: str,
    lake: str | None,
    public: bool,
    endpoint: str | None,
    include_unlicensed: bool,
    show_test_keys: bool,
) -> None:
    """Upload a version to a Hugging Face dataset repository, and tag it with its name.

    VERSION is a name in the lake, or a version's folder. The token is HF_TOKEN, or that of `hf auth login`.
    """
    if endpoint is not None:
        if not endpoint.startswith(("http://", "https://")):
            raise UsageError(f"--endpoint is an http or https URL, and not {endpoint!r}")
        # The client makes requests of its own to the hub that this names when it is imported.
        os.environ["HF_ENDPOINT"] = endpoint
    from chartmine.export.publish import Permits, publish

    opened, version = lake_and_version(lake, name)
    permits = Permits(include_unlicensed, show_test_keys)
    click.echo(publish(version, opened, repo, permits, public=public, endpoint=endpoint))
