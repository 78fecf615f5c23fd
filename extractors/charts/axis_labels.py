"""Gives each axis its label: its own, or one that it shares with other panels."""

from collections.abc import Sequence

from msgspec.structs import replace

from extractors.charts.axes import Ruler
from extractors.charts.labels import (
    FLUSH,
    HUGGING,
    LABEL_REACH,
    OFF_CENTRE,
    SUBCAPTION,
    TITLE_REACH,
    beyond,
    could_be_label,
    find_label,
    is_partial,
    label_at_end,
    spelled,
)
from extractors.charts.paragraphs import SIZE_SLACK, merged, paragraph
from extractors.charts.plots import Plot, same_ticks
from extractors.charts.sides import Side
from extractors.charts.ticks import label_box
from extractors.page import Shape, Text, boxes
from extractors.page.model import WHITE
from storage.records.geometry import Box

LETTER = 2.0
"""Ems of the tick labels. A larger shape is no letter of an axis label."""
SAME_GAP = 0.1
"""Ems by which titles, or labels, that one program placed differ in their distance from their frames."""
SCRIPT = 0.85
"""Of the size of tick labels. A smaller letter on its own is what remains of a subscript."""


def add_axis_labels(plots: Sequence[Plot], texts: Sequence[Text], shapes: Sequence[Shape]) -> list[Plot]:
    """`texts` and `shapes` are those that no axis or legend has taken."""
    places = [plot.box for plot in plots]
    titles = _titles_between_rows(places, texts)
    texts = [text for text in texts if text not in titles]
    rulers = {id(ruler): ruler for plot in plots for ruler in plot.rulers()}
    own = {key: _with_own_label(ruler, places, texts) for key, ruler in rulers.items()}
    for plot in plots:
        if plot.x and plot.y:
            own[id(plot.x)], own[id(plot.y)] = _with_end_labels(own[id(plot.x)], own[id(plot.y)], texts)
    done = {
        key: _with_shared_label(ruler, list(own.values()), places, texts, shapes)
        for key, ruler in own.items()
    }
    taken = {run for ruler in done.values() for run in ruler.label_runs}
    free = [text for text in texts if text not in taken]
    taken |= {
        run for place in places for run in find_label(place, place, Side.TOP, TITLE_REACH, places, free)
    }
    free = [text for text in free if text not in taken]
    # A label that was copied falls with the one that it was copied from.
    parts = {ruler.axis.label for ruler in done.values() if is_partial(ruler.label_runs, free, places)}
    done = {
        key: _relabelled(ruler, None) if ruler.axis.label in parts else ruler for key, ruler in done.items()
    }

    def at(plot: Plot, ruler: Ruler | None) -> Ruler | None:
        return ruler and _for_panel(done[id(ruler)], plot.box, places, free, shapes)

    return [replace(plot, x=at(plot, plot.x), y=at(plot, plot.y), y2=at(plot, plot.y2)) for plot in plots]


def _titles_between_rows(places: Sequence[Box], texts: Sequence[Text]) -> set[Text]:
    """They may hug the ticks of the row above, but are set just like the titles of the top row."""
    found = [(p, runs) for p in places if (runs := find_label(p, p, Side.TOP, TITLE_REACH, places, texts))]
    top = min((place[3] for place in places), default=0)
    models = [(runs[-1].size, place[1] - runs[-1].box[3]) for place, runs in found if place[1] < top]
    return {
        runs[-1]
        for place, runs in found
        for size, gap in models
        if place[1] >= top
        and abs(runs[-1].size - size) <= SIZE_SLACK * size
        and abs(place[1] - runs[-1].box[3] - gap) <= SAME_GAP * size
    }


def _relabelled(ruler: Ruler, label: str | None) -> Ruler:
    return replace(ruler, axis=replace(ruler.axis, label=label))


def _for_panel(
    ruler: Ruler, frame: Box, places: Sequence[Box], texts: Sequence[Text], shapes: Sequence[Shape]
) -> Ruler:
    """A panel that is measured on its neighbour's ticks may still have a label of its own."""
    if ruler.frame == frame:
        return ruler
    if runs := find_label(frame, frame, ruler.side, LABEL_REACH, places, texts):
        own = _labelled(ruler, runs)
        return _relabelled(own, None) if is_partial(runs, texts, places) else own
    occupied = _is_occupied(frame, frame, ruler, places, texts, shapes)
    return _relabelled(ruler, None) if occupied else ruler


def _labelled(ruler: Ruler, runs: Sequence[Text]) -> Ruler:
    if not runs or SUBCAPTION.fullmatch(text := merged(runs).text):
        return ruler
    if len(text) == 1 and runs[0].size < SCRIPT * ruler.ticks.labels[0].size:
        return ruler
    return replace(_relabelled(ruler, spelled(runs)), texts=(*ruler.texts, *runs), label_runs=tuple(runs))


def _with_own_label(ruler: Ruler, places: Sequence[Box], texts: Sequence[Text]) -> Ruler:
    frame = ruler.frame
    # Ticks may move to the top while their label stays below. What stands above them is then the title.
    below = (
        find_label(frame, frame, Side.BOTTOM, LABEL_REACH, places, texts) if ruler.side is Side.TOP else []
    )
    return _labelled(
        ruler, below or find_label(frame, label_box(ruler.ticks), ruler.side, LABEL_REACH, places, texts)
    )


def _with_end_labels(x: Ruler, y: Ruler, texts: Sequence[Text]) -> tuple[Ruler, Ruler]:
    """Only if both are set so, since a note on the source may also end where the frame does."""
    if x.label_runs or y.label_runs or (x.side, y.side) != (Side.BOTTOM, Side.LEFT):
        return x, y
    across, up = (label_at_end(ruler.frame, label_box(ruler.ticks), ruler.side, texts) for ruler in (x, y))
    return (_labelled(x, across), _labelled(y, up)) if across and up else (x, y)


def _with_shared_label(
    ruler: Ruler,
    rulers: Sequence[Ruler],
    places: Sequence[Box],
    texts: Sequence[Text],
    shapes: Sequence[Shape],
) -> Ruler:
    """The one label along the side of several panels, or else that of an outer panel with the same ticks."""
    side = ruler.side
    peers = [other for other in rulers if other.side is side]
    if ruler.label_runs or len(places) < 2:
        return ruler
    if runs := _placed_like_others(ruler, peers, texts):
        return _labelled(ruler, runs)
    row = [other for other in peers if abs(other.frame[side.index] - ruler.frame[side.index]) < 1]
    row_places = [place for place in places if abs(place[side.index] - ruler.frame[side.index]) < 1]
    for group, frames in ((row, row_places), (peers, places)):
        runs = _common_label(group, frames, texts)
        if runs and _is_fenced_off(runs, ruler, shapes):
            return ruler
        if runs and all(other.axis.label in (None, spelled(runs)) for other in group):
            return _labelled(ruler, runs)
    donors = [
        other for other in peers if side.near(ruler.frame, other.frame) > 0 and same_ticks(ruler, other)
    ]
    labels = {other.axis.label for other in donors if other.label_runs}
    if len(labels) != 1 or _is_occupied(ruler.frame, label_box(ruler.ticks), ruler, places, texts, shapes):
        return ruler
    return _relabelled(ruler, labels.pop())


def _is_fenced_off(runs: Sequence[Text], ruler: Ruler, shapes: Sequence[Shape]) -> bool:
    """A text beyond the border of a block of panels belongs to the next block."""
    panel, middle = boxes.union([ruler.frame, label_box(ruler.ticks)]), boxes.centre(runs[0].box)
    borders = (
        boxes.intersection(shape.box, shape.clip)
        for shape in shapes
        if shape.stroke and shape.stroke.paint.color != WHITE and len(shape.points) > 3
    )
    return any(
        boxes.contains(border, panel, ruler.ticks.labels[0].size / 2)
        and boxes.holds(border, boxes.centre(label_box(ruler.ticks)))
        and not boxes.holds(border, middle)
        for border in borders
    )


def _placed_like_others(ruler: Ruler, peers: Sequence[Ruler], texts: Sequence[Text]) -> list[Text]:
    """A label that is nearer to the next panel is still its own if others stand as far from their frames."""
    if ruler.side is not Side.LEFT:
        return []
    runs = find_label(ruler.frame, label_box(ruler.ticks), ruler.side, LABEL_REACH, (), texts)
    alike = runs and any(
        (first.angle, first.size) == (runs[0].angle, runs[0].size)
        and abs(other.frame[0] - first.box[0] - ruler.frame[0] + runs[0].box[0]) <= SAME_GAP * first.size
        for other in peers
        for first in other.label_runs[:1]
    )
    return runs if alike else []


def _is_occupied(
    frame: Box,
    inner: Box,
    ruler: Ruler,
    places: Sequence[Box],
    texts: Sequence[Text],
    shapes: Sequence[Shape],
) -> bool:
    """Whether words, or ink that could be letters, stand beyond `inner` where the frame's own label would."""
    side, em = ruler.side, ruler.ticks.labels[0].size
    reach = HUGGING if side is Side.BOTTOM else LABEL_REACH
    found = [
        text.box
        for text in beyond(inner, frame, side, texts)
        if could_be_label(text, inner, side, reach) and text.angle != 270
    ]
    found += [
        shape.box
        for shape in shapes
        if shape.fill
        and not shape.rectangular
        and 0 <= side.near(inner, shape.box) <= reach * em
        and boxes.longest_side(shape.box) <= LETTER * em
        and abs(side.middle(shape.box) - side.middle(frame)) <= LETTER * em
        and boxes.meets(shape.box, shape.clip)
    ]
    return any(not any(boxes.meets(place, box) for place in places) for box in found)


def _common_label(rulers: Sequence[Ruler], frames: Sequence[Box], texts: Sequence[Text]) -> list[Text]:
    side, whole = rulers[0].side, boxes.union(frames)
    if any(boxes.same_span(frame, whole, side.along, 1) for frame in frames):
        return []
    inner = boxes.union([whole, *(label_box(ruler.ticks) for ruler in rulers)])
    near = [t for t in beyond(inner, whole, side, texts) if could_be_label(t, inner, side, LABEL_REACH)]
    if not near:
        return []
    runs = paragraph(near[0], beyond(inner, whole, side, texts))
    box = boxes.union(run.box for run in runs)
    if any(text not in runs and side.near(box, text.box) < 0 for text in near):
        return []
    miss, em = abs(side.middle(box) - side.middle(whole)), near[0].size
    of_one = any(abs(side.middle(box) - side.middle(frame)) <= FLUSH * em for frame in frames)
    centred = miss <= FLUSH * em or (not of_one and miss <= OFF_CENTRE * boxes.extent(whole, side.along))
    return runs if centred else []
