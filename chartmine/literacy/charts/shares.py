"""The pie chart and the treemap."""

from chartmine.literacy import asking
from chartmine.literacy.dice import Dice, until
from chartmine.literacy.records import Chart, Mark, Sheet

_MAKERS = ("Apple", "Huawei", "Lenovo", "Nokia", "Samsung", "Xiaomi")
_SITES = (
    "Adobe", "Amazon", "Apple", "Ask", "BBC", "Bing", "CNN", "Dell",
    "eBay", "Fox", "Google", "HP", "PayPal", "Reddit", "Target", "Yahoo",
)  # fmt: skip
_CATEGORIES = ("Computers", "News", "Retail", "Search")


def pie(dice: Dice) -> Sheet:
    makers = dice.names(_MAKERS, "Company")
    value, smallest = dice.ladder(10, 45, 10), dice.some(makers)
    asked, *rest = dice.shuffled(maker for maker in makers if maker != smallest.pick)
    planted = {asked: value.pick, smallest.pick: dice.between(3, 5)}
    shares = until(
        lambda: planted | {maker: dice.between(10, 30) for maker in rest},
        lambda some: sum(some.values()) == 100,
    )
    chart = Chart(
        chart_type="pie",
        title="Shares of the global smartphone market",
        marks=tuple(Mark(maker, shares[maker]) for maker in makers),
    )
    market = "of the global smartphone market"
    asks = (
        asking.value_of(
            f"About what percentage {market} does {asked} have?", value.options, chart.at(asked), 4, "%"
        ),
        asking.extreme(f"Which company has the smallest share {market}?", smallest.options, chart.marks, min),
        asking.contest(
            dice,
            dice.truths[0],
            chart.marks,
            asking.by(7),
            lambda a, b: f"{a.x} has a larger share {market} than {b.x}.",
        ),
    )
    return Sheet(chart, asks)


def treemap(dice: Dice) -> Sheet:
    """Sites fall into categories by lot, so what a site really is tells nothing."""
    sites, categories = dice.names(_SITES, "Site"), dice.names(_CATEGORIES, "Category")
    largest, each = dice.some(sites), len(sites) // len(categories)
    visitors = {site: dice.between(12, 30) for site in sites} | {largest.pick: dice.between(50, 58)}
    chart = Chart(
        chart_type="treemap",
        title="Unique visitors to websites in 2010, by category",
        marks=tuple(
            Mark(site, visitors[site], categories[place // each]) for place, site in enumerate(sites)
        ),
    )
    asked = dice.random.choice(chart.marks)
    elsewhere = dice.random.choice([category for category in categories if category != asked.series])
    said = asked.series if dice.truths[1] else elsewhere
    asks = (
        asking.extreme(
            "Which website had the most unique visitors in 2010?", largest.options, chart.marks, max
        ),
        asking.contest(
            dice,
            dice.truths[0],
            chart.marks,
            asking.twice,
            lambda a, b: f"{a.x} had more unique visitors than {b.x} in 2010.",
        ),
        asking.claim(f"the website {asked.x} is grouped under “{said}”.", asked.series == said, [asked]),
    )
    return Sheet(chart, asks)
