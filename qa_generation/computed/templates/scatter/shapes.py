"""The shape of a cloud: its slope, its one stray point, and its clusters."""

import math
import re
from itertools import combinations
from random import Random

import numpy as np
import shapely

from qa_generation.computed.facts import BLANK, Fact, Pick
from qa_generation.computed.families import Template
from qa_generation.computed.templates.marks.chances import is_drawn
from qa_generation.computed.templates.scatter.clouds import Cloud, Floats, Scatter, remembered

_FEWEST_POINTS = 10
# A correlation is plain from this size, both as drawn and without the outermost tenth of the points.
_PLAIN_CORRELATION = 0.6
_TRIMMED = 0.1
# Of a cloud's width. Across a wider hole there are only clumps, and anything may happen between them.
_WIDEST_HOLE = 0.3
# What can only rise, or only fall, whatever the data.
_CUMULATIVE = re.compile(r"cdf|cumul", re.IGNORECASE)
# Most plots are drawn to show that two things rise together. This share of those is asked about.
_POSITIVE_SHARE = 0.35
# An outlier's neighbour is this share of the plot's diagonal away, and this many times as far as any other's.
_OUTLIER_GAP = 0.15
_OUTLIER_RATIO = 2.5
# Points this share of the plot's diagonal apart are of one cluster, and clusters are this share apart.
_LINKED = 0.05
_CLUSTER_GAP = 0.1
# A cluster holds this share of the points at least, and is at least this wide for its length: else it is a stripe.
_SMALLEST_CLUSTER = 0.1
_ROUNDNESS = 0.25
# For each number of clusters, the share of plots that is asked about. Two is much the commonest.
_CLUSTER_SHARES = {2: 0.4, 3: 1.0, 4: 1.0}


def _diagonal(scatter: Scatter) -> float:
    return math.hypot(*(scale.ruler.length for scale in scatter.scales))


def _pearson(levels: Floats, scatter: Scatter) -> float:
    """Zero for a cloud that is too flat or too upright to show a slope."""
    flat = any(levels[:, axis].std() < scale.margin for axis, scale in enumerate(scatter.scales))
    return 0.0 if flat else float(np.asarray(np.corrcoef(levels.T))[0, 1])


@remembered
def _rises(scatter: Scatter, cloud: Cloud) -> bool | None:
    """None if it neither plainly rises nor plainly falls."""
    levels = cloud.levels[cloud.clear]
    if np.diff(np.sort(levels[:, 0])).max() > _WIDEST_HOLE * np.ptp(levels[:, 0]):
        return None
    distances = np.linalg.norm(levels - np.median(levels, axis=0), axis=1)
    core = levels[distances <= np.quantile(distances, 1 - _TRIMMED)]
    weakest, strongest = sorted((_pearson(levels, scatter), _pearson(core, scatter)), key=abs)
    return weakest > 0 if abs(weakest) >= _PLAIN_CORRELATION and weakest * strongest > 0 else None


def correlation(scatter: Scatter, rng: Random) -> Fact | None:
    cloud, (x, y) = scatter.draw(rng, _FEWEST_POINTS), scatter.scales
    # On a reversed axis the sign of the values is not that of the quantity meant, as with magnitudes or ranks.
    if cloud is None or x.reversed or y.reversed or _CUMULATIVE.search(y.name):
        return None
    positive = _rises(scatter, cloud)
    if positive is None or (positive and not is_drawn(scatter.shown, _POSITIVE_SHARE)):
        return None
    among = f"for {scatter.points_of(cloud)}, " if scatter.several else ""
    whose = "" if among else "the points' "
    if rng.random() < 0.5:
        subject, answers = f"the correlation between {x.name} and {y.name}", ("positive", "negative")
        question, claim = f"{among}is {subject} positive or negative", f"{among}{subject} is {BLANK}"
    else:
        answers = ("increase", "decrease")
        question = f"{among}does {whose}{y.name} tend to increase or decrease as {x.name} grows"
        claim = f"{among}{whose}{y.name} tends to {BLANK} as {x.name} grows"
    return Fact(
        question, claim, Pick(answers[not positive], answers), "correlation_sign", scatter.cite(cloud)
    )


@remembered
def _stray(cloud: Cloud, diagonal: float) -> int | None:
    gaps = cloud.gaps()
    second, first = np.argsort(gaps)[-2:].tolist()
    alone = np.isfinite(gaps[first]) and gaps[first] >= max(
        _OUTLIER_GAP * diagonal, _OUTLIER_RATIO * gaps[second]
    )
    # Two strays side by side are near to each other, yet as far from the rest.
    distances = np.linalg.norm(cloud.levels - np.median(cloud.levels, axis=0), axis=1)
    return int(first) if alone and cloud.clear[first] and distances.argmax() == first else None


def outlier(scatter: Scatter, rng: Random) -> Fact | None:
    cloud, axis = scatter.clouds[0], rng.randrange(2)
    index = None if cloud.name or len(cloud) < _FEWEST_POINTS else _stray(cloud, _diagonal(scatter))
    scale = scatter.scales[axis]
    amount = None if index is None else scale.amount(float(cloud.values[index, axis]))
    if index is None or amount is None:
        return None
    point = rng.choice(("the one point that lies far from all the others", "the most isolated point"))
    subject = f"the {scale.name} of {point}"
    evidence = scatter.cite(cloud, [index])
    return Fact(
        f"roughly what is {subject}", f"{subject} is {BLANK}", amount, f"outlier_{'xy'[axis]}", evidence
    )


@remembered
def _clusters(cloud: Cloud, diagonal: float) -> int | None:
    """How many there are, if each is compact and well filled, and no point lies between them."""
    reach = _LINKED * diagonal / 2
    # Thinned to a grid, so that the work is bounded by the plot's size and not by its points.
    cells = np.unique(np.round(cloud.levels * 2 / reach), axis=0) * reach / 2
    blobs = shapely.get_parts(shapely.union_all(shapely.buffer(shapely.points(cells), reach, quad_segs=2)))
    if len(blobs) not in _CLUSTER_SHARES or not cloud.clear.all():
        return None
    members = [cloud.levels[shapely.contains_xy(blob, cloud.levels)] for blob in blobs]
    if min(map(len, members)) < max(_FEWEST_POINTS / 2, _SMALLEST_CLUSTER * len(cloud)):
        return None
    variances = [np.linalg.eigvalsh(np.cov(levels.T)) for levels in members]
    if any(least <= _ROUNDNESS**2 * most for least, most in variances):
        return None
    hulls = [shapely.MultiPoint(levels).convex_hull for levels in members]
    apart = all(one.distance(other) >= _CLUSTER_GAP * diagonal for one, other in combinations(hulls, 2))
    return len(blobs) if apart else None


def count_clusters(scatter: Scatter, rng: Random) -> Fact | None:
    cloud = scatter.clouds[0]
    count = None if cloud.name else _clusters(cloud, _diagonal(scatter))
    if count is None or not is_drawn(scatter.shown, _CLUSTER_SHARES[count]):
        return None
    questions = (
        "going by position alone, how many clearly separate clusters do the points form",
        "into how many clusters, with empty space between them, do the points fall",
    )
    claim = f"going by position alone, the points form exactly {BLANK} clearly separate clusters"
    pick = Pick(str(count), tuple(map(str, _CLUSTER_SHARES)))
    return Fact(rng.choice(questions), claim, pick, "count_clusters", scatter.cite(cloud))


TEMPLATES = (
    Template(correlation, "pattern_recognition", "find_trend"),
    Template(outlier, "pattern_recognition", "find_anomalies", steps=2),
    Template(count_clusters, "counting", "find_clusters"),
)
