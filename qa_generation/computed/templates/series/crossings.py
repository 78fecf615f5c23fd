"""Where and how often two curves cross."""

from itertools import pairwise
from random import Random

import numpy as np
from msgspec import Struct

from qa_generation.computed.facts import BLANK, Amount, Fact
from qa_generation.computed.families import Template
from qa_generation.computed.templates.series.choices import among
from qa_generation.computed.templates.series.positions import is_sharp, position_amount
from qa_generation.computed.templates.series.slices import two_stations, two_traces
from qa_generation.computed.templates.series.wording import how_much, stretch, where
from qa_generation.computed.view import Plot, Spot, Station, Trace
from qa_generation.computed.view.plots import remembered
from qa_generation.computed.view.traces import burial_distance

# Pairs and stretches that are looked at to find the counts which the plot offers.
_STRETCHES = 10
# Curves that touch for more than this share of the plot's width run together, and may cross any number of times.
_LONGEST_TOUCH = 0.15
_MOST_CROSSINGS = 5


class _Crossing(Struct, frozen=True):
    spots: tuple[Spot, Spot]
    sharp: bool
    """Whether its position can be read to within the tolerance."""


class _Meeting(Struct, frozen=True):
    """Two curves between two stations, at which they are plainly apart."""

    pair: tuple[Trace, Trace]
    ends: tuple[Station, Station]
    crossings: tuple[_Crossing, ...]


def _draw_meeting(plot: Plot, rng: Random) -> _Meeting | None:
    pair, ends = two_traces(plot, rng), two_stations(plot, rng)
    return _meeting(plot, pair, ends) if pair and ends and plot.track else None


@remembered
def _meeting(plot: Plot, pair: tuple[Trace, Trace], ends: tuple[Station, Station]) -> _Meeting | None:
    start, end = sorted(map(plot.column, ends))
    one, other = (plot.profiles[trace] for trace in pair)
    lead = (one.middle - other.middle)[start : end + 1]
    clearance = np.maximum(one.low - other.high, other.low - one.high)[start : end + 1]
    if np.isnan(lead).any() or min(clearance[[0, -1]]) < plot.margin:
        return None
    # Stretches in which the curves are apart alternate with those in which they touch.
    edges = [0, *(np.flatnonzero(np.diff(clearance < burial_distance(plot.area))) + 1), len(lead)]
    runs = list(pairwise(map(int, edges)))
    if any(clearance[a:b].max() < plot.margin for a, b in runs[::2]):
        return None
    crossings = []
    for a, b in runs[1::2]:
        turns = np.flatnonzero(np.diff(lead[a - 1 : b + 1] > 0))
        if len(turns) != 1 or b - a > _LONGEST_TOUCH * (plot.area[2] - plot.area[0]):
            return None
        before = a - 1 + int(turns[0])
        column = start + before + float(lead[before] / (lead[before] - lead[before + 1]))
        first, second = (plot.between(trace, column, meeting=met) for trace, met in (pair, pair[::-1]))
        if not (first and second and first.clear):
            return None
        crossings.append(_Crossing((first, second), is_sharp(plot, column, (start + a, start + b))))
    return _Meeting(pair, ends, tuple(crossings))


def _single(plot: Plot, rng: Random) -> _Meeting | None:
    meeting = _draw_meeting(plot, rng)
    return meeting if meeting and len(meeting.crossings) == 1 else None


def crossing_position(plot: Plot, rng: Random) -> Fact | None:
    if (meeting := _single(plot, rng)) is None:
        return None
    (crossing,), (one, other) = meeting.crossings, meeting.pair
    amount = position_amount(plot, crossing.spots[0], [float(end.position) for end in meeting.ends])
    if amount is None or not crossing.sharp:
        return None
    question, claim = where(plot, one.curve, rng.choice(("intersect", "meet")), other.curve, rng)
    span = f"looking only {stretch(*meeting.ends)}"
    return Fact(f"{span}, {question}", f"{span}, {claim}", amount, "crossing_position", crossing.spots)


def crossing_value(plot: Plot, rng: Random) -> Fact | None:
    if (meeting := _single(plot, rng)) is None:
        return None
    (crossing,), (one, other) = meeting.crossings, meeting.pair
    if not crossing.sharp or not any(map(plot.readable, crossing.spots)):
        return None
    verb = rng.choice(("cross", "intersect"))
    subject = f"{plot.quantity} at the point where {one.curve} and {other.curve} {verb}"
    amount = Amount(crossing.spots[0].value, plot.gauge, lopsided=True)
    return Fact(
        *how_much(f"{subject} {stretch(*meeting.ends)}", rng), amount, "crossing_value", crossing.spots
    )


def crossing_count(plot: Plot, rng: Random) -> Fact | None:
    # The longest stretch stands for each count, since a short one hints at none.
    meetings = [meeting for _ in range(_STRETCHES) if (meeting := _draw_meeting(plot, rng))]
    found = {}
    for meeting in sorted(meetings, key=lambda one: abs(one.ends[1].pixel - one.ends[0].pixel)):
        ends = [spot for t in meeting.pair for end in meeting.ends if (spot := plot.spots.get((t, end)))]
        if len(ends) == 4 and all(spot.clear for spot in ends) and len(meeting.crossings) <= _MOST_CROSSINGS:
            found[str(len(meeting.crossings))] = meeting, ends
    if (case := among(found, rng)) is None:
        return None
    pick, (meeting, ends) = case
    curves, span = f"{meeting.pair[0].curve} and {meeting.pair[1].curve}", stretch(*meeting.ends)
    questions = (
        f"how many times do {curves} cross {span}",
        f"{span}, at how many points do {curves} intersect",
    )
    claim = f"the number of times that {curves} cross {span} is {BLANK}"
    # The same evidence whichever curve is named first, so that the question is not asked both ways.
    met = (min(crossing.spots, key=lambda spot: repr(spot.cited)) for crossing in meeting.crossings)
    spots = (*ends, *met)
    return Fact(rng.choice(questions), claim, pick, "count_crossings", spots)


TEMPLATES = (
    Template(crossing_position, "compositional_reasoning", "make_comparisons", steps=2),
    Template(crossing_value, "compositional_reasoning", "retrieve_value", steps=2),
    Template(crossing_count, "counting", "make_comparisons", steps=2),
)
