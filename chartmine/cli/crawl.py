"""`chartmine crawl` and `chartmine prune`."""

from __future__ import annotations

from datetime import datetime
from typing import TYPE_CHECKING, Any

import click
import msgspec

from chartmine.cli.advice import next_line
from chartmine.cli.options import DAY, json_option, lake_option, split_names, split_years
from chartmine.settings import load_settings

if TYPE_CHECKING:
    from chartmine.crawl import CrawlReport


def _summary(report: CrawlReport) -> list[str]:
    from chartmine.crawl.ids import ArxivId
    from chartmine.crawl.licenses import short_name

    counts = {
        "already in the lake": report.known,
        "of them updated": report.updated,
        "outside the filters": report.passed_over,
        "withdrawn": report.withdrawn,
        "hidden": report.hidden,
        "PDF only": report.pdf_only,
        "too large": report.too_large,
        "not on arXiv": report.not_found,
        "failed, and left for the next crawl": report.failed,
        "pruned sources fetched again": report.restored,
    }
    lines = [
        f"{ArxivId(paper.paper_id, paper.version)}\t{short_name(paper.license) or '?'}\t{paper.title or ''}"
        for paper in report.papers
        if paper.state == "would_fetch"
    ]
    if report.dry_run:
        lines.append(f"Sources to fetch: {report.would_fetch:,}. This was a dry run: nothing was stored.")
    else:
        lines.append(
            f"Sources fetched: {report.fetched:,} ({report.bytes / 2**20:,.1f} MiB, {report.seconds:,.1f} s)."
        )
    lines += [f"  {count:>9,}  {name}" for name, count in counts.items() if count]
    if report.limited:
        lines.append("The limit was reached." + ("" if report.dry_run else " Run this again for more."))
    if report.fetched or report.restored:
        lines.append(next_line("run", "--crawled"))
    return lines


@click.command()
@click.argument("ids", metavar="[ID_OR_URL]...", nargs=-1)
@lake_option
@click.option(
    "--category", "categories", multiple=True, callback=split_names, help="Such as cs.CV, hep-th or stat."
)
@click.option("--since", type=DAY, metavar="YYYY-MM-DD", help="First submitted on or after this day.")
@click.option("--until", type=DAY, metavar="YYYY-MM-DD", help="First submitted on or before this day.")
@click.option(
    "--recent",
    "recent_days",
    type=int,
    metavar="DAYS",
    help="In place of --since: start the first crawl this far back.",
)
@click.option("--venue", "venues", multiple=True, callback=split_names, help="Such as CVPR. Needs --year.")
@click.option(
    "--year", "years", multiple=True, callback=split_years, help="The venue's year, or a range: 2020-2024."
)
@click.option("--dblp/--no-dblp", default=True, help="Whether to ask DBLP, beside what authors say on arXiv.")
@click.option("--from-file", metavar="FILE", help="A text or CSV file of ids or URLs.")
@click.option("--bulk", metavar="DIR", help="A local copy of arXiv's bulk source tars.")
@click.option("--snapshot", metavar="FILE", help="arXiv's metadata snapshot, for --bulk.")
@click.option(
    "--license", "licenses", multiple=True, callback=split_names, help="Such as cc-by, cc0 or open."
)
@click.option("--limit", type=int, help="The most sources to fetch. Known papers do not count.")
@click.option("--contact", metavar="EMAIL", help="Sent with each request. Default: CHARTMINE_CONTACT.")
@click.option("--retry", is_flag=True, help="Ask again for papers that were recorded as unavailable.")
@click.option("--restore", is_flag=True, help="Fetch again the pruned sources that must be extracted anew.")
@click.option("--dry-run", is_flag=True, help="List what would be fetched, and store nothing.")
@json_option
def crawl(
    lake: str | None,
    contact: str | None,
    since: datetime | None,
    until: datetime | None,
    dry_run: bool,
    as_json: bool,
    **wanted: Any,
) -> None:
    """Find papers on arXiv, and download their sources into the lake.

    Nothing is fetched twice, and a category goes on from where its last crawl ended.
    `chartmine run --crawled` then works on the papers.
    """
    from tqdm import tqdm
    from tqdm.contrib.logging import logging_redirect_tqdm

    from chartmine import crawl as crawling

    settings = load_settings(lake=lake, contact=contact)
    query = crawling.Query(
        since=since.date() if since else None, until=until.date() if until else None, **wanted
    )
    with (
        tqdm(desc="crawl", unit=" papers", leave=False, disable=None) as bar,
        logging_redirect_tqdm(),
    ):
        report = crawling.crawl(query, settings, dry_run, lambda taken: bar.update())
    click.echo(msgspec.json.encode(report) if as_json else "\n".join(_summary(report)))
    if report.all_failed:
        raise click.ClickException("no paper could be fetched")


@click.command()
@lake_option
@click.option(
    "--days", type=click.FloatRange(min=0), required=True, help="Keep the sources fetched since then."
)
@click.option("--dry-run", is_flag=True, help="Count, and delete nothing.")
@json_option
def prune(lake: str | None, days: float, dry_run: bool, as_json: bool) -> None:
    """Delete old crawled sources that have been extracted. Rows and images stay."""
    from chartmine import crawl as crawling

    pruned = crawling.prune(load_settings(lake=lake), days, dry_run=dry_run)
    text = f"Sources {'to delete' if dry_run else 'deleted'}: {pruned.sources:,} ({pruned.bytes / 2**20:,.1f} MiB)."
    click.echo(msgspec.json.encode(pruned) if as_json else text)
