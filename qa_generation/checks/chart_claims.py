"""Recomputes a claim about one panel of a chart."""

import math
from itertools import pairwise

from msgspec import Struct

from qa_generation.answers import Number, quantity
from qa_generation.checks.findings import Amount, Contradicted, Names, Unchecked, index_of
from qa_generation.computed.view.rulers import Ruler, ruler_of
from qa_generation.computed.view.scene import Shown
from qa_generation.written import Claim
from storage.records.questions import Evidence, EvidencePoint
from storage.records.reading import Position, Series

# Without a value axis, as in a pie or a heat map, a value may be off by this share of its series' largest.
_ERROR_WITHOUT_AXIS = 0.02
# Pixels within which a stated position is that of a mark, and half the side of a point's box.
_SAME_PLACE_PIXELS = 3.0
_DIFFERENCE_ERRORS = 1.5


class _Mark(Struct, frozen=True):
    point: EvidencePoint
    tolerance: float


class _Track(Struct, frozen=True):
    """A series with the rulers of its two axes."""

    shown: Shown
    series: Series
    along: Ruler | None
    across: Ruler | None

    def mark(self, position: Position, value: float, index: int | None = None) -> _Mark:
        series, box = self.series, self.shown.area
        if index is not None and series.boxes:
            box = self.shown.frame.pixels(series.boxes[index])
        elif self.along and self.across and not isinstance(position, str) and not series.stacked:
            x, y = (self.along.pixel(position), self.across.pixel(value))[:: -1 if series.lying else 1]
            reach = _SAME_PLACE_PIXELS
            box = (x - reach, y - reach, x + reach, y + reach) if math.isfinite(x + y) else box
        if self.across and (value > 0 or not self.across.log):
            tolerance = self.across.gauge(value, value).tolerance(value)
        else:
            tolerance = _ERROR_WITHOUT_AXIS * self.largest
        return _Mark(self.shown.cite(series.name, position, value, box), tolerance)

    @property
    def largest(self) -> float:
        return max(abs(value) for _, value in self.series.points)


def _track(shown: Shown, series: Series) -> _Track:
    panel = shown.panel
    values = panel.y_of(series)
    along, across = (values, panel.x) if series.lying else (panel.x, values)
    if not series.points:
        raise Unchecked("the series has no points")
    return _Track(
        shown,
        series,
        ruler_of(along, shown.frame, shown.area, vertical=series.lying),
        ruler_of(across, shown.frame, shown.area, vertical=not series.lying),
    )


def _tracks(shown: Shown, names: tuple[str, ...]) -> list[_Track]:
    """Those named, or with no names all. A series that the figure does not name goes by its colour."""
    panel = shown.panel
    known = [series.name for series in panel.series]
    if not names and not panel.complete:
        raise Unchecked("the panel shows more than was read")
    if not names or (known == [None] and panel.complete and len(names) == 1):
        return [_track(shown, series) for series in panel.series]
    sure = panel.complete and all(known)
    labels = [series.name or series.color for series in panel.series]
    return [_track(shown, panel.series[index_of(name, labels, complete=sure)]) for name in names]


def _at(track: _Track, position: Position) -> _Mark:
    series, along = track.series, track.along
    places = [place for place, _ in series.points]
    if isinstance(places[0], str):
        name = position if isinstance(position, str) else f"{position:g}"
        index = index_of(name, [*map(str, places)], complete=track.shown.panel.complete)
        return _seen(track, index)
    stated = quantity(str(position))
    if not isinstance(stated, Number) or along is None or series.winding:
        raise Unchecked(f"{position!r} is no single place on the series")
    offsets = [along.pixel(float(place)) - along.pixel(stated.value) for place in places]
    near = sorted((abs(offset), i) for i, offset in enumerate(offsets) if abs(offset) <= _SAME_PLACE_PIXELS)
    if near:
        marks = [_seen(track, index) for _, index in near]
        if any(abs(mark.point.y - marks[0].point.y) > marks[0].tolerance for mark in marks):
            raise Unchecked(f"the series has several values near {position}")
        return marks[0]
    for index, (before, after) in enumerate(pairwise(offsets)):
        if before * after < 0 and series.mark == "line" and index not in series.breaks and track.across:
            start, end = (track.across.pixel(_seen(track, i).point.y) for i in (index, index + 1))
            return track.mark(
                stated.value, track.across.value(start + (end - start) * before / (before - after))
            )
    raise Unchecked(f"the series has no mark at {position}")


def _seen(track: _Track, index: int) -> _Mark:
    if index in track.series.hidden:
        raise Contradicted("the point cannot be seen in the figure")
    return track.mark(*track.series.points[index], index)


def _all_marks(track: _Track) -> list[_Mark]:
    if track.series.hidden or not track.shown.panel.complete:
        raise Unchecked("part of the series may be hidden or unread")
    return [track.mark(*point, index) for index, point in enumerate(track.series.points)]


def _leaders(marks: list[_Mark], operation: str) -> list[_Mark]:
    """The highest or lowest mark, and then any that the eye cannot tell from it."""
    sign = 1 if "max" in operation or "highest" in operation else -1
    ranked = sorted(marks, key=lambda mark: -sign * mark.point.y)
    return [mark for mark in ranked if abs(mark.point.y - ranked[0].point.y) <= ranked[0].tolerance / 2]


def _evidence(claim: Claim, marks: list[_Mark]) -> Evidence:
    return Evidence(claim.operation, tuple(mark.point for mark in marks))


def _position(track: _Track, claim: Claim) -> Amount | Names:
    marks = [_at(track, position) for position in claim.positions] or _all_marks(track)
    leaders = _leaders(marks, claim.operation)
    best, evidence = leaders[0].point.x, _evidence(claim, leaders[:1])
    if isinstance(best, str):
        known = tuple(str(place) for place, _ in track.series.points)
        return Names(frozenset(str(mark.point.x) for mark in leaders), known, evidence)
    if track.along is None or (track.along.log and best <= 0):
        raise Unchecked("the position axis has no usable scale")
    tolerance = track.along.gauge(best, best).tolerance(best)
    if any(abs(float(mark.point.x) - best) > 2 * tolerance for mark in leaders):
        raise Contradicted("the series is about as extreme in another place")
    return Amount(best, tolerance, evidence)


def recompute(claim: Claim, shown: Shown) -> Amount | Names:
    panel, operation = shown.panel, claim.operation
    known = tuple(series.name for series in panel.series if series.name)
    if operation == "count_series":
        if not panel.complete or len(set(known)) != len(panel.series):
            raise Unchecked("not every series was read and named")
        return Amount(len(known), 0, Evidence(operation))
    tracks = _tracks(shown, claim.names)
    if len({track.series.axis for track in tracks}) > 1:
        raise Unchecked("the series are on different axes")
    match operation, len(tracks), len(claim.positions):
        case "value", 1, 1:
            mark = _at(tracks[0], claim.positions[0])
        case "max_value" | "min_value", 1, 0:
            mark = _leaders(_all_marks(tracks[0]), operation)[0]
        case "position_of_max" | "position_of_min", 1, _:
            return _position(tracks[0], claim)
        case ("difference", 2, 1) | ("difference", 1, 2):
            one, other = marks = [_at(track, position) for track in tracks for position in claim.positions]
            tolerance = _DIFFERENCE_ERRORS * max(one.tolerance, other.tolerance)
            return Amount(abs(one.point.y - other.point.y), tolerance, _evidence(claim, marks))
        case "highest_series" | "lowest_series", count, 1 if count > 1:
            marks = [_at(track, claim.positions[0]) for track in tracks]
            leaders = frozenset(
                mark.point.series or "an unnamed series" for mark in _leaders(marks, operation)
            )
            return Names(leaders, known, _evidence(claim, marks))
        case _:
            raise Unchecked("the operation does not take these arguments")
    return Amount(mark.point.y, mark.tolerance, _evidence(claim, [mark]))
