"""How many. These need every mark of the panel to be known and in view."""

from random import Random

from qa_generation.computed.facts import BLANK, Fact, Pick
from qa_generation.computed.families import Template
from qa_generation.computed.templates.series.slices import draw_slice, series_at
from qa_generation.computed.view import Plot

# More marks than this are a test of patience.
_MOST_COUNTED = 12


def count_series(plot: Plot, rng: Random) -> Fact | None:
    group = series_at(plot, rng.choice(plot.stations)) if plot.stations else None
    if group is None or not group.whole or not all(spot.clear for spot in group.members.values()):
        return None
    count = len(group.members)
    if count < 3:
        return None
    # As many wrong counts lie below the key as above it, and none is below two.
    reach = min(count - 2, 3)
    lowest = count - rng.randint(0, reach)
    return Fact(
        "how many named series are plotted",
        f"exactly {BLANK} named series are plotted",
        Pick(str(count), tuple(str(lowest + step) for step in range(reach + 1)), ordered=True),
        "count",
        tuple(group.members.values()),
    )


def count_beyond(plot: Plot, rng: Random) -> Fact | None:
    group, above = draw_slice(plot, rng), rng.random() < 0.5
    if group is None or not group.whole or not 3 <= len(group.members) <= _MOST_COUNTED:
        return None
    spots = tuple(group.members.values())
    if not all(spot.clear for spot in spots):
        return None
    ticks: dict[int, list[tuple[float, str]]] = {}
    for tick, name in zip(plot.ruler.ticks, plot.ruler.tick_names, strict=True):
        level = plot.ruler.level(tick)
        if not any(spot.low - plot.margin < level < spot.high + plot.margin for spot in spots):
            ticks.setdefault(sum((spot.value > tick) == above for spot in spots), []).append((tick, name))
    # "None" and "all" come from the axis's ends, and can be guessed from the threshold alone.
    counts = sorted(count for count in ticks if 0 < count < len(spots))
    if not counts:
        return None
    count = rng.choice(counts)
    tick, name = rng.choice(ticks[count])
    side = f"{'greater' if above else 'less'} than {name}"
    return Fact(
        f"for how many {group.plural} is the {group.measure} {side}",
        f"the {group.measure} is {side} for exactly {BLANK} of the {group.plural}",
        Pick(str(count), tuple(map(str, range(1, len(spots)))), ordered=True),
        f"count_{'above' if above else 'below'}({tick!r})",
        spots,
    )


TEMPLATES = (
    Template(count_series, "counting", "retrieve_value"),
    Template(count_beyond, "counting", "make_comparisons", steps=2),
)
