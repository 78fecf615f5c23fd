"""A table of what a user knows about papers, where arXiv gave nothing: licence, authors, date and so on."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any

import msgspec
from dateutil import parser
from msgspec import Struct, structs

from chartmine.crawl.ids import parse_id
from chartmine.crawl.licenses import license_url
from chartmine.crawl.oai import set_of
from chartmine.crawl.venues import venue_named
from chartmine.errors import BadFile, UsageError
from chartmine.tables import Record, converted, read_table, text_of
from storage.lake import Lake
from storage.records.crawl import Description

_LONGEST_CELL = 500  # characters
_LONGEST_AUTHORS = 100_000  # A collaboration in physics has thousands.
_YEAR = re.compile(r"(?:19|20)\d\d")
# A part that the text lacks is taken from the default, so with these two it comes out differently.
_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 3))


class Described(Struct, frozen=True):
    papers: int
    changed: int
    overruled: list[str]
    """Papers of which arXiv says otherwise."""


def _day(text: str) -> date:
    orders = (False,) if _YEAR.match(text) else (False, True)
    try:
        days = [
            {parser.parse(text, default=d, dayfirst=order, ignoretz=True).date() for d in _DEFAULTS}
            for order in orders
        ]
    except (ValueError, OverflowError):
        days = [set()]
    if len(days[0]) != 1 or not _YEAR.search(text):
        raise BadFile(f"{text!r} is not a whole date, such as 2024-03-31")
    if days[0] != days[-1]:
        raise BadFile(f"{text!r} could be {min(days[0])} or {min(days[-1])}: write the year first")
    return min(days[0])


def _year(text: str) -> int:
    if not _YEAR.fullmatch(whole := text.removesuffix(".0")):
        raise BadFile(f"{text!r} is not a year")
    return int(whole)


def _venue(text: str) -> str:
    with suppress(UsageError):
        return venue_named(text).name
    return text


def _categories(text: str) -> tuple[str, ...]:
    """From names with separators, or from a list as `chartmine sql` prints it."""
    sets = (set_of(name).split(":") for name in re.findall(r"""[^\s,;|\[\]"']+""", text))
    return tuple(dict.fromkeys(".".join(parts[1:]) for parts in sets))


def _authors(text: str) -> tuple[str, ...]:
    """From a list as `chartmine sql` prints it, or from names as people and BibTeX join them."""
    if text.startswith("["):
        try:
            names = msgspec.json.decode(text, type=list[str])
        except msgspec.DecodeError as error:
            raise BadFile("`authors` is no list of names: put semicolons between them") from error
    elif ";" in text:
        names = re.split(r";(?: (?:and|&) )?", text)
    else:
        names = re.split(r",? (?:and|&) |,", text)
        if "," in text and any(len(name.split()) == 1 for name in names):
            raise BadFile("a comma in `authors` may be inside a name: put a semicolon after each author")
    return tuple(filter(None, map(str.strip, names)))


_READERS: dict[str, Callable[[str], object]] = {
    "license": license_url,
    "authors": _authors,
    "submitted": _day,
    "venue": _venue,
    "year": _year,
    "categories": _categories,
}
_SPELLINGS = {**{name: name for name in _READERS}, "licence": "license", "author": "authors"}


def _facts(record: Record) -> dict[str, Any]:
    """An empty cell gives None, and a column that the file lacks gives nothing."""
    facts = {}
    for column in record.cells.keys() & _SPELLINGS.keys():
        cell, field = record.cells[column], _SPELLINGS[column]
        if isinstance(cell, list):
            cell = "".join(f"{one};" for one in cell) if field == "authors" else " ".join(map(str, cell))
        text = " ".join(text_of(cell, column).split())
        if len(text) > (longest := _LONGEST_AUTHORS if field == "authors" else _LONGEST_CELL):
            raise BadFile(f"`{column}` has over {longest:,} characters")
        if field in facts:
            raise BadFile(f"it has two columns for `{field}`")
        try:
            facts[field] = (text and _READERS[field](text)) or None
        except UsageError as error:
            raise BadFile(str(error)) from error
    return facts


def _paper(record: Record, known: Collection[str]) -> str:
    typed = text_of(record.cells.get("paper_id"), "paper_id").strip()[:_LONGEST_CELL]
    if typed in known:
        return typed
    if (on_arxiv := parse_id(typed)) and on_arxiv.paper_id in known:
        return on_arxiv.paper_id
    cut = ". A spreadsheet drops an id's last zeros unless the column is text" if f"{typed}0" in known else ""
    raise BadFile(f"the lake has no paper {typed!r}{cut}")


def _read(path: Path, known: Collection[str]) -> dict[str, dict[str, Any]]:
    records = read_table(path, ("paper_id",), _SPELLINGS, workbooks=True).records
    given: dict[str, dict[str, Any]] = {}

    def add(record: Record) -> None:
        paper_id, facts = _paper(record, known), _facts(record)
        if given.setdefault(paper_id, facts) != facts:
            raise BadFile(f"an earlier row says otherwise of {paper_id}")

    converted(path, records, add)
    if not any(given.values()):
        raise BadFile(f"{path}: it has none of the columns {', '.join(_READERS)}")
    return given


def describe(path: Path, lake: Lake) -> Described:
    """All of the file is stored, or nothing."""
    with lake.snapshot() as snapshot:
        versions = dict(snapshot.database.sql("SELECT paper_id, version FROM papers").fetchall())
        earlier = {
            (one.paper_id, one.version): one for one in snapshot.rows(Description, "crawl.descriptions")
        }
    given, changed = _read(path, versions), []
    for paper_id, facts in given.items():
        last = earlier.get((paper_id, versions[paper_id])) or Description(paper_id, versions[paper_id])
        if (new := structs.replace(last, **facts)) != last:
            changed.append(
                structs.replace(new, generation=last.generation + 1, described_at=datetime.now(UTC))
            )
    if changed:
        lake.append(changed)
    with lake.snapshot() as snapshot:
        shown = snapshot.rows(Description, "(SELECT *, 0 AS generation, NULL AS described_at FROM papers)")
    overruled = [
        one.paper_id
        for one in shown
        if any(fact not in (None, getattr(one, field)) for field, fact in given.get(one.paper_id, {}).items())
    ]
    return Described(len(given), len(changed), sorted(overruled))
