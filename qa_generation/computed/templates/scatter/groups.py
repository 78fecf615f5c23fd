"""The named series of a scatter plot against each other."""

from random import Random

import numpy as np

from qa_generation.computed.facts import Fact
from qa_generation.computed.families import Template
from qa_generation.computed.templates.marks.contests import Contest, Entry, extreme, ranked
from qa_generation.computed.templates.scatter.clouds import Scatter, remembered

# Fewer points have no spread to speak of.
_FEWEST_SPREAD = 5
# One cloud is plainly wider than another at this ratio, by its full range and by its standard deviation alike.
_WIDER = 1.5


@remembered
def _positions(scatter: Scatter, axis: int) -> Contest:
    """A cloud lies wherever its middle half and its mean do."""
    scale, entries = scatter.scales[axis], []
    for cloud in scatter.groups:
        levels = cloud.levels[:, axis]
        middles = [*np.quantile(levels, (0.25, 0.75)).tolist(), float(levels.mean())]
        entries.append(Entry(cloud.name or "", min(middles), max(middles), scatter.cite(cloud)))
    single = all(len(cloud) == 1 for cloud in scatter.groups)
    measure = scale.name if single else f"typical {scale.name}"
    # A named line would be a rival that is not among the entries.
    whole = scatter.whole and not any(one.name for one in scatter.shown.panel.series if one.mark != "scatter")
    return Contest("series", measure, tuple(entries), scale.margin, whole, scale.degrees)


def extreme_group(scatter: Scatter, rng: Random) -> Fact | None:
    return extreme(_positions(scatter, rng.randrange(2)), rng)


def group_rank(scatter: Scatter, rng: Random) -> Fact | None:
    return ranked(_positions(scatter, rng.randrange(2)), rng)


def group_spread(scatter: Scatter, rng: Random) -> Fact | None:
    axis, entries = rng.randrange(2), []
    scale = scatter.scales[axis]
    for cloud in () if scale.ruler.log else scatter.groups:
        levels = cloud.levels[:, axis]
        if len(cloud) >= _FEWEST_SPREAD and cloud.clear[[levels.argmin(), levels.argmax()]].all():
            # Four standard deviations are about a range. The margin keeps tiny clouds from differing by ratio alone.
            widths = np.log(np.array([np.ptp(levels), 4 * levels.std()]) + scale.margin).tolist()
            entries.append(Entry(cloud.name or "", min(widths), max(widths), scatter.cite(cloud)))
    measure = f"spread of points in {scale.name}"
    return ranked(
        Contest("series", measure, tuple(entries), np.log(_WIDER), False, ("largest", "smallest")), rng
    )


TEMPLATES = (
    Template(extreme_group, "pattern_recognition", "find_extremum"),
    Template(group_rank, "pattern_recognition", "make_comparisons", steps=2),
    Template(group_spread, "pattern_recognition", "determine_range", steps=2),
)
