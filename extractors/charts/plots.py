"""Chooses the page's plot areas and gives each its axes, also those it shares with a neighbour."""

from collections.abc import Sequence
from itertools import combinations

from msgspec import Struct
from msgspec.structs import replace

from extractors.charts.axes import Ruler, build_ruler
from extractors.charts.facets import are_facets, same_size
from extractors.charts.frames import Evidence, Frame
from extractors.charts.numbers import is_number
from extractors.charts.rows import find_ticks
from extractors.charts.rules import Rule
from extractors.charts.sharing import ALIGNED, shares
from extractors.charts.sides import Side
from extractors.charts.ticks import Ticks, grid_lines, label_box, tick_marks, without_corners
from extractors.page import Text, boxes
from storage.records.geometry import Box

OVERLAP_SHARE = 0.1
"""Of the smaller frame. Frames that overlap more are one panel seen twice, or a panel and its inset."""
INSET_SHARE = 0.5
"""Of its host's area, at most."""
PANEL_SHARE = (0.1, 0.7)
"""Of a row's length, that one of its panels takes."""
AXIS_SHARE = 0.35
"""Of a side. Numbers without marks that span less of it are a legend's."""
SECOND_AXIS_REACH = 1.6
"""Ems. Numbers farther than this from the right or top side are a legend's or a colour bar's."""


class Plot(Struct, frozen=True):
    """A plot area. An axis is None if it could not be read."""

    box: Box
    x: Ruler | None
    y: Ruler | None
    y2: Ruler | None = None
    title: str | None = None
    fault: str | None = None
    """Why its marks must not be read, as one of the reasons for abstaining."""
    notes: tuple[Text, ...] = ()
    """The other texts in it."""

    def rulers(self) -> list[Ruler]:
        return [ruler for ruler in (self.x, self.y, self.y2) if ruler]


class _Candidate(Struct, frozen=True):
    frame: Frame
    ticks: dict[Side, Ticks]
    rulers: dict[Side, Ruler]
    spines: int
    """How many of its sides are drawn."""
    ruled: bool
    """Whether a numeric axis has marks or a grid that begin at this frame, which a bar near the axis has not."""

    def merit(self) -> tuple[float, ...]:
        numeric = [ruler for ruler in self.rulers.values() if ruler.axis.scale != "category"]
        marked = sum(len(r.ticks.labels) for r in self.rulers.values() if r.ticks.exact)
        # A box drawn around several panels has more labels than any of them, but they make no scale.
        sound = len(self.rulers) if numeric else 0
        return (
            sound,
            len(numeric),
            marked if sound else 0,
            self.spines == len(Side),
            self.frame.evidence,
            boxes.area(self.frame.box),
        )


def find_plots(
    frames: Sequence[Frame], texts: Sequence[Text], rules: Sequence[Rule], strips: set[Box]
) -> list[Plot]:
    """In reading order."""
    frames = [frame for frame in frames if not any(boxes.same(frame.box, strip, ALIGNED) for strip in strips)]
    chosen = _choose([_measure(frame, texts, rules) for frame in frames])
    places = [candidate.frame.box for candidate in chosen]
    chosen = [_without_neighbours_labels(candidate, places) for candidate in chosen]
    chosen = [_without_corner_labels(candidate, places, texts, rules) for candidate in chosen]
    taken = {text for candidate in chosen for ruler in candidate.rulers.values() for text in ruler.texts}
    free = [text for text in texts if text not in taken]
    faceted = are_facets(places, strips)
    plots = [_plot(candidate, chosen, free, rules, faceted=faceted) for candidate in chosen]
    plots = [
        replace(plot, fault="second_axis") if _lacks_twin(plot, plots, rules) else plot for plot in plots
    ]
    return sorted(plots, key=lambda plot: (round(plot.box[1] / 10), plot.box[0]))


def _lacks_twin(plot: Plot, plots: Sequence[Plot], rules: Sequence[Rule]) -> bool:
    """A row of panels may show its right axis on the last alone, and use it in all.

    It does if they share the left axis too, or if this one has marks at the right axis's ticks.
    """
    if not plot.y or plot.y2:
        return False
    marks = [rule.at for rule in tick_marks(plot.box, Side.RIGHT, rules)]
    return any(
        (other.y.frame != other.box and other.y.axis.ticks == plot.y.axis.ticks)
        or (_are_marked(other.y2, marks) and not _are_marked(plot.y, marks))
        for other in plots
        if other.y and other.y2
    )


def _are_marked(ruler: Ruler, marks: Sequence[float]) -> bool:
    return all(any(abs(mark - at) <= ALIGNED for mark in marks) for at in ruler.axis.tick_positions)


def _measure(frame: Frame, texts: Sequence[Text], rules: Sequence[Rule]) -> _Candidate:
    ticks, rulers = {}, {}
    for side in (Side.LEFT, Side.BOTTOM):
        if found := find_ticks(frame.box, side, texts, rules):
            ticks[side] = found
            if ruler := build_ruler(frame.box, side, found, texts, rules):
                rulers[side] = ruler
    spines = sum(_is_drawn(frame.box, side, rules) for side in Side) if rulers else 0
    ruled = any(
        _is_ruled(frame.box, side, rules) for side, ruler in rulers.items() if ruler.axis.scale != "category"
    )
    return _Candidate(frame, ticks, rulers, spines, ruled)


def _is_ruled(frame: Box, side: Side, rules: Sequence[Rule]) -> bool:
    fitted = [rule for rule in rules if abs(rule.low - frame[side.across]) <= ALIGNED]
    return len(tick_marks(frame, side, rules)) > 1 or len(grid_lines(frame, side, fitted)) > 1


def _is_drawn(frame: Box, side: Side, rules: Sequence[Rule]) -> bool:
    return any(
        rule.along == side.along
        and abs(rule.at - frame[side.index]) <= ALIGNED
        and abs(rule.length - boxes.extent(frame, side.along)) <= 2 * ALIGNED
        for rule in rules
    )


def _without_corner_labels(
    candidate: _Candidate, places: Sequence[Box], texts: Sequence[Text], rules: Sequence[Rule]
) -> _Candidate:
    """Tries again to fit each axis that has a label where another panel begins."""
    frame, rulers = candidate.frame.box, dict(candidate.rulers)
    for side, ticks in candidate.ticks.items():
        if side in rulers and rulers[side].axis.scale != "category":
            continue
        neighbours = [
            place for place in places if place != frame and boxes.meets(place, frame, ticks.labels[0].size)
        ]
        for rest in without_corners(frame, side, ticks):
            dropped = [p for p in ticks.positions if p not in rest.positions]
            edges = [place[side.along + end] for place in neighbours for end in (0, 2)]
            if all(any(abs(p - edge) <= ticks.labels[0].size for edge in edges) for p in dropped):
                ruler = build_ruler(frame, side, rest, texts, rules)
                if ruler and ruler.axis.scale != "category":
                    rulers[side] = ruler
                    break
    return replace(candidate, rulers=rulers)


def _choose(candidates: list[_Candidate]) -> list[_Candidate]:
    chosen: list[_Candidate] = []
    taken: set[Text] = set()
    solid = [c for c in candidates if c.frame.evidence >= Evidence.SPINES]
    ruled = [c.frame.box for c in solid if c.ruled]
    drawn = [c.frame.box for c in solid if any(same_size(c.frame.box, box) for box in ruled)]
    single = [
        c for c in candidates if c.frame.evidence >= Evidence.SPINES or not _spans_panels(c.frame.box, drawn)
    ]
    boxed = [c for c in solid if c.spines == len(Side)]
    single = [c for c in single if not any(_is_part(c, whole) for whole in boxed)]
    for candidate in sorted(single, key=_Candidate.merit, reverse=True):
        box, sound = candidate.frame.box, candidate.merit()[0]
        others = [other.frame.box for other in chosen]
        overlapped = [other for other in others if _overlap(box, other)]
        runs = [run for ruler in candidate.rulers.values() for run in ruler.ticks.runs]
        if overlapped:
            accept = (
                sound == 2 and taken.isdisjoint(runs) and all(_nested(box, other) for other in overlapped)
            )
        elif sound:
            accept = not taken.issuperset(runs) or any(_in_line(box, other) for other in others)
        elif candidate.frame.evidence >= Evidence.SPINES:
            accept = len(candidate.ticks) == 2 or any(_in_line(box, other) for other in others)
        else:
            accept = candidate.frame.evidence is Evidence.CLIP and any(
                _in_line(box, other) and same_size(box, other) for other in others
            )
        if accept:
            chosen.append(candidate)
            taken.update(runs)
    return chosen


def _is_part(part: _Candidate, whole: _Candidate) -> bool:
    """A shaded span or a legend's box takes a few of its panel's labels, which may fit a scale by chance."""
    return boxes.contains(whole.frame.box, part.frame.box, ALIGNED) and any(
        side in whole.rulers and whole.ticks[side].exact and set(ticks.runs) < set(whole.ticks[side].runs)
        for side, ticks in part.ticks.items()
    )


def _spans_panels(box: Box, panels: Sequence[Box]) -> bool:
    """The grid lines of a whole row of panels look like those of one wide panel."""
    inside = [panel for panel in panels if _overlap(box, panel)]
    return any(same_size(a, b) and not _overlap(a, b) for a, b in combinations(inside, 2)) or any(
        boxes.same_span(box, panel, d, ALIGNED)
        and boxes.meets(box, panel, -ALIGNED)
        and PANEL_SHARE[0] < boxes.extent(panel, 1 - d) / boxes.extent(box, 1 - d) < PANEL_SHARE[1]
        for panel in panels
        for d in (0, 1)
    )


def _overlap(a: Box, b: Box) -> bool:
    return boxes.area(boxes.intersection(a, b)) > OVERLAP_SHARE * min(boxes.area(a), boxes.area(b))


def _nested(a: Box, b: Box) -> bool:
    small, large = sorted((boxes.area(a), boxes.area(b)))
    return small <= INSET_SHARE * large


def _in_line(a: Box, b: Box) -> bool:
    """Whether they are neighbours in a grid, rather than a panel and its heading or colour bar."""
    return any(
        boxes.same_span(a, b, d, ALIGNED) and boxes.extent(a, 1 - d) > boxes.extent(b, 1 - d) / 4
        for d in (0, 1)
    )


def _belongs_elsewhere(frame: Box, ticks: Ticks, places: Sequence[Box]) -> bool:
    labels = label_box(ticks)
    own = boxes.distance(frame, labels)
    return any(boxes.distance(place, labels) < own / 2 for place in places if not _overlap(place, frame))


def _without_neighbours_labels(candidate: _Candidate, places: Sequence[Box]) -> _Candidate:
    frame = candidate.frame
    ticks = {side: t for side, t in candidate.ticks.items() if not _belongs_elsewhere(frame.box, t, places)}
    return replace(candidate, ticks=ticks, rulers={s: r for s, r in candidate.rulers.items() if s in ticks})


def _plot(
    candidate: _Candidate,
    chosen: Sequence[_Candidate],
    free: Sequence[Text],
    rules: Sequence[Rule],
    *,
    faceted: bool,
) -> Plot:
    box, places = candidate.frame.box, [other.frame.box for other in chosen]
    x, y = candidate.rulers.get(Side.BOTTOM), candidate.rulers.get(Side.LEFT)
    second: dict[Side, Ruler | None] = {}
    for side in (Side.RIGHT, Side.TOP):
        ticks = find_ticks(box, side, [text for text in free if is_number(text.text)], rules)
        if not ticks or _belongs_elsewhere(box, ticks, places) or _is_boxed(box, side, ticks, rules):
            continue
        if _is_second_axis(box, side, ticks, rules):
            second[side] = build_ruler(box, side, ticks, free, rules)
        elif side is Side.RIGHT and _has_axis_title(box, ticks, free):
            second[side] = None
    right, top = second.get(Side.RIGHT), second.get(Side.TOP)
    if Side.BOTTOM not in candidate.ticks:
        x = top or _shared(box, Side.BOTTOM, chosen, free, rules, faceted=faceted)
    if Side.LEFT not in candidate.ticks:
        y = _shared(box, Side.LEFT, chosen, free, rules, faceted=faceted) or right
    plot = Plot(box, x, y, right if right and y and not same_ticks(right, y) else None)
    if x is None or y is None:
        unfit = any(side not in candidate.rulers for side in candidate.ticks)
        return replace(plot, fault="uneven_ticks" if unfit else "no_axes")
    if x.axis.scale == y.axis.scale == "category":
        return replace(plot, fault="uneven_ticks")
    if None in second.values() or (top and not same_ticks(top, x)):
        return replace(plot, fault="second_axis")
    return plot


def _is_boxed(frame: Box, side: Side, ticks: Ticks, rules: Sequence[Rule]) -> bool:
    """A few numbers behind a border of their own are the names in a legend, even if they fall on minor marks."""
    labels = label_box(ticks)
    return boxes.extent(labels, side.along) < AXIS_SHARE * boxes.extent(frame, side.along) and any(
        rule.along == side.along
        and ALIGNED < (rule.at - frame[side.index]) * side.outward < side.near(frame, labels)
        and rule.low <= labels[side.along] <= labels[side.along + 2] <= rule.high
        and rule.length < AXIS_SHARE * boxes.extent(frame, side.along)
        for rule in rules
    )


def _is_second_axis(frame: Box, side: Side, ticks: Ticks, rules: Sequence[Rule]) -> bool:
    near = [side.near(frame, label.box) / label.size for label in ticks.labels]
    spread = ticks.positions[-1] - ticks.positions[0] >= AXIS_SHARE * boxes.extent(frame, side.along)
    placed = ticks.exact and (spread or len(tick_marks(frame, side, rules)) > 1)
    return min(near) <= SECOND_AXIS_REACH and (placed or (side is Side.RIGHT and len(near) > 2 and spread))


def _has_axis_title(frame: Box, ticks: Ticks, texts: Sequence[Text]) -> bool:
    """Numbers too few to read as an axis, as when a legend covers some, still show that one is there."""
    labels, em = label_box(ticks), ticks.labels[0].size
    return labels[0] - frame[2] <= SECOND_AXIS_REACH * em and any(
        text.angle % 180 == 90
        and 0 <= text.box[0] - labels[2] <= 2 * SECOND_AXIS_REACH * em
        and abs(boxes.centre(text.box)[1] - boxes.centre(frame)[1]) <= em
        for text in texts
    )


def same_ticks(a: Ruler, b: Ruler) -> bool:
    pairs = zip(a.axis.tick_positions, b.axis.tick_positions, strict=False)
    return a.axis.ticks == b.axis.ticks and all(abs(p - q) <= ALIGNED for p, q in pairs)


def _shared(
    frame: Box,
    side: Side,
    chosen: Sequence[_Candidate],
    texts: Sequence[Text],
    rules: Sequence[Rule],
    *,
    faceted: bool,
) -> Ruler | None:
    """The axis of the nearest labelled panel to the left or below, if it measures this one too."""
    donors = [
        other
        for other in chosen
        if side in other.ticks
        and boxes.same_span(frame, other.frame.box, side.along, ALIGNED)
        and side.near(frame, other.frame.box) >= -ALIGNED
    ]
    if not donors:
        return None
    ruler = min(donors, key=lambda other: side.near(frame, other.frame.box)).rulers.get(side)
    return ruler if ruler and shares(frame, ruler, texts, rules, faceted=faceted) else None
