"""`chartmine literacy report`."""

from functools import partial
from pathlib import Path

import click

from chartmine.cli.options import json_option, lake_option, split_names
from chartmine.cli.reporting import (
    check_outputs,
    html_option,
    print_report,
    write_page,
)
from chartmine.settings import load_settings


@click.command()
@lake_option
@click.option(
    "--seed", type=click.IntRange(0), metavar="N", help="Which test, if the lake has results for several."
)
@click.option(
    "--model",
    "models",
    multiple=True,
    callback=split_names,
    metavar="NAME",
    help="Only this model. May be repeated.",
)
@json_option
@html_option
@click.option(
    "--resamples",
    type=click.IntRange(100, 5000),
    default=1000,
    show_default=True,
    help="Of the regression's bootstrap.",
)
@click.option(
    "--tune", is_flag=True, help="Also cross-validate penalties for the regression. Needs scikit-learn."
)
def report(
    lake: str | None,
    seed: int | None,
    models: tuple[str, ...],
    as_json: bool,
    html: Path | None,
    resamples: int,
    tune: bool,
) -> None:
    """Analyse the experiments that models have taken, beside the paper's figures.

    It calls no model and changes nothing in the lake. What needs an experiment that was not run is undefined.
    """

    from chartmine.literacy import analysis
    from chartmine.literacy.analysis.forms import as_page, as_text
    from storage.lake import Lake

    check_outputs(html)
    found = analysis.report(
        Lake(load_settings(lake=lake).lake), seed=seed, models=models, resamples=resamples, tune=tune
    )
    notes = [*found.warnings, *(write_page(html, as_page(found)) if html else ())]
    print_report(found, partial(as_text, found), notes, as_json=as_json)
