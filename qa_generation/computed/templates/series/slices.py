"""Marks that can be set against each other: the series at one position, or one series at its positions."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from random import Random

from msgspec import Struct

from qa_generation.computed.facts import Pick
from qa_generation.computed.templates.series.choices import around
from qa_generation.computed.templates.series.wording import joined
from qa_generation.computed.view import Plot, Spot, Station, Trace
from qa_generation.computed.view.labels import quoted, sweep_in
from qa_generation.computed.view.plots import remembered

# A question lists no more names than it has options.
MOST_LISTED = 4


class Slice(Struct, frozen=True, dict=True):
    members: dict[str, Spot]
    """By the name that the figure prints. There are at least two."""
    noun: str
    plural: str
    measure: str
    """What the members are compared by, such as `Loss at Epoch = 20`."""
    whole: bool
    """Whether these are all that the panel shows, as "the highest" and "how many" need."""
    axis: str | None = None
    """The axis's name, where the members are numbers on it."""
    by_look: bool = False
    """Whether the members are called by their colours."""

    @cached_property
    def sweep(self) -> list[str]:
        return [] if self.axis else sweep_in(self.members)

    def mention(self, name: str) -> str:
        if self.by_look:
            return f"the {name}"
        return f"{self.axis} = {name}" if self.axis else quoted(name)

    def listed(self, names: Sequence[str]) -> str:
        first, *others = names
        return joined([self.mention(first), *(name if self.axis else self.mention(name) for name in others)])

    def pick(self, key: str, among: Sequence[str]) -> Pick:
        return Pick(key, tuple(name for name in self.members if name in among), open_ended=not self.by_look)

    def pick_of_all(self, key: str, rng: Random) -> Pick | None:
        names = list(self.members)
        if key in self.sweep:
            return around(key, self.sweep, rng)
        return around(key, names, rng) if self.axis else self.pick(key, names)

    def few(self, rng: Random) -> list[str]:
        return rng.sample(list(self.members), min(len(self.members), MOST_LISTED))

    def spots(self, names: Sequence[str]) -> tuple[Spot, ...]:
        return tuple(self.members[name] for name in names)


@remembered
def series_at(plot: Plot, station: Station) -> Slice | None:
    members = {t.label: spot for t in plot.traces if t.label and (spot := plot.spots.get((t, station)))}
    if len(members) < 2:
        return None
    noun = "segment" if plot.stacked else "series" if plot.bars else "curve"
    plural = noun.removesuffix("s") + "s"
    whole = plot.exhaustive and len(members) == len(plot.traces)
    measure = f"{plot.quantity} {station.where}"
    return Slice(members, noun, plural, measure, whole, by_look=plot.traces[0].name is None)


@remembered
def positions_of(plot: Plot, trace: Trace) -> Slice | None:
    spots = ((station.name, plot.spots.get((trace, station))) for station in plot.stations)
    members = {name: spot for name, spot in spots if spot and spot.plotted}
    if len(members) < 2 or not (plot.bars or trace.series.markers):
        return None
    axis = plot.stations[0].axis
    if axis and not _turns(plot, list(members.values())):
        # Where a series only rises or only falls, its order can be guessed without the picture.
        return None
    plural = "bars" if plot.bars and axis else "plotted points" if axis else "categories"
    whole = plot.complete and len(members) == len(trace.series.points)
    # Under categories, the axis's label is often a subcaption.
    noun = (plot.position or "labelled position") if axis else "category"
    return Slice(members, noun, plural, plot.subject(trace, "for"), whole, axis)


def two_stations(plot: Plot, rng: Random) -> tuple[Station, Station] | None:
    """In the axis's order."""
    if len(plot.stations) < 2:
        return None
    start, end = sorted(rng.sample(plot.stations, 2), key=plot.stations.index)
    return start, end


def two_traces(plot: Plot, rng: Random) -> tuple[Trace, Trace] | None:
    if len(plot.traces) < 2:
        return None
    one, other = rng.sample(plot.traces, 2)
    return one, other


@remembered
def duels_of(plot: Plot, one: Trace, other: Trace) -> list[tuple[Spot, Spot]]:
    """Their marks at every station. Empty unless those are all their marks, and one is plainly higher at each."""
    counts = {len(one.series.points), len(other.series.points), len(plot.stations)}
    if not plot.complete or len(counts) > 1 or not (plot.bars or one.series.markers):
        return []
    duels = []
    for station in plot.stations:
        a, b = plot.spots.get((one, station)), plot.spots.get((other, station))
        if not (a and b and all(spot.clear and spot.plotted for spot in (a, b)) and plot.apart(a, b)):
            return []
        duels.append((a, b))
    return duels


def winner(scores: Mapping[str, float], margin: float) -> str | None:
    """The name whose score beats all the others by the margin."""
    *_, second, first = sorted(scores, key=scores.__getitem__)
    return first if scores[first] - scores[second] >= margin else None


def _turns(plot: Plot, spots: Sequence[Spot]) -> bool:
    steps = list(pairwise(spots))
    return any(plot.above(a, b) for a, b in steps) and any(plot.above(b, a) for a, b in steps)


def draw_slice(plot: Plot, rng: Random) -> Slice | None:
    if plot.stations and rng.random() < 0.5:
        group = series_at(plot, rng.choice(plot.stations))
    else:
        group = positions_of(plot, rng.choice(plot.traces))
    # Names such as `k=2` and `k=8` are a numeric axis in disguise.
    return None if group and group.sweep and not _turns(plot, group.spots(group.sweep)) else group


def leader(plot: Plot, members: dict[str, Spot], *, top: bool) -> str | None:
    """The member that is plainly above, or below, all the others."""
    name = (max if top else min)(members, key=lambda name: members[name].value)
    best = members[name]
    rivals = (spot for spot in members.values() if spot is not best)
    ahead = all(plot.above(best, spot) if top else plot.above(spot, best) for spot in rivals)
    return name if ahead and best.clear else None
