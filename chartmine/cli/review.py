"""`chartmine review`."""

import click


@click.group(
    commands=[],
)
def review() -> None:
    """Have people check questions, in a browser or in files."""
