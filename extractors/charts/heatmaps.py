"""Reads heat maps by the numbers printed in their cells. Colours and colour bars give no values."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from msgspec import Struct

from extractors.charts.cells import MIN_NUMBERS, OFF_MIDDLE, Grid, picture_grid, vector_grids
from extractors.charts.headings import heading
from extractors.charts.layout import Layout
from extractors.charts.numbers import is_number, tick_values
from extractors.charts.paragraphs import merged, paragraph
from extractors.charts.sides import Side
from extractors.charts.visibility import is_covered
from extractors.page import Point, Text, boxes
from extractors.page.model import UNKNOWN
from storage.records.reading import Axis, Panel, Series

MIN_FILLED = 0.3
"""The share of cells that hold a number. Fewer are remarks on a picture."""
LABEL_REACH = 2.0
"""Ems from the grid to its row and column labels. They may also be a cell's fraction away."""
OFF_LINE = 0.25
"""Of a cell's size, from the middle of a row or column to its label."""
LINE_STEP = 1.25
"""Ems from one line of a column's label to the next, at most."""
ALIGNED = 1.0
"""Points by which the edges of two heat maps that share their labels may differ."""

_ANCHORS: tuple[Callable[[Text], Point], ...] = (
    lambda t: boxes.centre(t.box),
    lambda t: t.start,
    lambda t: t.end,
)


class Labels(Struct, frozen=True):
    """Of all rows or all columns, from the top or the left."""

    grid: Grid
    side: Side
    names: tuple[Text, ...]
    runs: tuple[Text, ...]


def read_heatmaps(layout: Layout) -> list[Panel]:
    """Leaves out a heat map unless each row and column has a label of its own."""
    page = layout.page
    numbers = [text for text in page.texts if text.angle == 0 and is_number(text.text)]
    if len(numbers) < MIN_NUMBERS:
        return []
    grids = list(vector_grids(page.shapes, numbers))
    grids += filter(None, (picture_grid(picture.box, picture.order, numbers) for picture in page.pictures))
    texts = [text for text in page.texts if not is_covered(text, layout.covers)] if grids else []
    outside = [t for t in texts if not any(boxes.holds(grid.box, boxes.centre(t.box)) for grid in grids)]
    columns = [_labels(g, Side.BOTTOM, outside) or _labels(g, Side.TOP, outside) for g in grids]
    rows = [_labels(g, Side.LEFT, outside) for g in grids]
    used = {run for labels in (*columns, *rows) if labels for run in labels.runs}
    free = [text for text in outside if text not in used]
    panels = []
    for grid, across, down in zip(grids, columns, rows, strict=True):
        across, down = across or _shared(grid, columns, 0), down or _shared(grid, rows, 1)
        if across and down:
            # Between two heat maps, one's title stands where the other's axis label would.
            own = [t for t in free if grid is min(grids, key=lambda g: boxes.distance(g.box, t.box))]
            panels.append(_panel(grid, across, down, texts, own, page.size))
    return [panel for panel in panels if panel]


def _shared(grid: Grid, others: Sequence[Labels | None], dimension: int) -> Labels | None:
    """The labels of the only heat map in line with this one that has any."""
    in_line = [
        labels
        for labels in others
        if labels
        and labels.grid.counts[dimension] == grid.counts[dimension]
        and boxes.same_span(labels.grid.box, grid.box, dimension, ALIGNED)
    ]
    return in_line[0] if len(in_line) == 1 else None


def _labels(grid: Grid, side: Side, texts: Sequence[Text]) -> Labels | None:
    along = side.along
    beyond = [text for text in texts if side.near(grid.box, text.box) >= -text.size / 4]
    beyond.sort(key=lambda text: side.near(grid.box, text.box))
    found = []
    for anchor in _ANCHORS:
        lines = defaultdict(list)
        for text in beyond:
            if anchor is _ANCHORS[0] or text.angle % 90:
                lines[round(grid.place(anchor(text)[along], along))].append(text)
        if not all(lines[index] for index in range(grid.counts[along])):
            continue
        slots = [lines[index] for index in range(grid.counts[along])]
        runs = [paragraph(slot[0], slot) for slot in slots]
        runs = [_without_axis_label(parts, runs, grid, side) for parts in runs]
        names = [merged(parts) for parts in runs]
        miss = max(abs(grid.place(anchor(name)[along], along) - index) for index, name in enumerate(names))
        if miss <= OFF_LINE and _are_one_set(names, grid, side):
            found.append(
                (miss, Labels(grid, side, tuple(names), tuple(run for parts in runs for run in parts)))
            )
    return min(found, key=lambda pair: pair[0])[1] if found else None


def _without_axis_label(runs: list[Text], labels: Sequence[list[Text]], grid: Grid, side: Side) -> list[Text]:
    """The axis label can lie beyond the middle label almost as closely as a second line would."""
    inner, outer = (pick(runs, key=lambda run: side.far(grid.box, run.box)) for pick in (min, max))
    step = side.far(grid.box, outer.box) - side.far(grid.box, inner.box)
    centred = abs(side.middle(outer.box) - side.middle(grid.box)) <= outer.size
    parallel = outer.angle % 180 == 90 * side.along
    # Beside turned labels it may be set as closely, but then no other label has two lines.
    lone = side.along == 1 and sum(len(other) > 1 for other in labels) == 1
    if parallel and centred and step > 0 and (lone or step > LINE_STEP * outer.size):
        return [run for run in runs if run is not outer]
    return runs


def _are_one_set(names: Sequence[Text], grid: Grid, side: Side) -> bool:
    """Whether the texts are near the grid, flush or centred with each other, legible and all different."""
    em = max(name.size for name in names)
    edges = [side.near(grid.box, name.box) for name in names]
    reach = LABEL_REACH * em + OFF_LINE * grid.pitch(1 - side.along)
    return (
        min(edges) <= reach
        and max(edges) - min(edges) <= em
        and len({name.angle for name in names}) == 1
        and len({name.text for name in names}) == len(names)
        and not any(UNKNOWN in name.text for name in names)
    )


def _values(grid: Grid, texts: Sequence[Text]) -> dict[tuple[int, int], float]:
    """Of the cells that hold one number and nothing else."""
    cells = defaultdict(list)
    for text in texts:
        x, y = boxes.centre(text.box)
        if text.order > grid.order and boxes.holds(grid.box, (x, y)):
            cells[round(grid.place(x, 0)), round(grid.place(y, 1))].append(text)
    values = {}
    for cell, (text, *more) in cells.items():
        centred = abs(grid.place(boxes.centre(text.box)[0], 0) - cell[0]) <= OFF_MIDDLE
        if centred and not more and (number := tick_values([text.text])):
            values[cell] = number[0]
    return values


def _panel(
    grid: Grid, across: Labels, down: Labels, texts: Sequence[Text], free: Sequence[Text], size: Point
) -> Panel | None:
    values, count = _values(grid, texts), grid.counts[0] * grid.counts[1]
    if len(values) < max(MIN_NUMBERS, MIN_FILLED * count):
        return None
    series = []
    for row, name in enumerate(down.names):
        if columns := [column for column in range(grid.counts[0]) if (column, row) in values]:
            points = tuple((across.names[column].text, values[column, row]) for column in columns)
            series.append(
                Series(name.text, "heatmap", None, points, boxes=tuple(grid.cell(c, row) for c in columns))
            )
    own = [run.box for labels in (across, down) if labels.grid is grid for run in labels.runs]
    around = boxes.union([grid.box, *own])
    below, left, above = (
        heading(grid.box, around, side, free, size) for side in (Side.BOTTOM, Side.LEFT, Side.TOP)
    )
    # Over labels at the top, a lone text is as likely their axis label as the title.
    title = above if below or across.side is Side.BOTTOM else None
    x, y = _axis(grid, across, below), _axis(grid, down, left)
    return Panel(title, grid.box, x, y, tuple(series), complete=len(values.keys() | grid.blank) == count)


def _axis(grid: Grid, labels: Labels, label: str | None) -> Axis:
    along = labels.side.along
    step = -1 if along else 1
    names = tuple(name.text for name in labels.names)[::step]
    places = tuple(grid.box[along] + (i + 0.5) * grid.pitch(along) for i in range(len(names)))[::step]
    return Axis(label if labels.grid is grid else None, "category", names, places, names)
