"""The lake as the gallery reads it: lists to page through and search, and one figure in full."""

import re
import threading
import time
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from chartmine.review.web.shapes import Placed
from storage.lake import Lake
from storage.lake.snapshot import json_rows
from storage.records.geometry import PixelBox
from storage.records.questions import Question
from storage.records.reading import Reading

Listing = Literal["figures", "questions", "failures", "abstentions"]
Row = dict[str, Any]

PAGE_ROWS = 48
FRESH_SECONDS = 300
"""The lake is opened again after this long, or when a reader asks."""
KEPT_FIGURES = 200
"""Whose readings stay in memory."""
MAX_WORDS = 12
"""Of a search. Each is one more pass over the list."""
FACETS: dict[Listing, tuple[str, ...]] = {
    "figures": ("kind", "chart_types", "reading"),
    "questions": ("review_state", "format", "origin", "template"),
    "failures": ("stage", "cause"),
    "abstentions": ("stage", "reason"),
}
_LISTS = ("chart_types",)
_QUERIES = dict(
    re.findall(r"-- name: (\w+)\n(.*?);", Path(__file__).with_suffix(".sql").read_text("utf-8"), re.DOTALL)
)


class Page(Struct, frozen=True):
    rows: list[Row]
    total: int
    page: int
    pages: int
    facets: dict[str, dict[str, int]]
    """For each column that can be filtered on, how often each value is in the whole list."""
    as_of: datetime


class Part(Struct, frozen=True):
    """A graphic."""

    graphic_id: str
    box: PixelBox | None
    subcaption: str | None
    reading: Reading | None


class Asked(Question, frozen=True, kw_only=True):
    review_state: str


def placed(parts: Sequence[Part]) -> list[Placed]:
    return [
        Placed(part.graphic_id, part.reading, part.box, part.reading.size)
        for part in parts
        if part.box and part.reading and part.reading.size
    ]


class _Moment:
    """One snapshot, shared by threads. It closes when its last reader lets go of it."""

    def __init__(self, lake: Lake) -> None:
        self._database = lake.snapshot().database
        self.opened = time.monotonic()
        self.as_of = datetime.now(UTC)
        self._facets: dict[Listing, dict[str, dict[str, int]]] = {}
        self._parts: dict[str, list[Part]] = {}
        self._listing = threading.Lock()

    def rows(self, query: str, *values: object) -> list[Row]:
        with self._database.cursor() as cursor:
            return list(json_rows(cursor.sql(query, params=values)))

    def listed(self, name: Listing) -> dict[str, dict[str, int]]:
        """Makes the table `listed_NAME` on first use, and returns its facets."""
        with self._listing:
            if name not in self._facets:
                with self._database.cursor() as cursor:
                    cursor.execute(f"CREATE OR REPLACE TABLE listed_{name} AS {_QUERIES[name]}")
                self._facets[name] = {column: self._counts(name, column) for column in FACETS[name]}
            return self._facets[name]

    def parts(self, figure_id: str) -> list[Part]:
        """Kept for a while, since each question on a figure wants them."""
        parts = self._parts.get(figure_id)
        if parts is None:
            if len(self._parts) >= KEPT_FIGURES:
                self._parts = {}
            parts = self._parts[figure_id] = self._read_parts(figure_id)
        return parts

    def _read_parts(self, figure_id: str) -> list[Part]:
        graphics = self.rows(
            "SELECT graphic_id, box, subcaption FROM won.graphics WHERE figure_id = ? ORDER BY position",
            figure_id,
        )
        # Readings are most of a lake's bytes. Asked for by id and not through a join, few are decoded.
        ids = [row["graphic_id"] for row in graphics]
        query = "SELECT graphic_id, reading::JSON AS reading FROM won.readings WHERE graphic_id IN ({})"
        found = self.rows(query.format(", ".join("?" * len(ids))), *ids) if ids else []
        readings = {row["graphic_id"]: row["reading"] for row in found}
        return [msgspec.convert(row | {"reading": readings.get(row["graphic_id"])}, Part) for row in graphics]

    def _counts(self, name: Listing, column: str) -> dict[str, int]:
        value = f"unnest({column})" if column in _LISTS else column
        rows = self.rows(
            f"SELECT value, count(*) AS n FROM (SELECT {value} AS value FROM listed_{name}) "
            "WHERE value IS NOT NULL GROUP BY value ORDER BY value"
        )
        return {row["value"]: row["n"] for row in rows}


class Catalogue:
    def __init__(self, lake: Lake) -> None:
        self._lake = lake
        self._moment: _Moment | None = None
        self._opening = threading.Lock()

    def _now(self) -> _Moment:
        with self._opening:
            if self._moment is None or time.monotonic() - self._moment.opened > FRESH_SECONDS:
                self._moment = _Moment(self._lake)
            return self._moment

    def refresh(self) -> None:
        with self._opening:
            self._moment = None

    def page(self, name: Listing, search: str, filters: Mapping[str, str | None], page: int) -> Page:
        """Rows that hold every word of `search`. Pages count from 1, and one past the end gives the last."""
        moment = self._now()
        facets = moment.listed(name)
        tests = [("contains(words, lower(?))", word) for word in search.split()[:MAX_WORDS]]
        tests += [
            (f"list_contains({column}, ?)" if column in _LISTS else f"{column} = ?", value)
            for column in FACETS[name]
            if (value := filters.get(column))
        ]
        source = f"FROM listed_{name} WHERE {' AND '.join(test for test, _ in tests) or 'true'}"
        values = [value for _, value in tests]
        total = moment.rows(f"SELECT count(*) AS n {source}", *values)[0]["n"]
        pages = max(1, -(-total // PAGE_ROWS))
        page = min(page, pages)
        places = f"SELECT place {source} ORDER BY place LIMIT {PAGE_ROWS} OFFSET {(page - 1) * PAGE_ROWS}"
        rows = moment.rows(
            f"SELECT * EXCLUDE (words) FROM listed_{name} WHERE place IN ({places}) ORDER BY place", *values
        )
        return Page(rows, total, page, pages, facets, moment.as_of)

    def figure(self, figure_id: str) -> Row | None:
        found = self._now().rows(
            "SELECT figure_id, paper_id, title, number, caption, context, image_path, kind, chart_types "
            "FROM figures LEFT JOIN papers USING (paper_id) WHERE figure_id = ?",
            figure_id,
        )
        return found[0] if found else None

    def parts(self, figure_id: str, variant_id: str | None = None) -> list[Part]:
        """With a variant, as they read on that twin."""
        moment = self._now()
        if variant_id is None:
            return moment.parts(figure_id)
        found = moment.rows(
            "SELECT readings, reading FROM variants WHERE figure_id = ? AND variant_id = ?",
            figure_id,
            variant_id,
        )
        parts, twin = moment.parts(figure_id), found[0] if found else {}
        # A chart that was drawn from a table is one graphic, and has only the one reading.
        readings = twin.get("readings") or {part.graphic_id: twin.get("reading") for part in parts}
        return [
            replace(part, reading=msgspec.convert(readings.get(part.graphic_id), Reading | None))
            for part in parts
        ]

    def questions(self, figure_id: str) -> list[Asked]:
        rows = self._now().rows(
            "FROM questions JOIN review_states USING (question_id) WHERE figure_id = ? "
            "ORDER BY variant_id NULLS FIRST, template, question_id",
            figure_id,
        )
        given = [{name: value for name, value in row.items() if value is not None} for row in rows]
        return msgspec.convert([{"template": None} | row for row in given], list[Asked])

    def troubles(self, figure_id: str) -> list[Row]:
        return self._now().rows(
            "SELECT stage, cause, message FROM failures WHERE figure_id = $1 UNION ALL "
            "SELECT stage, reason, detail FROM abstentions WHERE figure_id = $1 ORDER BY ALL",
            figure_id,
        )
