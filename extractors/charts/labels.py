"""Finds the labels of a plot's axes."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from extractors.charts.axes import Ruler
from extractors.charts.numbers import is_number, resembles_multiplier
from extractors.charts.paragraphs import SIZE_SLACK, adjoins, is_loose_line, is_spaced_line, merged, paragraph
from extractors.charts.plots import Plot, same_ticks
from extractors.charts.sides import Side
from extractors.charts.ticks import label_box
from extractors.page import Shape, Text, boxes
from extractors.page.model import UNKNOWN
from storage.records.geometry import Box

LABEL_REACH = 3.6
"""Ems from the tick labels to the axis label."""
TITLE_REACH = 3.2
"""Ems from the frame to its title."""
LETTER = 2.0
"""Ems of the tick labels. A larger shape is no letter of an axis label."""
SAME_GAP = 0.1
"""Ems by which titles that one program placed differ in their height above their frames."""
HUGGING = 1.5
"""Ems. A label this near to the tick labels is theirs, even where another panel is nearer."""
SCRIPT = 0.85
"""Of the size of tick labels. A smaller letter on its own is what remains of a subscript."""
OFF_CENTRE = 0.12
"""Of the side's length. A text farther from the middle is about something else."""
FLUSH = 0.6
"""Ems by which a title may miss the frame's left edge, or a label the middle of the panels that share it."""

SUBCAPTION = re.compile(r"\(?(?:[a-l]|[1-9])\)( .*)?")
_PER_CENT = ("%", "(%)", "[%]")
_ITEM = re.compile(r"\w\)")
_BRACKETED = re.compile(r"(?!\([a-zA-Z]\))[(\[][^()]*[)\]]")
_REPEATED = re.compile(r"(.{4,}?)(?: ?\1)+")


def add_axis_labels(plots: Sequence[Plot], texts: Sequence[Text], shapes: Sequence[Shape]) -> list[Plot]:
    """`texts` and `shapes` are those that no axis or legend has taken."""
    places = [plot.box for plot in plots]
    titles = _titles_between_rows(places, texts)
    texts = [text for text in texts if text not in titles]
    rulers = {id(ruler): ruler for plot in plots for ruler in plot.rulers()}
    own = {key: _with_own_label(ruler, places, texts) for key, ruler in rulers.items()}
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


def is_partial(runs: Sequence[Text], free: Sequence[Text], places: Sequence[Box]) -> bool:
    """Whether words that nothing has taken adjoin a label, which may then be only a part of itself."""
    return any(
        text not in runs
        and any(adjoins(run, text) for run in runs)
        and not (SUBCAPTION.fullmatch(text.text) or is_number(text.text) or resembles_multiplier(text.text))
        and not any(boxes.holds(place, boxes.centre(text.box)) for place in places)
        for text in free
    )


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


def spelled(runs: Sequence[Text]) -> str | None:
    if not runs or UNKNOWN in (text := merged(runs).text):
        return None
    if sum(map(text.count, "([")) != sum(map(text.count, ")]")) and not _ITEM.match(text):
        # The rest of it was not found.
        return None
    # The labels of stacked panels may touch, and then read as one.
    repeated = _REPEATED.fullmatch(text)
    return repeated[1] if repeated else text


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
    row = [other for other in peers if abs(other.frame[side.index] - ruler.frame[side.index]) < 1]
    row_places = [place for place in places if abs(place[side.index] - ruler.frame[side.index]) < 1]
    for group, frames in ((row, row_places), (peers, places)):
        runs = _common_label(group, frames, texts)
        if runs and all(other.axis.label in (None, spelled(runs)) for other in group):
            return _labelled(ruler, runs)
    donors = [
        other for other in peers if side.near(ruler.frame, other.frame) > 0 and same_ticks(ruler, other)
    ]
    labels = {other.axis.label for other in donors if other.label_runs}
    if len(labels) != 1 or _is_occupied(ruler.frame, label_box(ruler.ticks), ruler, places, texts, shapes):
        return ruler
    return _relabelled(ruler, labels.pop())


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
        for text in _beyond(inner, frame, side, texts)
        if _could_be_label(text, inner, side, reach) and text.angle != 270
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
    near = [t for t in _beyond(inner, whole, side, texts) if _could_be_label(t, inner, side, LABEL_REACH)]
    if not near:
        return []
    runs = paragraph(near[0], _beyond(inner, whole, side, texts))
    box = boxes.union(run.box for run in runs)
    if any(text not in runs and side.near(box, text.box) < 0 for text in near):
        return []
    miss, em = abs(side.middle(box) - side.middle(whole)), near[0].size
    of_one = any(abs(side.middle(box) - side.middle(frame)) <= FLUSH * em for frame in frames)
    centred = miss <= FLUSH * em or (not of_one and miss <= OFF_CENTRE * boxes.extent(whole, side.along))
    return runs if centred else []


def _is_in_a_row(runs: Sequence[Text], texts: Sequence[Text]) -> bool:
    """A label stands alone. Words side by side are a legend whose swatches were not recognised."""
    first = runs[0]
    return any(
        text not in runs
        and text.angle == first.angle == 0
        and text.size == first.size
        and abs(text.box[3] - first.box[3]) <= first.size / 10
        and not SUBCAPTION.fullmatch(text.text)
        and sum(char.isalpha() for char in text.text) > 1
        for text in texts
    )


def _with_spaced_lines(runs: list[Text], texts: Sequence[Text]) -> list[Text]:
    """Only for turned labels: under an upright one, such a line is as likely a caption."""
    while before := next((t for t in texts if t not in runs and is_spaced_line(t, runs[0])), None):
        runs = [before, *runs]
    while after := next((t for t in texts if t not in runs and is_spaced_line(runs[-1], t)), None):
        runs = [*runs, after]
    return runs


def _with_unit_or_name(runs: list[Text], texts: Sequence[Text]) -> list[Text]:
    """A line in brackets belongs to the line before it, also if it is smaller or set apart."""
    rest = [text for text in texts if text not in runs]
    if _BRACKETED.fullmatch(merged(runs).text):
        names = [text for text in rest if is_loose_line(text, runs[0])]
        return paragraph(names[0], rest) + runs if names else runs
    return runs + [text for text in rest if _BRACKETED.fullmatch(text.text) and is_loose_line(runs[-1], text)]


def _beyond(inner: Box, span: Box, side: Side, texts: Sequence[Text]) -> list[Text]:
    """The texts outside `inner` and along `span`, nearest first."""
    found = [
        text
        for text in texts
        if side.near(inner, text.box) >= -0.3 * text.size
        and span[side.along] <= side.middle(text.box) <= span[side.along + 2]
    ]
    return sorted(found, key=lambda text: side.near(inner, text.box))


def _could_be_label(text: Text, inner: Box, side: Side, reach: float) -> bool:
    upright = text.angle == 0 or (side.along == 1 and text.angle in (90, 270))
    worded = any(char.isalpha() or char == UNKNOWN for char in text.text) or text.text in _PER_CENT
    return upright and worded and side.near(inner, text.box) <= reach * text.size


def find_label(
    frame: Box, inner: Box, side: Side, reach: float, places: Sequence[Box], texts: Sequence[Text]
) -> list[Text]:
    """The nearest label beyond `inner` that is centred on the frame."""
    others = [place for place in places if not boxes.meets(place, frame, -1)]
    within = _beyond(inner, frame, side, texts)
    for seed in (text for text in within if _could_be_label(text, inner, side, reach)):
        runs = paragraph(seed, within)
        runs = runs if side is Side.TOP else _with_unit_or_name(runs, within)
        runs = _with_spaced_lines(runs, within) if seed.angle else runs
        box, gap = boxes.union(run.box for run in runs), side.near(inner, seed.box)
        nearer = any(boxes.distance(box, o) < min(gap, boxes.distance(box, frame)) for o in others)
        if nearer and side is not Side.TOP and not (seed.angle == 90 and gap <= HUGGING * seed.size):
            continue
        miss = abs(side.middle(box) - side.middle(frame))
        flush = side is Side.TOP and abs(box[0] - frame[0]) <= FLUSH * seed.size
        if flush or miss <= OFF_CENTRE * boxes.extent(frame, side.along):
            return [] if _is_in_a_row(runs, within) else runs
    return []
