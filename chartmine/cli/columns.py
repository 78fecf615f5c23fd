"""Rows as lines of aligned columns."""

from collections.abc import Iterable, Sequence


def _cell(value: object) -> str:
    if isinstance(value, int | float):
        return f"{value:,.1f}" if isinstance(value, float) else f"{value:,}"
    return "-" if value is None else str(value)


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    """After an empty line. Nothing, if there are no rows."""
    cells = [list(heading), *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
    return ["", *lines] if len(lines) > 1 else []
