"""The data and the items of each chart type. Nothing here draws."""

from collections.abc import Callable
from random import Random

from msgspec import structs

from chartmine.literacy.charts import bars, bubbles, prices, scatter, shares, stacks, states
from chartmine.literacy.dice import Dice
from chartmine.literacy.items import ITEMS, Item
from chartmine.literacy.records import Ask, Sheet
from storage.records.figures import ChartType

_MAKERS: dict[ChartType, Callable[[Dice], Sheet]] = {
    "line": prices.line,
    "bar": bars.bar,
    "stacked_bar": stacks.stacked_bar,
    "percent_stacked_bar": stacks.percent_stacked_bar,
    "pie": shares.pie,
    "histogram": bars.histogram,
    "scatter": scatter.scatter,
    "area": prices.area,
    "stacked_area": stacks.stacked_area,
    "bubble": bubbles.bubble,
    "choropleth": states.choropleth,
    "treemap": shares.treemap,
}


def _dealt(random: Random, items: list[Item], outcomes: int) -> dict[Item, int]:
    """Each outcome as often as any other, to within one, in a random order."""
    cycle = random.sample(range(outcomes), outcomes)
    deck = [cycle[place % outcomes] for place in range(len(items))]
    return dict(zip(items, random.sample(deck, len(deck)), strict=True))


def _placed(ask: Ask, place: int, random: Random) -> Ask:
    others = [option for option in ask.options if option != ask.answer]
    random.shuffle(others)
    return structs.replace(ask, options=(*others[:place], ask.answer, *others[place:]))


def sheets(seed: int, *, anonymous: bool = False) -> list[Sheet]:
    """The twelve charts of a seed. `anonymous` gives the same data and items under names that mean nothing."""
    random = Random(f"literacy {seed}")
    truths = _dealt(random, [item for item in ITEMS if item.sort == "truth"], 2)
    places: dict[Item, int] = {}
    for count in (2, 3, 4):
        places |= _dealt(random, [item for item in ITEMS if item.options == count], count)
    made = []
    for chart_type, make in _MAKERS.items():
        items = [item for item in ITEMS if item.chart_type == chart_type]
        wanted = (bool(truths[item]) for item in items if item in truths)
        sheet = make(Dice(f"literacy {seed} {chart_type}", wanted, anonymous=anonymous))
        asks = (_placed(ask, places[item], random) for item, ask in zip(items, sheet.asks, strict=True))
        made.append(Sheet(sheet.chart, tuple(asks)))
    return made
