"""A histogram's peak, its heights at a few places, and its skew."""

from random import Random

import numpy as np

from qa_generation.computed.facts import BLANK, Amount, Fact, Pick
from qa_generation.computed.families import Template
from qa_generation.computed.templates.distributions.bins import Histogram
from qa_generation.computed.templates.marks.chances import is_drawn
from qa_generation.computed.templates.marks.contests import Contest, Entry, ranked

# The eye finds a tick's place among the bins to within these pixels.
_AIM = 4.0
# Pixels: a lower bin is lost in the axis.
_LOWEST_BIN = 3.0
# A tail is plainly the longer at this many times the other's length, and from this share of the axis.
_LONGER_TAIL = 2.5
_SHORTEST_TAIL = 0.2
# The share of the peak by which bins may rise again on the way out, before they make a second peak.
_RIPPLE = 0.2
# Most histograms of counts, times and sizes trail off to the right. This share of those is asked about.
_RIGHT_SHARE = 0.4


def _tallest(histogram: Histogram) -> str:
    return f"the {'longest' if histogram.series.lying else 'tallest'} bin of {histogram.mention}"


def tallest_bin(histogram: Histogram, rng: Random) -> Fact | None:
    heights, along = histogram.heights, histogram.along
    peak, middles = int(heights.argmax()), histogram.edges.mean(axis=1)
    rivals = middles[heights > heights[peak] - histogram.across.margin]
    if not histogram.clear[peak] or np.abs(rivals - middles[peak]).max() > along.ruler.error / 2:
        return None
    amount = along.amount(along.ruler.value(float(np.sign(along.ruler.slope) * middles[peak])))
    if amount is None:
        return None
    bar, axis = _tallest(histogram), along.axis
    questions = (
        f"roughly where on {axis} is {bar} centred",
        f"at about what value on {axis} is the middle of {bar}",
    )
    claim = f"the middle of {bar} lies on {axis} at a value that is {BLANK}"
    return Fact(rng.choice(questions), claim, amount, "mode", (histogram.cite(peak),))


def peak_height(histogram: Histogram, rng: Random) -> Fact | None:
    peak, across = int(histogram.heights.argmax()), histogram.across
    value = histogram.series.points[peak][1]
    if not histogram.clear[peak] or not across.readable(value) or across.ruler.log:
        return None
    bar, top = _tallest(histogram), max(across.ruler.ticks)
    subject = f"the value that {bar} reaches on {across.axis}"
    question = rng.choice((f"roughly what is {subject}", f"about how far up {across.axis} does {bar} reach"))
    # The peak fills the axis, so options must run past it or the key would be the largest. A share ends at the whole.
    ceiling = max(top, value) if top in (1, 100) else max(top, 2 * value)
    amount = Amount(value, across.ruler.gauge(0, ceiling), lopsided=True)
    return Fact(question, f"{subject} is {BLANK}", amount, "series_max", (histogram.cite(peak),))


def bin_rank(histogram: Histogram, rng: Random) -> Fact | None:
    """A tick on the edge between two bins stands for both."""
    along, edges, entries = histogram.along, histogram.edges, []
    for tick, name in zip(along.ruler.ticks, along.ruler.tick_names, strict=True):
        start, end = along.ruler.level(tick) - _AIM, along.ruler.level(tick) + _AIM
        covered = (np.minimum(edges[:, 1], end) - np.maximum(edges[:, 0], start)).clip(0)
        near = np.flatnonzero(covered)
        heights = histogram.heights[near].tolist()
        if covered.sum() >= 2 * _AIM - 1 and histogram.clear[near].all() and min(heights) >= _LOWEST_BIN:
            entries.append(Entry(name, min(heights), max(heights), tuple(map(histogram.cite, near.tolist()))))
    degrees = ("longest", "shortest") if histogram.series.lying else ("tallest", "shortest")
    axis, margin = along.label or "xy"[along.vertical], histogram.across.margin
    return ranked(
        Contest("bin", f"bar in {histogram.mention}", tuple(entries), margin, False, degrees, axis), rng
    )


def skew(histogram: Histogram, rng: Random) -> Fact | None:
    along = histogram.along
    if along.vertical or along.reversed or along.ruler.log or histogram.across.ruler.log:
        return None
    order = np.argsort(histogram.edges[:, 0])
    heights, middles = histogram.heights[order], histogram.edges.mean(axis=1)[order]
    peak, seen = int(heights.argmax()), heights >= _LOWEST_BIN
    slopes = heights[peak::-1], heights[peak:]
    ripple = max((slope - np.minimum.accumulate(slope)).max() for slope in slopes)
    if not seen.any() or not histogram.clear[order][seen].all() or ripple > _RIPPLE * heights[peak]:
        return None
    # Tails are measured from the median, since the peak of a flat top could be anywhere on it.
    median = middles[np.searchsorted(heights.cumsum(), heights.sum() / 2)]
    left, right = median - middles[seen].min(), middles[seen].max() - median
    if max(left, right) < max(_LONGER_TAIL * min(left, right), _SHORTEST_TAIL * along.ruler.length):
        return None
    if right > left and not is_drawn(histogram.shown, _RIGHT_SHARE):
        return None
    questions = (
        f"does {histogram.mention} have its longer tail on the left or on the right",
        f"is {histogram.mention} skewed, with a long tail, to the left or to the right",
    )
    claim = f"{histogram.mention} has its longer tail on the {BLANK}"
    ends = order[seen][0], order[peak], order[seen][-1]
    evidence = tuple(histogram.cite(int(index)) for index in dict.fromkeys(ends))
    return Fact(
        rng.choice(questions),
        claim,
        Pick("right" if right > left else "left", ("left", "right")),
        "skew",
        evidence,
    )


TEMPLATES = (
    Template(tallest_bin, "compositional_reasoning", "find_extremum", steps=2),
    Template(peak_height, "information_extraction", "find_extremum"),
    Template(bin_rank, "pattern_recognition", "make_comparisons", steps=2),
    Template(skew, "pattern_recognition", "find_trend"),
)
