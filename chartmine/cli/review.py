"""`chartmine review`."""

import click

from chartmine.cli.review_files import pull, push
from chartmine.cli.review_lead import accept_template, release, spot_check, void
from chartmine.cli.review_serve import serve, token
from chartmine.cli.review_stats import stats


@click.group(
    commands=[
        serve,
        token,
        pull,
        push,
        stats,
        void,
        spot_check,
        accept_template,
        release,
    ],
)
def review() -> None:
    """Have people check questions, in a browser or in files."""
