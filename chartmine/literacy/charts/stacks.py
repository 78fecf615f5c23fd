"""The stacked bar chart, the 100% stacked bar chart and the stacked area chart."""

from chartmine.literacy import asking
from chartmine.literacy.dice import TRENDS, Dice, until
from chartmine.literacy.records import Chart, Mark, Sheet

_CITIES = ("Atlanta", "Boston", "Chicago", "Denver", "Las Vegas", "Miami", "New York", "Seattle")
_GOODS = ("Water", "Peanuts", "Soda", "Sandwich")
_SCHOOLING = ("High school", "Some college", "College degree", "Postgraduate")
_GIRLS = ("Amelia", "Isla", "Olivia")
_YEARS = tuple(map(str, range(2009, 2015)))


def stacked_bar(dice: Dice) -> Sheet:
    cities, goods = dice.names(_CITIES, "City"), dice.names(_GOODS, "Product")
    priced, shared, dearest, compared = dice.shuffled(goods)
    value, share, top = dice.ladder(3, 17, 4), dice.ladder(10, 60, 15, step=5), dice.some(cities)
    asked, summed, high, low, *_ = dice.shuffled(city for city in cities if city != top.pick)
    costs = {(good, city): dice.between(3, 12) for good in goods for city in cities}
    costs |= {(priced, asked): value.pick, (dearest, top.pick): dice.between(18, 21)}
    # Two cities at least are far apart in one cost, and in its ratio to another.
    costs |= {(compared, high): dice.between(10, 12), (priced, high): dice.between(4, 6)}
    costs |= {(compared, low): dice.between(4, 6), (priced, low): dice.between(9, 12)}
    total = 40
    costs[shared, summed] = total * share.pick // 100
    others = [good for good in goods if good != shared]
    rest = until(
        lambda: [dice.between(3, 13) for _ in others], lambda some: sum(some) + costs[shared, summed] == total
    )
    costs |= {(good, summed): cost for good, cost in zip(others, rest, strict=True)}
    chart = Chart(
        chart_type="stacked_bar",
        title="Cost of hotel room service",
        marks=tuple(Mark(city, costs[good, city], good) for good in goods for city in cities),
        y_label="Cost (dollars)",
        y_ticks=tuple(range(0, 61, 5)),
    )
    stack = [chart.at(summed, good) for good in goods]
    ratio = asking.contest(
        dice,
        dice.truths[1],
        chart.of(compared),
        asking.twice,
        lambda a, b: (
            f"the ratio of the cost of “{compared}” to the cost of “{priced}” is higher in {a.x} than in {b.x}."
        ),
        lambda mark: mark.y / chart.at(mark.x, priced).y,
    )
    asks = (
        asking.value_of(
            f"What does “{priced}” cost from room service in {asked}, in dollars?",
            value.options,
            chart.at(asked, priced),
            1.5,
        ),
        asking.number(
            f"About what percentage of the total cost of room service in {summed} is for “{shared}”?",
            share.options,
            100 * chart.at(summed, shared).y / sum(mark.y for mark in stack),
            stack,
            5,
            "%",
        ),
        asking.extreme(
            f"In which city does “{dearest}” cost most from room service?",
            top.options,
            chart.of(dearest),
            max,
        ),
        asking.contest(
            dice,
            dice.truths[0],
            chart.of(compared),
            asking.by(4),
            lambda a, b: f"“{compared}” costs more from room service in {a.x} than in {b.x}.",
        ),
        asking.citing(ratio, (chart.at(mark.x, priced) for mark in ratio.marks)),
    )
    return Sheet(chart, asks)


def percent_stacked_bar(dice: Dice) -> Sheet:
    first, second = parties = dice.names(("Democrats", "Republicans"), "Party")
    read, ranked = dice.shuffled(parties)
    value, weakest, asked = dice.ladder(15, 60, 12), dice.some(_SCHOOLING), dice.random.choice(_SCHOOLING)

    def draw() -> dict[tuple[str, str], int]:
        shares = {(party, level): dice.between(27, 55) for party in parties for level in _SCHOOLING}
        shares |= {(read, asked): value.pick, (ranked, weakest.pick): dice.between(12, 20)}
        return shares | {("Other", one): 100 - shares[first, one] - shares[second, one] for one in _SCHOOLING}

    def good(shares: dict[tuple[str, str], int]) -> bool:
        compared = [shares[read, level] for level in _SCHOOLING]
        return min(shares.values()) >= 5 and max(compared) - min(compared) >= 8

    shares = until(draw, good)
    chart = Chart(
        chart_type="percent_stacked_bar",
        title="Support for parties, by voters' education",
        marks=tuple(
            Mark(one, shares[party, one], party) for party in (*parties, "Other") for one in _SCHOOLING
        ),
        x_label="Education",
        y_label="Share of voters (%)",
        y_ticks=tuple(range(0, 101, 10)),
    )
    asks = (
        asking.value_of(
            f"What percentage of voters with the education “{asked}” support “{read}”?",
            value.options,
            chart.at(asked, read),
            3,
            "%",
        ),
        asking.extreme(
            f"At which level of education is voters' support for “{ranked}” lowest?",
            weakest.options,
            chart.of(ranked),
            min,
        ),
        asking.contest(
            dice,
            dice.truths[0],
            chart.of(read),
            asking.by(8),
            lambda a, b: f"support for “{read}” is higher among voters with “{a.x}” than with “{b.x}”.",
        ),
    )
    return Sheet(chart, asks)


def stacked_area(dice: Dice) -> Sheet:
    """Counts are drawn in hundreds."""
    girls, where = dice.names(_GIRLS, "Name"), dice.word("the UK", "Country 1")
    peaked, trending, rival = dice.shuffled(girls)
    window = dice.random.choice((_YEARS[:4], _YEARS[2:]))
    divided = dice.random.choice([year for year in _YEARS if year not in window])
    asked = dice.random.choice([year for year in _YEARS if year != divided])
    peak = dice.some(year for year in _YEARS if year not in (asked, divided))
    value, ratio, trend = dice.ladder(10, 43, 10), dice.lot((0.5, 1, 1.5, 2)), dice.lot(TRENDS)
    behind = () if dice.truths[1] else dice.shuffled(_YEARS)[: dice.between(1, 2)]

    def draw() -> dict[tuple[str, str], int]:
        counts = {(girl, year): dice.between(22, 42) for girl in (peaked, trending) for year in _YEARS}
        run = dice.run(trend.pick, len(window), 20, 52, 8)
        counts |= {(trending, year): count for year, count in zip(window, run, strict=True)}
        counts |= {(peaked, asked): value.pick, (peaked, peak.pick): dice.between(54, 60)}
        counts |= {(trending, divided): 22, (peaked, divided): round(22 * ratio.pick)}
        for year in _YEARS:
            counts[rival, year] = counts[trending, year] + dice.between(10, 14) * (
                1 if year in behind else -1
            )
        return counts

    counts = until(draw, lambda some: all(sum(some[girl, year] for girl in girls) < 158 for year in _YEARS))
    chart = Chart(
        chart_type="stacked_area",
        title=f"Girls given each name in {where} (stacked)",
        marks=tuple(Mark(year, 100 * counts[girl, year], girl) for girl in girls for year in _YEARS),
        x_label="Year",
        y_label="Girls",
        y_ticks=tuple(range(0, 16_001, 1000)),
    )
    above, below = chart.at(divided, peaked), chart.at(divided, trending)
    asks = (
        asking.value_of(
            f"How many girls in {where} were named “{peaked}” in {asked}?",
            (100 * option for option in value.options),
            chart.at(asked, peaked),
            400,
        ),
        asking.number(
            f"In {where} in {divided}, about what was the number of girls named “{peaked}” divided by the "
            f"number named “{trending}”?",
            ratio.options,
            above.y / below.y,
            (above, below),
            0.2,
        ),
        asking.extreme(
            f"In which year from {_YEARS[0]} to {_YEARS[-1]} were the most girls in {where} named “{peaked}”?",
            peak.options,
            chart.of(peaked),
            max,
        ),
        asking.trend(
            f"What was the trend in the number of girls in {where} named “{trending}” from {window[0]} to "
            f"{window[-1]}?",
            [chart.at(year, trending) for year in window],
        ),
        asking.contest(
            dice,
            dice.truths[0],
            chart.of(peaked),
            asking.by(1000),
            lambda a, b: f"more girls in {where} were named “{peaked}” in {a.x} than in {b.x}.",
        ),
        asking.claim(
            f"in every year from {_YEARS[0]} to {_YEARS[-1]}, more girls in {where} were named “{trending}” "
            f"than “{rival}”.",
            all(chart.at(year, trending).y > chart.at(year, rival).y for year in _YEARS),
            (*chart.of(trending), *chart.of(rival)),
        ),
    )
    return Sheet(chart, asks)
