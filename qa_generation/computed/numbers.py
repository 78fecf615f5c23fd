"""How precisely a quantity can be read, and how its values are written."""

import math
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

# The leading digits that a stated tolerance may have.
_ROUND_STEPS = (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10)
# Sizes outside this range are written with an exponent, so that nobody has to count zeros.
_PLAIN_RANGE = (1e-4, 1e6)
# Relative error that is put down to floating point and to the reader's fit of the axis.
_SLACK = 0.01


def write_number(value: float) -> str:
    if value == 0:
        return "0"
    if _PLAIN_RANGE[0] <= abs(value) < _PLAIN_RANGE[1]:
        return f"{value:.10g}"
    digits, exponent = f"{value:.9e}".split("e")
    return f"{digits.rstrip('0').rstrip('.')}e{int(exponent)}"


@lru_cache(256)
def _round_up(value: float) -> float:
    exponent = math.floor(math.log10(value))
    steps = (float(f"{step}e{exponent}") for step in _ROUND_STEPS)
    return next(step for step in steps if step >= value * (1 - _SLACK))


class Gauge(Struct, frozen=True):
    """The values that a quantity could plausibly take, and the error of reading it by eye."""

    low: float
    high: float
    error: float
    """In the quantity's unit, or in decades if `log`."""
    log: bool = False
    unit: str = ""

    def tolerance(self, value: float) -> float:
        return _round_up(value * (10**self.error - 1) if self.log else self.error)

    def rounded(self, value: float) -> float:
        """Drop the digits that cannot be read. This moves the value by a quarter of its tolerance at most."""
        tolerance = min(self.tolerance(value), value / 2) if self.log else self.tolerance(value)
        return round(value, -math.floor(math.log10(tolerance / 2)))

    def ladder(self, value: float, errors: float, rungs: range) -> list[float]:
        """Evenly spaced values at least `errors` apart, all rounded alike. Rung 0 is `value`."""
        if self.log:
            return [self.rounded(value * 10 ** (rung * errors * self.error)) for rung in rungs]
        step = self.rounded(errors * self.tolerance(value))
        return [self.rounded(self.rounded(value) + rung * step) for rung in rungs]

    def write(self, value: float) -> str:
        return write_number(value) + self.unit

    def write_alike(self, values: Sequence[float]) -> tuple[str, ...]:
        """With equally many decimals. True values are round more often, so `1` would stand out beside `0.93`."""
        texts = [write_number(value) for value in values]
        if self.log or any("e" in text for text in texts):
            return tuple(map(self.write, values))
        decimals = max((len(text.partition(".")[2]) for text in texts), default=0)
        return tuple(f"{value:z.{decimals}f}{self.unit}" for value in values)
