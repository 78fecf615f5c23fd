"""A few named marks set against each other. These stay true whatever else the panel holds."""

from itertools import pairwise, permutations
from random import Random

from qa_generation.computed.facts import BLANK, Fact, Pick
from qa_generation.computed.families import Template
from qa_generation.computed.templates.series.slices import draw_slice, leader
from qa_generation.computed.templates.series.wording import degree, which_of
from qa_generation.computed.view import Plot


def best_of_few(plot: Plot, rng: Random) -> Fact | None:
    group, top = draw_slice(plot, rng), rng.random() < 0.5
    # Along a numeric axis, which way a quantity goes is too often known without the picture.
    if group is None or group.axis or group.sweep:
        return None
    names = group.few(rng)
    if group.whole and len(names) == len(group.members) > 2:
        # With every member listed, this would repeat the question about the extreme.
        names.pop()
    key = leader(plot, {name: group.members[name] for name in names}, top=top)
    if key is None or not all(spot.clear for spot in group.spots(names)):
        return None
    best = degree(plot.superlative(top=top), len(names))
    feat = f"{rng.choice(('has', 'shows'))} the {best} {group.measure}"
    return Fact(
        *which_of(group.listed(names), group.mention(BLANK), feat, rng),
        group.pick(key, names),
        "argmax" if top else "argmin",
        group.spots(names),
    )


def order_of_three(plot: Plot, rng: Random) -> Fact | None:
    group, top = draw_slice(plot, rng), rng.random() < 0.5
    if group is None or group.axis or len(group.members) < 3 or any(";" in name for name in group.members):
        return None
    names = rng.sample(list(group.members), 3)
    rising = sorted(names, key=lambda name: group.members[name].value)
    spots = group.spots(rising)
    if not all(spot.clear for spot in spots) or not all(plot.above(b, a) for a, b in pairwise(spots)):
        return None
    direction = f"from {plot.superlative(top=top)} to {plot.superlative(top=not top)} {group.measure}"
    key = "; ".join(reversed(rising) if top else rising)
    listed = group.listed(names)
    phrases = (
        (f"what is the order of {listed} {direction}", f"the order of {listed} {direction} is: {BLANK}"),
        (f"how do {listed} rank, {direction}", f"{direction}, {listed} rank as follows: {BLANK}"),
    )
    return Fact(
        *rng.choice(phrases),
        Pick(key, tuple("; ".join(order) for order in permutations(names)), open_ended=False),
        "sort_descending" if top else "sort_ascending",
        group.spots(names),
    )


TEMPLATES = (
    Template(best_of_few, "pattern_recognition", "make_comparisons"),
    Template(order_of_three, "enumeration", "make_comparisons", steps=2),
)
