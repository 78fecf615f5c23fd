"""A table in whichever format its file has."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

from chartmine.errors import BadFile
from chartmine.tables.cells import decoded
from chartmine.tables.grids import csv_lines, headed, separator_of, workbook_records
from chartmine.tables.objects import json_records, parquet_records
from chartmine.tables.records import Table
from chartmine.tables.workbooks import SIGNATURES

_MOST_BYTES = 512 * 2**20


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
        return Table(list(json_records(text, wanted)))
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
