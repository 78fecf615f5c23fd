"""Where the marks of the page's plots go, in per cent of their width and height. The templates draw them."""

import math
from collections.abc import Callable, Iterator

from msgspec import Struct

from chartmine.evaluation.report.estimates import Difference, Rate
from chartmine.evaluation.report.forms.cells import Who, names
from chartmine.evaluation.report.records import Report, Usage


class Strip(Struct, frozen=True):
    """A value and its interval on a line, with a tick at chance or at no difference."""

    value: float
    low: float
    high: float
    tick: float | None


class Dot(Struct, frozen=True):
    who: Who
    x: float
    score: Strip


class Scatter(Struct, frozen=True):
    axis: str
    ticks: dict[float, str]
    dots: list[Dot]


def strip(rate: Rate) -> Strip:
    """A rate runs from 0 to 100, and a difference from -100 to 100."""
    assert rate.value is not None and rate.low is not None and rate.high is not None
    ends = (rate.value, rate.low, rate.high)
    if isinstance(rate, Difference):
        value, low, high = (round(50 + 50 * end, 1) for end in ends)
        return Strip(value, low, high, 50)
    value, low, high = (round(100 * end, 1) for end in ends)
    return Strip(value, low, high, None if rate.chance is None else round(100 * rate.chance, 1))


def round_step(most: float) -> float:
    """A round step, of which five pass `most`."""
    power = 10.0 ** math.floor(math.log10(most / 5))
    return next(power * factor for factor in (1, 2, 5, 10, 20) if 5 * power * factor > most)


_AXES: dict[str, Callable[[Usage], float | None]] = {
    "US dollars for 1,000 answers": lambda usage: usage.cost_per_1000,
    "Median seconds an answer": lambda usage: usage.median_seconds,
}


def scatters(report: Report) -> Iterator[Scatter]:
    """The score against cost, and against time, where there is something to compare."""
    who = names(report)
    for axis, measure in _AXES.items():
        known = [
            (one, x)
            for one in report.results
            if (x := measure(one.usage)) is not None and one.score.questions and not one.unanswered
        ]
        most = max((x for _, x in known), default=0)
        if len(known) > 1 and 0 < most < math.inf:
            step = round_step(most)
            steps = math.floor(most / step) + 1
            ticks = {round(100 * n / steps, 1): f"{n * step:g}" for n in range(steps + 1)}
            dots = [
                Dot(who[one.evaluation.evaluation_id], round(100 * x / (steps * step), 1), strip(one.score))
                for one, x in known
            ]
            yield Scatter(axis, ticks, dots)
