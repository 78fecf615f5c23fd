"""`chartmine retrain`."""

from importlib.util import find_spec
from pathlib import Path

import click

from chartmine.cli.options import existing_file, lake_option
from chartmine.errors import UsageError
from chartmine.settings import load_settings


@click.command()
@click.argument("corrections")
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), default="head.json", help="Default: head.json."
)
@lake_option
def retrain(corrections: str, out: Path, lake: str | None) -> None:
    """Teach the classifier from reviewers' corrections.

    CORRECTIONS is CSV or JSON lines, with graphic_id or figure_id, kind, and optionally chart_types.
    """
    file = existing_file(corrections)
    if out.exists() and out.samefile(file):
        raise UsageError("--out would overwrite the corrections")
    if not find_spec("sklearn"):
        raise click.ClickException("retraining needs the train extra: pip install 'chartmine[train]'")

    from classifiers import retrain as training
    from classifiers.corrections import BadCorrections, read_corrections
    from classifiers.head import save_head
    from storage.lake import Lake

    try:
        result = training.retrain(read_corrections(file), Lake(load_settings(lake=lake).lake))
    except BadCorrections as error:
        raise UsageError(str(error)) from error
    save_head(result.head, out)
    for name, tally in (("Corrected graphics", result.corrected), ("Shipped examples", result.shipped)):
        click.echo(f"{name} with the right kind: {tally.after} of {tally.graphics}, was {tally.before}")
    click.echo(f"Wrote {out}. To use it, set CHARTMINE_HEAD or `head` in chartmine.toml to that path.")
