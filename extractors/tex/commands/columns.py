"""The columns that a tabular declares."""

from msgspec.structs import replace

from extractors.tex.machine import Machine
from extractors.tex.nodes import Column
from extractors.tex.quantities import integer, size

_MAX_COLUMNS = 100
_STRETCHED = "XY"
"""The letters of columns that share a tabular's width: `tabularx`'s, and its usual centred copy."""


def read_columns(machine: Machine, source: str, width: float | None) -> tuple[Column, ...]:
    letters = _letters(machine, source)
    outer = machine.scope.value("linewidth") or 1
    columns = [Column(size(machine, length), letter in "mM", outer) for letter, length in letters]
    stretched = [index for index, (letter, _) in enumerate(letters) if letter in _STRETCHED]
    left = (width or 0) - sum(column.width or 0 for column in columns)
    for index in stretched if left > 0 else ():
        columns[index] = replace(columns[index], width=round(left / len(stretched), 3))
    return tuple(columns)


def _letters(machine: Machine, source: str) -> list[tuple[str, str]]:
    """Each column's letter and argument. Any letter with one is taken for a column of that width."""
    found: list[tuple[str, str]] = []
    with machine.reading(source) as reader:
        while reader.peek() and len(found) < _MAX_COLUMNS:
            token = reader.token()
            if token == "*":
                count = min(integer(machine, reader.argument()), _MAX_COLUMNS)
                found += _letters(machine, reader.argument()) * count
            elif token in ("@", "!", ">", "<"):
                reader.argument()
            elif token.isalpha():
                reader.optional()
                found.append((token, reader.argument() if reader.peek() == "{" else ""))
    return found[:_MAX_COLUMNS]
