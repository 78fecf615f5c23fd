"""From a name to its value, and back."""

from random import Random

from qa_generation.computed.facts import BLANK, Amount, Fact
from qa_generation.computed.families import Template
from qa_generation.computed.numbers import write_number
from qa_generation.computed.templates.series.slices import draw_slice
from qa_generation.computed.templates.series.wording import how_much
from qa_generation.computed.view import Plot

# Reading errors between the mark that a value picks out and every other one.
_ALONE_BY = 2.0


def value_at(plot: Plot, rng: Random) -> Fact | None:
    if not plot.spots:
        return None
    (trace, station), spot = rng.choice(list(plot.spots.items()))
    if not plot.readable(spot):
        return None
    phrase = how_much(f"{plot.subject(trace)} {station.where}", rng)
    # A segment is a small part of the axis.
    return Fact(*phrase, Amount(spot.value, plot.gauge, lopsided=plot.stacked), "value", (spot,))


def name_of_value(plot: Plot, rng: Random) -> Fact | None:
    group = draw_slice(plot, rng)
    if group is None or not group.whole:
        return None
    name, spot = rng.choice(list(group.members.items()))
    apart = max(_ALONE_BY * plot.ruler.error, plot.margin)
    rivals = (other for other in group.members.values() if other is not spot)
    if not plot.readable(spot) or any(o.low - apart < spot.level < o.high + apart for o in rivals):
        return None
    value = plot.gauge.rounded(spot.value)
    if (pick := group.pick_of_all(name, rng)) is None:
        return None
    noun, measure, blank = group.noun, group.measure, group.mention(BLANK)
    closest = f"{rng.choice(('closest', 'nearest'))} to {plot.gauge.write(value)}"
    phrases = (
        (f"which {noun} has the {measure} {closest}", f"{blank} is the {noun} with the {measure} {closest}"),
        (
            f"for which {noun} is the {measure} {closest}",
            f"the {noun} whose {measure} is {closest} is {blank}",
        ),
    )
    return Fact(
        *rng.choice(phrases),
        pick,
        f"nearest({write_number(value)})",
        tuple(group.members.values()),
    )


TEMPLATES = (
    Template(value_at, "information_extraction", "retrieve_value"),
    Template(name_of_value, "information_extraction", "retrieve_value"),
)
