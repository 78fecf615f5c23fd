"""`chartmine classify`."""

import click
import msgspec

from chartmine.cli.options import existing_file, json_option
from chartmine.settings import load_settings


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@json_option
def classify(files: tuple[str, ...], as_json: bool) -> None:
    """Print each figure file's kind (data_chart, flowchart, visual_result or other) and chart types."""
    for name in files:
        existing_file(name)

    from chartmine.pipeline.classify import chosen_head
    from chartmine.pipeline.files import FileClass, classify_file
    from chartmine.pipeline.workers import Workers
    from classifiers.download import fetch_encoder
    from storage.records.failures import Refusal

    settings = load_settings()
    head, encoder = chosen_head(settings), fetch_encoder()

    def one(name: str) -> FileClass | Refusal:
        try:
            return workers.call(classify_file, existing_file(name), encoder, head)
        except Refusal as refusal:
            return refusal

    with Workers(settings.workers, settings.timeout) as workers:
        results = workers.map(one, files)
    for name, result in zip(map(click.format_filename, files), results, strict=True):
        if isinstance(result, Refusal):
            click.echo(f"Error: {name}: {result}", err=True)
        elif as_json:
            click.echo(msgspec.json.encode({"file": name, **msgspec.structs.asdict(result)}))
        else:
            click.echo(
                f"{result.kind:<13}  {result.confidence:.2f}  {name}  {', '.join(result.chart_types)}".rstrip()
            )
    if any(isinstance(result, Refusal) for result in results):
        raise click.exceptions.Exit(1)
