"""The course of a curve between two positions."""

from itertools import pairwise
from random import Random

import numpy as np

from qa_generation.computed.facts import BLANK, Amount, Fact, Pick
from qa_generation.computed.families import Template
from qa_generation.computed.numbers import Gauge, write_number
from qa_generation.computed.templates.series.arithmetic import difference
from qa_generation.computed.templates.series.choices import among, around
from qa_generation.computed.templates.series.slices import two_stations, winner
from qa_generation.computed.templates.series.wording import degree, how_much, joined, stretch
from qa_generation.computed.view import Plot, Spot, Station, Trace
from qa_generation.computed.view.plots import TWO_ENDS, remembered
from qa_generation.computed.view.traces import Pixels

# Stretches of curve that are looked at to find the courses which the plot offers.
_STRETCHES = 12
# A rise or fall counts from this many margins. A move against it is a wobble up to this share of a margin.
_PLAIN_MOVE = 2.0
_WOBBLE = 0.5
# Pixels by which intervals may differ in width and still look alike.
_UNEVEN = 2.0


def trend(plot: Plot, rng: Random) -> Fact | None:
    stations = [station for station in plot.stations if station.axis]
    upside_down = plot.ruler.slope > 0
    if plot.bars or upside_down or len(stations) < 2:
        return None
    found: dict[str, tuple[Station, Station, tuple[Spot, ...]]] = {}
    for _ in range(_STRETCHES):
        start, end = sorted(rng.sample(stations, 2), key=lambda station: station.pixel)
        if spots := _course(plot, rng.choice(plot.traces), start, end):
            moves = ["rises" if b.value > a.value else "falls" for a, b in pairwise(spots)]
            found[", then ".join(moves) if len(moves) > 1 else f"only {moves[0]}"] = start, end, spots
    if (case := among(found, rng, open_ended=False)) is None:
        return None
    pick, (start, end, spots) = case
    subject = plot.subject(spots[0].trace)
    span = rng.choice(
        (f"as {start.axis} goes from {start.name} to {end.name}", f"from {start.mention} to {end.mention}")
    )
    questions = (
        f"which best describes the course of the {subject} {span}",
        f"what does the {subject} do {span}",
    )
    return Fact(rng.choice(questions), f"{span}, the {subject} {BLANK}", pick, "directions", spots)


@remembered
def _course(plot: Plot, trace: Trace, start: Station, end: Station) -> tuple[Spot, ...] | None:
    """The ends of the stretch, and its turning point if any. None unless it runs plainly between them."""
    first, last = plot.spots.get((trace, start)), plot.spots.get((trace, end))
    (inner,) = np.nonzero((trace.along > start.pixel) & (trace.along < end.pixel))
    inner = inner[np.argsort(trace.along[inner], kind="stable")]
    if not (first and last and first.clear and last.clear and trace.visible[inner].all()):
        return None
    levels = np.concatenate([[first.level], -trace.across[inner], [last.level]])
    if _steady(levels, plot.margin):
        return first, last
    for turn in (int(levels.argmax()), int(levels.argmin())):
        if _steady(levels[: turn + 1], plot.margin) and _steady(levels[turn:], plot.margin):
            spot = plot.point(trace, int(inner[turn - 1]))
            return (first, spot, last) if spot and spot.clear else None
    return None


def _steady(levels: Pixels, margin: float) -> bool:
    rising = levels * np.sign(levels[-1] - levels[0])
    setback = (np.maximum.accumulate(rising) - rising).max()
    return bool(rising[-1] - rising[0] >= _PLAIN_MOVE * margin and setback <= _WOBBLE * margin)


def steepest_interval(plot: Plot, rng: Random) -> Fact | None:
    trace, track = rng.choice(plot.traces), plot.track
    if track is None or track.log or plot.ruler.log or len(plot.stations) < 2:
        return None
    if np.ptp(np.diff([station.pixel for station in plot.stations])) > _UNEVEN:
        return None
    ends = {}
    for start, end in pairwise(plot.stations):
        first, last = plot.spots.get((trace, start)), plot.spots.get((trace, end))
        if first and last and plot.readable(first) and plot.readable(last):
            ends[f"{start.name} to {end.name}"] = first, last
    moves = {name: abs(last.level - first.level) for name, (first, last) in ends.items()}
    key = winner(moves, TWO_ENDS * plot.margin) if len(moves) > 2 else None
    pick = key and around(key, list(moves), rng)
    if not pick:
        return None
    listed = f"the intervals {joined(pick.candidates)} on the horizontal axis"
    most = degree("largest", len(pick.candidates))
    change = f"the {most} net change, up or down, in the {plot.subject(trace)}"
    questions = (f"which of {listed} has {change}", f"comparing {listed}, which one sees {change}")
    return Fact(
        rng.choice(questions),
        f"out of {listed}, {BLANK} has {change}",
        Pick(pick.key, pick.candidates, open_ended=False),
        "argmax_change",
        tuple(spot for name in pick.candidates for spot in ends[name]),
    )


def average_rate(plot: Plot, rng: Random) -> Fact | None:
    trace, track, stations = rng.choice(plot.traces), plot.track, two_stations(plot, rng)
    # Beside ticks such as `10k`, "one unit" could be a thousand.
    if not (track and stations) or track.log or track.tick_names != tuple(map(write_number, track.ticks)):
        return None
    first, last = (plot.spots.get((trace, station)) for station in stations)
    if not (first and last and (change := difference(plot, first, last))):
        return None
    run = float(last.position) - float(first.position)
    way = "increase" if (last.value - first.value) * run > 0 else "decrease"
    per = f"per unit of {plot.position}" if plot.position else "per unit of the horizontal axis"
    subject, span, gauge = plot.subject(trace), stretch(*stations), change.gauge
    subjects = (
        f"average {way} in the {subject} {per}, {span}",
        f"average rate of {way} of the {subject} {span}, {per}",
    )
    low, high, error = (size / abs(run) for size in (gauge.low, gauge.high, gauge.error))
    amount = Amount(change.value / abs(run), Gauge(low, high, error), lopsided=True)
    return Fact(*how_much(rng.choice(subjects), rng), amount, "rate", (first, last))


TEMPLATES = (
    Template(trend, "pattern_recognition", "find_trend"),
    Template(steepest_interval, "pattern_recognition", "find_trend", steps=2),
    Template(average_rate, "compositional_reasoning", "find_trend", steps=3),
)
