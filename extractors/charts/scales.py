"""Fits a scale to ticks, and converts between page positions and values."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from math import ceil, isclose, log, log2, log10, sqrt
from statistics import linear_regression

from storage.records.reading import Axis, Position, Scale

TICK_SLACK = 0.25
"""Points by which any tick may miss its scale: the rounding of coordinates in the file."""
TICK_SLACK_SHARE = 0.003
"""The same, as a share of the distance from the first tick to the last, for files snapped to pixels."""
SNAPPED_SLACK = 0.75
SNAPPED_SHARE = 0.005
"""The same two, of which the smaller holds, where all ticks were moved to whole points."""
NARROW_RATIO = 1.6
"""Two ticks whose values differ by a larger factor could as well be on a log scale."""
RESOLUTION = 0.006
"""Points. Most programs round coordinates to a hundredth, so no value is known better than this."""

_ROUND_STEPS = ("1.000", "2.000", "2.500", "5.000")


def _slack(positions: Sequence[float]) -> float:
    span = abs(positions[-1] - positions[0])
    snapped = len(positions) > 3 and all(float(p - positions[0]).is_integer() for p in positions)
    return max(TICK_SLACK, TICK_SLACK_SHARE * span, min(SNAPPED_SLACK, SNAPPED_SHARE * span) * snapped)


def _straight(values: Sequence[float], positions: Sequence[float]) -> bool:
    shifted = [value - values[0] for value in values]
    slope, intercept = linear_regression(shifted, positions)
    return all(
        abs(slope * v + intercept - p) <= _slack(positions) for v, p in zip(shifted, positions, strict=True)
    )


def evenly_spaced(positions: Sequence[float]) -> bool:
    return _straight(range(len(positions)), positions)


def fit_scale(
    values: Sequence[float], positions: Sequence[float], marks: Sequence[float], *, powers: bool
) -> Scale | None:
    """The scale on which every tick lies, if there is exactly one that a person would take.

    `marks` are the places of all tick marks, labelled or not; `powers` says that labels are written as powers.
    """
    steps = [b - a for a, b in pairwise(values)]
    if not (all(step > 0 for step in steps) or all(step < 0 for step in steps)):
        return None
    linear = _straight(values, positions)
    logarithmic = min(values) > 0 and _straight([log10(value) for value in values], positions)
    if not (linear and logarithmic):
        return "linear" if linear else "log" if logarithmic else None
    if len(values) > 2:
        return "linear"
    places = sorted({round(mark, 1) for mark in marks})
    if len(places) > 2 and not evenly_spaced(places):
        return "log" if _on_round_values(values, positions, places) else None
    if powers:
        return "log"
    low, high = sorted(values)
    # A log axis is labelled with just 100 and 200 only by hand, but one to the base 2 may have just 2 and 4.
    counted = isclose(high, 2 * low) and not log2(low).is_integer() and f"{low:e}".startswith(_ROUND_STEPS)
    return "linear" if high / low < NARROW_RATIO or counted else None


def has_linear_steps(values: Sequence[float], positions: Sequence[float], marks: Sequence[float]) -> bool:
    """Whether even tick marks divide the way between two labels into steps that no log axis has."""
    places = sorted({round(mark, 1) for mark in marks})
    if len(values) != 2 or min(values) <= 0 or len(places) < 4 or not evenly_spaced(places):
        return False
    steps = round(abs(positions[1] - positions[0]) / (places[1] - places[0]))
    factor = (max(values) / min(values)) ** (1 / max(steps, 1))
    return steps > 1 and not any(isclose(factor, base, rel_tol=0.02) for base in (round(factor), sqrt(10)))


def _on_round_values(values: Sequence[float], positions: Sequence[float], marks: Sequence[float]) -> bool:
    """Whether, on a log scale, every mark is at a value with one significant digit."""
    per_decade = (positions[1] - positions[0]) / log10(values[1] / values[0])
    exponents = [(log10(values[0]) + (mark - positions[0]) / per_decade) % 1 for mark in marks]
    return all(abs((log10(round(10**e)) - e) * per_decade) <= _slack(positions) for e in exponents)


def _line(axis: Axis) -> tuple[float, float]:
    """Slope and intercept from page position to value, or to its logarithm."""
    return _fitted(axis.ticks, axis.tick_positions, axis.scale)


@lru_cache(maxsize=256)
def _fitted(ticks: tuple[Position, ...], positions: tuple[float, ...], scale: Scale) -> tuple[float, float]:
    return linear_regression(positions, [log10(float(t)) if scale == "log" else float(t) for t in ticks])


def to_values(axis: Axis, positions: Sequence[float]) -> list[float]:
    """The values at page positions on a linear or log axis, with no more digits than the drawing holds."""
    slope, intercept = _line(axis)
    misses = (
        abs(to_position(axis, tick) - p) for tick, p in zip(axis.ticks, axis.tick_positions, strict=True)
    )
    doubt = abs(slope) * min(RESOLUTION + 2 * max(misses), TICK_SLACK / 2)
    if axis.scale == "linear":
        return [_shortest(slope * p + intercept, doubt) for p in positions]
    values = (10 ** min(max(slope * p + intercept, -300), 300) for p in positions)
    return [_shortest(value, value * doubt * log(10)) for value in values]


def _shortest(value: float, doubt: float) -> float:
    """The roundest number within `doubt` of the value."""
    digits = -ceil(log10(2 * doubt))
    coarse = round(value, digits)
    return (coarse if abs(coarse - value) <= doubt else round(value, digits + 1)) + 0.0


def to_position(axis: Axis, value: Position) -> float:
    """The page x or y of a value or a category."""
    if axis.scale == "category":
        return axis.tick_positions[axis.ticks.index(value)]
    slope, intercept = _line(axis)
    return ((log10(float(value)) if axis.scale == "log" else float(value)) - intercept) / slope


def nearest_tick(axis: Axis, position: float) -> int:
    return min(range(len(axis.ticks)), key=lambda index: abs(axis.tick_positions[index] - position))


def as_categories(axis: Axis) -> Axis:
    return Axis(axis.label, "category", axis.tick_labels, axis.tick_positions, axis.tick_labels)
