"""One series, or the leading one, in several panels."""

from collections.abc import Sequence
from random import Random

from msgspec import Struct

from qa_generation.computed.facts import BLANK, Fact, Pick
from qa_generation.computed.families import Template
from qa_generation.computed.templates.panels.facets import Facet
from qa_generation.computed.templates.series.arithmetic import gap_of
from qa_generation.computed.templates.series.choices import among
from qa_generation.computed.templates.series.slices import leader, series_at
from qa_generation.computed.templates.series.wording import degree, how_much, joined
from qa_generation.computed.view import Plot, Spot, Station, Trace
from qa_generation.computed.view.plots import TWO_ENDS

# Stations and pairs of panels that are looked at to find both a leader that stays and one that changes.
_TRIES = 8
# The words for more panels than this make a question too long to follow.
_MOST_PANELS = 3


class _Sighting(Struct, frozen=True):
    facet: Facet
    spot: Spot

    def beats(self, other: "_Sighting") -> bool:
        """Whether it is greater even if both are misread, each off its own axis."""
        mine, theirs = self.facet.plot, other.facet.plot
        slack = sum(plot.gauge.error * max(1, plot.margin / plot.ruler.error) for plot in (mine, theirs))
        if mine.ruler.log:
            return bool(self.spot.value > other.spot.value * 10**slack)
        return self.spot.value > other.spot.value + slack


def _same_station(plot: Plot, station: Station) -> Station | None:
    return next((one for one in plot.stations if one.mention == station.mention), None)


def _same_trace(plot: Plot, trace: Trace) -> Trace | None:
    # A colour need not mean the same in two panels.
    return next((one for one in plot.traces if one.name == trace.name and not one.look), None)


def _sightings(facets: Sequence[Facet], rng: Random) -> tuple[str, list[_Sighting]]:
    """What one mark stands for, and the panels in which it can be read, shuffled."""
    plot = rng.choice(facets).plot
    if not plot.spots:
        return "", []
    trace, station = rng.choice(list(plot.spots))
    found = []
    for facet in rng.sample(facets, len(facets)) if not trace.look else ():
        twin, place = _same_trace(facet.plot, trace), _same_station(facet.plot, station)
        spot = facet.plot.spots.get((twin, place)) if twin and place else None
        if spot and facet.plot.readable(spot):
            found.append(_Sighting(facet, spot))
    return f"{plot.subject(trace)} {station.where}", found


def panel_extreme(facets: Sequence[Facet], rng: Random) -> Fact | None:
    (subject, found), top = _sightings(facets, rng), rng.random() < 0.5
    found = found[:_MOST_PANELS]
    if len(found) < 2:
        return None
    key, *rivals = sorted(found, key=lambda one: one.spot.value, reverse=top)
    if not all(key.beats(rival) if top else rival.beats(key) for rival in rivals):
        return None
    names = tuple(one.facet.name for one in found)
    # Panels may have different scales, so the higher mark need not have the greater value.
    best = f"numerically {degree('largest' if top else 'smallest', len(found))}"
    questions = (
        f"compare {joined(names)}. In which is the {subject} {best}",
        f"which of {joined(names)} shows the {best} {subject}",
    )
    return Fact(
        rng.choice(questions),
        f"out of {joined(names)}, the {subject} is {best} in {BLANK}",
        Pick(key.facet.name, names, open_ended=False),
        "argmax_panel" if top else "argmin_panel",
        tuple(one.spot for one in found),
    )


def panel_gap(facets: Sequence[Facet], rng: Random) -> Fact | None:
    subject, found = _sightings(facets, rng)
    if len(found) < 2 or found[0].facet.plot.ruler.log:
        return None
    one, other = found[:2]
    axes = one.facet.plot.gauge, other.facet.plot.gauge
    widest = max(axis.high for axis in axes) - min(axis.low for axis in axes)
    amount = gap_of(abs(one.spot.value - other.spot.value), TWO_ENDS * max(a.error for a in axes), widest)
    panels = f"between {one.facet.name} and {other.facet.name}"
    phrases = (
        how_much(f"absolute difference in the {subject} {panels}", rng),
        (
            f"by roughly how much does the {subject} differ {panels}",
            f"the amount by which the {subject} differs {panels} is {BLANK}",
        ),
    )
    return Fact(*rng.choice(phrases), amount, "difference", (one.spot, other.spot)) if amount else None


def panel_leader(facets: Sequence[Facet], rng: Random) -> Fact | None:
    found, top = {}, rng.random() < 0.5
    for _ in range(_TRIES):
        one, other = rng.sample(facets, 2)
        here = rng.choice(one.plot.stations) if one.plot.stations else None
        there = here and _same_station(other.plot, here)
        first, second = here and series_at(one.plot, here), there and series_at(other.plot, there)
        if not (first and second and first.whole and second.whole) or first.by_look:
            continue
        leaders = {leader(one.plot, first.members, top=top), leader(other.plot, second.members, top=top)}
        if None not in leaders and first.members.keys() == second.members.keys():
            found["the same" if len(leaders) == 1 else "different"] = one, other, first, second
    if (case := among(found, rng, open_ended=False)) is None:
        return None
    pick, (one, other, first, second) = case
    best = degree(one.plot.superlative(top=top), len(first.members))
    subject, panels = f"the series with the {best} {first.measure}", f"{one.name} and {other.name}"
    questions = (
        f"is {subject} the same or different in {panels}",
        f"find {subject} in each of {panels}. Are they the same or different",
    )
    spots = (*first.members.values(), *second.members.values())
    operation = "same_argmax" if top else "same_argmin"
    return Fact(rng.choice(questions), f"{subject} is {BLANK} in {panels}", pick, operation, spots)


TEMPLATES = tuple(
    Template(state, "compositional_reasoning", "make_comparisons", steps=steps)
    for state, steps in ((panel_extreme, 2), (panel_gap, 2), (panel_leader, 3))
)
