"""`chartmine sql`."""

import json
import shutil
import signal

import click

from chartmine.cli.options import lake_option, reviewed_lake
from chartmine.cli.spreadsheet import print_csv
from chartmine.errors import UsageError
from chartmine.settings import load_settings

_MAX_TABLE_ROWS = 1000
_MIN_TABLE_COLUMNS = 120


@click.command()
@click.argument("query")
@lake_option
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "jsonl", "csv"]),
    default="table",
    help="A table shortens long output.",
)
def sql(query: str, lake: str | None, form: str) -> None:
    """Run a DuckDB query over the lake.

    The tables are papers, figures, graphics, duplicates, questions, review_states, reviews, failures, abstentions,
    runs and units.
    """
    import duckdb

    from storage.lake.snapshot import json_rows

    with reviewed_lake(load_settings(lake=lake)).snapshot() as snapshot:
        # DuckDB can keep Python from seeing Ctrl-C until a query ends, and a reader has nothing to tidy up.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        try:
            relation = snapshot.database.sql(query)
        except (duckdb.ParserException, duckdb.BinderException, duckdb.CatalogException) as error:
            raise UsageError(str(error)) from error
        if relation is None:
            return
        if form == "table":
            relation.show(
                max_rows=_MAX_TABLE_ROWS,
                max_width=max(shutil.get_terminal_size().columns, _MIN_TABLE_COLUMNS),
            )
        elif form == "csv":
            print_csv(relation.columns, (row.values() for row in json_rows(relation)))
        else:
            for row in json_rows(relation):
                click.echo(json.dumps(row, ensure_ascii=False))
