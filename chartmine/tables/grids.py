"""Rows of cells below a header, in a CSV file or a workbook."""

import csv
import io
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from chartmine.errors import BadFile
from chartmine.tables.cells import keyword
from chartmine.tables.records import Record
from chartmine.tables.workbooks import sheets_of

SEPARATORS = ",;\t|"
_HEADER_WITHIN = 100  # rows
_LONGEST_HEADING = 40  # characters
_SPILLS = "it has more cells than the header: put quotes around text with a separator"
Line = tuple[int, Sequence[object]]
"""The number of a row's first line, and its cells."""


def _heads(cells: Sequence[object], names: Collection[str]) -> bool:
    found = {keyword(cell) for cell in cells if isinstance(cell, str) and len(cell) < _LONGEST_HEADING}
    return found.issuperset(names)


def csv_lines(text: str, separator: str, *, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
    # A cell may hold a long response, or in Label Studio's export an image.
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    reader = csv.reader(
        io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=strict
    )
    first = 1
    try:
        for cells in reader:
            yield first, cells
            first = reader.line_num + 1
    except csv.Error as error:
        raise BadFile(
            f"line {first}: its quotes do not pair up, or the file is cut short ({error})"
        ) from error


def separator_of(text: str, names: Collection[str]) -> str | None:
    """The one with which a row near the top heads these columns."""
    for separator in SEPARATORS:
        top = islice(csv_lines(text, separator, strict=False), _HEADER_WITHIN)
        if any(_heads(cells, names) for _, cells in top):
            return separator
    return None


def headed(
    lines: Iterable[Line], required: Collection[str], wanted: Collection[str], word: str = "line"
) -> Iterator[Record]:
    """The rows below a header. One further down, as in sheets pasted together, holds from there on."""
    names: list[str] = []
    for count, (number, cells) in enumerate(lines):
        if _heads(cells, required):
            names = [keyword(cell) for cell in cells]
            if twice := [name for name in wanted if names.count(name) > 1]:
                raise BadFile(f"{word} {number}: two columns are headed `{twice[0]}`")
        elif not names and count > _HEADER_WITHIN:
            return
        elif names and any(str(cell).strip() for cell in cells):
            spills = any(str(cell).strip() for cell in cells[len(names) :])
            named = {name: cell for name, cell in zip(names, cells, strict=False) if name in wanted}
            yield Record(f"{word} {number}", named, _SPILLS if spills else None)


def workbook_records(path: Path, required: Collection[str], wanted: Collection[str]) -> list[Record] | None:
    """Every sheet that has the header counts. None if no sheet has it."""
    ours = {
        name: rows
        for name, rows in sheets_of(path).items()
        if any(_heads(row, required) for row in rows[:_HEADER_WITHIN])
    }
    words = {name: f"sheet {name!r}, line" if len(ours) > 1 else "line" for name in ours}
    found = [headed(enumerate(rows, 1), required, wanted, words[name]) for name, rows in ours.items()]
    return [*chain(*found)] if ours else None
