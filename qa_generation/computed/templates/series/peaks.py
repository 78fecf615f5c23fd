"""Where a curve, or the gap between two, is at its greatest."""

from random import Random

import numpy as np
import shapely

from qa_generation.computed.facts import Fact
from qa_generation.computed.families import Template
from qa_generation.computed.templates.series.extremes import extreme_spot
from qa_generation.computed.templates.series.positions import position_amount, stands_out
from qa_generation.computed.templates.series.slices import two_traces
from qa_generation.computed.templates.series.wording import where
from qa_generation.computed.view import Plot


def peak_position(plot: Plot, rng: Random) -> Fact | None:
    trace, top = rng.choice(plot.traces), rng.random() < 0.5
    if plot.track is None or (spot := extreme_spot(plot, trace, top=top)) is None or not spot.clear:
        return None
    amount, profile = position_amount(plot, spot), plot.profiles[trace]
    column = round(plot.track.pixel(float(spot.position)) - plot.area[0])
    if amount is None or not stands_out(plot, column, profile.high if top else -profile.low):
        return None
    near = shapely.Point(plot.area[0] + column, plot.ruler.pixel(spot.value)).buffer(plot.margin)
    if any(other is not trace and shapely.intersects(near, other.shape) for other in plot.neighbours):
        # In a tangle, the eye cannot tell which curve turns.
        return None
    best = rng.choice((plot.superlative(top=top), "maximum" if top else "minimum"))
    phrase = where(plot, trace.curve, "reach", f"its {best} {plot.quantity}", rng)
    return Fact(*phrase, amount, "position_of_max" if top else "position_of_min", (spot,))


def widest_gap(plot: Plot, rng: Random) -> Fact | None:
    pair = two_traces(plot, rng)
    if not (pair and plot.track and plot.complete) or plot.ruler.log:
        return None
    one, other = (plot.profiles[trace] for trace in pair)
    gaps = np.abs(one.middle - other.middle)
    if not all(trace.visible.all() for trace in pair) or np.isnan(gaps).all():
        return None
    column = int(np.nanargmax(gaps))
    first, second = (plot.between(trace, column) for trace in pair)
    if not (first and second and plot.readable(first) and plot.readable(second)):
        return None
    # Where a curve is noisy or steep, the gap may look as wide as this.
    apparent = np.maximum(one.high - other.low, other.high - one.low)
    amount = position_amount(plot, first)
    if amount is None or not stands_out(plot, column, apparent):
        return None
    subject = f"the vertical gap between {pair[0].curve} and {pair[1].curve}"
    phrase = where(plot, subject, "reach", rng.choice(("its maximum", "its widest")), rng)
    return Fact(*phrase, amount, "position_of_widest_gap", (first, second))


TEMPLATES = (
    Template(peak_position, "pattern_recognition", "find_extremum", steps=2),
    Template(widest_gap, "compositional_reasoning", "find_extremum", steps=3),
)
