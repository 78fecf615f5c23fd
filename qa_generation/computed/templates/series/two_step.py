"""Questions that need one reading to be used in another."""

from random import Random

from qa_generation.computed.facts import BLANK, Amount, Fact
from qa_generation.computed.families import Template
from qa_generation.computed.numbers import Gauge
from qa_generation.computed.templates.series.slices import draw_slice, leader, series_at
from qa_generation.computed.view import Plot
from qa_generation.computed.view.plots import TWO_ENDS

# Tolerances that a gap must span, so that "about nothing" is not an answer to it.
_SMALLEST_GAP = 2.0


def gap(plot: Plot, rng: Random) -> Fact | None:
    group = draw_slice(plot, rng)
    if group is None or plot.ruler.log:
        return None
    names = rng.sample(list(group.members), 2)
    one, other = spots = group.spots(names)
    axis, difference = plot.gauge, abs(one.value - other.value)
    error = TWO_ENDS * axis.error
    # No unit: a gap between percentages that is written with "%" reads as a relative one.
    gauge = Gauge(_SMALLEST_GAP * error, axis.high - axis.low, error)
    if not all(map(plot.readable, spots)) or difference < gauge.low:
        return None
    subject = f"the absolute difference in {group.measure} between {group.listed(names)}"
    return Fact(
        f"roughly what is {subject}",
        f"{subject} is {BLANK}",
        Amount(difference, gauge, lopsided=True),
        "difference",
        spots,
    )


def leader_elsewhere(plot: Plot, rng: Random) -> Fact | None:
    if len(plot.stations) < 2:
        return None
    here, there = rng.sample(plot.stations, 2)
    group, top = series_at(plot, here), rng.random() < 0.5
    if group is None or not group.whole or (name := leader(plot, group.members, top=top)) is None:
        return None
    spot = plot.spots.get((group.members[name].trace, there))
    if spot is None or not plot.readable(spot):
        return None
    degree = plot.superlative(top=top)
    found = f"take the {group.noun} with the {degree} {group.measure}"
    subject = f"its {plot.quantity} {there.where}"
    return Fact(
        f"{found}. Roughly what is {subject}",
        f"if you {found}, {subject} is {BLANK}",
        Amount(spot.value, plot.gauge),
        "value_of_argmax" if top else "value_of_argmin",
        (*group.members.values(), spot),
    )


def largest_change(plot: Plot, rng: Random) -> Fact | None:
    if len(plot.stations) < 2 or plot.ruler.log:
        return None
    start, end = sorted(rng.sample(plot.stations, 2), key=plot.stations.index)
    before, after = series_at(plot, start), series_at(plot, end)
    if before is None or after is None:
        return None
    shared = [name for name in before.members if name in after.members]
    names = rng.sample(shared, min(len(shared), 4))
    spots = tuple(group.members[name] for name in names for group in (before, after))
    if len(names) < 2 or not all(map(plot.readable, spots)):
        return None
    moves = {name: abs(after.members[name].level - before.members[name].level) for name in names}
    *_, runner_up, key = sorted(names, key=moves.__getitem__)
    if moves[key] - moves[runner_up] < 2 * max(plot.margin, plot.ruler.error):
        return None
    degree = "larger" if len(names) == 2 else "largest"
    feat = (
        f"has the {degree} absolute difference in {plot.quantity} between {start.mention} and {end.mention}"
    )
    return Fact(
        f"which of {before.listed(names)} {feat}",
        f"out of {before.listed(names)}, {before.mention(BLANK)} {feat}",
        before.pick(key, names),
        "argmax_change",
        spots,
    )


def stack_total(plot: Plot, rng: Random) -> Fact | None:
    if not plot.stacked or not plot.stations:
        return None
    station = rng.choice(plot.stations)
    group = series_at(plot, station)
    if group is None or not group.whole:
        return None
    spots = tuple(group.members.values())
    total, ticks = sum(spot.value for spot in spots), plot.ruler.ticks
    others = [s for (_, place), s in plot.spots.items() if place != station]
    average = sum(spot.value for spot in others) / max(len(plot.stations) - 1, 1)
    gauge = plot.ruler.gauge(min(ticks), max(ticks))
    # Stacks that all come to the same total are shares of a whole, which needs no picture.
    if total > max(ticks) or abs(total - average) < gauge.error:
        return None
    subject = f"the total {plot.quantity} of the stacked bar {station.where}"
    return Fact(f"roughly what is {subject}", f"{subject} is {BLANK}", Amount(total, gauge), "sum", spots)


TEMPLATES = tuple(
    Template(state, "compositional_reasoning", "make_comparisons", steps=2)
    for state in (gap, leader_elsewhere, largest_change, stack_total)
)
