"""Where curves first get to a labelled value, going from left to right."""

from random import Random

import numpy as np
from msgspec import Struct

from qa_generation.computed.facts import BLANK, Fact, Pick
from qa_generation.computed.families import Template
from qa_generation.computed.templates.series.positions import is_sharp, position_amount
from qa_generation.computed.templates.series.slices import MOST_LISTED
from qa_generation.computed.templates.series.wording import joined, where, which_of
from qa_generation.computed.view import Plot, Trace
from qa_generation.computed.view.labels import quoted, sweep_in
from qa_generation.computed.view.plots import remembered
from qa_generation.computed.view.spots import is_sparse

# Within this share of a margin of a level, a curve may or may not have reached it.
_ABOUT_THERE = 1 / 3
# Share of the plot's width by which the first curve to reach a level is ahead of the rest.
_HEAD_START = 0.04


class _Goal(Struct, frozen=True):
    value: float
    rising: bool
    said: str
    """Such as `a Loss of 0.4`."""

    @property
    def verb(self) -> str:
        return "rise" if self.rising else "fall"


class _Arrival(Struct, frozen=True):
    """In columns. The last two are infinite where the curve is not seen to get there."""

    maybe: float
    exactly: float
    surely: float


def _draw_goal(plot: Plot, rng: Random) -> _Goal | None:
    # On a reversed axis, "first" and "rise" have two readings.
    if plot.track is None or plot.track.slope < 0 or plot.ruler.slope > 0 or not plot.complete:
        return None
    value, name = rng.choice(list(zip(plot.ruler.ticks, plot.ruler.tick_names, strict=True)))
    said = name if plot.quantity == "value" else f"{plot.quantity} = {name}"
    return _Goal(value, rng.random() < 0.5, said)


@remembered
def _arrival(plot: Plot, trace: Trace, goal: _Goal) -> _Arrival | None:
    """None unless it starts in view and plainly short of the goal."""
    profile, level, slack = plot.profiles[trace], plot.ruler.level(goal.value), _ABOUT_THERE * plot.margin
    sign, front = (1, profile.high) if goal.rising else (-1, profile.low)
    lead, exact = (sign * (levels[profile.first :] - level) for levels in (front, profile.middle))
    if not sign * (profile.middle[profile.first] - level) <= -plot.margin:
        return None
    seen = np.logical_and.accumulate(~np.isnan(lead))
    maybe, exactly, surely = (
        profile.first + float(reached.argmax()) if reached.any() else np.inf
        for reached in (~seen | (lead >= -slack), seen & (exact >= 0), seen & (exact >= slack))
    )
    return _Arrival(maybe, exactly, surely)


def level_reached(plot: Plot, rng: Random) -> Fact | None:
    trace, goal = rng.choice(plot.traces), _draw_goal(plot, rng)
    arrival = goal and _arrival(plot, trace, goal)
    if not (goal and arrival) or np.isinf(arrival.surely) or is_sparse(trace, plot.area):
        return None
    spot = plot.between(trace, arrival.exactly)
    if not (spot and spot.clear and is_sharp(plot, arrival.exactly, (arrival.maybe, arrival.surely))):
        return None
    if (amount := position_amount(plot, spot)) is None:
        return None
    phrase = where(plot, trace.curve, f"first {goal.verb}", f"to {goal.said}", rng)
    return Fact(*phrase, amount, f"first_{goal.verb}_to({goal.value!r})", (spot,))


def first_to_reach(plot: Plot, rng: Random) -> Fact | None:
    if (goal := _draw_goal(plot, rng)) is None:
        return None
    arrivals = {trace: arrival for trace in plot.traces if (arrival := _arrival(plot, trace, goal))}
    traces = rng.sample(list(arrivals), min(len(arrivals), MOST_LISTED))
    if len(traces) < 2 or sweep_in([trace.name or "" for trace in traces]):
        return None
    key = min(traces, key=lambda trace: arrivals[trace].surely)
    behind = min(arrivals[trace].maybe for trace in traces if trace is not key)
    if np.isinf(arrivals[key].surely) or behind - arrivals[key].surely < _HEAD_START * (
        plot.area[2] - plot.area[0]
    ):
        return None
    spots = [spot for trace in traces if (spot := plot.between(trace, arrivals[key].exactly))]
    # Between sparse markers, two curves may both be past the goal at the next one.
    sparse = any(is_sparse(trace, plot.area) for trace in traces)
    if sparse or len(spots) < len(traces) or not spots[traces.index(key)].clear:
        return None
    earliest = f"at the smallest {plot.position}" if plot.position else "furthest to the left"
    feat = rng.choice(
        (f"is the first to {goal.verb} to {goal.said}", f"{goal.verb}s to {goal.said} {earliest}")
    )
    blank = quoted(BLANK) if key.name else f"the {BLANK}"
    return Fact(
        *which_of(joined([trace.mention for trace in traces]), blank, feat, rng),
        Pick(str(key.label), tuple(str(trace.label) for trace in traces), open_ended=bool(key.name)),
        f"first_to_{goal.verb}_to({goal.value!r})",
        tuple(spots),
    )


TEMPLATES = (
    Template(level_reached, "information_extraction", "retrieve_value", steps=2),
    Template(first_to_reach, "compositional_reasoning", "make_comparisons", steps=2),
)
