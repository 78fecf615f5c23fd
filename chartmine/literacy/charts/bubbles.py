"""The bubble chart: metro systems along a line, with one tight group and one city far off the line."""

from itertools import combinations, product
from math import hypot, sqrt
from statistics import correlation

from msgspec import structs
from shapely import Point, Polygon, box

from chartmine.literacy import asking
from chartmine.literacy.charts.scatter import farthest_from_line
from chartmine.literacy.dice import Dice, until
from chartmine.literacy.records import Chart, Mark, Sheet, Side

_CITIES = ("Beijing", "Berlin", "Cairo", "Delhi", "London", "Madrid", "Osaka", "Paris", "Seoul", "Tokyo")
_STATIONS, _KM = 550, 600
PLOT = (605, 480)
"""Width and height in pixels. Names are placed with the data, so data that leave no room for one are redrawn."""
_NAME_WIDTH, _NAME_HEIGHT = 54, 14
NAME_GAP = 3
# Pixels that a name keeps from every other name and bubble.
_CLEARANCE = 7
# Pixels from the group's middle within which its bubbles lie, and beyond which all others do.
_GROUP_REACH, _GROUP_CLEAR = 40, 100
_LOOSE_APART = 55
# A system on the line has this many more km than stations.
_LINE = 40
_SPOTS = (130, 410)
_SIDES: dict[Side, tuple[int, int]] = {"right": (1, 0), "left": (-1, 0), "above": (0, 1), "below": (0, -1)}


def radius(riders: float) -> float:
    """In pixels. A bubble's area is in proportion to its riders."""
    return 9.5 * sqrt(riders)


def _pixel(mark: Mark) -> tuple[float, float]:
    return float(mark.x) * PLOT[0] / _STATIONS, mark.y * PLOT[1] / _KM


def _apart(a: Mark, b: Mark) -> float:
    (ax, ay), (bx, by) = _pixel(a), _pixel(b)
    return hypot(ax - bx, ay - by)


def _riders(mark: Mark) -> float:
    return mark.size or 0


def _name_box(mark: Mark, side: Side) -> Polygon:
    (x, y), (across, up), reach = _pixel(mark), _SIDES[side], radius(_riders(mark)) + NAME_GAP
    x, y = x + across * (reach + _NAME_WIDTH / 2), y + up * (reach + _NAME_HEIGHT / 2)
    return box(x - _NAME_WIDTH / 2, y - _NAME_HEIGHT / 2, x + _NAME_WIDTH / 2, y + _NAME_HEIGHT / 2)


def _with_names(marks: list[Mark]) -> list[Mark]:
    """Empty if some name has no room."""
    placed, taken = [], list[Polygon]()
    for mark in marks:
        others = [(Point(_pixel(other)), radius(_riders(other))) for other in marks if other is not mark]
        for side in _SIDES:
            name = _name_box(mark, side)
            gaps = [name.distance(centre) - reach for centre, reach in others] + [*map(name.distance, taken)]
            if min(gaps) >= _CLEARANCE and box(0, 0, *PLOT).contains(name):
                placed.append(structs.replace(mark, side=side))
                taken.append(name)
                break
        else:
            return []
    return placed


def bubble(dice: Dice) -> Sheet:
    grouped, growing, busier = dice.truths
    cities = dice.names(_CITIES, "City")
    most = dice.some(cities)
    # The city with most stations is on the line, so it is not offered as the one off it.
    outlier = dice.some(city for city in cities if city != most.pick)
    asked, *rest = dice.shuffled(city for city in cities if city not in (most.pick, outlier.pick))
    value, ends = (
        dice.ladder(245, 375, 40, step=5),
        dice.span(5 * dice.between(8, 10), 5 * dice.between(102, 104), 45),
    )
    spots = [Mark(stations, stations + _LINE) for stations in dice.shuffled(_SPOTS)]
    said, spot = spots[0], spots[0 if grouped else 1]

    def system(city: str, stations: int, km: float) -> Mark:
        along = stations / _STATIONS if growing else 1 - stations / _STATIONS
        return Mark(stations, km, city, round(0.5 + 3.3 * along + dice.random.uniform(-0.2, 0.2), 1))

    def draw() -> list[Mark]:
        off = dice.random.choice(((dice.between(60, 170), 290), (dice.between(380, 440), -280)))
        middling = [dice.between(200, 340) for _ in range(2)]
        places = [
            (dice.between(495, 520), ends.pick[1]),
            (off[0], off[0] + _LINE + off[1]),
            (value.pick - _LINE + dice.between(-20, 20), value.pick),
            (dice.between(25, 45), ends.pick[0]),
            *((stations, stations + _LINE + dice.between(-35, 35)) for stations in middling),
            *(
                (int(spot.x) + across * dice.between(15, 24), int(spot.y) + up * dice.between(20, 32))
                for across, up in product((-1, 1), repeat=2)
            ),
        ]
        names = (most.pick, outlier.pick, asked, *rest)
        marks = [system(city, *place) for city, place in zip(names, places, strict=True)]
        loose = marks[:-4]
        clear = (
            all(
                _apart(a, b) >= radius(_riders(a)) + radius(_riders(b)) + 1 for a, b in combinations(marks, 2)
            )
            and all(_apart(a, b) >= _LOOSE_APART for a, b in combinations(loose, 2))
            and all(_apart(mark, one) >= _GROUP_CLEAR for mark in loose for one in spots)
        )
        return _with_names(marks) if clear else []

    marks = tuple(sorted(until(draw, bool), key=lambda mark: (mark.x, mark.y)))
    chart = Chart(
        chart_type="bubble",
        title="Metro systems: stations, length and riders",
        marks=marks,
        x_label="Stations",
        y_label="Length (km)",
        x_ticks=tuple(range(0, _STATIONS + 1, 50)),
        y_ticks=tuple(range(0, _KM + 1, 50)),
    )
    there = [mark for mark in marks if _apart(mark, said) <= _GROUP_REACH]
    asks = (
        asking.value_of(
            f"How long is the metro system of {asked}, in km?", value.options, chart.of(asked)[0], 15
        ),
        asking.named(
            "Which city's metro system has the most stations?", most.options, marks[-1].series, marks
        ),
        asking.extent(
            "From what lowest to what highest value does the length of the metro systems range, in km?",
            ends.options,
            marks,
            15,
        ),
        asking.named(
            "Which city's metro system departs most from the relation between stations and length?",
            outlier.options,
            farthest_from_line(marks).series,
            marks,
        ),
        asking.claim(
            f"several metro systems form a group around {said.x} stations and a length of {said.y} km.",
            len(there) > 2,
            there or marks,
        ),
        asking.claim(
            "metro systems with more stations tend to have more riders.",
            correlation([float(mark.x) for mark in marks], [*map(_riders, marks)]) > 0,
            marks,
        ),
        asking.contest(
            dice,
            busier,
            marks,
            asking.twice,
            lambda a, b: f"the metro system of {a.series} has more riders than that of {b.series}.",
            _riders,
        ),
    )
    return Sheet(chart, asks)
