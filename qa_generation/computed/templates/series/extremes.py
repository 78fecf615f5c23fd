"""The highest and lowest of everything shown."""

from random import Random

from qa_generation.computed.facts import BLANK, Amount, Fact
from qa_generation.computed.families import Template
from qa_generation.computed.templates.series.slices import draw_slice, leader
from qa_generation.computed.view import Plot
from qa_generation.computed.view.labels import quoted


def extreme_name(plot: Plot, rng: Random) -> Fact | None:
    group, top = draw_slice(plot, rng), rng.random() < 0.5
    if group is None or not group.whole or len(group.members) < 3:
        return None
    key = leader(plot, group.members, top=top)
    if key is None:
        return None
    feat = f"{rng.choice(('has', 'shows'))} the {plot.superlative(top=top)} {group.measure}"
    return Fact(
        f"which {group.noun} {feat}",
        f"{group.mention(BLANK)} {feat}",
        group.pick(key, list(group.members)),
        "argmax" if top else "argmin",
        tuple(group.members.values()),
    )


def extreme_value(plot: Plot, rng: Random) -> Fact | None:
    trace, top = rng.choice(plot.traces), rng.random() < 0.5
    values = [value for _, value in trace.series.points]
    if not plot.complete or not trace.visible.all() or len(values) < 3:
        return None
    if plot.bars and len(values) < len(plot.stations):
        # A missing bar may stand for zero.
        return None
    spot = plot.point(trace, values.index(max(values) if top else min(values)))
    if spot is None or not plot.readable(spot):
        return None
    # Error bars and bands reach further than the curve does.
    curve = f"the {quoted(trace.name)} curve" if trace.name else "the curve"
    measure = plot.subject(trace) if plot.bars else f"{plot.quantity} on {curve}"
    subject = f"{plot.superlative(top=top)} {measure}"
    return Fact(
        f"roughly what is the {subject}",
        f"the {subject} is {BLANK}",
        Amount(spot.value, plot.gauge),
        "series_max" if top else "series_min",
        (spot,),
    )


TEMPLATES = (
    Template(extreme_name, "pattern_recognition", "find_extremum"),
    Template(extreme_value, "information_extraction", "find_extremum"),
)
