"""The bar chart and the histogram."""

from chartmine.literacy import asking
from chartmine.literacy.dice import Dice, until
from chartmine.literacy.records import Chart, Mark, Sheet

_COUNTRIES = (
    "China", "India", "Indonesia", "Japan", "Malaysia", "Mongolia",
    "Nepal", "Philippines", "Singapore", "South Korea", "Thailand", "Vietnam",
)  # fmt: skip
# Mbps by which the fastest, the slowest and the country that is compared stand clear of every other.
_CLEAR = 6
_BIN_WIDTH = 0.2


def bar(dice: Dice) -> Sheet:
    countries = dice.names(_COUNTRIES, "Country")
    fastest, value, slower = dice.some(countries), dice.ladder(42, 88, 12), dice.ladder(2, 9, 2)
    ends = dice.span(dice.between(10, 18), dice.between(96, 100), 15)
    slowest, asked, compared, *rest = dice.shuffled(name for name in countries if name != fastest.pick)
    low, high = ends.pick
    level = until(lambda: dice.between(52, 78), lambda speed: abs(speed - value.pick) >= _CLEAR)
    speeds = {fastest.pick: high, slowest: low, asked: value.pick, compared: level}
    below = slower.pick - sum(speed < level for speed in speeds.values())
    speeds |= {name: dice.between(low + _CLEAR, level - _CLEAR) for name in rest[:below]}
    speeds |= {name: dice.between(level + _CLEAR, high - _CLEAR) for name in rest[below:]}
    chart = Chart(
        chart_type="bar",
        title=f"Average internet speed in {dice.word('Asia', 'Region 1')}",
        marks=tuple(Mark(name, speeds[name]) for name in countries),
        y_label="Speed (Mbps)",
        y_ticks=tuple(range(0, 121, 10)),
    )
    marks, speed = chart.marks, "average internet speed"
    asks = (
        asking.value_of(f"What is the {speed} in {asked}, in Mbps?", value.options, chart.at(asked), 3),
        asking.extreme(f"Which country has the highest {speed}?", fastest.options, marks, max),
        asking.extent(
            f"From what lowest to what highest value does the countries' {speed} range, in Mbps?",
            ends.options,
            marks,
            3,
        ),
        asking.number(
            f"How many of the countries have a lower {speed} than {compared}?",
            slower.options,
            sum(mark.y < chart.at(compared).y for mark in marks),
            marks,
            0,
        ),
    )
    return Sheet(chart, asks)


def _bin(mark: Mark, joint: str = "to") -> str:
    middle = float(mark.x)
    return f"{middle - _BIN_WIDTH / 2:.1f} {joint} {middle + _BIN_WIDTH / 2:.1f}"


def histogram(dice: Dice) -> Sheet:
    edges = tuple(round(3 + _BIN_WIDTH * place, 1) for place in range(11))
    bins = range(len(edges) - 1)
    asked, value = dice.random.choice(bins), dice.ladder(30, 200, 40, step=5)
    peak = dice.some(place for place in bins if place != asked)
    counts = [round(250 * 0.75 ** abs(place - peak.pick)) + dice.between(0, 35) for place in bins]
    counts[asked] = value.pick
    chart = Chart(
        chart_type="histogram",
        title="Ratings that passengers gave a taxi service",
        marks=tuple(Mark(round(edges[place] + _BIN_WIDTH / 2, 1), counts[place]) for place in bins),
        x_label="Rating",
        y_label="Passengers",
        x_ticks=edges,
        y_ticks=tuple(range(0, 301, 25)),
    )
    marks = chart.marks
    asks = (
        asking.value_of(
            f"How many passengers gave the taxi service a rating between {_bin(marks[asked], 'and')}?",
            value.options,
            marks[asked],
            8,
        ),
        asking.named(
            "What rating did passengers give the taxi service most often?",
            (_bin(marks[place]) for place in peak.options),
            _bin(max(marks, key=lambda mark: mark.y)),
            marks,
        ),
        asking.contest(
            dice,
            dice.truths[0],
            marks,
            asking.by(25),
            lambda a, b: (
                f"more passengers rated the taxi service between {_bin(a, 'and')} than between {_bin(b, 'and')}."
            ),
        ),
    )
    return Sheet(chart, asks)
