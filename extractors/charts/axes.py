"""Makes an axis of a side's ticks, or says why they make none."""

import re
from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from extractors.charts.dates import date_readings
from extractors.charts.numbers import (
    Multiplier,
    is_number,
    parse_multiplier,
    resembles_multiplier,
    tick_values,
    with_decades,
)
from extractors.charts.rules import Rule
from extractors.charts.scales import evenly_spaced, fit_scale, has_linear_steps, to_values
from extractors.charts.sides import Side
from extractors.charts.ticks import Ticks, grid_lines, label_box, tick_marks
from extractors.page import Text, boxes
from extractors.page.model import UNKNOWN
from storage.records.geometry import Box
from storage.records.reading import Axis, Scale

MULTIPLIER_REACH = 2.2
"""Ems from the end of an axis, or from its labels, to its multiplier."""

MIN_DIGIT_TICKS = 3
"""With more ticks than this, digits that fit a log scale do not fit it by chance."""
TICK_STEP = 6.0
"""Ems between neighbouring tick labels, as a rule at most."""
FLUSH = 0.05
"""Ems by which the labels of one row or column may be out of line."""


class Ruler(Struct, frozen=True):
    """An axis with the ink that it was read from."""

    axis: Axis
    frame: Box
    side: Side
    ticks: Ticks
    texts: tuple[Text, ...]
    """Tick labels, multiplier and axis label."""
    multipliers: tuple[Text, ...] = ()
    label_runs: tuple[Text, ...] = ()
    """What stands in the place of its label, also if that could not be read."""


def build_ruler(
    frame: Box, side: Side, ticks: Ticks, texts: Sequence[Text], rules: Sequence[Rule]
) -> Ruler | None:
    order = slice(None, None, -1 if side.along else 1)
    labels = tuple(label.text for label in ticks.labels)[order]
    positions = tuple(round(position, 3) for position in ticks.positions)[order]
    values = tick_values(labels)
    if values and not (_rising(values) or _rising(values[::-1])) and len(values) > MIN_DIGIT_TICKS:
        whole = with_decades(values)
        if whole and ticks.exact and fit_scale(whole, positions, (), powers=False) == "log":
            values, labels = whole, tuple(f"{value:g}" for value in whole)
    if not values and side is Side.BOTTOM and ticks.exact and (dates := _dates(labels, positions)):
        # A month that comes twice needs its year to name a place.
        pairs = zip(labels, dates, strict=True)
        labels = tuple(f"{name} {int(date)}" if labels.count(name) > 1 else name for name, date in pairs)
        axis = Axis(None, "linear", dates, positions, labels, dates=True)
        return Ruler(_with_limits(axis, frame, side), frame, side, ticks, ticks.runs)
    if any(UNKNOWN in label for label in labels) or len(set(labels)) < len(labels):
        return None
    notes = _multipliers(frame, side, ticks, texts)
    if values and ticks.exact:
        multiplier = parse_multiplier(notes[0].text) if notes else Multiplier()
        if multiplier is None or len(notes) > 1:
            return None
        values = [float(f"{value * multiplier.factor + multiplier.shift:.15g}") for value in values]
        powers = all(label.startswith(("10^", "2^")) for label in labels)
        if scale := _scale(values, positions, frame, side, rules, powers=powers):
            axis = Axis(None, scale, tuple(values), positions, labels)
            runs = (*ticks.runs, *notes)
            return Ruler(_with_limits(axis, frame, side), frame, side, ticks, runs, tuple(notes))
    if all(map(is_number, labels[:-1])) and not is_number(labels[-1]) and resembles_multiplier(labels[-1]):
        return None
    # Numbers that fit no scale are names only if they are set out like names, or each at a mark below the plot.
    named = evenly_spaced(positions) or (side is Side.BOTTOM and ticks.exact and _rising(values or []))
    if (all(map(is_number, labels)) and (notes or not named)) or side not in (Side.LEFT, Side.BOTTOM):
        return None
    return Ruler(Axis(None, "category", labels, positions, labels), frame, side, ticks, ticks.runs)


def _scale(
    values: Sequence[float],
    positions: Sequence[float],
    frame: Box,
    side: Side,
    rules: Sequence[Rule],
    *,
    powers: bool,
) -> Scale | None:
    marks = [rule.at for rule in tick_marks(frame, side, rules)]
    low, high = frame[side.along] + 1, frame[side.along + 2] - 1
    places = marks or [at for at in grid_lines(frame, side, rules) if low < at < high]
    scale = fit_scale(values, positions, places, powers=powers)
    return scale or ("linear" if has_linear_steps(values, positions, marks) else None)


def _with_limits(axis: Axis, frame: Box, side: Side) -> Axis:
    edges = [frame[side.along], frame[side.along + 2]]
    low, high = to_values(axis, edges[::-1] if side.along else edges)
    return replace(axis, limits=(low, high))


def _rising(values: Sequence[float]) -> bool:
    return len(values) > 2 and all(a < b for a, b in pairwise(values))


def _dates(labels: Sequence[str], positions: Sequence[float]) -> tuple[float, ...] | None:
    """None unless just one way to read the labels puts them where they are."""
    readings = {
        tuple(dates)
        for dates in date_readings(labels)
        if _rising(dates) and fit_scale(dates, positions, (), powers=False) == "linear"
    }
    return readings.pop() if len(readings) == 1 else None


def _multipliers(frame: Box, side: Side, ticks: Ticks, texts: Sequence[Text]) -> list[Text]:
    """A vertical axis has its multiplier above its top, and a horizontal one by its right end."""
    _, top, right, bottom = frame
    band = boxes.union([label_box(ticks), (frame[side.index],) * 4])
    end = (band[0], top, band[2], top) if side.along else (right, band[1], right, band[3])
    found = []
    for text in texts:
        if text.angle or boxes.distance(text.box, end) > MULTIPLIER_REACH * text.size or text in ticks.runs:
            continue
        x, y = boxes.centre(text.box)
        in_place = y < top if side.along else y > bottom or x > right
        # A bare power or a negative number may as well be a neighbouring panel's tick label.
        bare = is_number(text.text) and not re.match(r"\+|1e-?[1-9]", text.text)
        if in_place and (
            is_lone_offset(text, texts)
            if bare
            else resembles_multiplier(text.text) or parse_multiplier(text.text)
        ):
            found.append(text)
    return found


def is_lone_offset(text: Text, texts: Sequence[Text]) -> bool:
    """Whether a power or a negative number stands in no row or column of numbers."""
    if not parse_multiplier(text.text):
        return False
    numbers = [other for other in texts if other is not text and is_number(other.text)]
    # Several panels may each have a multiplier in the same row or column, but those are far apart.
    near = [other for other in numbers if boxes.distance(other.box, text.box) <= TICK_STEP * text.size]
    return not any(
        abs(other.box[edge] - text.box[edge]) <= FLUSH * text.size for other in near for edge in (2, 3)
    )
