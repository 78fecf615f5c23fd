"""Reads pies and donuts: each slice's share from its angle, and its name from a label or a legend."""

import re
from collections.abc import Sequence
from math import dist
from statistics import median

import shapely
from msgspec import Struct

from extractors.charts.entries import Entry
from extractors.charts.headings import heading, paragraphs
from extractors.charts.layout import Layout
from extractors.charts.legends import Legend
from extractors.charts.looks import same_color
from extractors.charts.paragraphs import merged
from extractors.charts.sides import Side
from extractors.charts.visibility import is_covered
from extractors.charts.wedges import Wedge, find_discs
from extractors.page import Point, Shape, Text, boxes
from extractors.page.model import UNKNOWN
from storage.records.geometry import Box
from storage.records.reading import Axis, Panel, Series

LABEL_REACH = 1.4
"""Radii from the centre, to a label that has no leader line."""
OFF_BISECTOR = 0.9
"""Ems from a label to the line through the middle of its slice."""
CLEARLY_NEARER = 0.3
"""Ems by which a label must be nearer to one slice's middle line than to any other's."""
LEADER_GAP = 1.0
"""Ems from the end of a leader line to its label."""
AT_RIM = 1.08
"""Radii from the centre. A leader line starts within this."""
PRINTED_SLACK = 0.2
"""Percentage points by which an angle may differ from a printed share, beyond its rounding."""
SAME_SIZE = 0.1
"""The share by which the font size of labels around one pie may differ."""

_PERCENTAGE = re.compile(r"[,:;]?\s*[(\[]?(?<![\d.,<>≤≥–-])(\d+(?:[.,](\d+))?) ?%[)\]]?$")
_AMOUNT = re.compile(r"[(\[]?(?:[nN] ?= ?)?[$€£]?[\d., ]*[)\]]?[,;]?")


class Label(Struct, frozen=True):
    name: str
    share: float | None
    """As printed, in percent."""
    rounding: float
    runs: tuple[Text, ...]


def read_pies(layout: Layout) -> list[Panel]:
    """Leaves out a pie with no names, or whose printed percentages are not those of its angles."""
    discs = find_discs(layout.page.shapes)
    texts = [text for text in layout.page.texts if not is_covered(text, layout.covers)] if discs else []
    panels = []
    for disc in discs:
        # A text belongs to the nearest pie. A legend may serve several.
        own = [text for text in texts if _nearest(discs, text.box) is disc]
        legends = sorted(layout.legends, key=lambda legend: boxes.distance(legend.box, _bounds(disc)))
        panels.append(_panel(disc, own, legends, layout))
    return [panel for panel in panels if panel]


def _bounds(disc: Sequence[Wedge]) -> Box:
    return boxes.union(wedge.shape.box for wedge in disc)


def _nearest(discs: Sequence[Sequence[Wedge]], box: Box) -> Sequence[Wedge]:
    return min(
        discs, key=lambda disc: boxes.distance(box, (*disc[0].centre, *disc[0].centre)) - disc[0].radius
    )


def _panel(
    disc: Sequence[Wedge], texts: Sequence[Text], legends: Sequence[Legend], layout: Layout
) -> Panel | None:
    keys = [(legend, found) for legend in legends if any(found := [_keyed(w, disc, legend) for w in disc])]
    in_keys = {text for legend, _ in keys for entry in legend.entries for text in entry.texts}
    beside = _labels(disc, [text for text in texts if text not in in_keys], layout.page.shapes)
    keyed = keys[0][1] if keys else [None] * len(disc)
    total = sum(wedge.sweep for wedge in disc)
    slices, used = [], set(in_keys)
    for wedge, near, entry in zip(disc, beside, keyed, strict=True):
        share = 100 * wedge.sweep / total
        labels = [entry, *near] if entry else near
        if any(a.share is not None and abs(a.share - share) > a.rounding + PRINTED_SLACK for a in labels):
            return None
        names = [entry] if entry and entry.name else [label for label in near if label.name]
        used.update(run for label in labels if label in names or not label.name for run in label.runs)
        if len(names) == 1 and UNKNOWN not in names[0].name:
            slices.append((names[0].name, round(share, 2), wedge.shape.box))
    spelled = [name for name, _, _ in slices]
    slices = [one for one in slices if spelled.count(one[0]) == 1]
    # A few texts beside a divided disc are as likely a diagram's.
    if len(slices) < max(2, len(disc) / 2):
        return None
    bounds, ticks = _bounds(disc), tuple(name for name, _, _ in slices)
    around = boxes.union([bounds, *(text.box for text in used - in_keys)])
    free = [text for text in texts if text not in used and text.box[3] < around[1] + text.size]
    title = heading(bounds, around, Side.TOP, free, layout.page.size)
    points = tuple((name, share) for name, share, _ in slices)
    series = Series(None, "pie", None, points, boxes=tuple(box for _, _, box in slices))
    x, y = Axis(None, "category", ticks, tick_labels=ticks), Axis(None, "linear", ())
    whole = len(slices) == len(disc) and all(boxes.contains(w.shape.clip, w.shape.box, 1) for w in disc)
    return Panel(title, bounds, x, y, (series,), complete=whole)


def _label(runs: Sequence[Text]) -> Label:
    """Parts a label's name from the percentage and the amount that are printed with it."""
    words, share, rounding = [], None, 0.0
    for run in runs:
        text = run.text
        if found := _PERCENTAGE.search(text):
            share, rounding = float(found[1].replace(",", ".")), 0.5 / 10 ** len(found[2] or "")
            text = text[: found.start()]
        if not _AMOUNT.fullmatch(text):
            words.append(text)
    return Label(" ".join(words).strip(" ,;:"), share, rounding, tuple(runs))


def _keyed(wedge: Wedge, disc: Sequence[Wedge], legend: Legend) -> Label | None:
    """The only entry in the slice's colour, if no other slice has that colour."""
    entries = [entry for entry in legend.entries if _shows(entry, wedge)]
    if len(entries) != 1 or sum(_shows(entries[0], other) for other in disc) != 1:
        return None
    label = _label(entries[0].texts)
    # In a legend, a number is a name.
    return label if label.name else Label(merged(label.runs).text, None, 0, label.runs)


def _shows(entry: Entry, wedge: Wedge) -> bool:
    fills = [shape.fill for shape in entry.swatch if shape.fill]
    paint = wedge.shape.fill
    if not fills or not paint or wedge.shape in entry.swatch:
        return False
    return same_color(fills[-1].color, paint.color) and fills[-1].pattern == paint.pattern


def _labels(disc: Sequence[Wedge], texts: Sequence[Text], shapes: Sequence[Shape]) -> list[list[Label]]:
    """Those of each slice."""
    leaders = _leaders(disc, shapes)
    found: list[list[Label]] = [[] for _ in disc]
    owners = {text: _owner(text, disc, leaders) for text in texts}
    for runs in paragraphs(texts):
        # The labels of thin slices are stacked like the lines of one.
        apart = len({owners[run] for run in runs} - {None}) > 1
        for part in [[run] for run in runs] if apart else [runs]:
            if (owner := _owner(merged(part), disc, leaders)) is not None:
                found[owner].append(_label(part))
    sizes = [label.runs[0].size for labels in found for label in labels if label.name]
    largest = (1 + SAME_SIZE) * median(sizes or [0])
    # A title can stand on a slice's middle line too.
    small = [[one for one in labels if not one.name or one.runs[0].size <= largest] for labels in found]
    return [[one for one in labels if not _is_title(one, labels, disc)] for labels in small]


def _is_title(label: Label, rivals: Sequence[Label], disc: Sequence[Wedge]) -> bool:
    """It is centred over the pie, and above another name for the same slice."""
    text = merged(label.runs)
    return abs(boxes.centre(text.box)[0] - disc[0].centre[0]) <= text.size / 2 and any(
        other.name and text.box[3] < min(other.runs[0].box[1], _bounds(disc)[1]) for other in rivals
    )


def _leaders(disc: Sequence[Wedge], shapes: Sequence[Shape]) -> list[tuple[Point, int]]:
    """The outer end of each line that leads away from a slice, with the slice's index."""
    centre, leaders = disc[0].centre, []
    lines = [s.points for s in shapes if s.stroke and not s.closed and 2 <= len(s.points) <= 20]
    for points in lines:
        inner, outer = sorted((points[0], points[-1]), key=lambda point: dist(point, centre))
        for index, wedge in enumerate(disc):
            reach = dist(inner, wedge.centre)
            leaves = (
                wedge.hole < reach <= AT_RIM * wedge.radius
                and dist(outer, wedge.centre) > 1.02 * wedge.radius
            )
            if leaves and wedge.faces(inner):
                leaders.append((outer, index))
    return leaders


def _owner(text: Text, disc: Sequence[Wedge], leaders: Sequence[tuple[Point, int]]) -> int | None:
    middle = boxes.centre(text.box)
    for index, wedge in enumerate(disc):
        reach = dist(middle, wedge.centre)
        if wedge.faces(middle) and max(wedge.hole, text.size / 2) < reach <= wedge.radius:
            return index
    gaps = sorted((boxes.distance(text.box, (*end, *end)) / text.size, index) for end, index in leaders)
    if not gaps or gaps[0][0] > LEADER_GAP:
        outline = shapely.LineString([text.start, text.end]).buffer(text.size / 3, cap_style="flat")
        outline = outline if text.angle else shapely.box(*text.box)
        rays = [
            shapely.LineString([w.on_bisector(w.radius), w.on_bisector(LABEL_REACH * w.radius)]) for w in disc
        ]
        gaps = sorted((float(outline.distance(ray)) / text.size, index) for index, ray in enumerate(rays))
        if not gaps[0][0] <= OFF_BISECTOR:
            return None
    rivals = [gap for gap, index in gaps if index != gaps[0][1]]
    return gaps[0][1] if not rivals or rivals[0] - gaps[0][0] >= CLEARLY_NEARER else None
