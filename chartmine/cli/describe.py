"""`chartmine describe`."""

import click

from chartmine.cli.options import existing_file, lake_option
from chartmine.settings import load_settings

_PAPERS_NAMED = 5


@click.command()
@click.argument("table")
@lake_option
def describe(table: str, lake: str | None) -> None:
    """Give papers from local files their licence, authors, date, venue and categories.

    TABLE is CSV, a workbook or JSON, with paper_id and any of license, authors, submitted, venue, year and
    categories. An empty cell takes back what an earlier table said. What a crawl found on arXiv is kept. To start one:

    \b
      chartmine sql "SELECT paper_id, title, authors, license, submitted FROM papers" --format csv > papers.csv
    """
    from chartmine.crawl import descriptions
    from storage.lake import Lake

    found = descriptions.describe(existing_file(table), Lake(load_settings(lake=lake).lake))
    click.echo(f"Papers in the table: {found.papers:,}. Described anew: {found.changed:,}.")
    if found.overruled:
        named = ", ".join(found.overruled[:_PAPERS_NAMED]) + ", ..." * bool(found.overruled[_PAPERS_NAMED:])
        click.echo(
            f"arXiv says otherwise of {len(found.overruled):,} of them, and that is kept: {named}", err=True
        )
