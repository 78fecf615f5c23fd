"""Differences, ratios, totals and shares."""

import math
from random import Random

from qa_generation.computed.facts import BLANK, Amount, Fact
from qa_generation.computed.families import Template
from qa_generation.computed.numbers import Gauge
from qa_generation.computed.templates.series.slices import Slice, draw_slice, series_at
from qa_generation.computed.templates.series.wording import how_much
from qa_generation.computed.view import Plot, Spot, Station
from qa_generation.computed.view.plots import TWO_ENDS

# Tolerances that a gap must span, so that "about nothing" is not an answer to it.
_SMALLEST_GAP = 2.0
# A quotient whose error is above this share of itself, or of the whole, is too vague to ask for.
_VAGUEST_RATIO = 0.15
_VAGUEST_SHARE = 0.08


def gap_of(size: float, error: float, widest: float) -> Amount | None:
    # No unit: a gap between percentages that is written with "%" reads as a relative one.
    gauge = Gauge(_SMALLEST_GAP * error, widest, error)
    return Amount(size, gauge, lopsided=True) if size >= gauge.low else None


def difference(plot: Plot, one: Spot, other: Spot) -> Amount | None:
    if plot.ruler.log or not (plot.readable(one) and plot.readable(other)):
        return None
    axis = plot.gauge
    return gap_of(abs(one.value - other.value), TWO_ENDS * axis.error, axis.high - axis.low)


def gap(plot: Plot, rng: Random) -> Fact | None:
    if (group := draw_slice(plot, rng)) is None:
        return None
    names = rng.sample(list(group.members), 2)
    if (amount := difference(plot, *group.spots(names))) is None:
        return None
    noun = rng.choice(("absolute difference", "size of the gap"))
    phrase = how_much(f"{noun} in {group.measure} between {group.listed(names)}", rng)
    return Fact(*phrase, amount, "difference", group.spots(names))


def ratio(plot: Plot, rng: Random) -> Fact | None:
    group = draw_slice(plot, rng)
    if group is None or not plot.bars or plot.ruler.log:
        return None
    names = sorted(rng.sample(list(group.members), 2), key=lambda name: -group.members[name].value)
    large, small = spots = group.spots(names)
    if small.value <= 0 or not all(map(plot.readable, spots)):
        return None
    times, vagueness = large.value / small.value, math.hypot(*(plot.gauge.error / s.value for s in spots))
    gauge = Gauge(1 + times * vagueness, math.inf, times * vagueness)
    if vagueness > _VAGUEST_RATIO or times < 1 + _SMALLEST_GAP * gauge.error:
        return None
    here, there = (
        next(s for s in plot.stations if plot.spots.get((spot.trace, s)) is spot) for spot in spots
    )
    first = f"the {plot.subject(large.trace)} {here.where}"
    second = f"that of {group.mention(names[1])}" if here is there else f"that {there.where}"
    phrases = (
        how_much(f"ratio of {first} to {second}", rng),
        (f"roughly how many times as large is {first} as {second}", f"{first} is {BLANK} times {second}"),
    )
    return Fact(*rng.choice(phrases), Amount(times, gauge, lopsided=True), "ratio", spots)


def _stack(plot: Plot, rng: Random) -> tuple[Station, Slice, float] | None:
    """A whole stacked bar, with its total."""
    if not plot.stacked or not plot.stations:
        return None
    station = rng.choice(plot.stations)
    group = series_at(plot, station)
    if group is None or not group.whole or any(spot.value < 0 for spot in group.members.values()):
        return None
    total = sum(spot.value for spot in group.members.values())
    others = [spot for (_, place), spot in plot.spots.items() if place != station]
    average = sum(spot.value for spot in others) / max(len(plot.stations) - 1, 1)
    # Stacks that all come to the same total are shares of a whole, which needs no picture and no sum.
    if total > max(plot.ruler.ticks) or abs(total - average) < plot.gauge.error / TWO_ENDS:
        return None
    return station, group, total


def stack_total(plot: Plot, rng: Random) -> Fact | None:
    if (stack := _stack(plot, rng)) is None:
        return None
    station, group, total = stack
    subjects = (
        f"total {plot.quantity} of the stacked bar {station.where}",
        f"{plot.quantity} of all segments together {station.where}",
    )
    amount = Amount(total, plot.ruler.gauge(min(plot.ruler.ticks), max(plot.ruler.ticks)), lopsided=True)
    return Fact(*how_much(rng.choice(subjects), rng), amount, "sum", tuple(group.members.values()))


def segment_share(plot: Plot, rng: Random) -> Fact | None:
    if (stack := _stack(plot, rng)) is None:
        return None
    station, group, total = stack
    name, spot = rng.choice(list(group.members.items()))
    if plot.gauge.error > _VAGUEST_SHARE * total:
        return None
    bar, part = f"the stacked bar {station.where}", group.mention(name)
    phrases = (
        (f"roughly what percentage of {bar} does {part} make up", f"{part} makes up {BLANK} of {bar}"),
        how_much(f"share of {part} in {bar}, as a percentage of that bar", rng),
    )
    amount = Amount(100 * spot.value / total, Gauge(0, 100, 100 * plot.gauge.error / total, unit="%"), True)
    rest = (other for other in group.members.values() if other is not spot)
    return Fact(*rng.choice(phrases), amount, "share", (spot, *rest))


TEMPLATES = tuple(
    Template(state, "compositional_reasoning", "make_comparisons", steps=2)
    for state in (gap, ratio, stack_total, segment_share)
)
