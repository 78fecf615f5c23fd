"""Error bars and shaded bands."""

from random import Random

import numpy as np

from qa_generation.computed.facts import BLANK, Fact
from qa_generation.computed.families import Template
from qa_generation.computed.templates.series.slices import MOST_LISTED, draw_slice, winner
from qa_generation.computed.templates.series.wording import degree, which_of
from qa_generation.computed.view import Plot, Spot, Trace
from qa_generation.computed.view.plots import TWO_ENDS
from storage.records.reading import Position, Span


def widest_error(plot: Plot, rng: Random) -> Fact | None:
    group, banded = draw_slice(plot, rng), rng.random() < 0.5
    if group is None or group.axis or plot.ruler.log or plot.stacked:
        return None
    spans = {name: span for name, spot in group.members.items() if (span := _seen(plot, spot, banded))}
    names = rng.sample(list(spans), min(len(spans), MOST_LISTED))
    if len(names) < 2:
        return None
    key = winner({name: spans[name][1] - spans[name][0] for name in names}, TWO_ENDS * plot.margin)
    # A bar may cover the inner half of its error bar, so the outer half alone must give the same answer.
    arms = {name: _outer_arm(group.members[name], spans[name]) for name in names}
    if key is None or (plot.bars and winner(arms, plot.margin / 2) != key):
        return None
    size = degree("widest" if banded else "longest", len(names))
    feat = f"has the {size} {'shaded band around' if banded else 'error bar on'} the {group.measure}"
    phrase = which_of(group.listed(names), group.mention(BLANK), feat, rng)
    operation = "argmax_band" if banded else "argmax_error"
    return Fact(*phrase, group.pick(key, names), operation, group.spots(names))


def _outer_arm(spot: Spot, span: Span) -> float:
    return span[1] - spot.level if spot.value >= 0 else spot.level - span[0]


def _seen(plot: Plot, spot: Spot, banded: bool) -> Span | None:
    """None unless both its ends are in the plot, and clear of the other series' spans."""
    span = _span(spot.trace, spot.position, banded)
    if span is None or not spot.clear:
        return None
    edges = plot.area[0::2] if spot.trace.series.lying else plot.area[1::2]
    low, high = sorted(plot.ruler.level(plot.ruler.value(edge)) for edge in edges)
    others = (_span(other, spot.position, banded) for other in plot.neighbours if other is not spot.trace)
    tangled = not plot.bars and any(other and other[0] < span[1] and span[0] < other[1] for other in others)
    return span if low < span[0] and span[1] < high and not tangled else None


def _span(trace: Trace, position: Position, banded: bool) -> Span | None:
    """As levels."""
    series = trace.series
    if banded:
        ends = _band_at(trace, position)
    else:
        ends = dict(zip((x for x, _ in series.points), series.errors, strict=False)).get(position)
    return ends and (trace.ruler.level(ends[0]), trace.ruler.level(ends[1]))


def _band_at(trace: Trace, position: Position) -> Span | None:
    band = trace.series.band
    if isinstance(position, str):
        return next(((low, high) for place, low, high in band if place == position), None)
    if not band or any(isinstance(place, str) for place, _, _ in band):
        return None
    places, lows, highs = np.array(sorted(band)).T
    if not places[0] <= position <= places[-1]:
        return None
    return float(np.interp(position, places, lows)), float(np.interp(position, places, highs))


TEMPLATES = (Template(widest_error, "pattern_recognition", "determine_range", steps=2),)
