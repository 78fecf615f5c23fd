"""Reviewers' corrections, from files and from the lake."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

import msgspec
from msgspec import Struct

from storage.lake import Lake
from storage.records.figures import ChartType, Kind

_ID_COLUMNS = ("graphic_id", "figure_id", "id")


class Correction(Struct, frozen=True):
    id: str
    """Of a graphic or a figure."""
    kind: Kind
    chart_types: tuple[str, ...] = ()


class BadCorrections(Exception):
    """The message names the place and the fix."""


def _word(text: object) -> str:
    """`Data chart` and `data_chart` are the same word."""
    return "_".join(re.split(r"[\s_-]+", str(text or "").strip().lower()))


def _known(word: str, allowed: tuple[Any, ...], what: str) -> Any:
    if word not in allowed:
        raise BadCorrections(f"{word!r} is not a {what}: choose from {', '.join(allowed)}")
    return word


def _correction(row: dict[str, Any]) -> Correction:
    name = next((text for column in _ID_COLUMNS if (text := str(row.get(column) or "").strip())), None)
    if not name or "kind" not in row:
        raise BadCorrections("a correction needs `kind`, and `graphic_id` or `figure_id`")
    kind = _known(_word(row["kind"]), get_args(Kind), "kind")
    # A list, its JSON text as `chartmine sql` prints it, or names with separators.
    listed = re.split(r"""[,;|\[\]"'\n]""", str(row.get("chart_types") or row.get("types") or ""))
    types = {_known(word, get_args(ChartType), "chart type") for word in map(_word, listed) if word}
    # A row that was exported as a chart and then given another kind may still list its old types.
    return Correction(name, kind, tuple(sorted(types)) if kind == "data_chart" else ())


def _csv_rows(text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Rows above the header, such as a title, are passed over."""
    for delimiter in ",;\t":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        header = next((words for cells in reader if "kind" in (words := [*map(_word, cells)])), None)
        if not header:
            continue
        for cells in reader:
            if any(cell.strip() for cell in cells[len(header) :]):
                raise BadCorrections(f"line {reader.line_num} has more cells than the header: quote its list")
            yield reader.line_num, dict(zip(header, cells, strict=False))
        return
    raise BadCorrections("no header names a `kind` column")


def _json_rows(text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(text.split("\n"), 1):
        try:
            row = msgspec.json.decode(line.strip() or "{}", type=dict[str, Any])
        except msgspec.DecodeError as error:
            raise BadCorrections(f"line {number} is not one JSON object: {error}") from error
        yield number, {_word(key): value for key, value in row.items()}


def read_corrections(path: Path) -> list[Correction]:
    """From CSV or JSON lines."""
    corrections = []
    try:
        text = path.read_text(encoding="utf-8-sig")
        for number, row in (_json_rows if text.lstrip().startswith(("{", "[")) else _csv_rows)(text):
            try:
                if any(map(_word, row.values())):
                    corrections.append(_correction(row))
            except BadCorrections as error:
                raise BadCorrections(f"line {number}: {error}") from error
    except UnicodeDecodeError as error:
        raise BadCorrections(f"{path} is not UTF-8: save it as CSV UTF-8") from error
    except (BadCorrections, csv.Error) as error:
        raise BadCorrections(f"{path}: {error}") from error
    return corrections


def reviewers_corrections(lake: Lake) -> list[Correction]:
    """Those that stand, on figures that the lake still has a picture of."""
    with lake.snapshot() as snapshot:
        rows = snapshot.database.execute(
            "SELECT figure_id, kind, coalesce(chart_types, []) FROM review.figures WHERE kind IS NOT NULL "
            "AND figure_id IN (SELECT figure_id FROM won.graphics WHERE image_path IS NOT NULL) ORDER BY figure_id"
        ).fetchall()
    return [Correction(figure_id, kind, tuple(types)) for figure_id, kind, types in rows]
