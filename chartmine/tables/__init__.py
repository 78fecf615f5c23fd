"""Tables as people and other tools save them: CSV in its many forms, workbooks, JSONL and Parquet."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

import ftfy
from msgspec import Struct

from chartmine.errors import BadFile, UsageError
from chartmine.tables.workbooks import SIGNATURES, sheets_of

HEADER_WITHIN = 100  # rows
_SPILLS = "it has more cells than the header: put quotes around text with a separator"
SEPARATORS = ",;\t|"
_LONGEST_HEADING = 40  # characters
_MOST_BYTES = 512 * 2**20
_FAULTS_SHOWN = 10

_T = TypeVar("_T")
Line = tuple[int, Sequence[object]]
"""The number of a row's first line, and its cells."""


class Record(Struct, frozen=True):
    place: str
    """`line 7`, or `row 7` in a file without lines."""
    cells: dict[str, object]
    """Numbers in JSON are text, as they were written."""
    fault: str | None = None


class Table(Struct, frozen=True):
    records: list[Record]
    separator: str | None = None
    """Of a CSV file."""


def keyword(cell: object) -> str:
    """A header, a verdict or a reason in its one spelling."""
    text = unicodedata.normalize("NFKC", str(cell or ""))
    return re.sub(r"[\s_-]+", "_", text.strip("\ufeff\u200b'\"*:.! \t\r\n").lower())


def heads(cells: Sequence[object], names: Collection[str]) -> bool:
    found = {keyword(cell) for cell in cells if isinstance(cell, str) and len(cell) < _LONGEST_HEADING}
    return found.issuperset(names)


def decoded(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and the encoding that was used."""
    try:
        text, used = (data.decode(encoding), encoding) if encoding else ftfy.guess_bytes(data)
    except LookupError as error:
        raise UsageError(f"no encoding {encoding!r}: name one such as cp1251 or shift_jis") from error
    except UnicodeError as error:
        raise BadFile(f"it is not in the encoding {encoding or 'that its first bytes name'}") from error
    return text.lstrip("\ufeff"), used


def csv_lines(text: str, separator: str, *, strict: bool = True) -> Iterator[Line]:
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
        top = islice(csv_lines(text, separator, strict=False), HEADER_WITHIN)
        if any(heads(cells, names) for _, cells in top):
            return separator
    return None


def headed(
    lines: Iterable[Line], required: Collection[str], wanted: Collection[str], word: str = "line"
) -> Iterator[Record]:
    """The rows below a header. One further down, as in sheets pasted together, holds from there on."""
    names: list[str] = []
    for count, (number, cells) in enumerate(lines):
        if heads(cells, required):
            names = [keyword(cell) for cell in cells]
            if twice := [name for name in wanted if names.count(name) > 1]:
                raise BadFile(f"{word} {number}: two columns are headed `{twice[0]}`")
        elif not names and count > HEADER_WITHIN:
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
        if any(heads(row, required) for row in rows[:HEADER_WITHIN])
    }
    words = {name: f"sheet {name!r}, line" if len(ours) > 1 else "line" for name in ours}
    found = [headed(enumerate(rows, 1), required, wanted, words[name]) for name, rows in ours.items()]
    return [*chain(*found)] if ours else None


def from_json(text: str) -> object:
    """Numbers stay as they were written, and NaN, which pandas writes for an empty cell, is None."""
    constants = {"Infinity": "inf", "-Infinity": "-inf"}
    return json.loads(text, strict=False, parse_float=str, parse_int=str, parse_constant=constants.get)


def _record(place: str, value: object, wanted: Collection[str]) -> Record:
    if not isinstance(value, dict):
        return Record(place, {}, "it is not a JSON object")
    named = [(keyword(name), cell) for name, cell in value.items()]
    cells = [(name, cell) for name, cell in named if name in wanted]
    twice = len(dict(cells)) < len(cells)
    return Record(place, dict(cells), "two of its fields differ only in their spelling" if twice else None)


def _json_records(text: str, wanted: Collection[str]) -> Iterator[Record]:
    if text.lstrip().startswith("["):
        try:
            values = from_json(text)
        except (ValueError, RecursionError) as error:
            raise BadFile(f"it is neither a JSON list nor an object on each line: {error}") from error
        assert isinstance(values, list)
        yield from (_record(f"row {number}", value, wanted) for number, value in enumerate(values, 1))
        return
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if line := line.lstrip("\ufeff").strip():
            try:
                yield _record(f"line {number}", from_json(line), wanted)
            except (ValueError, RecursionError) as error:
                yield Record(
                    f"line {number}", {}, f"it is not one JSON object ({getattr(error, 'msg', error)})"
                )


def parquet_records(path: Path, wanted: Collection[str], most_rows: int, most_bytes: int) -> list[Record]:
    """Other columns, such as images, are not read."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(path) as file:
            names = [name for name in file.schema_arrow.names if keyword(name) in wanted]
            chunks = [
                group.column(column)
                for group in map(file.metadata.row_group, range(file.num_row_groups))
                for column in range(group.num_columns)
            ]
            size = sum(c.total_uncompressed_size for c in chunks if c.path_in_schema.split(".")[0] in names)
            if file.metadata.num_rows > most_rows or size > most_bytes:
                raise BadFile(f"it has over {most_rows:,} rows or {most_bytes // 2**20} MiB of text")
            rows = file.read(names).to_pylist()
    except (pa.ArrowException, OSError) as error:
        raise BadFile(f"it is not a whole Parquet file: {error}") from error
    # pandas writes NaN for a cell left empty, and only NaN differs from itself.
    return [
        _record(f"row {number}", {name: cell if cell == cell else None for name, cell in row.items()}, wanted)
        for number, row in enumerate(rows, 1)
    ]


def _table(
    path: Path, required: Sequence[str], wanted: Collection[str], encoding: str | None, workbooks: bool
) -> Table:
    no_header = (
        f"no row near its top heads the column{'s' if required[1:] else ''} `{'` and `'.join(required)}`"
    )
    with path.open("rb") as file:
        start = file.read(4)
    if start == b"PAR1":
        return Table(parquet_records(path, wanted, 2**20, _MOST_BYTES))
    if workbooks and start in SIGNATURES:
        if (records := workbook_records(path, required, wanted)) is None:
            raise BadFile(no_header)
        return Table(records)
    if start.startswith((*SIGNATURES, b"\x1f\x8b")):
        raise BadFile("it is a workbook or an archive: save it as CSV, or unpack it")
    if path.stat().st_size > _MOST_BYTES:
        raise BadFile(f"it is over {_MOST_BYTES // 2**20} MiB: leave out the columns that are not read")
    text, _ = decoded(path.read_bytes(), encoding)
    if not text.strip():
        return Table([])
    if re.match(r'\s*(?:\[\s*)?\{\s*"', text) or path.suffix.lower() in (".jsonl", ".json", ".ndjson"):
        return Table(list(_json_records(text, wanted)))
    if not (separator := separator_of(text, required)):
        raise BadFile(no_header)
    return Table(list(headed(csv_lines(text, separator), required, wanted)), separator)


def read_table(
    path: Path,
    required: Sequence[str],
    optional: Collection[str],
    encoding: str | None = None,
    *,
    workbooks: bool = False,
) -> Table:
    """The content decides the format. It has at least one row.

    `workbooks` is not for free text, where a cell that shows 12% would be read as 0.12.
    """
    try:
        table = _table(path, required, (*required, *optional), encoding, workbooks)
        if not table.records:
            raise BadFile("it has no rows")
        sound = [record.cells for record in table.records if not record.fault]
        for name in required:
            if sound and not table.separator and not any(name in cells for cells in sound):
                raise BadFile(f"it has no column `{name}`")
    except BadFile as error:
        raise BadFile(f"{path}: {error}") from error
    return table


def text_of(cell: object, name: str) -> str:
    """A number or a truth value is written out, and an empty cell is empty text."""
    if isinstance(cell, list | dict | tuple):
        raise BadFile(f"`{name}` holds several values, and not one")
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    if isinstance(cell, float):
        return f"{cell:.15g}"
    # JSON can hold half of a surrogate pair, where a token limit cut a character in two.
    return "" if cell is None else str(cell).encode(errors="replace").decode()


def converted(path: Path, records: Iterable[Record], convert: Callable[[Record], _T]) -> list[_T]:
    """All or nothing: the error names each row that has a fault, or for which `convert` raises `BadFile`."""
    found, faults = [], []
    for record in records:
        try:
            if record.fault:
                raise BadFile(record.fault)
            found.append(convert(record))
        except BadFile as error:
            faults.append(f"\n  {record.place}: {error}")
    if faults:
        more = f"\n  and {len(faults) - _FAULTS_SHOWN:,} more" if faults[_FAULTS_SHOWN:] else ""
        rows = "1 row" if len(faults) == 1 else f"{len(faults):,} rows"
        raise BadFile(f"{path} is not taken, for faults in {rows}:{''.join(faults[:_FAULTS_SHOWN])}{more}")
    return found
