"""What each filter means, in SQL."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Sequence
from typing import get_args

import duckdb
from msgspec import Struct, structs

from chartmine.crawl.ids import parse_id
from chartmine.crawl.licenses import OPEN, licenses_named, short_name
from chartmine.crawl.oai import set_of
from chartmine.crawl.venues import venue_named
from chartmine.errors import UsageError
from storage.lake import Snapshot
from storage.records.figures import ChartType, Kind
from storage.records.questions import Format, Skill
from storage.records.reviews import REVIEWER
from storage.records.selections import Filters

_EVERY_COLUMN = """
    SELECT q.*, f.* EXCLUDE (figure_id, paper_id, image_path), p.* EXCLUDE (paper_id)
    FROM questions q JOIN figures f USING (figure_id) JOIN papers p ON p.paper_id = q.paper_id
"""


class Condition(Struct, frozen=True):
    flag: str
    """As a user would type it."""
    sql: str


def _among(names: Iterable[str], known: Sequence[str], what: str) -> tuple[str, ...]:
    plain = {name.lower().replace("-", "_").replace(" ", "_").replace("/", "_") for name in names}
    for name in sorted(plain - set(known)):
        choices = difflib.get_close_matches(name, known) if len(known) > 6 else None
        raise UsageError(f"no {what} {name!r}: choose from {', '.join(choices or known)}")
    return tuple(sorted(plain))


def _paper_id(name: str) -> str:
    arxiv = parse_id(name)
    return arxiv.paper_id if arxiv else name


def checked(filters: Filters) -> Filters:
    """Refuse unknown names, and give equal filters one spelling."""
    if filters.since and filters.until and filters.since > filters.until:
        raise UsageError(f"--since {filters.since} is after --until {filters.until}")
    least, most = filters.min_difficulty or 0, 1 if filters.max_difficulty is None else filters.max_difficulty
    if not 0 <= least <= most <= 1:
        raise UsageError(f"difficulty runs from 0 to 1, and not from {least:g} to {most:g}")
    for category in filters.categories:
        set_of(category)
    return structs.replace(
        filters,
        licenses=tuple(sorted(licenses_named(filters.licenses))),
        categories=tuple(sorted(set(map(str.lower, filters.categories)))),
        venues=tuple(sorted({venue_named(name).name for name in filters.venues})),
        years=tuple(sorted(set(filters.years))),
        papers=tuple(sorted(set(filters.papers))),
        kinds=_among(filters.kinds, get_args(Kind), "kind"),
        chart_types=_among(filters.chart_types, get_args(ChartType), "chart type"),
        origins=tuple(sorted(set(filters.origins))),
        formats=_among(filters.formats, get_args(Format), "question format"),
        skills=_among(filters.skills, get_args(Skill), "skill"),
        templates=tuple(sorted(set(filters.templates))),
        where=(filters.where or "").strip() or None,
    )


def _listed(values: Iterable[object]) -> str:
    return "[" + ", ".join("'" + str(value).replace("'", "''") + "'" for value in values) + "]::VARCHAR[]"


def _one_of(column: str, values: Iterable[object]) -> str:
    return f"{column} IN (SELECT unnest({_listed(values)}))"


def _on_papers(test: str) -> str:
    return f"q.paper_id IN (SELECT paper_id FROM papers WHERE {test})"


def unless_set_apart(named: Iterable[str]) -> str:
    """True of a row `q` unless it is of a generated paper that is not among those named."""
    return f"(q.paper_id NOT IN (FROM review.set_apart) OR {_one_of('q.paper_id', named)})"


def _on_figures(test: str) -> str:
    return f"q.figure_id IN (SELECT figure_id FROM figures WHERE {test})"


def _on_difficulty(test: str) -> str:
    return f"q.question_id IN (SELECT question_id FROM difficulty WHERE {test})"


def _licensed(snapshot: Snapshot, names: Sequence[str]) -> str:
    urls = snapshot.database.sql("SELECT DISTINCT license FROM papers").fetchall() if names else []
    return _on_papers(_one_of("license", (url for (url,) in urls if short_name(url) in names)))


def _meeting(snapshot: Snapshot, where: str, table: str) -> str:
    """The user's text is parsed as one expression, and is never spliced into a statement."""
    try:
        passing = snapshot.database.sql(_EVERY_COLUMN).filter(where).project("question_id")
        snapshot.database.execute(f"CREATE OR REPLACE TEMP TABLE {table} (question_id VARCHAR)")
        passing.insert_into(table)
    except duckdb.Error as error:
        raise UsageError(f"bad --where condition: {str(error).splitlines()[0]}") from error
    return f"q.question_id IN (FROM {table})"


def flags(filters: Filters) -> dict[str, str]:
    """The fields that are set, each as its flag."""
    names = {"categories": "category", "formats": "question-format"}
    typed = {}
    if set(filters.licenses) >= OPEN:
        filters = structs.replace(filters, licenses=("open", *sorted(set(filters.licenses) - OPEN)))
    for field, value in structs.asdict(filters).items():
        if value not in (None, (), ""):
            flag = names.get(field, field.removesuffix("s").replace("_", "-"))
            text = ",".join(map(str, value)) if isinstance(value, tuple) else value
            typed[field] = f"--{flag} {text!r}" if field == "where" else f"--{flag} {text}"
    return typed


def conditions(snapshot: Snapshot, filters: Filters, scratch: str) -> list[Condition]:
    """One for each field that is set, over `questions q`. `scratch` names a temporary table that they may use."""
    f = checked(filters)
    archives = "list_transform(categories, lambda c: split_part(c, '.', 1))"
    named = f"list_transform(categories || {archives}, lambda c: lower(c))"
    by_model = f" OR q.origin NOT IN ('computed', '{REVIEWER}')" if "model" in f.origins else ""
    tests = {
        "licenses": _licensed(snapshot, f.licenses),
        "categories": _on_papers(f"list_has_any({named}, {_listed(f.categories)})"),
        "venues": _on_papers(_one_of("lower(venue)", map(str.lower, f.venues))),
        "years": _on_papers(_one_of("coalesce(year, year(submitted))::VARCHAR", f.years)),
        "since": _on_papers(f"submitted >= DATE '{f.since}'"),
        "until": _on_papers(f"submitted <= DATE '{f.until}'"),
        "papers": _one_of("q.paper_id", [*f.papers, *map(_paper_id, f.papers)]),
        "kinds": _on_figures(_one_of("kind", f.kinds)),
        "chart_types": _on_figures(f"list_has_any(chart_types, {_listed(f.chart_types)})"),
        "origins": _one_of("q.origin", f.origins) + by_model,
        "formats": _one_of("q.format", f.formats),
        "skills": _one_of("q.skill", f.skills),
        "templates": _one_of("q.template", f.templates),
        "min_difficulty": _on_difficulty(f"difficulty >= {f.min_difficulty}"),
        "max_difficulty": _on_difficulty(f"difficulty <= {f.max_difficulty}"),
        "where": _meeting(snapshot, f.where, scratch) if f.where else "",
    }
    return [Condition(flag, tests[field]) for field, flag in flags(f).items()]
