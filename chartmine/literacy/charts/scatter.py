"""The scatterplot: a sloping band of people, with one dense group in it and one person far outside it."""

from collections.abc import Callable, Sequence
from math import hypot
from statistics import correlation

from chartmine.literacy import asking
from chartmine.literacy.dice import Dice, until
from chartmine.literacy.records import Chart, Mark, Sheet

_PEOPLE, _GROUPED = 85, 22
# The band: kg at its middle, kg for each cm, its half width in kg and its half length in cm.
_MIDDLE, _SLOPE, _SPREAD, _REACH = 85, 1.4, 13, 23
_OUTLIER_KG = 44
# The group's half axes, and how far along the band it lies.
_GROUP_CM, _GROUP_KG, _GROUP_OFFSET = 2.5, 6, 15
# Pixels for each cm and kg, and the pixels between two dots that do not touch.
_PER_CM, _PER_KG, _APART = 10.5, 4.2, 7
# No one else comes within these cm of a height that an item names.
_ALONE_CM = 1.5
_ALIKE_KG = 12


def _near(mark: Mark, height: float, weight: float) -> bool:
    return hypot((float(mark.x) - height) / _GROUP_CM, (mark.y - weight) / _GROUP_KG) <= 1


def _fill(people: list[Mark], count: int, draw: Callable[[], Mark], allowed: Callable[[Mark], bool]) -> None:
    def free(new: Mark) -> bool:
        gaps = (hypot((float(new.x) - float(old.x)) * _PER_CM, (new.y - old.y) * _PER_KG) for old in people)
        return allowed(new) and min(gaps) >= _APART

    for _ in range(count):
        people.append(until(draw, free))


def farthest_from_line(marks: Sequence[Mark]) -> Mark:
    """The one without which the rest lie best on a line. A fit to all would be pulled towards it."""
    xs, ys = [float(mark.x) for mark in marks], [mark.y for mark in marks]
    fits = [abs(correlation(xs[:at] + xs[at + 1 :], ys[:at] + ys[at + 1 :])) for at in range(len(marks))]
    return marks[fits.index(max(fits))]


def scatter(dice: Dice) -> Sheet:
    grouped, falling, alike = dice.truths
    sign, side = -1 if falling else 1, dice.random.choice((-1, 1))
    tallest, ends = dice.ladder(193, 207, 4), dice.span(dice.between(40, 42), dice.between(119, 121), 9)
    centre, (low, high) = tallest.pick - _REACH, ends.pick

    def line(height: float) -> int:
        return round(_MIDDLE + sign * _SLOPE * (height - centre))

    def person(height: float, cm: float, weight: float, kg: float) -> Mark:
        offsets = dice.random.uniform(-cm, cm), dice.random.uniform(-kg, kg)
        return Mark(round(height + offsets[0], 1), round(weight + offsets[1], 1))

    def in_band() -> Mark:
        height = dice.random.uniform(centre - _REACH + 2, centre + _REACH - 2)
        return person(height, 0, line(height), _SPREAD)

    def allowed(mark: Mark) -> bool:
        alone = all(abs(float(mark.x) - height) >= _ALONE_CM for height in (asked, column))
        return alone and low + 3 <= mark.y <= high - 3

    asked, column, *_ = dice.shuffled(height for height in range(centre - 7, centre + 8) if height % 5 == 0)
    value = dice.ladder(line(asked) - _SPREAD, line(asked) + _SPREAD, 8)
    odd = dice.lot(centre + side * offset for offset in (9, 13, 17, 21))
    spot, step = centre - side * _GROUP_OFFSET, 3 if alike else 12
    people = [
        Mark(centre + sign * _REACH, high),
        Mark(centre - sign * _REACH, low),
        Mark(asked, value.pick),
        Mark(odd.pick, line(odd.pick) - side * sign * _OUTLIER_KG),
        *(Mark(column, line(column) + step * place) for place in (-1, 0, 1)),
    ]
    _fill(
        people,
        _GROUPED,
        lambda: person(spot, _GROUP_CM, line(spot), _GROUP_KG),
        lambda mark: _near(mark, spot, line(spot)),
    )
    _fill(
        people, _PEOPLE - len(people), in_band, lambda mark: allowed(mark) and abs(float(mark.x) - spot) > 4
    )
    marks = tuple(sorted(people, key=lambda mark: (mark.x, mark.y)))
    chart = Chart(
        chart_type="scatter",
        title=f"Height and weight of {_PEOPLE} men",
        marks=marks,
        x_label="Height (cm)",
        y_label="Weight (kg)",
        x_ticks=tuple(range(145, 211, 5)),
        y_ticks=tuple(range(30, 141, 10)),
    )
    # The false place is where the group would be if the band sloped the other way.
    said = line(spot) if grouped else 2 * _MIDDLE - line(spot)
    there, level = [m for m in marks if _near(m, spot, said)], [m for m in marks if m.x == column]
    outlier, men = farthest_from_line(marks), f"the {_PEOPLE} men"
    asks = (
        asking.value_of(
            f"What does the man who is {asked} cm tall weigh, in kg?", value.options, chart.at(asked), 3
        ),
        asking.number(
            f"How tall is the tallest of {men}, in cm?", tallest.options, float(marks[-1].x), marks[-1:], 1.5
        ),
        asking.extent(
            f"From what lowest to what highest value does the weight of {men} range, in kg?",
            ends.options,
            marks,
            3,
        ),
        asking.number(
            "How tall is the man who lies farthest from the pattern of the others, in cm?",
            odd.options,
            float(outlier.x),
            [outlier],
            1.5,
        ),
        asking.claim(
            f"a dense group of {men} lies around a height of {spot} cm and a weight of {said} kg.",
            len(there) >= _GROUPED,
            there or marks,
        ),
        asking.claim(
            f"among {men}, the taller ones tend to weigh less.",
            correlation([float(mark.x) for mark in marks], [mark.y for mark in marks]) < 0,
            marks,
        ),
        asking.claim(
            f"the men who are {column} cm tall all weigh within {_ALIKE_KG} kg of each other.",
            level[-1].y - level[0].y <= _ALIKE_KG,
            level,
        ),
    )
    return Sheet(chart, asks)
