"""How many. These need every mark of the panel to be known and in view."""

from itertools import chain
from random import Random

from qa_generation.computed.facts import BLANK, Fact
from qa_generation.computed.families import Template
from qa_generation.computed.templates.series.choices import among
from qa_generation.computed.templates.series.slices import draw_slice, duels_of, two_traces
from qa_generation.computed.templates.series.wording import degree
from qa_generation.computed.view import Plot

# More marks than this are a test of patience.
_MOST_COUNTED = 12
# Pairs of series that are looked at to find the counts which the plot offers.
_PAIRS = 6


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
    case = among({str(count): ticks[count] for count in ticks if 0 < count < len(spots)}, rng)
    if case is None:
        return None
    tick, name = rng.choice(case[1])
    side = f"{rng.choice(('greater than', 'above') if above else ('less than', 'below'))} {name}"
    if plot.ruler.slope > 0 and not plot.traces[0].series.lying:
        side = f"numerically {side}"
    return Fact(
        f"for how many {group.plural} is the {group.measure} {side}",
        f"the {group.measure} is {side} for exactly {BLANK} of the {group.plural}",
        case[0],
        f"count_{'above' if above else 'below'}({tick!r})",
        spots,
    )


def count_wins(plot: Plot, rng: Random) -> Fact | None:
    found = {}
    for _ in range(_PAIRS):
        pair = two_traces(plot, rng)
        duels = duels_of(plot, *pair) if pair else []
        wins = sum(one.value > other.value for one, other in duels)
        # A clean sweep can be guessed from the names.
        if 0 < wins < len(duels) <= _MOST_COUNTED:
            found[str(wins)] = duels
    if (case := among(found, rng)) is None:
        return None
    pick, duels = case
    one, other = (spot.trace.mention for spot in duels[0])
    places = f"of the {len(duels)} {'positions' if plot.stations[0].axis else 'categories'}"
    more = f"a {degree(plot.superlative(top=True), 2)} {plot.quantity} than {other}"
    exceed = f"the {plot.quantity} of {one}"
    phrases = (
        (f"in how many {places} does {one} have {more}", f"{one} has {more} in exactly {BLANK} {places}"),
        (
            f"in how many {places} does {exceed} exceed that of {other}",
            f"{exceed} exceeds that of {other} in exactly {BLANK} {places}",
        ),
    )
    return Fact(*rng.choice(phrases), pick, "count_wins", tuple(chain.from_iterable(duels)))


TEMPLATES = (
    Template(count_wins, "counting", "make_comparisons", steps=2),
    Template(count_beyond, "counting", "make_comparisons", steps=2),
)
