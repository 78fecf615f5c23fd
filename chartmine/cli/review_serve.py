"""`chartmine review serve`, and the tokens that it asks for."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from chartmine.cli.options import lake_option
from chartmine.errors import UsageError
from chartmine.settings import load_settings

if TYPE_CHECKING:
    from chartmine.review.web.tokens import Tokens

DEFAULT_PORT = 8765


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    show_default=True,
    help="0 takes a free one.",
)
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="Beyond loopback, reviewers need tokens."
)
@click.option("--selection", metavar="NAME", help="Review only this selection. See `chartmine select`.")
@click.option("--exam", metavar="NAME", help="Let people sit this exam, and serve nothing that shows a key.")
@click.option("--blind", is_flag=True, help="Make everyone answer before they see the key.")
@click.option(
    "--allow-host",
    "hosts",
    metavar="NAME",
    multiple=True,
    help="A further name that the server is reached by, such as a proxy's. Reviewers then need tokens.",
)
@lake_option
def serve(
    port: int,
    host: str,
    selection: str | None,
    exam: str | None,
    blind: bool,
    hosts: tuple[str, ...],
    lake: str | None,
) -> None:
    """Start the review app, and print its address."""
    import socket

    from chartmine.evaluation.exams import open_exam, packet_files
    from chartmine.review.desk import Desk
    from chartmine.review.store import desk_folder
    from chartmine.review.web import server
    from chartmine.review.web.app import build_app
    from chartmine.review.web.tokens import Tokens
    from storage.lake import Lake

    settings = load_settings(lake=lake, review_blind=blind or None)
    opened = Lake(settings.lake)
    if exam is not None:
        if selection:
            raise UsageError("an exam has its own questions, so --exam takes no --selection")
        found = open_exam(opened.location, exam)
        packet_files(opened.location, found)
        exam = found.name
    tokens = Tokens(desk_folder(opened, settings))
    shared = bool(hosts) or not server.is_loopback(host)
    if shared and not tokens.holders():
        raise UsageError("beyond loopback each reviewer needs a token: run `chartmine review token add NAME`")
    click.echo("Reading the lake...", err=True)
    with (
        server.listen(host, port) as listener,
        Desk(opened, settings, selection, leads=tokens.is_lead) as desk,
    ):
        names = (host, socket.gethostname(), *hosts) if shared else (host,)
        app = build_app(
            opened,
            desk,
            tokens=tokens if shared else None,
            hosts=names,
            blind=settings.review_blind,
            exam=exam,
        )
        running = server.server_of(app)
        server.stop_on_signals(running)
        click.echo(server.url_of(listener))
        click.echo(
            f"Open that in a browser, and give your {'token' if shared else 'name'}. Ctrl-C stops.", err=True
        )
        running.run([listener])
    click.echo(f"Stopped. Every {'answer' if exam else 'decision'} is in the lake.", err=True)


def _tokens(lake: str | None) -> Tokens:
    from chartmine.review.store import desk_folder
    from chartmine.review.web.tokens import Tokens
    from storage.lake import Lake

    settings = load_settings(lake=lake)
    return Tokens(desk_folder(Lake(settings.lake), settings))


@click.group()
def token() -> None:
    """Make and revoke the tokens that reviewers need beyond loopback. A running server follows at once."""


@token.command("add")
@click.argument("name")
@click.option("--lead", is_flag=True, help="Let them adjudicate and see the dashboard.")
@lake_option
def add_token(name: str, lead: bool, lake: str | None) -> None:
    """Print a new token for a reviewer. It replaces any that they had."""
    from chartmine.review.decisions import reviewer_name
    from chartmine.review.records import Refused

    try:
        click.echo(_tokens(lake).add(reviewer_name(name), lead=lead))
    except Refused as refusal:
        raise UsageError(str(refusal)) from refusal
    click.echo("Pass it on now: only its hash is kept.", err=True)


@token.command("revoke")
@click.argument("name")
@lake_option
def revoke_token(name: str, lake: str | None) -> None:
    """Shut a reviewer out. Their decisions stand."""
    _tokens(lake).revoke(name)
    click.echo(f"Revoked the token of {name}.", err=True)


@token.command("list")
@lake_option
def list_tokens(lake: str | None) -> None:
    """Print who has a token, their role, and when it was made."""
    for holder in _tokens(lake).holders():
        click.echo(f"{holder.reviewer}\t{'lead' if holder.lead else 'reviewer'}\t{holder.made_at:%Y-%m-%d}")
