"""The course of a curve between two positions."""

from itertools import pairwise
from random import Random

import numpy as np

from qa_generation.computed.facts import BLANK, Fact, Pick
from qa_generation.computed.families import Template
from qa_generation.computed.view import Plot, Spot, Station, Trace
from qa_generation.computed.view.traces import Pixels

# Stretches of curve that are looked at to find the courses which the plot offers.
_STRETCHES = 12
# A rise or fall counts from this many margins. A move against it is a wobble up to this share of a margin.
_PLAIN_MOVE = 2.0
_WOBBLE = 0.5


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
    # Only courses that occur in this plot are offered, each as likely to be the key: "loss falls" is no help.
    if len(found) < 2:
        return None
    key = rng.choice(sorted(found))
    start, end, spots = found[key]
    subject, stretch = plot.subject(spots[0].trace), f"as {start.axis} goes from {start.name} to {end.name}"
    return Fact(
        f"which best describes the course of the {subject} {stretch}",
        f"{stretch}, the {subject} {BLANK}",
        Pick(key, tuple(sorted(found)), open_ended=False),
        "directions",
        spots,
    )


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


TEMPLATES = (Template(trend, "pattern_recognition", "find_trend"),)
