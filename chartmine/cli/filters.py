"""The flags that `select` and `export` share."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta
from typing import Any

import click

from chartmine.cli.options import DAY, split_names, split_years
from chartmine.errors import UsageError
from storage.records.selections import Filters

_QUARTER = re.compile(r"((?:19|20)\d\d)[- ]?q([1-4])")


def _many(flag: str, field: str, text: str) -> Callable[[Any], Any]:
    return click.option(flag, field, multiple=True, callback=split_names, metavar="NAME,...", help=text)


_OPTIONS = [
    _many("--license", "licenses", "Such as cc-by, cc0 or open."),
    _many("--category", "categories", "arXiv's, such as cs.LG or stat."),
    _many("--venue", "venues", "Such as CVPR."),
    click.option(
        "--year",
        "years",
        multiple=True,
        callback=split_years,
        metavar="YEAR",
        help="The venue's year, else that of submission. Or a range: 2020-2024.",
    ),
    click.option("--since", type=DAY, metavar="YYYY-MM-DD", help="First submitted on or after this day."),
    click.option("--until", type=DAY, metavar="YYYY-MM-DD", help="First submitted on or before this day."),
    click.option("--quarter", metavar="2026Q3|last", help="In place of --since and --until."),
    _many("--paper", "papers", "Only these papers."),
    _many("--kind", "kinds", "data_chart or flowchart."),
    _many("--chart-type", "chart_types", "Such as line or bar."),
    _many("--origin", "origins", "computed, reviewer, a model's name, or model for any."),
    _many("--question-format", "formats", "choice, true_false or open."),
    _many("--skill", "skills", "perception or reasoning."),
    _many("--template", "templates", "Of computed questions."),
    click.option(
        "--min-difficulty",
        type=float,
        metavar="0..1",
        help="As `report` measured it. 1: every model missed it.",
    ),
    click.option("--max-difficulty", type=float, metavar="0..1", help="0: no model missed it."),
    click.option(
        "--where", metavar="SQL", help="A condition on the columns of questions, figures and papers."
    ),
]


def quarter_days(text: str, today: date) -> tuple[date, date]:
    """Its first and last day."""
    if match := _QUARTER.fullmatch(text.strip().lower()):
        count = 4 * int(match[1]) + int(match[2]) - 1
    elif text.strip().lower() == "last":
        count = 4 * today.year + (today.month - 1) // 3 - 1
    else:
        raise UsageError(f"--quarter is `last` or such as 2026Q3, and not {text!r}")
    first, after = (date(n // 4, 3 * (n % 4) + 1, 1) for n in (count, count + 1))
    return first, after - timedelta(1)


def filter_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the flags. The command gets them, checked, as its one argument `filters`."""

    @functools.wraps(command)
    def with_filters(
        quarter: str | None, since: datetime | None, until: datetime | None, **given: Any
    ) -> Any:
        from chartmine.selection import checked

        if quarter and (since or until):
            raise UsageError("--quarter stands in place of --since and --until")
        first, last = since.date() if since else None, until.date() if until else None
        if quarter:
            first, last = quarter_days(quarter, datetime.now(UTC).date())
        fields = {name: given.pop(name) for name in Filters.__struct_fields__ if name in given}
        return command(filters=checked(Filters(since=first, until=last, **fields)), **given)

    return functools.reduce(lambda decorated, option: option(decorated), reversed(_OPTIONS), with_filters)
