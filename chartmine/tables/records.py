"""The rows of a table, which are taken all or not at all."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from msgspec import Struct

from chartmine.errors import BadFile
from chartmine.wording import counted

_FAULTS_SHOWN = 10
_T = TypeVar("_T")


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
        rows = counted(len(faults), "row")
        raise BadFile(f"{path} is not taken, for faults in {rows}:{''.join(faults[:_FAULTS_SHOWN])}{more}")
    return found
