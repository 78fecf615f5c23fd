"""The rows of a workbook or a CSV file, wherever its header is."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import ftfy

from chartmine.errors import UsageError
from chartmine.review.files.rows import READ, Entry, keyword
from chartmine.review.records import Refused

MOST_ROWS = 50_000
MOST_TEXT_BYTES = 64 * 2**20
# The workbook reader holds the whole rectangle around a sheet's cells, the empty ones too.
_MOST_CELLS = 5_000_000
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?:\s[^<>]*|/)?>")
_ODS_REPEATED = re.compile(rb"""-repeated\s*=\s*["'](\d{1,18})""")
_XLSX_CELL = re.compile(rb'<(?:\w+:)?c\b[^<>]*?\br="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>')
# A spreadsheet may save every one of its empty rows, and has this many.
_MOST_LINES = 2**20
_HEADER_WITHIN = 100  # rows
_SEPARATORS = ",;\t|"
_NO_HEADER = "no row near its top heads the columns `item` and `verdict`. Was it made by `review pull`?"

_Line = tuple[int, Sequence[object]]


def _is_header(cells: Sequence[object]) -> bool:
    return {"item", "verdict"} <= {
        keyword(cell) for cell in cells if isinstance(cell, str) and len(cell) < 40
    }


def _entries(
    lines: Iterable[_Line], word: str, *, untyped: bool = False, legacy: bool = False
) -> Iterator[Entry]:
    """A header further down, as in sheets pasted together, holds from there on."""
    names: list[str] = []
    for count, (number, cells) in enumerate(lines):
        if _is_header(cells):
            names = [keyword(cell) for cell in cells]
            if twice := [name for name in READ if names.count(name) > 1]:
                raise Refused(f"{word} {number}: two columns are headed `{twice[0]}`")
        elif not names and count > _HEADER_WITHIN:
            return
        elif names and any(cell != "" for cell in cells):
            spills = any(str(cell).strip() for cell in cells[len(names) :])
            fault = (
                "it has more cells than the header: put quotes around text with a separator"
                if spills
                else None
            )
            named = {name: cell for name, cell in zip(names, cells, strict=False) if name in READ}
            yield Entry(f"{word} {number}", named, untyped, legacy, fault)


def _lines(text: str, separator: str, *, strict: bool) -> Iterator[_Line]:
    reader = csv.reader(
        io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=strict
    )
    first = 1
    try:
        for cells in reader:
            yield first, cells
            first = reader.line_num + 1
    except csv.Error as error:
        raise Refused(
            f"line {first}: its quotes do not pair up, or the file is cut short ({error})"
        ) from error


def _decoded(data: bytes, encoding: str | None) -> tuple[str, str]:
    try:
        return (data.decode(encoding), encoding) if encoding else ftfy.guess_bytes(data)
    except LookupError as error:
        raise UsageError(f"no encoding {encoding!r}: name one such as cp1251 or shift_jis") from error
    except UnicodeError as error:
        raise Refused(f"it is not in the encoding {encoding or 'that its first bytes name'}") from error


def read_csv(path: Path, encoding: str | None) -> list[Entry]:
    text, used = _decoded(path.read_bytes(), encoding)
    text = text.lstrip("\ufeff")
    if max(text.count("\n"), text.count("\r")) > _MOST_LINES:
        raise Refused(f"it has over {_MOST_LINES:,} lines")
    # Label Studio's CSV export has an image in a cell.
    csv.field_size_limit(max(csv.field_size_limit(), MOST_TEXT_BYTES))
    for separator in _SEPARATORS:
        if any(
            _is_header(cells) for _, cells in islice(_lines(text, separator, strict=False), _HEADER_WITHIN)
        ):
            lines = _lines(text, separator, strict=True)
            found = _entries(lines, "line", untyped=True, legacy=not used.lower().startswith("utf"))
            return list(islice(found, MOST_ROWS + 1))
    raise Refused(_NO_HEADER)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _xlsx_extent(xml: bytes) -> tuple[int, int]:
    """The last row and the last column with something in them."""
    cells = _XLSX_CELL.findall(xml)
    columns = map(_column_number, {letters for letters, _ in cells})
    return max((int(digits) for _, digits in cells), default=0), max(columns, default=0)


def _ods_extent(xml: bytes) -> tuple[int, int]:
    """The same over all sheets, where one tag can stand for a million rows."""
    row = column = last_row = last_column = 0
    for tag in _ODS_TAG.finditer(xml):
        times = int(repeated[1]) if (repeated := _ODS_REPEATED.search(tag[0])) else 1
        if tag[1] == b"table":
            row = 0
        elif tag[1] == b"table-row":
            row, column = row + times, 0
        else:
            column += times
            if b"value" in tag[0] or b"formula" in tag[0]:
                last_row, last_column = max(last_row, row), max(last_column, column)
    return last_row, last_column


def _check_size(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > MOST_TEXT_BYTES:
            raise Refused(f"it unpacks to over {MOST_TEXT_BYTES // 2**20} MiB")
        for name in (name for name in archive.namelist() if name.endswith(".xml")):
            rows, columns = (_ods_extent if name == "content.xml" else _xlsx_extent)(archive.read(name))
            if rows * columns > _MOST_CELLS:
                raise Refused(f"a sheet reaches row {rows:,} and column {columns:,}: clear the stray cells")


def read_workbook(path: Path) -> list[Entry]:
    """Every sheet that has the header counts."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if zipfile.is_zipfile(path):
            _check_size(path)
        # Given a file and not its name, the reader goes by the content.
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            sheets = {name: book.get_sheet_by_name(name) for name in book.sheet_names}
            if any(
                (sheet.total_height + 1) * (sheet.total_width + 1) > _MOST_CELLS for sheet in sheets.values()
            ):
                raise Refused(f"a sheet spans over {_MOST_CELLS:,} cells: clear the stray ones")
            tables = {name: sheet.to_python(skip_empty_area=False) for name, sheet in sheets.items()}
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise Refused(f"it is not a workbook that can be read, or has a password ({error})") from error
    headed = {name: rows for name, rows in tables.items() if any(map(_is_header, rows[:_HEADER_WITHIN]))}
    if not headed:
        raise Refused(_NO_HEADER)
    return [
        entry
        for name, rows in headed.items()
        for entry in _entries(enumerate(rows, 1), f"sheet {name!r}, line" if len(headed) > 1 else "line")
    ]
