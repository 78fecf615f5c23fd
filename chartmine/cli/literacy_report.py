"""`chartmine literacy report`."""

from pathlib import Path

import click

from chartmine.cli.options import json_option, lake_option, split_names
from chartmine.errors import UsageError
from chartmine.settings import load_settings

_PIPED_WIDTH = 150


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
@click.option(
    "--html", type=click.Path(dir_okay=False, path_type=Path), help="Also write one self-contained page."
)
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
    import json
    import shutil

    import msgspec

    from chartmine.evaluation.report.forms import printable
    from chartmine.literacy import analysis
    from chartmine.literacy.analysis.forms import as_page, as_text
    from storage.files import Location
    from storage.lake import Lake

    if html and not html.parent.is_dir():
        raise UsageError(f"no such folder: {html.parent}")
    found = analysis.report(
        Lake(load_settings(lake=lake).lake), seed=seed, models=models, resamples=resamples, tune=tune
    )
    notes = list(found.warnings)
    if html:
        Location(str(html.parent)).write(html.name, page := as_page(found))
        notes.append(f"Wrote {html} ({len(page) / 1e6:.1f} MB).")
    width = shutil.get_terminal_size((_PIPED_WIDTH, 0)).columns
    click.echo(json.dumps(msgspec.to_builtins(found)) if as_json else as_text(found, width))
    for note in notes:
        click.echo(printable(note), err=True)
