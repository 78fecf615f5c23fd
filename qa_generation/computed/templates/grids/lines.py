"""A heat map as its rows and its columns."""

from collections.abc import Iterable
from decimal import Decimal

from msgspec import Struct

from qa_generation.computed.facts import Pick
from qa_generation.computed.numbers import write_number
from qa_generation.computed.view import Shown, Unaskable
from qa_generation.computed.view.labels import distinct, quoted
from storage.records.questions import EvidencePoint

# Pixels: the number in a lower or narrower cell cannot be read.
_SMALLEST_CELL = 14.0


class Cell(Struct, frozen=True):
    row: str
    column: str
    value: Decimal
    """Exact, so that differences are as a person works them out."""
    cited: EvidencePoint

    @property
    def mention(self) -> str:
        return f"row {quoted(self.row)}, column {quoted(self.column)}"


class Line(Struct, frozen=True):
    """A row or a column."""

    kind: str
    name: str
    cells: dict[str, Cell]
    """By the name of the line that crosses it there."""
    whole: bool
    """Whether these are all the numbers printed in it."""

    @property
    def mention(self) -> str:
        return f"{self.kind} {quoted(self.name)}"

    @property
    def crossing(self) -> str:
        return "column" if self.kind == "row" else "row"

    @property
    def cited(self) -> tuple[EvidencePoint, ...]:
        return tuple(cell.cited for cell in self.cells.values())

    def leader(self, *, top: bool) -> str | None:
        best = (max if top else min)(cell.value for cell in self.cells.values())
        names = [name for name, cell in self.cells.items() if cell.value == best]
        # That a confusion or similarity matrix peaks on its diagonal needs no look at it.
        return (
            names[0] if self.whole and len(names) == 1 < len(self.cells) and names[0] != self.name else None
        )


class Grid(Struct, frozen=True, eq=False):
    lines: tuple[Line, ...]

    def alongside(self, line: Line) -> list[Line]:
        return [other for other in self.lines if other.kind == line.kind]


def write(value: Decimal) -> str:
    return write_number(float(value))


def pick_value(key: Decimal, values: Iterable[Decimal]) -> Pick | None:
    options = tuple(map(write, sorted(set(values))))
    return Pick(write(key), options, ordered=True) if len(options) > 1 else None


def grids_of(shown: Shown) -> list[Grid]:
    rows = [one for one in shown.panel.series if one.mark == "heatmap"]
    if not rows:
        return []
    boxes = [shown.frame.pixels(box) for row in rows for box in row.boxes]
    if not all(min(right - left, bottom - top) >= _SMALLEST_CELL for left, top, right, bottom in boxes):
        raise Unaskable("too_small")
    ticks = shown.panel.x.ticks
    columns = dict(zip(ticks, distinct([str(tick) for tick in ticks]), strict=True))
    cells = [
        Cell(
            name,
            column,
            Decimal(write_number(value)),
            shown.cite(row.name, at, value, shown.frame.pixels(box)),
        )
        for row, name in zip(rows, distinct([row.name for row in rows]), strict=True)
        for index, ((at, value), box) in enumerate(zip(row.points, row.boxes, strict=False))
        if name and (column := columns.get(at)) and index not in row.hidden
    ]
    if not cells:
        raise Unaskable("series_not_named")
    whole = shown.panel.complete and len(cells) == sum(len(row.points) for row in rows)
    lines: dict[tuple[str, str], dict[str, Cell]] = {}
    for cell in cells:
        lines.setdefault(("row", cell.row), {})[cell.column] = cell
        lines.setdefault(("column", cell.column), {})[cell.row] = cell
    return [Grid(tuple(Line(kind, name, own, whole) for (kind, name), own in lines.items()))]
