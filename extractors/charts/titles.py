"""Finds each plot's title: above it, on the strips of a grid of facets, or written inside it."""

from collections.abc import Sequence

from msgspec.structs import replace

from extractors.charts.headings import heading
from extractors.charts.labels import FLUSH, TITLE_REACH, find_label, is_partial, spelled
from extractors.charts.notes import could_be_name, notes_in
from extractors.charts.numbers import is_number
from extractors.charts.plots import Plot
from extractors.charts.sharing import ALIGNED
from extractors.charts.sides import Side
from extractors.page import Page, Shape, Text, boxes
from storage.records.geometry import Box

STRIP_REACH = 1.5
"""Ems from the frame to the name of its row of facets."""
LARGER = 1.1
"""The ratio of sizes from which a text is set larger than another."""
CLEAR = 0.15
"""Ems by which a brace or a pointer rises above the frame, and a spine or a curve in it does not."""
CROWD = 3
"""With this many like it above the frame, a text is one of several notes."""
TOP_SHARE = 0.3
"""Of the frame's height, in which a title may be written inside it."""


def add_titles(plots: Sequence[Plot], texts: Sequence[Text], page: Page) -> list[Plot]:
    """Also gives each plot its notes. `texts` are those that no legend has taken."""
    taken = {text for plot in plots for ruler in plot.rulers() for text in ruler.texts}
    free = [text for text in texts if text not in taken]
    places = [plot.box for plot in plots]
    above = [_above(place, places, free) for place in places]
    untitled = [place for place, runs in zip(places, above, strict=True) if not runs]
    used = {run for runs in above for run in runs}
    titles = [
        None
        if _could_be_caption(place, untitled)
        or _is_pointed(runs, place, page.shapes)
        or is_partial(runs, [text for text in free if text not in used and _is_alike(text, runs)], places)
        else spelled(runs)
        for place, runs in zip(places, above, strict=True)
    ]
    titles = _of_facets(places, titles, free) or titles
    if len(plots) == 1 and not above[0] and plots[0].x:
        # Large type marks a title that is placed on the page rather than on the plot.
        large = [t for t in free if t.angle == 0 and t.size > LARGER * plots[0].x.ticks.labels[0].size]
        titles = [heading(places[0], places[0], Side.TOP, large, page.size)]
    notes = [notes_in(place, [text for text in free if text not in used]) for place in places]
    inside = [] if any(titles) else _inside(places, notes)
    if inside:
        titles = [note.text for note in inside]
    return [
        replace(plot, title=title, notes=tuple(note for note in own if note not in inside))
        for plot, title, own in zip(plots, titles, notes, strict=True)
    ]


def _is_alike(text: Text, title: Sequence[Text]) -> bool:
    """A subtitle, or the heading of all panels, differs from a title in size."""
    return any(max(text.size, run.size) < LARGER * min(text.size, run.size) for run in title)


def _above(frame: Box, places: Sequence[Box], texts: Sequence[Text]) -> list[Text]:
    outside = [
        t for t in texts if not any(boxes.contains(p, t.box) for p in places if not boxes.meets(p, frame, -1))
    ]
    runs = find_label(frame, frame, Side.TOP, TITLE_REACH, places, outside)
    if runs and sum(text not in runs and _is_peer(text, runs[0], frame) for text in outside) >= CROWD:
        return []
    if len(places) > 1:
        return runs or _number_above(frame, outside)
    if not runs:
        return runs
    # A subtitle lies between the plot and its title.
    larger = [text for text in texts if text.size > runs[0].size * LARGER]
    return find_label(frame, boxes.union(run.box for run in runs), Side.TOP, 1, places, larger) or runs


def _number_above(frame: Box, texts: Sequence[Text]) -> list[Text]:
    """A facet may be named by a number, which stands alone over its middle."""
    near = [
        text
        for text in texts
        if 0 <= Side.TOP.near(frame, text.box) <= STRIP_REACH * text.size
        and frame[0] <= Side.TOP.middle(text.box) <= frame[2]
    ]
    if len(near) != 1 or not is_number(near[0].text):
        return []
    return near if abs(Side.TOP.middle(near[0].box) - Side.TOP.middle(frame)) <= CLEAR * near[0].size else []


def _is_peer(text: Text, title: Text, frame: Box) -> bool:
    above = 0 <= Side.TOP.near(frame, text.box) <= Side.TOP.far(frame, title.box) + title.size
    return above and text.size == title.size and frame[0] <= boxes.centre(text.box)[0] <= frame[2]


def _is_pointed(runs: Sequence[Text], frame: Box, shapes: Sequence[Shape]) -> bool:
    """A text on a brace, or at the end of a line from the plot, is a note about a part of it."""
    if not runs:
        return False
    box, em = boxes.union(run.box for run in runs), runs[0].size
    gap = (box[0], box[3], box[2], min(box[3] + em, frame[1] - CLEAR * em))
    seen = (boxes.intersection(s.box, s.clip) for s in shapes if _could_point(s, runs[0]))
    return gap[1] < gap[3] and any(
        boxes.meets(stroke, gap)
        and stroke[1] > box[1]
        and boxes.extent(stroke, 1) > CLEAR * em
        and boxes.longest_side(stroke) > 2 * em
        for stroke in seen
    )


def _could_point(shape: Shape, text: Text) -> bool:
    """Boxes do not, nor do grid lines, which are straight and not in the colour of a text."""
    if shape.rectangular or not shape.stroke:
        return False
    if shape.closed:
        return boxes.extent(shape.box, 0) < boxes.extent(shape.box, 1)
    return len(shape.points) > 2 or shape.stroke.paint.color == text.color


def _could_be_caption(frame: Box, untitled: Sequence[Box]) -> bool:
    """Under a panel without a title, a text is as likely that panel's caption as the next one's title."""
    x = boxes.centre(frame)[0]
    return any(other[3] <= frame[1] and other[0] <= x <= other[2] for other in untitled)


def _of_facets(
    places: Sequence[Box], titles: Sequence[str | None], texts: Sequence[Text]
) -> list[str | None]:
    """In a grid whose rows are named on the right, a panel is called by its column and its row."""
    turned = [text for text in texts if text.angle in (90, 270)]
    found: list[str | None] = []
    for place in places:
        last = max((p for p in places if boxes.same_span(p, place, 1, ALIGNED)), key=lambda p: p[2])
        row = spelled(find_label(last, last, Side.RIGHT, STRIP_REACH, places, turned))
        if not row:
            return []
        column = [
            t for p, t in zip(places, titles, strict=True) if t and boxes.same_span(p, place, 0, ALIGNED)
        ]
        found.append(", ".join([*column, row]) if len(column) < 2 else None)
    return found if len(set(found)) == len(found) > 1 else []


def _inside(places: Sequence[Box], notes: Sequence[Sequence[Text]]) -> list[Text]:
    """The note that each panel has in the same place near its top, if they all differ."""
    if len(places) < 2:
        return []
    rows = []
    for first in notes[0]:
        row = [
            next((note for note in own if _same_place(first, places[0], note, place)), None)
            for place, own in zip(places, notes, strict=True)
        ]
        named = [note for note in row if note and could_be_name(note.text)]
        if len({note.text for note in named}) == len(places):
            rows.append(named)
    return rows[0] if len(rows) == 1 else []


def _same_place(a: Text, a_frame: Box, b: Text, b_frame: Box) -> bool:
    def insets(box: Box, frame: Box) -> tuple[float, ...]:
        return box[0] - frame[0], box[2] - frame[2], boxes.centre(box)[0] - boxes.centre(frame)[0]

    high = all(t.box[1] - f[1] <= TOP_SHARE * boxes.extent(f, 1) for t, f in ((a, a_frame), (b, b_frame)))
    level = abs(a.box[1] - a_frame[1] - b.box[1] + b_frame[1]) <= a.size
    pairs = zip(insets(a.box, a_frame), insets(b.box, b_frame), strict=True)
    alike = max(a.size, b.size) < LARGER * min(a.size, b.size) and a.color == b.color
    return high and level and alike and any(abs(p - q) <= FLUSH * a.size for p, q in pairs)
