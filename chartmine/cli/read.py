"""`chartmine read`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

from chartmine.cli.options import existing_file
from chartmine.cli.spreadsheet import print_csv
from chartmine.errors import UsageError
from chartmine.settings import load_settings

if TYPE_CHECKING:
    from storage.records.reading import Reading


def _point_rows(reading: Reading) -> Iterator[tuple[object, ...]]:
    for index, panel in enumerate(reading.panels):
        for number, series in enumerate(panel.series):
            hidden = set(series.hidden)
            for at, (x, y) in enumerate(series.points):
                yield index, panel.title, number, series.name, series.mark, x, y, at not in hidden


def _print_table(reading: Reading) -> None:
    if reading.graph:
        text = {node.id: node.text for node in reading.graph.nodes} | {
            g.id: g.text for g in reading.graph.groups
        }
        print_csv(
            ("from", "to", "label"), ((text[e.source], text[e.target], e.label) for e in reading.graph.edges)
        )
    else:
        print_csv(("panel", "title", "series", "name", "mark", "x", "y", "visible"), _point_rows(reading))


@click.command()
@click.argument("file")
@click.option("--json", "as_json", is_flag=True, help="Print the whole reading as JSON. This is the default.")
@click.option("--csv", "as_csv", is_flag=True, help="Print one row for each point or edge.")
@click.option(
    "--overlay",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="PNG",
    help="Draw the reading on the figure.",
)
def read(file: str, as_json: bool, as_csv: bool, overlay: Path | None) -> None:
    """Print the data or graph in a PDF, EPS, TikZ or pgfplots file, or why it cannot be read."""
    if as_json and as_csv:
        raise UsageError("choose one of --json and --csv")
    path = existing_file(file)

    from chartmine.pipeline.files import read_or_decline
    from chartmine.pipeline.workers import Workers

    with Workers(1, load_settings().timeout) as workers:
        result = read_or_decline(path, overlay is not None, workers)
    reading = result.reading
    if as_csv:
        _print_table(reading)
        if reading.status != "read":
            click.echo(f"{reading.status}: {reading.detail or reading.reason}", err=True)
    else:
        click.echo(msgspec.json.encode(reading))
    if overlay and result.overlay:
        overlay.write_bytes(result.overlay)
    elif overlay:
        click.echo(f"No overlay was drawn. {reading.detail}", err=True)
