"""How series stand at one position against how they stand at another."""

from random import Random

from msgspec import Struct

from qa_generation.computed.facts import BLANK, Amount, Fact
from qa_generation.computed.families import Template
from qa_generation.computed.templates.series.slices import (
    MOST_LISTED,
    Slice,
    leader,
    series_at,
    two_stations,
    winner,
)
from qa_generation.computed.templates.series.wording import degree, stretch, which_of
from qa_generation.computed.view import Plot, Spot, Station


class _Move(Struct, frozen=True):
    start: Station
    end: Station
    before: Slice
    after: Slice

    @property
    def shared(self) -> list[str]:
        """The series that are in the clear at both stations."""
        both = (name for name in self.before.members if name in self.after.members)
        return [name for name in both if all(spot.clear for spot in self.spots([name]))]

    def spots(self, names: list[str]) -> tuple[Spot, ...]:
        return tuple(group.members[name] for name in names for group in (self.before, self.after))


def _draw_move(plot: Plot, rng: Random) -> _Move | None:
    if (stations := two_stations(plot, rng)) is None:
        return None
    before, after = (series_at(plot, station) for station in stations)
    return _Move(*stations, before, after) if before and after else None


def leader_elsewhere(plot: Plot, rng: Random) -> Fact | None:
    if len(plot.stations) < 2:
        return None
    here, there = rng.sample(plot.stations, 2)
    group, top = series_at(plot, here), rng.random() < 0.5
    if group is None or not group.whole or (name := leader(plot, group.members, top=top)) is None:
        return None
    spot = plot.spots.get((group.members[name].trace, there))
    if spot is None or not plot.readable(spot):
        return None
    found = (
        f"the {group.noun} with the {degree(plot.superlative(top=top), len(group.members))} {group.measure}"
    )
    subject = f"its {plot.quantity} {there.where}"
    phrases = (
        (f"take {found}. Roughly what is {subject}", f"if you take {found}, {subject} is {BLANK}"),
        (f"find {found}. Approximately what is {subject}", f"for {found}, {subject} is {BLANK}"),
    )
    return Fact(
        *rng.choice(phrases),
        Amount(spot.value, plot.gauge, lopsided=True),
        "value_of_argmax" if top else "value_of_argmin",
        (*group.members.values(), spot),
    )


def largest_change(plot: Plot, rng: Random) -> Fact | None:
    if plot.ruler.log or (move := _draw_move(plot, rng)) is None:
        return None
    before, after, shared = move.before, move.after, move.shared
    names = rng.sample(shared, min(len(shared), MOST_LISTED))
    if len(names) < 2 or before.sweep or not all(map(plot.readable, move.spots(names))):
        return None
    moves = {name: abs(after.members[name].level - before.members[name].level) for name in names}
    if (key := winner(moves, 2 * max(plot.margin, plot.ruler.error))) is None:
        return None
    change = f"{degree('largest', len(names))} absolute difference in {plot.quantity}"
    feat = f"{rng.choice(('has', 'shows'))} the {change} {stretch(move.start, move.end)}"
    phrase = which_of(before.listed(names), before.mention(BLANK), feat, rng)
    return Fact(*phrase, before.pick(key, names), "argmax_change", move.spots(names))


def overtaker(plot: Plot, rng: Random) -> Fact | None:
    move, rising = _draw_move(plot, rng), rng.random() < 0.5
    if move is None or len(move.shared) < 3:
        return None
    rival, *names = rng.sample(move.shared, min(len(move.shared), MOST_LISTED + 1))
    first, last = move.spots([rival])
    passing = []
    for name in names:
        early, late = move.spots([name])
        if not (plot.apart(early, first) and plot.apart(late, last)):
            return None
        if plot.above(first, early) == plot.above(late, last) == rising:
            passing.append(name)
    if len(passing) != 1:
        return None
    group = move.before
    was, becomes = (degree(plot.superlative(top=top), 2) for top in (not rising, rising))
    feat = (
        f"has a {was} {plot.quantity} than {group.mention(rival)} {move.start.where} "
        f"but a {becomes} one {move.end.where}"
    )
    phrase = which_of(group.listed(names), group.mention(BLANK), feat, rng)
    operation = "overtakes" if rising else "falls_behind"
    return Fact(*phrase, group.pick(passing[0], names), operation, move.spots([rival, *names]))


def odd_series(plot: Plot, rng: Random) -> Fact | None:
    move = _draw_move(plot, rng)
    if move is None or not move.before.whole or not 3 <= len(move.shared) == len(plot.traces):
        return None
    group, names = move.before, move.shared
    if not all(plot.apart(*move.spots([name])) for name in names):
        return None
    fallers = [name for name in names if plot.above(*move.spots([name]))]
    odd, *others = min(fallers, [name for name in names if name not in fallers], key=len) or [""]
    if not odd or others:
        return None
    course = f"{plot.quantity} from {move.start.mention} to {move.end.mention}"
    feat = rng.choice(
        (
            f"moves in the opposite direction to all the others in {course}",
            f"goes against the direction that all the others share in {course}",
        )
    )
    question, claim = f"which {group.noun} {feat}", f"{group.mention(BLANK)} {feat}"
    return Fact(question, claim, group.pick(odd, names), "odd_direction", move.spots(names))


TEMPLATES = (
    Template(leader_elsewhere, "compositional_reasoning", "make_comparisons", steps=2),
    Template(largest_change, "compositional_reasoning", "make_comparisons", steps=2),
    Template(overtaker, "compositional_reasoning", "make_comparisons", steps=3),
    Template(odd_series, "pattern_recognition", "find_anomalies", steps=2),
)
