"""The random choices behind a chart.

An item's options are drawn first, then one of them by lot, and only then data that make it right. So without the
chart every option is as likely as any other, whatever its size, its place or what is true of the real world.
"""

from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import Generic, TypeVar

from msgspec import Struct

T = TypeVar("T")

OPTIONS = 4
TRENDS = ("rising", "falling", "steady")
# The hardest data to find take about 700 tries, so to run out of these is a fault and never bad luck.
_MOST_TRIES = 20_000


class Lot(Struct, Generic[T], frozen=True):
    options: tuple[T, ...]
    pick: T


class Dice:
    def __init__(self, seed: str, truths: Iterable[bool], *, anonymous: bool) -> None:
        """`truths` are what the chart's statements must turn out to be. `anonymous` changes words only."""
        self.random, self.truths, self._anonymous = Random(seed), tuple(truths), anonymous

    def between(self, low: int, high: int) -> int:
        return self.random.randint(low, high)

    def shuffled(self, values: Iterable[T]) -> list[T]:
        listed = list(values)
        return self.random.sample(listed, len(listed))

    def lot(self, options: Iterable[T]) -> Lot[T]:
        listed = tuple(options)
        return Lot(listed, self.random.choice(listed))

    def some(self, values: Iterable[T]) -> Lot[T]:
        return self.lot(self.shuffled(values)[:OPTIONS])

    def ladder(self, low: int, high: int, gap: int, *, step: int = 1) -> Lot[int]:
        """Numbers `gap` apart, somewhere from `low` to `high`."""
        start = self.random.randrange(low, high - (OPTIONS - 1) * gap + 1, step)
        return self.lot(range(start, start + OPTIONS * gap, gap))

    def span(self, low: int, high: int, gap: int) -> Lot[tuple[int, int]]:
        """Each of two lower ends with each of two upper ones, so that no end is more common than its rival."""
        return self.lot((a, b) for a in (low, low + gap) for b in (high, high + gap))

    def run(self, trend: str, length: int, low: int, high: int, least_step: int) -> list[int]:
        """Values that move one way by `least_step` or more each time, or do not move."""
        if trend == "steady":
            return [self.between(low, high)] * length
        slack = high - low - least_step * (length - 1)
        extras = sorted(self.between(0, slack) for _ in range(length))
        rising = [low + least_step * place + extra for place, extra in enumerate(extras)]
        return rising if trend == "rising" else rising[::-1]

    def word(self, real: str, generic: str) -> str:
        return generic if self._anonymous else real

    def names(self, real: Sequence[str], generic: str) -> list[str]:
        """In a random order. Without real-world names they are `City 1`, `City 2` and so on."""
        return [self.word(name, f"{generic} {place}") for place, name in enumerate(self.shuffled(real), 1)]


def until(draw: Callable[[], T], good: Callable[[T], object]) -> T:
    """`draw` must not draw a lot again: that would favour the options whose data are easier to find."""
    for _ in range(_MOST_TRIES):
        if good(drawn := draw()):
            return drawn
    raise RuntimeError("found no data that fit the chart's items")
