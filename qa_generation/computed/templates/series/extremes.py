"""The highest and lowest of everything shown."""

from random import Random

from qa_generation.computed.facts import BLANK, Amount, Fact
from qa_generation.computed.families import Template
from qa_generation.computed.templates.series.arithmetic import difference
from qa_generation.computed.templates.series.slices import draw_slice, leader
from qa_generation.computed.templates.series.wording import how_much
from qa_generation.computed.view import Plot, Spot, Trace
from qa_generation.computed.view.plots import remembered
from qa_generation.computed.view.traces import ROUNDING


def extreme_name(plot: Plot, rng: Random) -> Fact | None:
    group, top = draw_slice(plot, rng), rng.random() < 0.5
    if group is None or not group.whole or len(group.members) < 3:
        return None
    key = leader(plot, group.members, top=top)
    pick = key and group.pick_of_all(key, rng)
    if not pick:
        return None
    best, blank = plot.superlative(top=top), group.mention(BLANK)
    phrases = (
        (f"which {group.noun} has the {best} {group.measure}", f"{blank} has the {best} {group.measure}"),
        (
            f"for which {group.noun} is the {group.measure} {best}",
            f"the {group.measure} is {best} for {blank}",
        ),
    )
    return Fact(
        *rng.choice(phrases),
        pick,
        "argmax" if top else "argmin",
        tuple(group.members.values()),
    )


def second_extreme(plot: Plot, rng: Random) -> Fact | None:
    group, top = draw_slice(plot, rng), rng.random() < 0.5
    # Of three, the second from either end is the same one.
    if group is None or not group.whole or len(group.members) < (3 if top else 4):
        return None
    first = leader(plot, group.members, top=top)
    key = first and leader(plot, {n: spot for n, spot in group.members.items() if n != first}, top=top)
    pick = key and group.pick_of_all(key, rng)
    if not pick:
        return None
    best = plot.superlative(top=top)
    feats = (
        f"has the second {best} {group.measure}",
        f"comes second, counting from the {best} {group.measure}",
    )
    feat = rng.choice(feats)
    return Fact(
        f"which {group.noun} {feat}",
        f"{group.mention(BLANK)} {feat}",
        pick,
        "second_highest" if top else "second_lowest",
        tuple(group.members.values()),
    )


@remembered
def extreme_spot(plot: Plot, trace: Trace, *, top: bool) -> Spot | None:
    """None unless all of the series is in view."""
    values = [value for _, value in trace.series.points]
    if not plot.complete or not trace.visible.all() or len(values) < 3:
        return None
    if plot.bars and len(values) < len(plot.stations):
        # A missing bar may stand for zero.
        return None
    index = values.index(max(values) if top else min(values))
    return None if _runs_out(plot, trace, index) else plot.point(trace, index)


def _runs_out(plot: Plot, trace: Trace, index: int) -> bool:
    """Whether a curve ends there on the top or bottom of the frame. Some programs cut it off at the frame."""
    left, top, right, bottom = plot.area
    if plot.bars or index not in (0, len(trace.along) - 1):
        return False
    on_frame = not top + ROUNDING < trace.across[index] < bottom - ROUNDING
    return on_frame and bool(left + ROUNDING < trace.along[index] < right - ROUNDING)


def _measure(plot: Plot, trace: Trace) -> str:
    # Error bars and bands reach further than the curve does.
    return plot.subject(trace) if plot.bars else f"{plot.quantity} on {trace.curve}"


def extreme_value(plot: Plot, rng: Random) -> Fact | None:
    trace, top = rng.choice(plot.traces), rng.random() < 0.5
    spot = extreme_spot(plot, trace, top=top)
    if spot is None or not plot.readable(spot):
        return None
    best = rng.choice((plot.superlative(top=top), "maximum" if top else "minimum"))
    return Fact(
        *how_much(f"{best} {_measure(plot, trace)}", rng),
        Amount(spot.value, plot.gauge, lopsided=True),
        "series_max" if top else "series_min",
        (spot,),
    )


def value_range(plot: Plot, rng: Random) -> Fact | None:
    trace = rng.choice(plot.traces)
    high, low = (extreme_spot(plot, trace, top=top) for top in (True, False))
    if not (high and low and (amount := difference(plot, high, low))):
        return None
    measure = _measure(plot, trace)
    subjects = (
        f"range (maximum minus minimum) of the {measure}",
        f"difference between the maximum and the minimum {measure}",
    )
    return Fact(*how_much(rng.choice(subjects), rng), amount, "range", (high, low))


TEMPLATES = (
    Template(second_extreme, "enumeration", "find_extremum", steps=2),
    Template(value_range, "compositional_reasoning", "determine_range", steps=3),
    Template(extreme_name, "pattern_recognition", "find_extremum"),
    Template(extreme_value, "information_extraction", "find_extremum"),
)
