"""Shares, never without their denominator and interval."""

from msgspec import Struct


class Rate(Struct, frozen=True):
    count: int
    of: int
    share: float | None
    low: float | None
    """With `high`, the exact (Clopper-Pearson) 95% interval. None when `of` is 0."""
    high: float | None

    def __str__(self) -> str:
        if not self.of:
            return "0 of 0"
        return f"{self.count:,} of {self.of:,} = {self.share:.1%} ({self.low:.1%} to {self.high:.1%})"


def rate(count: int, of: int) -> Rate:
    if not of:
        return Rate(0, 0, None, None, None)
    from scipy.stats import binomtest

    low, high = binomtest(count, of).proportion_ci(method="exact")
    return Rate(count, of, count / of, float(low), float(high))
