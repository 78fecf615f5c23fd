"""Two series set against each other, category by category."""

from itertools import chain
from random import Random

from qa_generation.computed.facts import BLANK, Fact, Pick
from qa_generation.computed.families import Template
from qa_generation.computed.templates.series.slices import (
    MOST_LISTED,
    duels_of,
    two_traces,
    winner,
)
from qa_generation.computed.templates.series.wording import degree, joined, which_of
from qa_generation.computed.view import Plot
from qa_generation.computed.view.labels import quoted, sweep_in


def gap_category(plot: Plot, rng: Random) -> Fact | None:
    pair, widest = two_traces(plot, rng), rng.random() < 0.5
    if pair is None or plot.ruler.log or plot.stacked:
        return None
    duels = {}
    for station in plot.stations:
        one, other = (plot.spots.get((trace, station)) for trace in pair)
        if not station.axis and one and other and one.clear and other.clear:
            duels[station.name] = one, other
    names = rng.sample(list(duels), min(len(duels), MOST_LISTED))
    gaps = {name: abs(duels[name][0].level - duels[name][1].level) * (1 if widest else -1) for name in names}
    if len(names) < 2 or sweep_in(names) or (key := winner(gaps, 2 * plot.margin)) is None:
        return None
    size = degree("largest" if widest else "smallest", len(names))
    feat = f"shows the {size} gap in {plot.quantity} between {pair[0].mention} and {pair[1].mention}"
    return Fact(
        *which_of(joined([quoted(name) for name in names]), quoted(BLANK), feat, rng),
        Pick(key, tuple(names)),
        "argmax_gap" if widest else "argmin_gap",
        tuple(spot for name in names for spot in duels[name]),
    )


def odd_category(plot: Plot, rng: Random) -> Fact | None:
    pair = two_traces(plot, rng)
    duels = duels_of(plot, *pair) if pair else []
    losses = [index for index, (one, other) in enumerate(duels) if one.value < other.value]
    if pair is None or len(duels) < 3 or len(losses) != 1 or plot.stations[0].axis:
        return None
    one, other = pair[0].mention, pair[1].mention
    rule = f"{one} has a {degree(plot.superlative(top=True), 2)} {plot.quantity} than {other}"
    questions = (
        f"{rule} for every category but one. Which is it",
        f"which category breaks the pattern that {rule}",
    )
    return Fact(
        rng.choice(questions),
        f"{quoted(BLANK)} is the one exception to the pattern that {rule}",
        Pick(plot.stations[losses[0]].name, tuple(station.name for station in plot.stations)),
        "odd_order",
        tuple(chain.from_iterable(duels)),
    )


TEMPLATES = (
    Template(gap_category, "compositional_reasoning", "make_comparisons", steps=2),
    Template(odd_category, "pattern_recognition", "find_anomalies", steps=2),
)
