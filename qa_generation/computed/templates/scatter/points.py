"""Single points that stand out, and what can be read from them."""

from random import Random

import numpy as np

from qa_generation.computed.facts import BLANK, Fact
from qa_generation.computed.families import Template
from qa_generation.computed.templates.marks.chances import draw_count
from qa_generation.computed.templates.scatter.clouds import Cloud, Scatter, remembered

_FEWEST_POINTS = 4
# More points than this are a test of patience.
_MOST_COUNTED = 7
# Pixels between two markers, below which they may be seen as one.
_APART = 14.0
# Of the axis. A wider range is the axis's own, which takes no look at the points.
_WIDEST_RANGE = 0.85


def extreme_point(scatter: Scatter, rng: Random) -> Fact | None:
    cloud, axis, top = scatter.draw(rng, _FEWEST_POINTS), rng.randrange(2), rng.random() < 0.5
    if cloud is None:
        return None
    by, read = scatter.scales[axis], scatter.scales[1 - axis]
    levels = cloud.levels[:, axis] * (1 if top else -1)
    second, first = np.argsort(levels)[-2:].tolist()
    amount = read.amount(float(cloud.values[first, 1 - axis]))
    if amount is None or not cloud.clear[first] or levels[first] - levels[second] < by.margin:
        return None
    point = f"the {cloud.point} with the {by.degrees[not top]} {by.name}"
    questions = (
        f"roughly what is the {read.name} of {point}",
        f"what {read.name} does {point} have, approximately",
    )
    operation = f"{'yx'[axis]}_of_{'max' if top else 'min'}_{'xy'[axis]}"
    claim = f"the {read.name} of {point} is {BLANK}"
    return Fact(rng.choice(questions), claim, amount, operation, scatter.cite(cloud, [first]))


def point_range(scatter: Scatter, rng: Random) -> Fact | None:
    cloud, axis = scatter.draw(rng, _FEWEST_POINTS), rng.randrange(2)
    if cloud is None:
        return None
    scale, values = scatter.scales[axis], cloud.values[:, axis]
    ends = [int(values.argmin()), int(values.argmax())]
    amount = scale.length(*values[ends].tolist())
    fills = np.ptp(cloud.levels[:, axis]) > _WIDEST_RANGE * scale.ruler.length
    if amount is None or fills or not cloud.clear[ends].all():
        return None
    points = scatter.points_of(cloud)
    points += (
        " (markers only)" if any(s.errors or s.position_errors for s in scatter.shown.panel.series) else ""
    )
    subject = f"the range (largest minus smallest) of {scale.name} over {points}"
    questions = (
        f"roughly what is {subject}",
        f"among {points}, by about how much does the largest {scale.name} exceed the smallest",
    )
    operation = f"range_{'xy'[axis]}"
    return Fact(rng.choice(questions), f"{subject} is {BLANK}", amount, operation, scatter.cite(cloud, ends))


def _countable(cloud: Cloud, indexes: list[int]) -> bool:
    # Only the emptier side of a tick is counted, or one question would answer another.
    if not 0 < len(indexes) <= min(_MOST_COUNTED, len(cloud) / 2) or not cloud.clear[indexes].all():
        return False
    distances = np.linalg.norm(cloud.levels[indexes, None] - cloud.levels, axis=2)
    return int(np.count_nonzero(distances < _APART)) == len(indexes)


@remembered
def _counts(scatter: Scatter, cloud: Cloud) -> list[tuple[int, tuple[str, str, list[int]]]]:
    """For each side of a tick with a few points: how many, the words for it, the operation and the points."""
    cases = []
    for axis, scale in enumerate(scatter.scales):
        for tick, name in zip(scale.ruler.ticks, scale.ruler.tick_names, strict=True):
            offsets = cloud.levels[:, axis] - scale.ruler.level(tick)
            for above in (True, False) if np.abs(offsets).min() >= scale.margin else ():
                indexes = np.flatnonzero((offsets > 0) == above).tolist()
                if _countable(cloud, indexes):
                    side = f"{scale.name} {'greater' if above else 'less'} than {name}"
                    operation = f"count_{'xy'[axis]}_{'above' if above else 'below'}({tick!r})"
                    cases.append((len(indexes), (side, operation, indexes)))
    return cases


def count_points(scatter: Scatter, rng: Random) -> Fact | None:
    cloud = scatter.draw(rng, _FEWEST_POINTS)
    if cloud is None:
        return None
    drawn = draw_count(_counts(scatter, cloud), rng)
    if drawn is None:
        return None
    pick, (side, operation, indexes) = drawn
    questions = (f"how many {cloud.point}s have {side}", f"what is the number of {cloud.point}s with {side}")
    claim = f"the number of {cloud.point}s with {side} is {BLANK}"
    return Fact(rng.choice(questions), claim, pick, operation, scatter.cite(cloud, indexes))


TEMPLATES = (
    Template(extreme_point, "compositional_reasoning", "find_extremum", steps=2),
    Template(point_range, "compositional_reasoning", "determine_range", steps=3),
    Template(count_points, "counting", "make_comparisons", steps=2),
)
