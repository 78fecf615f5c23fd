"""Marks that can be set against each other: the series at one position, or one series at its positions."""

from collections.abc import Sequence
from itertools import pairwise
from random import Random

from msgspec import Struct

from qa_generation.computed.facts import Pick
from qa_generation.computed.view import Plot, Spot, Station, Trace
from qa_generation.computed.view.labels import quoted


class Slice(Struct, frozen=True):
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

    def mention(self, name: str) -> str:
        return f"{self.axis} = {name}" if self.axis else quoted(name)

    def listed(self, names: Sequence[str]) -> str:
        first, *others, last = names
        rest = [name if self.axis else quoted(name) for name in (*others, last)]
        return f"{', '.join([self.mention(first), *rest[:-1]])} and {rest[-1]}"

    def pick(self, key: str, among: Sequence[str]) -> Pick:
        return Pick(key, tuple(name for name in self.members if name in among), ordered=self.axis is not None)

    def spots(self, names: Sequence[str]) -> tuple[Spot, ...]:
        return tuple(self.members[name] for name in names)


def series_at(plot: Plot, station: Station) -> Slice | None:
    members = {t.name: spot for t in plot.traces if t.name and (spot := plot.spots.get((t, station)))}
    if len(members) < 2:
        return None
    noun, plural = ("segment", "segments") if plot.stacked else ("series", "series")
    whole = plot.exhaustive and len(members) == len(plot.traces)
    return Slice(members, noun, plural, f"{plot.quantity} {station.where}", whole)


def positions_of(plot: Plot, trace: Trace) -> Slice | None:
    spots = ((station.name, plot.spots.get((trace, station))) for station in plot.stations)
    members = {name: spot for name, spot in spots if spot and spot.plotted}
    if len(members) < 2 or not (plot.bars or trace.series.markers):
        return None
    axis = plot.stations[0].axis
    if axis and not _turns(plot, list(members.values())):
        # Where a series only rises or only falls, its order can be guessed without the picture.
        return None
    noun, plural = (f"value of {axis}", f"plotted values of {axis}") if axis else ("category", "categories")
    whole = plot.complete and len(members) == len(trace.series.points)
    return Slice(members, noun, plural, plot.subject(trace, "for"), whole, axis)


def _turns(plot: Plot, spots: Sequence[Spot]) -> bool:
    steps = list(pairwise(spots))
    return any(plot.above(a, b) for a, b in steps) and any(plot.above(b, a) for a, b in steps)


def draw_slice(plot: Plot, rng: Random) -> Slice | None:
    if plot.stations and rng.random() < 0.5:
        return series_at(plot, rng.choice(plot.stations))
    return positions_of(plot, rng.choice(plot.traces))


def leader(plot: Plot, members: dict[str, Spot], *, top: bool) -> str | None:
    """The member that is plainly above, or below, all the others."""
    name = (max if top else min)(members, key=lambda name: members[name].value)
    best = members[name]
    rivals = (spot for spot in members.values() if spot is not best)
    ahead = all(plot.above(best, spot) if top else plot.above(spot, best) for spot in rivals)
    return name if ahead and best.clear else None
