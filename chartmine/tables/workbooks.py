"""The cells of an Excel or OpenDocument workbook."""

import io
import re
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path

from chartmine.errors import BadFile

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
"""The first bytes of a zip, and of an old Excel file."""
_MOST_UNPACKED_BYTES = 64 * 2**20
# The workbook reader holds the whole rectangle around a sheet's cells, the empty ones too.
_MOST_CELLS = 5_000_000
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?:\s[^<>]*|/)?>")
_ODS_REPEATED = re.compile(rb"""-repeated\s*=\s*["'](\d{1,18})""")
_XLSX_CELL = re.compile(rb'<(?:\w+:)?c\b[^<>]*?\br="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>')
# The reader gives a cell such as #DIV/0! as empty, which would pass for a gap or for no answer.
_ODS_ERROR = re.compile(rb' office:string-value="" calcext:value-type="error"')
_XLSX_ERROR = re.compile(rb'(<(?:\w+:)?c\b[^<>]*?\bt=)"e"')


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


def _readable(path: Path) -> bytes:
    """The file, once its size is checked, with each error cell as the text that it shows."""
    if not zipfile.is_zipfile(path):
        return path.read_bytes()
    copy = io.BytesIO()
    with zipfile.ZipFile(path) as archive, zipfile.ZipFile(copy, "w") as changed:
        if sum(part.file_size for part in archive.infolist()) > _MOST_UNPACKED_BYTES:
            raise BadFile(f"it unpacks to over {_MOST_UNPACKED_BYTES // 2**20} MiB")
        for name in dict.fromkeys(archive.namelist()):
            data = archive.read(name)
            if name.endswith(".xml"):
                ods = name == "content.xml"
                rows, columns = (_ods_extent if ods else _xlsx_extent)(data)
                if rows * columns > _MOST_CELLS:
                    raise BadFile(
                        f"a sheet reaches row {rows:,} and column {columns:,}: clear the stray cells"
                    )
                data = _ODS_ERROR.sub(b"", data) if ods else _XLSX_ERROR.sub(rb'\1"str"', data)
            changed.writestr(name, data)
    return copy.getvalue()


def sheets_of(path: Path) -> Mapping[str, Sequence[Sequence[object]]]:
    """Each sheet's cells, from its first row and column."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        # Given a file and not its name, the reader goes by the content.
        with CalamineWorkbook.from_filelike(io.BytesIO(_readable(path))) as book:
            sheets = {name: book.get_sheet_by_name(name) for name in book.sheet_names}
            if any(
                (sheet.total_height + 1) * (sheet.total_width + 1) > _MOST_CELLS for sheet in sheets.values()
            ):
                raise BadFile(f"a sheet spans over {_MOST_CELLS:,} cells: clear the stray ones")
            return {name: sheet.to_python(skip_empty_area=False) for name, sheet in sheets.items()}
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise BadFile(f"it is not a workbook that can be read, or has a password ({error})") from error
