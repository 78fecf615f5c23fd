"""`chartmine retrain`."""

from importlib.util import find_spec
from pathlib import Path

import click

from chartmine.cli.options import existing_file, lake_option, reviewed_lake
from chartmine.errors import UsageError
from chartmine.settings import load_settings


@click.command()
@click.argument("corrections", required=False)
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), default="head.json", help="Default: head.json."
)
@lake_option
def retrain(corrections: str | None, out: Path, lake: str | None) -> None:
    """Teach the classifier from reviewers' corrections.

    It takes the kinds that reviewers set or confirmed in the lake, or else those in the file CORRECTIONS: CSV, a
    workbook or JSON, with graphic_id or figure_id, kind, and optionally chart_types.
    """
    file = None if corrections is None else existing_file(corrections)
    if file and out.exists() and out.samefile(file):
        raise UsageError("--out would overwrite the corrections")
    if not find_spec("sklearn"):
        raise click.ClickException(
            "retraining needs the `fit` extra: in chartmine's checkout, pip install '.[fit]'"
        )

    from chartmine.review.corrections import read_corrections
    from classifiers import retrain as training
    from classifiers.corrections import BadCorrections, reviewers_corrections
    from classifiers.head import save_head

    try:
        from_file = read_corrections(file) if file else None
        opened = reviewed_lake(load_settings(lake=lake))
        result = training.retrain(reviewers_corrections(opened) if from_file is None else from_file, opened)
    except BadCorrections as error:
        raise UsageError(str(error)) from error
    save_head(result.head, out)
    for name, tally in (("Corrected graphics", result.corrected), ("Shipped examples", result.shipped)):
        click.echo(f"{name} with the right kind: {tally.after} of {tally.graphics}, was {tally.before}")
    click.echo(f"Wrote {out}. To use it, set CHARTMINE_HEAD or `head` in chartmine.toml to that path.")
