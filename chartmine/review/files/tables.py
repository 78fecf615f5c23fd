"""The rows of a workbook or a CSV file, wherever its header is."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from chartmine.review.files.rows import READ, Entry
from chartmine.review.records import Refused
from chartmine.tables import Record, decoded
from chartmine.tables.grids import csv_lines, headed, separator_of, workbook_records

MOST_ROWS = 50_000
MOST_TEXT_BYTES = 64 * 2**20
# A spreadsheet may save every one of its empty rows, and has this many.
_MOST_LINES = 2**20
REQUIRED = ("item", "verdict")
_NO_HEADER = "no row near its top heads the columns `item` and `verdict`. Was it made by `review pull`?"


def _entries(records: Iterable[Record], *, untyped: bool = False, legacy: bool = False) -> Iterator[Entry]:
    return (Entry(record.place, record.cells, untyped, legacy, record.fault) for record in records)


def read_csv(path: Path, encoding: str | None) -> list[Entry]:
    text, used = decoded(path.read_bytes(), encoding)
    if max(text.count("\n"), text.count("\r")) > _MOST_LINES:
        raise Refused(f"it has over {_MOST_LINES:,} lines")
    if not (separator := separator_of(text, REQUIRED)):
        raise Refused(_NO_HEADER)
    legacy = not used.lower().startswith("utf")
    records = islice(headed(csv_lines(text, separator), REQUIRED, READ), MOST_ROWS + 1)
    return list(_entries(records, untyped=True, legacy=legacy))


def read_workbook(path: Path) -> list[Entry]:
    if (records := workbook_records(path, REQUIRED, READ)) is None:
        raise Refused(_NO_HEADER)
    return list(_entries(records))
