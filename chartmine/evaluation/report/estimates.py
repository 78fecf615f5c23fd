"""Means of per-question values, never without their denominator and an interval bootstrapped by paper.

A percentile interval covers far too little on the two dozen unequal papers of an exam. So the bootstrap gives the
standard error, and the interval is built on that with few degrees of freedom, as surveys do for clustered samples.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Any, Literal

import numpy as np
from msgspec import Struct, structs
from numpy.typing import ArrayLike
from scipy import stats

LEVEL = 0.95
FEW_PAPERS = 5
"""Under this many papers, their spread says too little, and each counts as one observation."""
_TAIL = (1 - LEVEL) / 2
_RESAMPLES = 1000
_SEED = 0
_CELLS_AT_ONCE = 2_000_000
"""Papers times resamples, which bounds the bootstrap's memory."""

Basis = Literal["bootstrap", "few_papers", "no_spread"]
"""The last two are worst cases, in which a paper's questions are taken to be right or wrong together."""


class Observation(Struct, frozen=True):
    """One question. Its rotations and repeats are averaged first, since they are not independent."""

    paper_id: str
    value: float
    weight: float = 1


class Rate(Struct, frozen=True, kw_only=True):
    """From 0 to 1. With no questions it is undefined, and its numbers are None."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    questions: int = 0
    papers: int = 0
    basis: Basis | None = None
    chance: float | None = None
    """What guessing would give, where that has a meaning."""


class Difference(Rate, frozen=True, kw_only=True):
    """From -1 to 1, paired by question."""

    p: float | None = None
    """Two-sided, against no difference. `adjusted` corrects it for the other comparisons of its table."""

    @property
    def clear(self) -> bool:
        return self.p is not None and self.p < 1 - LEVEL


def bootstrapped(sums: ArrayLike, sizes: ArrayLike, resamples: int = _RESAMPLES) -> Any:
    """scipy's result for the mean over clusters, each of which has a sum and a size."""
    return stats.bootstrap(
        (sums, sizes),
        lambda sums, sizes, axis: sums.sum(axis) / sizes.sum(axis),
        paired=True,
        n_resamples=resamples,
        batch=max(1, _CELLS_AT_ONCE // np.size(sizes)),
        confidence_level=LEVEL,
        method="percentile",
        rng=np.random.default_rng(_SEED),
    )


class _Sample:
    def __init__(self, observations: Sequence[Observation]) -> None:
        self.values = np.array([one.value for one in observations], float)
        weights = np.array([one.weight for one in observations], float)
        self.weights = weights / weights.sum()
        _, paper = np.unique([one.paper_id for one in observations], return_inverse=True)
        self.sums = np.bincount(paper, self.weights * self.values)
        self.sizes = np.bincount(paper, self.weights)
        self.mean = math.fsum(weights * self.values) / math.fsum(weights)
        self.effective_papers = 1 / float(np.sum(self.sizes**2))
        """Kish's count: as many papers of equal size would say as much."""
        self.basis: Basis = "bootstrap"
        if np.ptp(self.values) == 0:
            self.basis, self.mean = "no_spread", float(self.values[0])
        elif len(self.sizes) < FEW_PAPERS:
            self.basis = "few_papers"

    def variance(self, floor: float = 0) -> float:
        """Of the mean. It is never taken to be less than if the questions were independent, with `floor` added."""
        resampled = bootstrapped(self.sums, self.sizes)
        by_paper = float(resampled.standard_error) ** 2 * len(self.sizes) / (len(self.sizes) - 1)
        return max(by_paper, float(np.sum((self.weights * (self.values - self.mean)) ** 2)) + floor)

    @property
    def freedom(self) -> float:
        return max(self.effective_papers - 1, 1)

    def worst_case(self, least: float) -> tuple[float, float]:
        """For values from `least` to 1, if each paper were one observation."""
        if self.basis == "no_spread":
            unseen = 1 - _TAIL ** (1 / self.effective_papers)
            return self.mean - unseen * (self.mean - least), self.mean + unseen * (1 - self.mean)
        low, high = _binomial((self.mean - least) / (1 - least), self.effective_papers)
        return least + low * (1 - least), least + high * (1 - least)

    def rate(self, low: float, high: float) -> Rate:
        return Rate(
            value=self.mean,
            low=low,
            high=high,
            questions=len(self.values),
            papers=len(self.sizes),
            basis=self.basis,
        )


def _binomial(share: float, trials: float) -> tuple[float, float]:
    """Clopper and Pearson's interval, which needs no whole numbers."""
    hits, misses = share * trials, (1 - share) * trials
    return float(stats.beta.ppf(_TAIL, hits, misses + 1)), float(stats.beta.isf(_TAIL, hits + 1, misses))


def rate(observations: Iterable[Observation], chance: float | None = None) -> Rate:
    """Korn and Graubard's interval: the binomial one, for as many independent questions as would vary as much."""
    if not (listed := list(observations)):
        return Rate()
    sample = _Sample(listed)
    if sample.basis == "bootstrap":
        caution = (stats.norm.isf(_TAIL) / stats.t.isf(_TAIL, sample.freedom)) ** 2
        trials = caution * sample.mean * (1 - sample.mean) / sample.variance()
        bounds = _binomial(sample.mean, max(trials, sample.effective_papers))
    else:
        bounds = sample.worst_case(0)
    return structs.replace(sample.rate(*bounds), chance=chance)


def difference(observations: Iterable[Observation]) -> Difference:
    """Each value is one question's credit under one evaluation, less that under another."""
    if not (listed := list(observations)):
        return Difference()
    sample = _Sample(listed)
    if sample.basis == "bootstrap":
        # Half a disagreement is added each way (Agresti and Min), or two or three would look like certainty.
        error = math.sqrt(sample.variance(floor=float(np.mean(sample.weights**2))))
        reach = float(stats.t.isf(_TAIL, sample.freedom)) * error
        bounds = max(sample.mean - reach, -1), min(sample.mean + reach, 1)
        p = 2 * float(stats.t.sf(abs(sample.mean) / error, sample.freedom))
    else:
        bounds = sample.worst_case(-1)
        # The chance of so many papers in a row, if the others made up for them. It agrees with the interval.
        p = (
            min(1, 2 * (1 + abs(sample.mean)) ** -sample.effective_papers)
            if sample.basis == "no_spread"
            else 1
        )
    return Difference(**structs.asdict(sample.rate(*bounds)), p=float(p))


def adjusted(differences: Sequence[Difference]) -> list[Difference]:
    """Benjamini and Hochberg's correction: among many comparisons, some look clear by luck."""
    tested = [one.p for one in differences if one.p is not None]
    corrected = iter(stats.false_discovery_control(tested) if tested else ())
    return [one if one.p is None else structs.replace(one, p=float(next(corrected))) for one in differences]
