"""The line chart and the area chart: a price, month by month."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from chartmine.literacy import asking
from chartmine.literacy.dice import TRENDS, Dice, Lot
from chartmine.literacy.records import Ask, Chart, Mark, Sheet

_MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
# Prices are in 120ths of the axis. All but the lowest and the highest lie in this band, well clear of both.
_AXIS, _FLOOR, _CEILING = 120, 43, 88
_TOLERANCE = 3


class _Course(Struct, frozen=True):
    """Half of the months follow a trend. The other half hold the marks that the other items are about."""

    prices: list[int]
    trending: range
    asked: int
    pair: list[int]
    value: Lot[int]
    lowest: Lot[int]
    ends: Lot[tuple[int, int]]
    difference: Lot[int]


def _course(dice: Dice, months: int) -> _Course:
    trending, free = dice.shuffled([range(months // 2), range(months // 2, months)])
    value, difference = dice.ladder(_FLOOR, _CEILING, 12), dice.ladder(8, 44, 11)
    ends, lowest = dice.span(dice.between(12, 20), dice.between(96, 100), 15), dice.some(free)
    highest, asked, first, second, *spare = dice.shuffled(month for month in free if month != lowest.pick)
    base = dice.between(_FLOOR, _CEILING - difference.pick)
    run = dice.run(dice.lot(TRENDS).pick, len(trending), _FLOOR, _CEILING, 33 // (len(trending) - 1))
    prices = dict(zip(trending, run, strict=True))
    prices |= {lowest.pick: ends.pick[0], highest: ends.pick[1], asked: value.pick}
    prices |= {first: base, second: base + difference.pick}
    known = sorted(prices)
    for month in spare:
        between = round(np.interp(month, known, [prices[one] for one in known]))
        prices[month] = min(max(between, _FLOOR + 4), _CEILING - 4) + dice.between(-4, 4)
    listed = [prices[month] for month in range(months)]
    return _Course(listed, trending, asked, sorted((first, second)), value, lowest, ends, difference)


def _asks(course: _Course, marks: Sequence[Mark], price: str, per_dollar: int) -> tuple[Ask, ...]:
    asked, trending = marks[course.asked], [marks[month] for month in course.trending]
    tolerance = _TOLERANCE / per_dollar
    return (
        asking.value_of(
            f"What was {price} in {asked.x}, in dollars?",
            (option / per_dollar for option in course.value.options),
            asked,
            tolerance,
        ),
        asking.extreme(
            f"In which month was {price} lowest?", (marks[m].x for m in course.lowest.options), marks, min
        ),
        asking.extent(
            f"From what lowest to what highest value did {price} range, in dollars?",
            ((low / per_dollar, high / per_dollar) for low, high in course.ends.options),
            marks,
            tolerance,
        ),
        asking.trend(f"What was the trend in {price} from {trending[0].x} to {trending[-1].x}?", trending),
    )


def line(dice: Dice) -> Sheet:
    course, good = _course(dice, len(_MONTHS)), dice.word("a barrel of oil", "Product 1")
    chart = Chart(
        chart_type="line",
        title=f"Price of {good} in 2015",
        marks=tuple(map(Mark, _MONTHS, course.prices)),
        x_label="Month",
        y_label="Price (dollars)",
        y_ticks=tuple(range(0, _AXIS + 1, 10)),
    )
    price = f"the 2015 price of {good}"
    first, second = (chart.marks[month] for month in course.pair)
    difference = asking.number(
        f"By about how many dollars did {price} differ between {first.x} and {second.x}?",
        course.difference.options,
        abs(first.y - second.y),
        (first, second),
        _TOLERANCE + 1,
    )
    return Sheet(chart, (*_asks(course, chart.marks, price, 1), difference))


def area(dice: Dice) -> Sheet:
    months = [f"{month} {year}" for year in (2013, 2014) for month in _MONTHS]
    course, good = _course(dice, len(months)), dice.word("a pound of coffee beans", "Product 1")
    chart = Chart(
        chart_type="area",
        title=f"Price of {good}",
        marks=tuple(Mark(month, dimes / 10) for month, dimes in zip(months, course.prices, strict=True)),
        y_label="Price (dollars)",
        y_ticks=tuple(range(_AXIS // 10 + 1)),
    )
    return Sheet(chart, _asks(course, chart.marks, f"the price of {good}", 10))
