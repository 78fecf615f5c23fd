"""Lines up the cells of a tabular. All lengths are in points."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from extractors.outline import Cell
from extractors.render import rows
from extractors.render.rows import GAP, Laid, Part

MAX_SPAN = 100
"""Columns under one cell of a grid."""


class _Slot(Struct, frozen=True):
    laid: Laid
    columns: range
    rows: range


def grid(cells: Sequence[Sequence[tuple[Cell, Laid]]]) -> Laid:
    slots = _slots(cells)
    widths = _shared_out([(slot.columns, slot.laid.width) for slot in slots], [])
    lines = [
        rows.row([_in_line(slot) for slot in slots if slot.rows == range(index, index + 1)])
        for index in range(len(cells))
    ]
    tall = [slot for slot in slots if len(slot.rows) > 1]
    heights = _shared_out([(slot.rows, slot.laid.height) for slot in tall], [line.height for line in lines])
    parts: list[Part] = []
    for slot in slots:
        line, laid = lines[slot.rows.start], slot.laid
        y = _start(heights, slot.rows, laid.height)
        if len(slot.rows) == 1 and not laid.is_text and None not in (laid.baseline, line.baseline):
            y = _start(heights, slot.rows, line.height) + (line.baseline or 0) - (laid.baseline or 0)
        parts += rows.moved(laid, _start(widths, slot.columns, laid.width), y)
    width, height = (_spanned(sizes, range(len(sizes))) for sizes in (widths, heights))
    return Laid(tuple(parts), width, height, height / 2, sum(widths))


def _slots(cells: Sequence[Sequence[tuple[Cell, Laid]]]) -> list[_Slot]:
    found: list[tuple[_Slot, int]] = []
    for index, row in enumerate(cells):
        start = 0
        for cell, laid in row:
            columns = range(start, start + min(max(cell.columns, 1), MAX_SPAN))
            found.append((_Slot(rows.enclosed(laid), columns, range(index, index + 1)), cell.rows))
            start = columns.stop
    taken = {(slot.rows.start, column) for slot, _ in found if slot.laid.parts for column in slot.columns}
    return [replace(slot, rows=_reach(slot, count, taken, len(cells))) for slot, count in found]


def _reach(slot: _Slot, count: int, taken: set[tuple[int, int]], height: int) -> range:
    """Authors overstate a `\\multirow`'s count to move its text, so it stops at the first filled cell."""
    first = last = slot.rows.start
    step = 1 if count > 0 else -1
    while (
        abs(last - first) + 1 < abs(count)
        and 0 <= last + step < height
        and not any((last + step, column) in taken for column in slot.columns)
    ):
        last += step
    return range(min(first, last), max(first, last) + 1)


def _in_line(slot: _Slot) -> Laid:
    return replace(slot.laid, parts=(), baseline=None if slot.laid.is_text else slot.laid.baseline)


def _shared_out(needs: Sequence[tuple[range, float]], least: Sequence[float]) -> list[float]:
    """The sizes of columns or rows that give each span the room it needs."""
    sizes = [*least, *[0.0] * (max((span.stop for span, _ in needs), default=0) - len(least))]
    for span, need in sorted(needs, key=lambda each: len(each[0])):
        lacking = max(0, need - _spanned(sizes, span))
        for index in span:
            sizes[index] += lacking / len(span)
    return sizes


def _spanned(sizes: Sequence[float], span: range) -> float:
    return sum(sizes[span.start : span.stop]) + GAP * max(0, len(span) - 1)


def _start(sizes: Sequence[float], span: range, size: float) -> float:
    """Where something of `size` starts when it is centred in `span`."""
    return sum(sizes[: span.start]) + GAP * span.start + (_spanned(sizes, span) - size) / 2
