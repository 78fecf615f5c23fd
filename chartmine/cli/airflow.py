"""`chartmine airflow`."""

import os
import signal
from contextlib import suppress
from pathlib import Path

import click

from chartmine.cli.options import lake_option
from chartmine.errors import UsageError
from chartmine.settings import load_settings


def _variables(**flags: str | None) -> dict[str, str]:
    """The flags as the tasks' environment. A mistake shows now, and not in the night."""
    from chartmine.crawl.criteria import Criteria
    from chartmine.scheduling.crawling import nightly_query
    from storage.files import Location

    settings = load_settings(**flags)
    if settings.nightly_categories:
        Criteria.of(nightly_query(settings, {}))
    flags["lake"] = Location.parse(settings.lake).url
    return {f"CHARTMINE_{name.upper()}": value for name, value in flags.items() if value}


def _serve(home: Path, port: int, variables: dict[str, str]) -> None:
    from chartmine.scheduling import local

    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        # `nohup` asks that a hang-up be ignored.
        if stop != signal.SIGHUP or signal.getsignal(stop) != signal.SIG_IGN:
            signal.signal(stop, signal.default_int_handler)
    click.echo(f"Starting Airflow in {home} ...", err=True)
    with suppress(KeyboardInterrupt), local.local_airflow(home, port, os.environ | variables) as services:
        click.echo(f"Airflow is at http://{local.HOST}:{port}")
        click.echo(f"Sign in as {local.USER}, with the password in {local.password_file(home)}")
        categories = load_settings(nightly_categories=variables.get("CHARTMINE_NIGHTLY_CATEGORIES"))
        click.echo(f"Nightly crawl: {categories.nightly_categories or 'none, until you give --category'}")
        click.echo(f"Lake: {variables['CHARTMINE_LAKE']}\nCtrl-C stops it.")
        while True:
            services.watch()
    click.echo("Airflow has stopped.", err=True)


@click.command()
@lake_option
@click.option("--category", "categories", multiple=True, help="Crawl it every night, such as cs.CV.")
@click.option(
    "--license", "licenses", multiple=True, help="Crawl only papers with it, such as cc-by or open."
)
@click.option("--contact", metavar="EMAIL", help="Sent with each request. Default: CHARTMINE_CONTACT.")
@click.option("--port", type=click.IntRange(1, 65535), default=8080, show_default=True, help="Of the UI.")
@click.option(
    "--home",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    default="airflow-home",
    show_default=True,
    help="The folder for Airflow's database, logs and password.",
)
@click.option("--install", is_flag=True, help="Start nothing: add the DAGs and pools to an existing Airflow.")
def airflow(
    lake: str | None,
    categories: tuple[str, ...],
    licenses: tuple[str, ...],
    contact: str | None,
    port: int,
    home: Path,
    install: bool,
) -> None:
    """Start a local Airflow with chartmine's DAGs, until Ctrl-C."""
    from chartmine.scheduling.install import add_dags, add_pools, check_installed

    check_installed()
    if not install:
        nightly = {
            "nightly_categories": ",".join(categories) or None,
            "nightly_licenses": ",".join(licenses) or None,
        }
        _serve(home, port, _variables(lake=lake, contact=contact, **nightly))
    elif lake or categories or licenses or contact:
        raise UsageError("--install takes no settings: put CHARTMINE_* variables in Airflow's environment")
    else:
        add_pools(os.environ)
        click.echo(f"The pools are made, and the DAGs are in {add_dags(os.environ)}")
