"""The tests of the paper's section 3.2, which take the bootstrap's resamples for observations.

The t and Wilcoxon tests so gain power with every resample, and call nearly anything significant. They are reported
for comparison with the paper, and no verdict rests on them.
"""

from typing import Literal

import numpy as np
from scipy import optimize, special, stats

from chartmine.literacy.analysis.fitting import Floats
from chartmine.literacy.analysis.records import ALPHA, PaperTest

Sides = Literal["two-sided", "greater"]
Beta = tuple[float, float]

# The beta difference is integrated in this many steps, leaving out this much of each tail.
_STEPS, _FAR_TAIL = 400, 1e-20


def _wilcoxon(values: Floats, sides: Sides) -> PaperTest:
    p = float(stats.wilcoxon(values, alternative=sides, method="asymptotic").pvalue) if values.any() else 1.0
    if sides == "greater":
        return PaperTest("wilcoxon", p, float(np.quantile(values, ALPHA)), None)
    low, high = np.quantile(values, [ALPHA / 2, 1 - ALPHA / 2])
    return PaperTest("wilcoxon", p, float(low), float(high))


def against_zero(resampled: Floats) -> PaperTest:
    """Of a coefficient: the t test if its resamples pass for normal, else Wilcoxon's."""
    if not np.ptp(resampled) or stats.shapiro(resampled).pvalue < ALPHA:
        return _wilcoxon(resampled, "two-sided")
    found = stats.ttest_1samp(resampled, 0)
    return PaperTest("t", float(found.pvalue), *map(float, found.confidence_interval(1 - ALPHA)))


def _beta(resampled: Floats) -> Beta | None:
    """Fitted by its moments. None if Kolmogorov and Smirnov's test rejects it."""
    if not np.ptp(resampled):
        return None
    mean = float(resampled.mean())
    size = mean * (1 - mean) / float(resampled.var()) - 1
    shape = mean * size, (1 - mean) * size
    return shape if stats.ks_1samp(resampled, stats.beta.cdf, shape, method="asymp").pvalue >= ALPHA else None


class _BetaDifference:
    """The distribution of one beta variable less another."""

    def __init__(self, first: Beta, second: Beta) -> None:
        edges = np.linspace(
            stats.beta.ppf(_FAR_TAIL, *second), stats.beta.isf(_FAR_TAIL, *second), _STEPS + 1
        )
        self.first, self.middles = first, (edges[1:] + edges[:-1]) / 2
        self.masses = np.diff(special.betainc(*second, edges))

    def cdf(self, value: float) -> float:
        return float(self.masses @ special.betainc(*self.first, np.clip(self.middles + value, 0, 1)))

    def ppf(self, share: float) -> float:
        return float(optimize.brentq(lambda value: self.cdf(value) - share, -1, 1, xtol=1e-6))


def between(first: Floats, second: Floats, sides: Sides) -> PaperTest:
    """Of two resampled probabilities: by the beta difference if both pass for beta, else by Wilcoxon's test."""
    if not (one := _beta(first)) or not (other := _beta(second)):
        return _wilcoxon(first - second, sides)
    spread = _BetaDifference(one, other)
    if sides == "greater":
        return PaperTest("beta_difference", spread.cdf(0), spread.ppf(ALPHA), None)
    p = min(1, 2 * spread.cdf(0), 2 * _BetaDifference(other, one).cdf(0))
    return PaperTest("beta_difference", p, spread.ppf(ALPHA / 2), spread.ppf(1 - ALPHA / 2))
